/*
 * check.c
 *	  Runs tests round by round, and says how to repeat the one that fails.
 */
#include "check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t state;
static char failure[256];

void
random_seed(uint64_t seed)
{
	state = seed * UINT64_C(0xd1342543de82ef95);
}

/* SplitMix64. */
uint64_t
random_word(void)
{
	uint64_t word = state += UINT64_C(0x9e3779b97f4a7c15);

	word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
	word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
	return word ^ (word >> 31);
}

void
random_fill(uint8_t *to, size_t len)
{
	for (size_t at = 0; at < len; at += 8)
	{
		uint64_t word = random_word();

		memcpy(to + at, &word, len - at < 8 ? len - at : 8);
	}
}

void
check_failed(const char *file, int line, const char *what)
{
	fprintf(stderr, "# %s:%d: %s\n", file, line, what);
	abort();
}

/* The sanitizers end a test as a failed check does, and show where that was. */
const char *__asan_default_options(void);  /* NOLINT */
const char *__ubsan_default_options(void); /* NOLINT */
void __asan_on_error(void);				   /* NOLINT */

const char *
__asan_default_options(void) /* NOLINT */
{
	return "handle_abort=1:quarantine_size_mb=32:malloc_context_size=8";
}

const char *
__ubsan_default_options(void) /* NOLINT */
{
	return "abort_on_error=1";
}

void
__asan_on_error(void) /* NOLINT */
{
	fputs(failure, stdout);
	fflush(stdout);
}

static uint64_t
setting(const char *name, uint64_t otherwise)
{
	const char *value = getenv(name);

	return value != NULL ? strtoull(value, NULL, 10) : otherwise;
}

int
run_tests(const Test *tests, int count)
{
	const char *only = getenv("ONLY");
	uint64_t first_seed = setting("SEED", 1);

	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("1..%d\n# seeds from %" PRIu64 "\n", count, first_seed);
	for (int i = 0; i < count; i++)
	{
		const Test *test = &tests[i];

		if (only != NULL && strstr(test->name, only) == NULL)
		{
			printf("ok %d # SKIP %s\n", i + 1, test->name);
			continue;
		}
		for (uint64_t round = 0; round < setting("ROUNDS", (uint64_t) test->rounds); round++)
		{
			snprintf(failure, sizeof(failure), "not ok %d - SEED=%" PRIu64 " ROUNDS=1 ONLY='%s'\n",
					 i + 1, first_seed + round, test->name);
			random_seed(first_seed + round);
			test->run();
		}
		printf("ok %d - %s\n", i + 1, test->name);
	}
	return 0;
}
