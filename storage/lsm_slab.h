/*
 * lsm_slab.h
 *	  Reading many rows as vectors of numbers, with no record made of any.
 *
 * A slab is rows that follow one another in one block of a run, all of which the
 * scan would have given next.  Nothing of it is decoded until it is asked for.
 */
#ifndef LSM_SLAB_H
#define LSM_SLAB_H

#include "lsm.h"

#define LSM_SLAB_ROWS 1024
#define LSM_MASK_WORDS (LSM_SLAB_ROWS / 64)

/* Decoders write several numbers at a time, and so a few past the last. */
#define LSM_VECTOR_ROOM (LSM_SLAB_ROWS + 8)

/* A bit for each row of a slab.  Those past its end are clear. */
typedef struct LsmMask
{
	uint64_t words[LSM_MASK_WORDS];
} LsmMask;

typedef union LsmNumber
{
	int64_t integer;
	double real;
} LsmNumber;

/* Both ends are included.  No NaN lies in one. */
typedef struct LsmInterval
{
	LsmNumber least;
	LsmNumber most;
} LsmInterval;

typedef enum LsmOperandKind
{
	LSM_INTEGERS, /* the cells of a column */
	LSM_REALS,
	LSM_LENGTHS, /* of a column's strings */
	LSM_FIELDS	 /* big-endian integers in the clustering key, with the sign bit flipped */
} LsmOperandKind;

/* A number that each row may have. */
typedef struct LsmOperand
{
	LsmOperandKind kind;
	uint16_t column; /* one of the scan's projection */
	uint16_t offset; /* of a field */
	uint8_t width;
	bool inverted; /* every bit of the field is flipped */
} LsmOperand;

/* ---- Taking slabs from a scan ---- */

/* What every row that the reader wants has: a number in an interval, or else one outside it. */
typedef struct LsmDemand
{
	LsmOperand operand;
	LsmInterval interval;
	bool outside;
} LsmDemand;

/*
 * Lets a scan leave out the rows of blocks whose bounds show that none of them meets
 * some demand.  The array stays the caller's.  Once given, demands change only before a seek.
 */
extern void lsm_scan_demand(LsmScan *scan, const LsmDemand *demands, int count);

/* It is good until the next call on its scan, other than lsm_scan_keep(). */
typedef struct LsmSlab
{
	int count;
	int first; /* the rest is the engine's */
	struct LsmBlock *block;
	int64_t now;
} LsmSlab;

/*
 * Takes what slab follows the last row, which may be empty.  With one_partition, it
 * stays in that row's.  Once asked, a scan makes no more strides of its own, and
 * lsm_scan_pass() is not for it.
 */
extern LsmStatus lsm_scan_slab(LsmScan *scan, bool one_partition, LsmSlab *slab);

/* Has lsm_scan_next() give these rows of the last slab, before it goes on. */
extern void lsm_scan_keep(LsmScan *scan, const LsmMask *rows);

/* ---- Reading a slab ---- */

/* Finds the rows whose cell has a value, and those that have no cell, not even a null one. */
extern void lsm_slab_cells(const LsmSlab *slab, uint16_t number, LsmMask *valued, LsmMask *absent);

/* Fills LSM_VECTOR_ROOM numbers, by row.  That of a row with no value is arbitrary. */
extern LsmStatus lsm_slab_numbers(const LsmSlab *slab, const LsmOperand *operand,
								  LsmNumber *numbers);

/* Of some rows that have a string in a column, keeps those where it is the given one. */
extern LsmStatus lsm_slab_match(const LsmSlab *slab, uint16_t number, LsmSlice string,
								LsmMask *rows);

/* The key is good until the next call on the slab or its scan. */
extern LsmStatus lsm_slab_key(const LsmSlab *slab, int row, LsmSlice *key);

/* ---- Masks ---- */

static inline LsmMask
lsm_mask_of_first(int count)
{
	LsmMask mask = {{0}};

	for (int i = 0; i < count / 64; i++)
		mask.words[i] = UINT64_MAX;
	if (count % 64 != 0)
		mask.words[count / 64] = (UINT64_C(1) << (count % 64)) - 1;
	return mask;
}

static inline bool
lsm_mask_has(const LsmMask *mask, int row)
{
	return (mask->words[row / 64] >> (row % 64)) & 1;
}

/* Keeps the rows that are in another mask, or else those that are not. */
static inline void
lsm_mask_keep(LsmMask *mask, const LsmMask *other, bool inside)
{
	for (int i = 0; i < LSM_MASK_WORDS; i++)
		mask->words[i] &= inside ? other->words[i] : ~other->words[i];
}

static inline void
lsm_mask_add(LsmMask *mask, const LsmMask *other)
{
	for (int i = 0; i < LSM_MASK_WORDS; i++)
		mask->words[i] |= other->words[i];
}

/* The first row from a given one on that is in a mask, or else that is not; or LSM_SLAB_ROWS. */
extern int lsm_mask_find(const LsmMask *mask, int from, bool inside);

/* How many of the rows from first up to end are in a mask. */
extern int lsm_mask_count(const LsmMask *mask, int first, int end);

/* ---- Loops over numbers, in the processor's vector instructions where it has them ---- */

/* Copies out the numbers of those same rows. */
extern void lsm_numbers_gather(const LsmNumber *numbers, const LsmMask *mask, int first, int end,
							   LsmNumber *to);

/* Finds which of the first so many numbers of a vector lie in an interval. */
extern void lsm_numbers_within(const LsmNumber *numbers, int count, bool real, LsmInterval interval,
							   LsmMask *within);

/* The least and greatest of at least one number.  False if any is a NaN. */
extern bool lsm_numbers_extremes(const LsmNumber *numbers, int count, bool real,
								 LsmInterval *extremes);

/* Of integers.  It wraps around. */
extern int64_t lsm_numbers_sum(const LsmNumber *numbers, int count);

#endif /* LSM_SLAB_H */
