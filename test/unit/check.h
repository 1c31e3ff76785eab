/*
 * check.h
 *	  TAP output, assertions and seeded random numbers for the engine's tests.
 */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) ((int) (sizeof(array) / sizeof((array)[0])))

/* A failed check ends the program, with the seed that repeats it. */
#define CHECK(condition) ((condition) ? (void) 0 : check_failed(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == LSM_OK)

extern _Noreturn void check_failed(const char *file, int line, const char *what);

typedef struct Test
{
	const char *name;
	void (*run)(void);
	int rounds; /* each with a seed of its own */
} Test;

/*
 * The body of main().  The environment may set SEED, the seed of each test's
 * first round; ROUNDS, in place of each test's own; and ONLY, part of a name.
 */
extern int run_tests(const Test *tests, int count);

extern void random_seed(uint64_t seed);
extern uint64_t random_word(void);
extern void random_fill(uint8_t *to, size_t len);

static inline int
random_below(int limit)
{
	return (int) (random_word() % (uint64_t) limit);
}

static inline int
random_between(int low, int high)
{
	return low + random_below(high - low + 1);
}

static inline bool
one_in(int n)
{
	return random_below(n) == 0;
}

#endif /* CHECK_H */
