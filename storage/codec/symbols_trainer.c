/*
 * symbols_trainer.c
 *	  Learns a symbol table from a sample.
 *
 * Each round codes the sample with the table so far, counting the symbols that it
 * uses and the pairs of them that follow each other.  Of those and these, the
 * ones that cover most bytes make the next table.  Symbols thus double in length
 * from round to round, and early rounds need only a part of the sample.
 */
#include "storage/codec/symbols.h"

#define PAIR_SLOT_BITS 16
#define PAIR_SLOTS (1 << PAIR_SLOT_BITS)
#define MAX_PAIRS (PAIR_SLOTS / 4 * 3)

/* Gains are sorted by counting, and all from here up are alike. */
#define MAX_GAIN 1023

/* The sample is coded this many strings at a time. */
#define BATCH 64

/* Two codes; the second is NO_CODE for a symbol by itself. */
typedef uint32_t Pair;

#define NO_CODE 0xffff

typedef struct Tally
{
	Pair pair;
	uint32_t count; /* 0 in an empty slot */
} Tally;

typedef struct Trainer
{
	LsmEncoder *encoder;
	LsmTexts sample;
	uint16_t *codes;
	uint32_t uses[LSM_MAX_SYMBOLS];
	Tally tallies[PAIR_SLOTS];
	int npairs;

	/* The candidates for the next table, best first, and the symbols that they name. */
	Pair ranking[MAX_PAIRS + LSM_MAX_SYMBOLS];
	int nranked;
	LsmSymbol symbols[LSM_MAX_SYMBOLS];
} Trainer;

static inline void
count_pair(Trainer *trainer, Pair pair)
{
	uint32_t slot = pair * 0x9e3779b1U >> (32 - PAIR_SLOT_BITS);

	while (trainer->tallies[slot].count != 0 && trainer->tallies[slot].pair != pair)
		slot = (slot + 1) % PAIR_SLOTS;
	if (trainer->tallies[slot].count == 0)
	{
		if (trainer->npairs == MAX_PAIRS)
			return;
		trainer->npairs++;
	}
	trainer->tallies[slot].pair = pair;
	trainer->tallies[slot].count++;
}

/* Codes one batch in so many, and returns the number of bits that takes. */
static size_t
survey(Trainer *trainer, int one_in, bool with_pairs)
{
	const uint16_t *codes = trainer->codes;
	size_t total = 0;

	lsm_env_check();
	memset(trainer->uses, 0, sizeof(trainer->uses));
	if (trainer->npairs > 0)
		memset(trainer->tallies, 0, sizeof(trainer->tallies));
	trainer->npairs = 0;
	for (int first = 0; first < trainer->sample.count; first += BATCH * one_in)
	{
		LsmTexts batch = {trainer->sample.bytes, trainer->sample.offsets + first,
						  LSM_MIN(BATCH, trainer->sample.count - first)};
		uint64_t starts[BATCH + 1];

		lsm_encode(trainer->encoder, batch, trainer->codes, starts);
		for (size_t i = 0; i < starts[batch.count]; i++)
			trainer->uses[codes[i]]++;
		for (int string = 0; string < batch.count && with_pairs; string++)
			for (size_t i = starts[string] + 1; i < starts[string + 1]; i++)
				count_pair(trainer, (Pair) codes[i - 1] << 16 | codes[i]);
		total += starts[batch.count];
	}
	return total * (size_t) trainer->encoder->width;
}

/* Candidate i is a slot of the tallies or, past them, a symbol of the table. */
static inline Tally
candidate(const Trainer *trainer, int i)
{
	if (i < PAIR_SLOTS)
		return trainer->tallies[i];
	i -= PAIR_SLOTS;
	return (Tally){(Pair) i << 16 | NO_CODE, i < 256 ? 0 : trainer->uses[i]};
}

/* 0 for what is not worth a code. */
static inline uint32_t
gain(const Trainer *trainer, Tally tally)
{
	bool alone = (tally.pair & 0xffff) == NO_CODE;

	if (tally.count < 2)
		return 0;

	size_t len = trainer->symbols[tally.pair >> 16].len +
				 (alone ? 0 : trainer->symbols[tally.pair & 0xffff].len);

	if (len > LSM_MAX_SYMBOL_LEN)
		return 0;

	/* A pair's parts have codes already, and any of them may be in two pairs at once. */
	return (uint32_t) LSM_MIN((tally.count - 1) * (alone ? len + 2 : len / 2 + 1), MAX_GAIN);
}

static void
rank_candidates(Trainer *trainer)
{
	const LsmEncoder *encoder = trainer->encoder;
	int first = trainer->npairs > 0 ? 0 : PAIR_SLOTS;
	int end = PAIR_SLOTS + encoder->count;
	int places[MAX_GAIN + 1] = {0};

	for (int i = 0; i < encoder->count; i++)
		trainer->symbols[i] =
			(LsmSymbol){{encoder->first_words[i], encoder->second_words[i]}, encoder->lengths[i]};
	for (int i = first; i < end; i++)
		places[gain(trainer, candidate(trainer, i))]++;
	trainer->nranked = 0;
	for (int value = MAX_GAIN; value > 0; value--)
	{
		int count = places[value];

		places[value] = trainer->nranked;
		trainer->nranked += count;
	}
	for (int i = end - 1; i >= first; i--)
	{
		Tally tally = candidate(trainer, i);
		uint32_t value = gain(trainer, tally);

		if (value > 0)
			trainer->ranking[places[value]++] = tally.pair;
	}
}

static LsmSymbol
join(const Trainer *trainer, Pair pair)
{
	LsmSymbol symbol = trainer->symbols[pair >> 16];

	if ((pair & 0xffff) == NO_CODE)
		return symbol;

	const LsmSymbol *second = &trainer->symbols[pair & 0xffff];
	uint8_t bytes[2 * LSM_MAX_SYMBOL_LEN];

	lsm_store64(bytes, symbol.words[0]);
	lsm_store64(bytes + 8, symbol.words[1]);
	lsm_store64(bytes + symbol.len, second->words[0]);
	lsm_store64(bytes + symbol.len + 8, second->words[1]);
	return (LsmSymbol){{lsm_load64(bytes), lsm_load64(bytes + 8)}, symbol.len + second->len};
}

static void
build_table(Trainer *trainer, int width)
{
	lsm_encoder_clear(trainer->encoder);
	for (int i = 0; i < trainer->nranked && trainer->encoder->count < 1 << width; i++)
		lsm_encoder_add(trainer->encoder, join(trainer, trainer->ranking[i]));
}

void
lsm_encoder_train(LsmEncoder *encoder, LsmTexts sample, LsmArena *arena)
{
	static const int shares[] = {16, 16, 8, 4, 2, 1};
	Trainer *trainer = lsm_alloc_zero(arena, sizeof(*trainer));

	trainer->encoder = encoder;
	trainer->sample = sample;
	trainer->codes = lsm_env_alloc(arena, sample.offsets[sample.count] * sizeof(uint16_t));
	lsm_encoder_clear(encoder);
	for (size_t round = 0; round < sizeof(shares) / sizeof(shares[0]); round++)
	{
		survey(trainer, shares[round], true);
		rank_candidates(trainer);
		build_table(trainer, LSM_MAX_CODE_WIDTH);
	}

	/* Every cursor reads the table, so it is halved while that adds less than a tenth. */
	size_t bits = survey(trainer, 4, false);

	rank_candidates(trainer);

	LsmEncoder *smaller = lsm_env_alloc(arena, sizeof(*smaller));

	trainer->encoder = smaller;
	while (encoder->width > LSM_MIN_CODE_WIDTH)
	{
		build_table(trainer, encoder->width - 1);
		if (survey(trainer, 4, false) > bits + bits / 10)
			break;
		*encoder = *smaller;
	}
	lsm_env_free(smaller);
	lsm_env_free(trainer->codes);
	lsm_env_free(trainer);
}
