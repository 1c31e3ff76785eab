/*
 * bytes.h
 *	  Slices, growing buffers, and a reader that distrusts its input.
 *
 * Stored integers are little-endian or varints; only keys are big-endian.
 */
#ifndef LSM_CODEC_BYTES_H
#define LSM_CODEC_BYTES_H

#include <string.h>

#include "lsm.h"

#define LSM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define LSM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define LSM_VARINT_MAX 10

#define LSM_TRY(call) \
	do \
	{ \
		LsmStatus status_ = (call); \
		if (status_ != LSM_OK) \
			return status_; \
	} while (0)

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define LSM_LE64(x) (x)
#define LSM_LE32(x) (x)
#define LSM_LE16(x) (x)
#define LSM_BE64(x) __builtin_bswap64(x)
#else
#define LSM_LE64(x) __builtin_bswap64(x)
#define LSM_LE32(x) __builtin_bswap32(x)
#define LSM_LE16(x) __builtin_bswap16(x)
#define LSM_BE64(x) (x)
#endif

static inline uint64_t
lsm_load64(const uint8_t *p)
{
	uint64_t value;

	memcpy(&value, p, sizeof(value));
	return LSM_LE64(value);
}

static inline uint32_t
lsm_load32(const uint8_t *p)
{
	uint32_t value;

	memcpy(&value, p, sizeof(value));
	return LSM_LE32(value);
}

static inline uint16_t
lsm_load16(const uint8_t *p)
{
	uint16_t value;

	memcpy(&value, p, sizeof(value));
	return LSM_LE16(value);
}

static inline void
lsm_store64(uint8_t *p, uint64_t value)
{
	value = LSM_LE64(value);
	memcpy(p, &value, sizeof(value));
}

static inline void
lsm_store32(uint8_t *p, uint32_t value)
{
	value = LSM_LE32(value);
	memcpy(p, &value, sizeof(value));
}

static inline uint64_t
lsm_load_be64(const uint8_t *p)
{
	uint64_t value;

	memcpy(&value, p, sizeof(value));
	return LSM_BE64(value);
}

static inline void
lsm_store_be64(uint8_t *p, uint64_t value)
{
	value = LSM_BE64(value);
	memcpy(p, &value, sizeof(value));
}

static inline uint64_t
lsm_zigzag(int64_t value)
{
	return ((uint64_t) value << 1) ^ (value < 0 ? UINT64_MAX : 0);
}

static inline int64_t
lsm_unzigzag(uint64_t value)
{
	return (int64_t) ((value >> 1) ^ ((value & 1) ? UINT64_MAX : 0));
}

/* Returns the byte after the varint. */
static inline uint8_t *
lsm_store_varint(uint8_t *p, uint64_t value)
{
	while (value >= 0x80)
	{
		*p++ = (uint8_t) (value | 0x80);
		value >>= 7;
	}
	*p++ = (uint8_t) value;
	return p;
}

static inline void *
lsm_alloc_zero(LsmArena *arena, size_t size)
{
	return memset(lsm_env_alloc(arena, size), 0, size);
}

/* ---- Slices ---- */

static inline LsmSlice
lsm_slice(const void *data, size_t len)
{
	return (LsmSlice){data, len};
}

static inline int
lsm_compare(LsmSlice a, LsmSlice b)
{
	size_t common = LSM_MIN(a.len, b.len);
	size_t i = 0;

	/* Keys are short, so a word at a time beats a call to memcmp. */
	for (; i + 8 <= common; i += 8)
	{
		uint64_t x = lsm_load_be64(a.data + i);
		uint64_t y = lsm_load_be64(b.data + i);

		if (x != y)
			return x < y ? -1 : 1;
	}
	for (; i < common; i++)
		if (a.data[i] != b.data[i])
			return a.data[i] < b.data[i] ? -1 : 1;
	return (a.len > b.len) - (a.len < b.len);
}

static inline bool
lsm_equal(LsmSlice a, LsmSlice b)
{
	return a.len == b.len && lsm_compare(a, b) == 0;
}

static inline uint64_t
lsm_token(const LsmRecord *record)
{
	return lsm_load_be64(record->key.data);
}

static inline LsmSlice
lsm_partition(const LsmRecord *record)
{
	return lsm_slice(record->key.data, record->partition_len);
}

static inline LsmSlice
lsm_clustering(const LsmRecord *record)
{
	return lsm_slice(record->key.data + record->partition_len,
					 record->key.len - record->partition_len);
}

/* ---- Buffers.  One starts as {.arena = arena}. ---- */

typedef struct LsmBuffer
{
	LsmArena *arena;
	uint8_t *data;
	size_t len;
	size_t capacity;
} LsmBuffer;

extern void lsm_buffer_grow(LsmBuffer *buffer, size_t more);

/* Makes room for more bytes and returns where they go; len stays as it is. */
static inline uint8_t *
lsm_buffer_reserve(LsmBuffer *buffer, size_t more)
{
	if (buffer->capacity - buffer->len <= more)
		lsm_buffer_grow(buffer, more);
	return buffer->data + buffer->len;
}

static inline LsmSlice
lsm_buffer_slice(const LsmBuffer *buffer)
{
	return lsm_slice(buffer->data, buffer->len);
}

static inline void
lsm_put_bytes(LsmBuffer *buffer, const void *data, size_t len)
{
	uint8_t *to = lsm_buffer_reserve(buffer, len);

	if (len > 0)
		memcpy(to, data, len);
	buffer->len += len;
}

static inline void
lsm_buffer_set(LsmBuffer *buffer, LsmSlice slice)
{
	buffer->len = 0;
	lsm_put_bytes(buffer, slice.data, slice.len);
}

static inline void
lsm_put_byte(LsmBuffer *buffer, uint8_t value)
{
	*lsm_buffer_reserve(buffer, 1) = value;
	buffer->len++;
}

static inline void
lsm_put16(LsmBuffer *buffer, uint16_t value)
{
	value = LSM_LE16(value);
	lsm_put_bytes(buffer, &value, sizeof(value));
}

static inline void
lsm_put32(LsmBuffer *buffer, uint32_t value)
{
	lsm_store32(lsm_buffer_reserve(buffer, 4), value);
	buffer->len += 4;
}

static inline void
lsm_put64(LsmBuffer *buffer, uint64_t value)
{
	lsm_store64(lsm_buffer_reserve(buffer, 8), value);
	buffer->len += 8;
}

/* Whether a buffer of such numbers has one. */
static inline bool
lsm_has64(const LsmBuffer *buffer, uint64_t value)
{
	for (size_t at = 0; at < buffer->len; at += 8)
		if (lsm_load64(buffer->data + at) == value)
			return true;
	return false;
}

static inline void
lsm_put_varint(LsmBuffer *buffer, uint64_t value)
{
	uint8_t *end = lsm_store_varint(lsm_buffer_reserve(buffer, LSM_VARINT_MAX), value);

	buffer->len = (size_t) (end - buffer->data);
}

/* A varint length and the bytes. */
static inline void
lsm_put_slice(LsmBuffer *buffer, LsmSlice slice)
{
	lsm_put_varint(buffer, slice.len);
	lsm_put_bytes(buffer, slice.data, slice.len);
}

/* ---- Readers.  Past the end they give zeros and set failed, for good. ---- */

typedef struct LsmReader
{
	const uint8_t *at;
	const uint8_t *end;
	bool failed;
} LsmReader;

static inline LsmReader
lsm_reader(LsmSlice slice)
{
	return (LsmReader){slice.data, slice.data + slice.len, false};
}

static inline size_t
lsm_remaining(const LsmReader *reader)
{
	return (size_t) (reader->end - reader->at);
}

/* On failure the slice is empty. */
static inline LsmSlice
lsm_get_bytes(LsmReader *reader, uint64_t len)
{
	LsmSlice slice = {reader->at, 0};

	if (len > lsm_remaining(reader))
		reader->failed = true;
	else
	{
		slice.len = len;
		reader->at += len;
	}
	return slice;
}

static inline uint8_t
lsm_get_byte(LsmReader *reader)
{
	LsmSlice slice = lsm_get_bytes(reader, 1);

	return slice.len ? slice.data[0] : 0;
}

static inline uint32_t
lsm_get32(LsmReader *reader)
{
	LsmSlice slice = lsm_get_bytes(reader, 4);

	return slice.len ? lsm_load32(slice.data) : 0;
}

static inline uint64_t
lsm_get64(LsmReader *reader)
{
	LsmSlice slice = lsm_get_bytes(reader, 8);

	return slice.len ? lsm_load64(slice.data) : 0;
}

static inline uint64_t
lsm_get_varint(LsmReader *reader)
{
	uint64_t value = 0;

	for (int shift = 0; shift < 64 && reader->at < reader->end; shift += 7)
	{
		uint8_t byte = *reader->at++;

		value |= (uint64_t) (byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	reader->failed = true;
	return 0;
}

static inline LsmSlice
lsm_get_slice(LsmReader *reader)
{
	return lsm_get_bytes(reader, lsm_get_varint(reader));
}

#endif /* LSM_CODEC_BYTES_H */
