/*
 * numbers.c
 *	  Vectors of numbers in memory, and masks of their rows.
 *
 * No bounds are stored for a block, since its packing implies them: a value is its
 * base plus a field of known width, or its segment's first plus so many such steps.
 */
#include "storage/codec/numbers.h"

#include "storage/codec/kernels.h"

_Static_assert(LSM_SLAB_ROWS == LSM_BLOCK_ROWS, "a slab may be a whole block");

/* ---- Unpacking ---- */

void
lsm_ints_unpack(LsmInts *ints, int first, int count, LsmNumber *to)
{
	const LsmKernels *kernels = lsm_kernels();

	if (ints->nsegments == 0)
	{
		kernels->unpack(&ints->packed, first, count, to);
		return;
	}
	for (int end = first + count; first < end;)
	{
		uint64_t start = lsm_ints_get(ints, first);
		int nsteps = LSM_MIN(end, ints->end) - first - 1;

		to->integer = (int64_t) start;
		kernels->unpack_sums(&ints->packed, first - ints->segment, nsteps, start, to + 1);
		to += nsteps;
		first += nsteps;

		/* The next call, too, need not add up the steps again. */
		ints->value = (uint64_t) to++->integer;
		ints->at = first++;
	}
}

static bool
has_errors(const LsmFloats *floats)
{
	return !lsm_ints_is_constant(&floats->errors) || floats->errors.packed.base != 0;
}

void
lsm_floats_unpack(LsmFloats *floats, int first, int count, LsmNumber *to)
{
	lsm_ints_unpack(&floats->digits, first, count, to);
	if (floats->power == 0)
		return;
	lsm_kernels()->decimals(to, count, floats->power, floats->single);
	if (!has_errors(floats))
		return;

	LsmNumber errors[LSM_VECTOR_ROOM];

	lsm_ints_unpack(&floats->errors, first, count, errors);
	for (int i = 0; i < count; i++)
		to[i].integer = (int64_t) ((uint64_t) to[i].integer + (uint64_t) errors[i].integer);
}

/* ---- Bounds ---- */

/* The base is the least value. */
static LsmInterval
packed_bounds(const LsmPacked *packed)
{
	LsmInterval bounds = {.least.integer = (int64_t) packed->base};
	uint64_t range;

	if (__builtin_mul_overflow(packed->scale, packed->mask, &range) ||
		__builtin_add_overflow(bounds.least.integer, range, &bounds.most.integer))
		bounds.most.integer = INT64_MAX;
	return bounds;
}

LsmInterval
lsm_ints_bounds(const LsmInts *ints)
{
	const LsmInterval all = {{INT64_MIN}, {INT64_MAX}};
	LsmInterval steps = packed_bounds(&ints->packed);
	LsmInterval bounds = {all.most, all.least};
	int end = ints->count;

	if (ints->nsegments == 0)
		return steps;
	for (int i = ints->nsegments - 1; i >= 0; i--)
	{
		int start = (int) lsm_packed_get(&ints->starts, i);
		int64_t first = (int64_t) lsm_packed_get(&ints->firsts, i);
		int64_t least;
		int64_t most;

		if (__builtin_mul_overflow(LSM_MIN(steps.least.integer, 0), end - start - 1, &least) ||
			__builtin_mul_overflow(LSM_MAX(steps.most.integer, 0), end - start - 1, &most) ||
			__builtin_add_overflow(first, least, &least) ||
			__builtin_add_overflow(first, most, &most))
			return all;
		bounds.least.integer = LSM_MIN(bounds.least.integer, least);
		bounds.most.integer = LSM_MAX(bounds.most.integer, most);
		end = start;
	}
	return bounds;
}

/* The bits of doubles that have no sign sort as they do, with the NaNs last. */
static bool
raw_bounds(LsmInterval *bounds)
{
	const LsmNumber infinity = {.real = __builtin_inf()};

	return bounds->least.integer >= 0 && bounds->most.integer <= infinity.integer;
}

bool
lsm_floats_bounds(const LsmFloats *floats, LsmInterval *bounds)
{
	*bounds = lsm_ints_bounds(&floats->digits);
	if (floats->power == 0)
		return raw_bounds(bounds);
	bounds->least.integer =
		(int64_t) lsm_decimal_bits(bounds->least.integer, floats->power, floats->single);
	bounds->most.integer =
		(int64_t) lsm_decimal_bits(bounds->most.integer, floats->power, floats->single);
	return !has_errors(floats);
}

/* ---- Masks ---- */

LsmMask
lsm_bits_mask(const LsmBits *bits, int first, int count)
{
	LsmMask mask = lsm_mask_of_first(bits->count > 0 ? count : 0);
	int shift = first % 8;

	for (int i = 0; bits->data != NULL && i < count; i += 64)
	{
		const uint8_t *from = bits->data + (first + i) / 8;
		uint64_t word = lsm_load64(from) >> shift;

		if (shift > 0)
			word |= (uint64_t) from[8] << (64 - shift);
		mask.words[i / 64] &= word;
	}
	return mask;
}

int
lsm_mask_find(const LsmMask *mask, int from, bool inside)
{
	for (; from < LSM_SLAB_ROWS; from = (from | 63) + 1)
	{
		uint64_t word = inside ? mask->words[from / 64] : ~mask->words[from / 64];

		if ((word >>= from % 64) != 0)
			return from + __builtin_ctzll(word);
	}
	return LSM_SLAB_ROWS;
}

/* The bits from first up to end, as far as they lie in one word; first's is the lowest. */
static inline uint64_t
bits_from(const LsmMask *mask, int first, int end)
{
	uint64_t word = mask->words[first / 64] >> (first % 64);

	return end - first < 64 ? word & ((UINT64_C(1) << (end - first)) - 1) : word;
}

int
lsm_mask_count(const LsmMask *mask, int first, int end)
{
	int count = 0;

	for (; first < end; first = (first | 63) + 1)
	{
		uint64_t word = bits_from(mask, first, end);

		count += word == UINT64_MAX ? 64 : lsm_popcount(word);
	}
	return count;
}

void
lsm_numbers_gather(const LsmNumber *numbers, const LsmMask *mask, int first, int end, LsmNumber *to)
{
	for (; first < end; first = (first | 63) + 1)
	{
		uint64_t word = bits_from(mask, first, end);

		if (word == UINT64_MAX)
			to = (LsmNumber *) memcpy(to, numbers + first, 64 * sizeof(*to)) + 64;
		else
			for (; word != 0; word &= word - 1)
				*to++ = numbers[first + __builtin_ctzll(word)];
	}
}

void
lsm_numbers_spread(LsmNumber *numbers, const LsmMask *mask, int nnumbers)
{
	for (int i = LSM_MASK_WORDS - 1; i >= 0; i--)
		for (uint64_t word = mask->words[i]; word != 0;)
		{
			int bit = 63 - __builtin_clzll(word);

			numbers[i * 64 + bit] = numbers[--nnumbers];
			word ^= UINT64_C(1) << bit;
		}
}

/* ---- Loops ---- */

void
lsm_numbers_within(const LsmNumber *numbers, int count, bool real, LsmInterval interval,
				   LsmMask *within)
{
	const LsmKernels *kernels = lsm_kernels();

	*within = lsm_mask_of_first(count);
	for (int i = 0; i < count; i += 64)
		within->words[i / 64] &= (real ? kernels->reals_within : kernels->integers_within)(
			numbers + i, LSM_MIN(count - i, 64), interval);
}

bool
lsm_numbers_extremes(const LsmNumber *numbers, int count, bool real, LsmInterval *extremes)
{
	*extremes = (LsmInterval){numbers[0], numbers[0]};
	if (real)
		return lsm_kernels()->real_extremes(numbers, count, extremes);
	lsm_kernels()->integer_extremes(numbers, count, extremes);
	return true;
}

int64_t
lsm_numbers_sum(const LsmNumber *numbers, int count)
{
	return (int64_t) lsm_kernels()->sum(numbers, count);
}
