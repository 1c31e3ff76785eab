/*
 * ints.h
 *	  Vectors of integers, bit packed and read in place.
 *
 * Nothing is unpacked ahead of need, so one value of a block costs little more
 * than one value of a scan.  All arithmetic wraps around.
 */
#ifndef LSM_CODEC_INTS_H
#define LSM_CODEC_INTS_H

#include "storage/codec/bits.h"

/* One more than a block has rows, for the offset at which the last string ends. */
#define LSM_MAX_INTS (LSM_BLOCK_ROWS + 1)

/* ---- Writing ---- */

/* A buffer may serve as a growing array of words. */
static inline void
lsm_words_push(LsmBuffer *words, uint64_t value)
{
	memcpy(lsm_buffer_reserve(words, sizeof(value)), &value, sizeof(value));
	words->len += sizeof(value);
}

static inline uint64_t *
lsm_words(const LsmBuffer *words)
{
	return (uint64_t *) words->data;
}

static inline int
lsm_words_count(const LsmBuffer *words)
{
	return (int) (words->len / sizeof(uint64_t));
}

/*
 * Appends a vector, whose reader must know the count.  jumps, unless NULL, marks
 * the values that may bear no relation to the one before.
 */
extern void lsm_ints_put(LsmBuffer *out, const uint64_t *values, int count, const LsmBitSet *jumps);

/* ---- Reading ---- */

/* Value i is base + scale * (the i-th field of width bits). */
typedef struct LsmPacked
{
	const uint8_t *data;
	uint64_t base;
	uint64_t scale;
	uint64_t mask;
	size_t width;
} LsmPacked;

typedef struct LsmInts
{
	LsmPacked packed; /* the values; with segments, the steps within them */
	int nsegments;	  /* 0 for none */
	int count;

	/* With segments: the value last asked for, which lies in [start, end). */
	uint64_t value;
	int at;
	int segment;
	int start;
	int end;

	LsmPacked starts;
	LsmPacked firsts;
} LsmInts;

/* Unless the reader has failed by then, every index below count may be asked for. */
extern void lsm_ints_open(LsmInts *ints, LsmReader *in, int count);
extern uint64_t lsm_ints_seek(LsmInts *ints, int i);

/* Of values that ascend as signed numbers, the first that is at least the given one, or count. */
extern int lsm_ints_search(LsmInts *ints, int64_t value);

static inline uint64_t
lsm_packed_get(const LsmPacked *packed, int i)
{
	size_t bit = (size_t) i * packed->width;

	return packed->base +
		   packed->scale * ((lsm_load64(packed->data + bit / 8) >> (bit % 8)) & packed->mask);
}

static inline bool
lsm_ints_is_constant(const LsmInts *ints)
{
	return ints->nsegments == 0 && ints->packed.width == 0;
}

/* Fastest for the same index as last time, or the next. */
static inline uint64_t
lsm_ints_get(LsmInts *ints, int i)
{
	if (ints->nsegments == 0)
		return lsm_packed_get(&ints->packed, i);
	if (i == ints->at + 1 && i < ints->end)
	{
		ints->value += lsm_packed_get(&ints->packed, ints->at - ints->segment);
		ints->at = i;
	}
	else if (i != ints->at)
		return lsm_ints_seek(ints, i);
	return ints->value;
}

#endif /* LSM_CODEC_INTS_H */
