/*
 * murmur3.c
 *	  The hash of Cassandra's Murmur3Partitioner.
 *
 * It is the first half of Austin Appleby's MurmurHash3 x64 128 with seed 0, but
 * that Cassandra sign-extends the bytes after the last whole block.
 */
#include "postgres.h"

#include "port/pg_bswap.h"

#include "src/types/murmur3.h"

#define BLOCK_SIZE 16
#define C1 UINT64CONST(0x87c37b91114253d5)
#define C2 UINT64CONST(0x4cf5ad432745937f)

static inline uint64
rotate_left(uint64 word, int bits)
{
	return (word << bits) | (word >> (64 - bits));
}

static inline uint64
load_little_endian(const uint8 *bytes)
{
	uint64 word;

	memcpy(&word, bytes, sizeof(word));
	return pg_bswap64(pg_ntoh64(word));
}

static inline uint64
load_tail(const uint8 *bytes, Size len)
{
	uint64 word = 0;

	for (Size i = 0; i < len; i++)
		word ^= (uint64) (int64) (int8) bytes[i] << (8 * i);
	return word;
}

static inline uint64
scramble_low(uint64 word)
{
	return rotate_left(word * C1, 31) * C2;
}

static inline uint64
scramble_high(uint64 word)
{
	return rotate_left(word * C2, 33) * C1;
}

static inline uint64
avalanche(uint64 word)
{
	word = (word ^ (word >> 33)) * UINT64CONST(0xff51afd7ed558ccd);
	word = (word ^ (word >> 33)) * UINT64CONST(0xc4ceb9fe1a85ec53);
	return word ^ (word >> 33);
}

int64
wide_murmur3_token(const uint8 *data, Size len)
{
	/* The least token stands for the empty key, and for no other. */
	if (len == 0)
		return PG_INT64_MIN;

	uint64 low = 0;
	uint64 high = 0;
	Size left = len;

	for (; left >= BLOCK_SIZE; left -= BLOCK_SIZE, data += BLOCK_SIZE)
	{
		low ^= scramble_low(load_little_endian(data));
		low = (rotate_left(low, 27) + high) * 5 + 0x52dce729;
		high ^= scramble_high(load_little_endian(data + 8));
		high = (rotate_left(high, 31) + low) * 5 + 0x38495ab5;
	}
	low ^= scramble_low(load_tail(data, Min(left, 8)));
	if (left > 8)
		high ^= scramble_high(load_tail(data + 8, left - 8));

	low ^= len;
	high ^= len;
	low += high;
	high += low;

	int64 token = (int64) (avalanche(low) + avalanche(high));

	return token == PG_INT64_MIN ? PG_INT64_MAX : token;
}
