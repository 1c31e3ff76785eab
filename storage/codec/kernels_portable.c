/*
 * kernels_portable.c
 *	  The inner loops of vectors in plain C, which a compiler may vectorize as it can.
 */
#include "storage/codec/floats.h"
#include "storage/codec/kernels.h"

static void
unpack(const LsmPacked *packed, int first, int count, LsmNumber *to)
{
	const LsmPacked from = *packed;

	for (int i = 0; i < count; i++)
		to[i].integer = (int64_t) lsm_packed_get(&from, first + i);
}

static void
unpack_sums(const LsmPacked *packed, int first, int count, uint64_t start, LsmNumber *to)
{
	const LsmPacked from = *packed;

	for (int i = 0; i < count; i++)
	{
		start += lsm_packed_get(&from, first + i);
		to[i].integer = (int64_t) start;
	}
}

static void
decimals(LsmNumber *numbers, int count, double power, bool single)
{
	for (int i = 0; i < count; i++)
		numbers[i].integer = (int64_t) lsm_decimal_bits(numbers[i].integer, power, single);
}

static uint64_t
integers_within(const LsmNumber *numbers, int count, LsmInterval interval)
{
	uint64_t bits = 0;

	for (int i = 0; i < count; i++)
		bits |= (uint64_t) ((numbers[i].integer >= interval.least.integer) &
							(numbers[i].integer <= interval.most.integer))
				<< i;
	return bits;
}

static uint64_t
reals_within(const LsmNumber *numbers, int count, LsmInterval interval)
{
	uint64_t bits = 0;

	for (int i = 0; i < count; i++)
		bits |= (uint64_t) ((numbers[i].real >= interval.least.real) &
							(numbers[i].real <= interval.most.real))
				<< i;
	return bits;
}

static void
integer_extremes(const LsmNumber *numbers, int count, LsmInterval *extremes)
{
	int64_t least = extremes->least.integer;
	int64_t most = extremes->most.integer;

	for (int i = 0; i < count; i++)
	{
		least = LSM_MIN(least, numbers[i].integer);
		most = LSM_MAX(most, numbers[i].integer);
	}
	*extremes = (LsmInterval){{.integer = least}, {.integer = most}};
}

static bool
real_extremes(const LsmNumber *numbers, int count, LsmInterval *extremes)
{
	double least = extremes->least.real;
	double most = extremes->most.real;
	bool ordered = true;

	for (int i = 0; i < count; i++)
	{
		least = LSM_MIN(least, numbers[i].real);
		most = LSM_MAX(most, numbers[i].real);
		ordered &= !__builtin_isnan(numbers[i].real);
	}
	*extremes = (LsmInterval){{.real = least}, {.real = most}};
	return ordered;
}

static uint64_t
sum(const LsmNumber *numbers, int count)
{
	uint64_t total = 0;

	for (int i = 0; i < count; i++)
		total += (uint64_t) numbers[i].integer;
	return total;
}

const LsmKernels lsm_portable_kernels = {.unpack = unpack,
										 .unpack_sums = unpack_sums,
										 .decimals = decimals,
										 .integers_within = integers_within,
										 .reals_within = reals_within,
										 .integer_extremes = integer_extremes,
										 .real_extremes = real_extremes,
										 .sum = sum};
