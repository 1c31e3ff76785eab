/*
 * stream.h
 *	  A run's bytes as a series of parts, each of which ends with its CRC.
 */
#ifndef LSM_RUN_STREAM_H
#define LSM_RUN_STREAM_H

#include "storage/run/run.h"

#define LSM_CRC_SIZE 4

/* Decoders load whole words, so this much may be read past what they are given. */
#define LSM_SLACK 8

/* Where a part lies.  The length includes the CRC. */
typedef struct LsmPart
{
	uint64_t offset;
	uint64_t len;
} LsmPart;

typedef struct LsmOutput
{
	LsmSink *sink;
	uint64_t size; /* written so far */
} LsmOutput;

typedef struct LsmRunBytes
{
	LsmSource *source;
	uint64_t size;
} LsmRunBytes;

/* Appends the CRC of a buffer's bytes from start on, which makes them a part. */
static inline void
lsm_seal(LsmBuffer *buffer, size_t start)
{
	lsm_put32(buffer, lsm_env_crc(buffer->data + start, buffer->len - start));
}

static inline bool
lsm_is_sealed(const uint8_t *part, size_t len)
{
	return lsm_env_crc(part, len - LSM_CRC_SIZE) == lsm_load32(part + len - LSM_CRC_SIZE);
}

extern LsmStatus lsm_output_write(LsmOutput *output, LsmSlice bytes);

/*
 * Reads and checks a part.  Its contents, without the CRC, replace those of the
 * buffer and are followed by LSM_SLACK readable bytes.
 */
extern LsmStatus lsm_part_read(const LsmRunBytes *input, LsmPart part, LsmBuffer *to);

/* The same for parts that lie end to end, but their CRCs are kept, for lsm_part_within(). */
extern LsmStatus lsm_parts_read(const LsmRunBytes *input, LsmPart span, LsmBuffer *to);

/* Checks a part of a span that has been read, and gives its contents. */
extern LsmStatus lsm_part_within(const LsmRunBytes *input, LsmPart span, const uint8_t *data,
								 LsmPart part, LsmSlice *contents);

static inline LsmStatus
lsm_part_damaged(const LsmRunBytes *input, uint64_t offset, const char *what)
{
	input->source->damaged(input->source, offset, what);
	return LSM_CORRUPT;
}

#endif /* LSM_RUN_STREAM_H */
