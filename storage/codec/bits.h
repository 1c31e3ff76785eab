/*
 * bits.h
 *	  A bit for each row of a block, and how many are set before it.
 */
#ifndef LSM_CODEC_BITS_H
#define LSM_CODEC_BITS_H

#include "storage/codec/bytes.h"

#define LSM_BLOCK_ROWS 1024

/* ---- Writing.  A set starts as zeros. ---- */

typedef struct LsmBitSet
{
	int count; /* of set bits */
	uint64_t words[LSM_BLOCK_ROWS / 64];
} LsmBitSet;

/* The bit must be clear. */
static inline void
lsm_bitset_add(LsmBitSet *set, unsigned i)
{
	set->words[i / 64] |= UINT64_C(1) << (i % 64);
	set->count++;
}

static inline bool
lsm_bitset_has(const LsmBitSet *set, unsigned i)
{
	return (set->words[i / 64] >> (i % 64)) & 1;
}

extern void lsm_bits_put(LsmBuffer *out, const LsmBitSet *set, int nbits);

/* ---- Reading, in place ---- */

typedef struct LsmBits
{
	const uint8_t *data; /* NULL if all bits are alike */
	int count;			 /* of set bits */
	uint16_t ranks[LSM_BLOCK_ROWS / 64];
} LsmBits;

extern void lsm_bits_open(LsmBits *bits, LsmReader *in, int nbits);

/* Whether every bit that is set in inner is set in outer. */
extern bool lsm_bits_within(const LsmBits *inner, const LsmBits *outer, int nbits);

static inline bool
lsm_bits_get(const LsmBits *bits, unsigned i)
{
	return bits->data == NULL ? bits->count != 0 : (bits->data[i / 8] >> (i % 8)) & 1;
}

/* The compiler's builtin is a library call unless the build names a processor. */
static inline int
lsm_popcount(uint64_t word)
{
	word -= (word >> 1) & UINT64_C(0x5555555555555555);
	word = (word & UINT64_C(0x3333333333333333)) + ((word >> 2) & UINT64_C(0x3333333333333333));
	word = (word + (word >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f);
	return (int) ((word * UINT64_C(0x0101010101010101)) >> 56);
}

/* How many bits are set before bit i, if that or a later one is set. */
static inline int
lsm_bits_rank(const LsmBits *bits, unsigned i)
{
	if (bits->data == NULL)
		return (int) i;

	uint64_t word = lsm_load64(bits->data + (size_t) (i / 64) * 8);

	return bits->ranks[i / 64] + lsm_popcount(word & ((UINT64_C(1) << (i % 64)) - 1));
}

#endif /* LSM_CODEC_BITS_H */
