/*
 * numbers.h
 *	  Many values of a stored vector at once, and what its header tells of them all.
 */
#ifndef LSM_CODEC_NUMBERS_H
#define LSM_CODEC_NUMBERS_H

#include "lsm_slab.h"
#include "storage/codec/floats.h"

/* These may write three numbers past the count. */
extern void lsm_ints_unpack(LsmInts *ints, int first, int count, LsmNumber *to);
extern void lsm_floats_unpack(LsmFloats *floats, int first, int count, LsmNumber *to);

/* An interval that holds every value, and may be wider.  Integers count as signed. */
extern LsmInterval lsm_ints_bounds(const LsmInts *ints);

/* False if nothing is known, so that there may even be a NaN. */
extern bool lsm_floats_bounds(const LsmFloats *floats, LsmInterval *bounds);

/* So many bits from first on. */
extern LsmMask lsm_bits_mask(const LsmBits *bits, int first, int count);

/* Moves numbers that lie side by side, one for each row in a mask, to the places of those rows. */
extern void lsm_numbers_spread(LsmNumber *numbers, const LsmMask *mask, int nnumbers);

#endif /* LSM_CODEC_NUMBERS_H */
