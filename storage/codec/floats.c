/*
 * floats.c
 *	  Vectors of doubles, most of which began life as short decimals.
 *
 *	  floats := RAW, ints bits
 *			  | byte (exponent, perhaps + SINGLE), ints digits, ints errors
 *
 * A value's bits are those of digits / 10^exponent plus its error.  The errors
 * are nearly all zero; they let a NaN or a -0 stay among the decimals.
 */
#include "storage/codec/floats.h"

#define RAW 0xff
#define SINGLE 0x80
#define MAX_EXPONENT 12

/* With more digits than these, any number would pass for a decimal. */
#define MAX_DOUBLE_DIGITS 1e13
#define MAX_SINGLE_DIGITS 1e6

/* The bits of a double's fraction that a float lacks. */
#define BEYOND_SINGLE ((UINT64_C(1) << 29) - 1)

static const double powers[MAX_EXPONENT + 1] = {1e0, 1e1, 1e2, 1e3,	 1e4,  1e5, 1e6,
												1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

/* Leaves digits alone if the value is too large, or no number. */
static inline bool
to_digits(uint64_t bits, int exponent, bool single, int64_t *digits)
{
	double limit = single ? MAX_SINGLE_DIGITS : MAX_DOUBLE_DIGITS;
	double value;

	memcpy(&value, &bits, sizeof(value));
	value *= powers[exponent];
	if (!(value > -limit && value < limit))
		return false;
	*digits = (int64_t) (value + __builtin_copysign(0.5, value));
	return true;
}

/* The least exponent from a given one on that yields these bits, or -1. */
static int
exact_exponent(uint64_t bits, int exponent, bool single)
{
	int64_t digits;

	for (; exponent <= MAX_EXPONENT && to_digits(bits, exponent, single, &digits); exponent++)
		if (lsm_decimal_bits(digits, powers[exponent], single) == bits)
			return exponent;
	return -1;
}

/* An exponent that serves seven values in eight, or -1. */
static int
choose_exponent(const uint64_t *values, int count, bool single)
{
	int exponent = 0;
	int misfits = 0;

	for (int i = 0; i < count; i++)
	{
		int needed = exact_exponent(values[i], exponent, single);

		if (needed >= 0)
			exponent = needed;
		else if (++misfits > count / 8)
			return -1;
	}
	return exponent;
}

static bool
are_singles(const uint64_t *values, int count)
{
	for (int i = 0; i < count; i++)
		if (values[i] & BEYOND_SINGLE)
			return false;
	return true;
}

void
lsm_floats_put(LsmBuffer *out, const uint64_t *values, int count, const LsmBitSet *jumps)
{
	bool single = are_singles(values, count);
	int exponent = choose_exponent(values, count, single);

	/* Whole numbers in the millions look like floats, yet have too many digits for them. */
	if (exponent < 0 && single)
	{
		single = false;
		exponent = choose_exponent(values, count, single);
	}
	if (exponent < 0)
	{
		lsm_put_byte(out, RAW);
		lsm_ints_put(out, values, count, jumps);
		return;
	}

	uint64_t digits[LSM_BLOCK_ROWS];
	uint64_t errors[LSM_BLOCK_ROWS];
	int64_t latest = 0;

	for (int i = 0; i < count; i++)
	{
		to_digits(values[i], exponent, single, &latest);
		digits[i] = (uint64_t) latest;
		errors[i] = values[i] - lsm_decimal_bits(latest, powers[exponent], single);
	}
	lsm_put_byte(out, (uint8_t) (exponent | (single ? SINGLE : 0)));
	lsm_ints_put(out, digits, count, jumps);
	lsm_ints_put(out, errors, count, NULL);
}

void
lsm_floats_open(LsmFloats *floats, LsmReader *in, int count)
{
	uint8_t coding = lsm_get_byte(in);

	lsm_ints_open(&floats->digits, in, count);
	floats->power = 0;
	if (coding == RAW)
		return;
	if ((coding & ~SINGLE) > MAX_EXPONENT)
	{
		in->failed = true;
		return;
	}
	floats->power = powers[coding & ~SINGLE];
	floats->single = (coding & SINGLE) != 0;
	lsm_ints_open(&floats->errors, in, count);
}
