/*
 * vector_test.c
 *	  Vectors give what single values do, in every set of instructions.
 */
#include <stdlib.h>

#include "check.h"
#include "fake_env.h"
#include "storage/codec/kernels.h"
#include "storage/codec/numbers.h"

#define SLACK 8

static bool
same(const LsmNumber *a, const LsmNumber *b, int count)
{
	return memcmp(a, b, (size_t) count * sizeof(*a)) == 0;
}

static LsmNumber
random_number(bool real)
{
	const double odd[] = {0.0, -0.0, __builtin_inf(), -__builtin_inf(), __builtin_nan("")};

	if (real)
		return (LsmNumber){.real = one_in(30) ? odd[random_below(LENGTH(odd))]
											  : random_between(-50, 50) / 4.0};
	return (LsmNumber){one_in(10) ? (int64_t) random_word() : random_between(-50, 50)};
}

static void
test_unpacking(void)
{
	const LsmKernels *best = lsm_kernels();
	size_t width = one_in(20) ? 64 : (size_t) random_below(one_in(4) ? 57 : 16);
	int first = random_below(20);
	int count = random_below(100);
	size_t len = ((size_t) (first + count) * width + 7) / 8 + SLACK;
	uint8_t *data = malloc(len);
	LsmPacked packed = {data, random_word(), one_in(2) ? 1 : random_word() | 1,
						width == 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1, width};
	LsmNumber expected[LSM_VECTOR_ROOM] = {0};
	LsmNumber found[LSM_VECTOR_ROOM] = {0};

	random_fill(data, len);
	lsm_portable_kernels.unpack(&packed, first, count, expected);
	best->unpack(&packed, first, count, found);
	CHECK(same(expected, found, count));
	lsm_portable_kernels.unpack_sums(&packed, first, count, 7, expected);
	best->unpack_sums(&packed, first, count, 7, found);
	CHECK(same(expected, found, count));

	bool single = one_in(2);

	for (int i = 0; i < count; i++)
		expected[i].integer = found[i].integer = (int64_t) random_word() >> random_between(13, 60);
	lsm_portable_kernels.decimals(expected, count, 1000, single);
	best->decimals(found, count, 1000, single);
	CHECK(same(expected, found, count));
	free(data);
}

static void
test_loops(void)
{
	const LsmKernels *portable = &lsm_portable_kernels;
	bool real = one_in(2);
	int count = random_between(1, 64);
	LsmInterval interval = {random_number(real), random_number(real)};
	LsmNumber numbers[LSM_VECTOR_ROOM] = {0};
	LsmInterval found;
	LsmMask within;

	for (int i = 0; i < count; i++)
		numbers[i] = random_number(real);
	lsm_numbers_within(numbers, count, real, interval, &within);
	CHECK(within.words[0] ==
		  (real ? portable->reals_within : portable->integers_within)(numbers, count, interval));
	CHECK((uint64_t) lsm_numbers_sum(numbers, count) == portable->sum(numbers, count));

	LsmInterval expected = {numbers[0], numbers[0]};
	bool ordered = lsm_numbers_extremes(numbers, count, real, &found);

	if (real)
	{
		CHECK(ordered == portable->real_extremes(numbers, count, &expected));
		CHECK(!ordered ||
			  (found.least.real == expected.least.real && found.most.real == expected.most.real));
	}
	else
	{
		portable->integer_extremes(numbers, count, &expected);
		CHECK(same(&found.least, &expected.least, 1) && same(&found.most, &expected.most, 1));
	}
}

/* A walk, with steps that may be none, even, small or anything. */
static void
random_series(LsmNumber *values, int count, bool real)
{
	int shift = one_in(4) ? random_below(64) : random_between(58, 63);
	int odds = one_in(2) ? 1 : 40;
	uint64_t drift = one_in(2) ? 0 : (uint64_t) random_between(-9, 9);
	uint64_t at = (uint64_t) ((int64_t) random_word() >> random_below(64));
	double divisor = one_in(4) ? 7 : 100;
	bool odd = one_in(4);

	for (int i = 0; i < count; i++)
	{
		at += drift + (one_in(odds) ? (uint64_t) ((int64_t) random_word() >> shift) : 0);
		values[i].integer = (int64_t) at;
		if (real)
			values[i].real =
				odd && one_in(20) ? random_number(true).real : (double) values[i].integer / divisor;
	}
}

static void
test_stored_vectors(void)
{
	LsmBuffer out = {.arena = fake_arena()};
	bool real = one_in(2);
	int count = random_between(1, LSM_BLOCK_ROWS);
	LsmNumber values[LSM_BLOCK_ROWS];
	uint64_t words[LSM_BLOCK_ROWS];
	LsmNumber found[LSM_VECTOR_ROOM] = {0};
	LsmFloats floats;
	LsmInterval bounds;

	random_series(values, count, real);
	memcpy(words, values, (size_t) count * sizeof(*words));
	(real ? lsm_floats_put : lsm_ints_put)(&out, words, count, NULL);
	memset(lsm_buffer_reserve(&out, SLACK), 0, SLACK);

	LsmReader in = lsm_reader(lsm_buffer_slice(&out));

	if (real)
		lsm_floats_open(&floats, &in, count);
	else
		lsm_ints_open(&floats.digits, &in, count);
	for (int round = 0; round < 4; round++)
	{
		int first = random_below(count);
		int some = random_between(1, count - first);

		if (real)
			lsm_floats_unpack(&floats, first, some, found);
		else
			lsm_ints_unpack(&floats.digits, first, some, found);
		CHECK(same(values + first, found, some));
	}

	if (!real)
		bounds = lsm_ints_bounds(&floats.digits);
	if (!real || lsm_floats_bounds(&floats, &bounds))
	{
		LsmMask within;

		memcpy(found, values, (size_t) count * sizeof(*values));
		lsm_numbers_within(found, count, real, bounds, &within);
		CHECK(lsm_mask_count(&within, 0, count) == count);
	}
	lsm_env_arena_destroy(out.arena);
}

int
main(void)
{
	static const Test tests[] = {
		{"every set of instructions unpacks alike", test_unpacking, 3000},
		{"every set of instructions compares and sums alike", test_loops, 3000},
		{"stored vectors unpack to their values, which lie in their bounds", test_stored_vectors,
		 1500},
	};

	return run_tests(tests, LENGTH(tests));
}
