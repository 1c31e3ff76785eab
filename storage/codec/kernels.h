/*
 * kernels.h
 *	  The inner loops of vectors, once for each set of instructions.
 *
 * Every set gives the same answers, but for the sign of an extreme that is zero.
 */
#ifndef LSM_CODEC_KERNELS_H
#define LSM_CODEC_KERNELS_H

#include "lsm_slab.h"
#include "storage/codec/ints.h"

/* Those that write numbers, and the two that write masks, may touch three past the count. */
typedef struct LsmKernels
{
	void (*unpack)(const LsmPacked *packed, int first, int count, LsmNumber *to);

	/* Gives start plus the first value, that plus the second, and so on. */
	void (*unpack_sums)(const LsmPacked *packed, int first, int count, uint64_t start,
						LsmNumber *to);

	/* Does lsm_decimal_bits() in place, for digits of less than 2^51. */
	void (*decimals)(LsmNumber *numbers, int count, double power, bool single);

	/* Of up to 64 numbers.  The bits past the count are arbitrary. */
	uint64_t (*integers_within)(const LsmNumber *numbers, int count, LsmInterval interval);
	uint64_t (*reals_within)(const LsmNumber *numbers, int count, LsmInterval interval);

	/* They widen the interval.  The second returns false if it met a NaN. */
	void (*integer_extremes)(const LsmNumber *numbers, int count, LsmInterval *extremes);
	bool (*real_extremes)(const LsmNumber *numbers, int count, LsmInterval *extremes);

	uint64_t (*sum)(const LsmNumber *numbers, int count);
} LsmKernels;

extern const LsmKernels lsm_portable_kernels;

#ifdef __x86_64__
extern const LsmKernels lsm_avx2_kernels;
#endif

/* The best that this processor can run. */
static inline const LsmKernels *
lsm_kernels(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2"))
		return &lsm_avx2_kernels;
#endif
	return &lsm_portable_kernels;
}

#endif /* LSM_CODEC_KERNELS_H */
