/*
 * stored.h
 *	  What the fuzzers of stored bytes share.
 *
 * Every checksum is zero here, so damage reaches the decoders.  In place of files
 * of seeds, the mutator now and then starts afresh from what the engine writes.
 */
#ifndef STORED_H
#define STORED_H

#include "records.h"

/* Appends a valid input, drawn with the tests' random numbers. */
typedef void (*Sampler)(LsmBuffer *input);

extern size_t stored_mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed,
							Sampler sample);

/* Turns checksums off, and lets inputs grow to max_len unless the command line says otherwise. */
extern int stored_initialize(int *argc, char ***argv, char *max_len);

/* A copy of some bytes followed by no more than slack others. */
extern LsmSlice stored_copy(LsmArena *arena, LsmSlice bytes, size_t slack);

/* libFuzzer's entry points. */
extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
extern int LLVMFuzzerInitialize(int *argc, char ***argv);
extern size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

#define STORED_FUZZER(sample, max_len) \
	int LLVMFuzzerInitialize(int *argc, char ***argv) \
	{ \
		return stored_initialize(argc, argv, "-max_len=" #max_len); \
	} \
	size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) \
	{ \
		return stored_mutate(data, size, max_size, seed, sample); \
	}

#endif /* STORED_H */
