/*
 * stored.c
 *	  What the fuzzers of stored bytes share.
 */
#include "stored.h"

#define MAX_ARGUMENTS 64

extern size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

int
stored_initialize(int *argc, char ***argv, char *max_len)
{
	static char *arguments[MAX_ARGUMENTS];

	CHECK(*argc < MAX_ARGUMENTS - 1);
	arguments[0] = (*argv)[0];
	arguments[1] = max_len;
	for (int i = 1; i < *argc; i++)
		arguments[i + 1] = (*argv)[i];
	*argv = arguments;
	++*argc;
	fake_ignore_checksums = true;
	return 0;
}

size_t
stored_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed, Sampler sample)
{
	random_seed(seed);
	if (size < 8 || one_in(500))
	{
		LsmBuffer input = {.arena = fake_arena()};

		sample(&input);
		size = LSM_MIN(input.len, max_size);
		memcpy(data, input.data, size);
		lsm_env_arena_destroy(input.arena);
		return size;
	}
	if (one_in(3))
		return LLVMFuzzerMutate(data, size, max_size);

	/* Stored offsets survive only changes in place. */
	size_t len = LSM_MIN(size, 8);

	LLVMFuzzerMutate(data + random_word() % (size - len + 1), len, len);
	return size;
}

LsmSlice
stored_copy(LsmArena *arena, LsmSlice bytes, size_t slack)
{
	uint8_t *copy = lsm_alloc_zero(arena, bytes.len + slack);

	if (bytes.len > 0)
		memcpy(copy, bytes.data, bytes.len);
	return lsm_slice(copy, bytes.len);
}
