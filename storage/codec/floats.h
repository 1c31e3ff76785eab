/*
 * floats.h
 *	  Vectors of doubles, given and returned as their bits.
 */
#ifndef LSM_CODEC_FLOATS_H
#define LSM_CODEC_FLOATS_H

#include "storage/codec/ints.h"

extern void lsm_floats_put(LsmBuffer *out, const uint64_t *values, int count,
						   const LsmBitSet *jumps);

typedef struct LsmFloats
{
	double power; /* of ten; 0 if the digits are the bits themselves */
	bool single;  /* the quotient is rounded to a float */
	LsmInts digits;
	LsmInts errors;
} LsmFloats;

extern void lsm_floats_open(LsmFloats *floats, LsmReader *in, int count);

static inline uint64_t
lsm_decimal_bits(int64_t digits, double power, bool single)
{
	double value = (double) digits / power;
	uint64_t bits;

	if (single)
		value = (float) value;
	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

static inline uint64_t
lsm_floats_get(LsmFloats *floats, int i)
{
	uint64_t digits = lsm_ints_get(&floats->digits, i);

	if (floats->power == 0)
		return digits;
	return lsm_decimal_bits((int64_t) digits, floats->power, floats->single) +
		   lsm_ints_get(&floats->errors, i);
}

#endif /* LSM_CODEC_FLOATS_H */
