/*
 * kernels_avx2.c
 *	  The inner loops of vectors in AVX2, four numbers at a time.
 *
 * Only these functions are compiled for it, so the library runs on any x86-64.
 * What does not fill a register is left to the portable loops.
 */
#include "storage/codec/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define LANES 4

/* Four fields this wide lie in one word, whichever bit of a byte they start at. */
#define MAX_NARROW_WIDTH 14

/* A double from 2^52 to 2^53 has a whole number in the bits of its fraction. */
#define WHOLE_NUMBERS 0x1.8p52

static inline AVX2 __m256i
load(const LsmNumber *numbers)
{
	return _mm256_loadu_si256((const __m256i *) numbers);
}

static inline AVX2 __m256d
load_reals(const LsmNumber *numbers)
{
	return _mm256_castsi256_pd(load(numbers));
}

static inline AVX2 void
store(LsmNumber *numbers, __m256i values)
{
	_mm256_storeu_si256((__m256i *) numbers, values);
}

static inline AVX2 __m256i
repeat(uint64_t value)
{
	return _mm256_set1_epi64x((int64_t) value);
}

/* The four values whose fields start at a bit. */
static inline AVX2 __m256i
unpack_four(const LsmPacked *packed, size_t bit, bool scaled)
{
	int64_t width = (int64_t) packed->width;
	__m256i word = repeat(lsm_load64(packed->data + bit / 8) >> (bit % 8));
	__m256i values = _mm256_srlv_epi64(word, _mm256_setr_epi64x(0, width, 2 * width, 3 * width));

	values = _mm256_and_si256(values, repeat(packed->mask));
	if (scaled)
	{
		__m256i low = _mm256_mul_epu32(values, repeat(packed->scale));
		__m256i high = _mm256_mul_epu32(values, repeat(packed->scale >> 32));

		values = _mm256_add_epi64(low, _mm256_slli_epi64(high, 32));
	}
	return _mm256_add_epi64(values, repeat(packed->base));
}

static AVX2 void
unpack(const LsmPacked *packed, int first, int count, LsmNumber *to)
{
	const LsmPacked from = *packed;
	size_t bit = (size_t) first * from.width;

	if (from.width > MAX_NARROW_WIDTH)
	{
		lsm_portable_kernels.unpack(packed, first, count, to);
		return;
	}
	for (int i = 0; i < count; i += LANES, bit += LANES * from.width)
		store(to + i, unpack_four(&from, bit, from.scale > 1));
}

/* Makes a, b, c, d into a, a + b, a + b + c, a + b + c + d. */
static inline AVX2 __m256i
running_sums(__m256i values)
{
	__m256i pairs = _mm256_add_epi64(values, _mm256_slli_si256(values, 8));
	__m256i second = _mm256_permute4x64_epi64(pairs, _MM_SHUFFLE(1, 1, 1, 1));

	return _mm256_add_epi64(pairs, _mm256_blend_epi32(_mm256_setzero_si256(), second, 0xf0));
}

static AVX2 void
unpack_sums(const LsmPacked *packed, int first, int count, uint64_t start, LsmNumber *to)
{
	const LsmPacked from = *packed;
	size_t bit = (size_t) first * from.width;

	if (from.width > MAX_NARROW_WIDTH)
	{
		lsm_portable_kernels.unpack_sums(packed, first, count, start, to);
		return;
	}

	__m256i carried = repeat(start);

	if (from.width == 0)
	{
		carried = _mm256_add_epi64(carried, running_sums(repeat(from.base)));
		for (int i = 0; i < count; i += LANES)
		{
			store(to + i, carried);
			carried = _mm256_add_epi64(carried, repeat(LANES * from.base));
		}
		return;
	}
	for (int i = 0; i < count; i += LANES, bit += LANES * from.width)
	{
		__m256i sums = running_sums(unpack_four(&from, bit, from.scale > 1));

		store(to + i, _mm256_add_epi64(carried, sums));
		carried =
			_mm256_add_epi64(carried, _mm256_permute4x64_epi64(sums, _MM_SHUFFLE(3, 3, 3, 3)));
	}
}

static AVX2 void
decimals(LsmNumber *numbers, int count, double power, bool single)
{
	const __m256d bias = _mm256_set1_pd(WHOLE_NUMBERS);

	for (int i = 0; i < count; i += LANES)
	{
		__m256i biased = _mm256_add_epi64(load(numbers + i), _mm256_castpd_si256(bias));
		__m256d values =
			_mm256_div_pd(_mm256_sub_pd(_mm256_castsi256_pd(biased), bias), _mm256_set1_pd(power));

		if (single)
			values = _mm256_cvtps_pd(_mm256_cvtpd_ps(values));
		store(numbers + i, _mm256_castpd_si256(values));
	}
}

static AVX2 uint64_t
integers_within(const LsmNumber *numbers, int count, LsmInterval interval)
{
	const __m256i least = _mm256_set1_epi64x(interval.least.integer);
	const __m256i most = _mm256_set1_epi64x(interval.most.integer);
	uint64_t outside = 0;

	for (int i = 0; i < count; i += LANES)
	{
		__m256i values = load(numbers + i);
		__m256i misses =
			_mm256_or_si256(_mm256_cmpgt_epi64(least, values), _mm256_cmpgt_epi64(values, most));

		outside |= (uint64_t) _mm256_movemask_pd(_mm256_castsi256_pd(misses)) << i;
	}
	return ~outside;
}

static AVX2 uint64_t
reals_within(const LsmNumber *numbers, int count, LsmInterval interval)
{
	const __m256d least = _mm256_set1_pd(interval.least.real);
	const __m256d most = _mm256_set1_pd(interval.most.real);
	uint64_t within = 0;

	for (int i = 0; i < count; i += LANES)
	{
		__m256d values = load_reals(numbers + i);
		__m256d hits = _mm256_and_pd(_mm256_cmp_pd(values, least, _CMP_GE_OQ),
									 _mm256_cmp_pd(values, most, _CMP_LE_OQ));

		within |= (uint64_t) _mm256_movemask_pd(hits) << i;
	}
	return within;
}

static AVX2 void
integer_extremes(const LsmNumber *numbers, int count, LsmInterval *extremes)
{
	__m256i least = _mm256_set1_epi64x(extremes->least.integer);
	__m256i most = _mm256_set1_epi64x(extremes->most.integer);
	LsmNumber lanes[2 * LANES];
	int i = 0;

	for (; i + LANES <= count; i += LANES)
	{
		__m256i values = load(numbers + i);

		least = _mm256_blendv_epi8(least, values, _mm256_cmpgt_epi64(least, values));
		most = _mm256_blendv_epi8(most, values, _mm256_cmpgt_epi64(values, most));
	}
	store(lanes, least);
	store(lanes + LANES, most);
	lsm_portable_kernels.integer_extremes(lanes, 2 * LANES, extremes);
	lsm_portable_kernels.integer_extremes(numbers + i, count - i, extremes);
}

static AVX2 bool
real_extremes(const LsmNumber *numbers, int count, LsmInterval *extremes)
{
	__m256d least = _mm256_set1_pd(extremes->least.real);
	__m256d most = _mm256_set1_pd(extremes->most.real);
	__m256d nans = _mm256_setzero_pd();
	LsmNumber lanes[2 * LANES];
	int i = 0;

	for (; i + LANES <= count; i += LANES)
	{
		__m256d values = load_reals(numbers + i);

		least = _mm256_min_pd(least, values);
		most = _mm256_max_pd(most, values);
		nans = _mm256_or_pd(nans, _mm256_cmp_pd(values, values, _CMP_UNORD_Q));
	}
	store(lanes, _mm256_castpd_si256(least));
	store(lanes + LANES, _mm256_castpd_si256(most));
	return _mm256_movemask_pd(nans) == 0 &&
		   lsm_portable_kernels.real_extremes(lanes, 2 * LANES, extremes) &&
		   lsm_portable_kernels.real_extremes(numbers + i, count - i, extremes);
}

static AVX2 uint64_t
sum(const LsmNumber *numbers, int count)
{
	__m256i totals = _mm256_setzero_si256();
	LsmNumber lanes[LANES];
	int i = 0;

	for (; i + LANES <= count; i += LANES)
		totals = _mm256_add_epi64(totals, load(numbers + i));
	store(lanes, totals);
	return lsm_portable_kernels.sum(lanes, LANES) +
		   lsm_portable_kernels.sum(numbers + i, count - i);
}

const LsmKernels lsm_avx2_kernels = {.unpack = unpack,
									 .unpack_sums = unpack_sums,
									 .decimals = decimals,
									 .integers_within = integers_within,
									 .reals_within = reals_within,
									 .integer_extremes = integer_extremes,
									 .real_extremes = real_extremes,
									 .sum = sum};

#endif /* __x86_64__ */
