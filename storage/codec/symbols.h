/*
 * symbols.h
 *	  Static symbol tables, which code text as fixed-width numbers.
 *
 * A table maps each code to at most 16 bytes, and is learnt from a sample of one
 * column of one run.  Unlike LZ4 it draws on what was learnt outside the block,
 * and it decodes one string without the others.  The idea is FSST's (Boncz,
 * Neumann and Leis, VLDB 2020), with wider codes and no escapes.
 */
#ifndef LSM_CODEC_SYMBOLS_H
#define LSM_CODEC_SYMBOLS_H

#include "lsm_slab.h"
#include "storage/codec/bytes.h"

#define LSM_MAX_SYMBOL_LEN 16
#define LSM_MIN_CODE_WIDTH 9
#define LSM_MAX_CODE_WIDTH 11

/* ---- Writing ---- */

#define LSM_MAX_SYMBOLS (1 << LSM_MAX_CODE_WIDTH)
#define LSM_SYMBOL_SLOT_BITS 13

/* String i is bytes[offsets[i] .. offsets[i + 1]); a symbol's length may be read past them. */
typedef struct LsmTexts
{
	const uint8_t *bytes;
	const uint64_t *offsets;
	int count;
} LsmTexts;

/* The bytes as little-endian words, padded with zeros. */
typedef struct LsmSymbol
{
	uint64_t words[2];
	size_t len;
} LsmSymbol;

/* A symbol's length above its code; 0 for none. */
typedef uint16_t LsmSymbolLink;

/* The first 256 codes stand for themselves.  The others are found by hashing. */
typedef struct LsmEncoder
{
	int count;
	int width;
	LsmSymbolLink pairs[1 << LSM_SYMBOL_SLOT_BITS];
	LsmSymbolLink triples[1 << LSM_SYMBOL_SLOT_BITS];
	LsmSymbolLink chains[1 << LSM_SYMBOL_SLOT_BITS]; /* of longer ones, by their first four bytes */
	LsmSymbolLink next[LSM_MAX_SYMBOLS];			 /* in a chain, longest first */
	uint64_t first_words[LSM_MAX_SYMBOLS];
	uint64_t second_words[LSM_MAX_SYMBOLS];
	uint8_t lengths[LSM_MAX_SYMBOLS];
} LsmEncoder;

/* Forgets all but the single bytes. */
extern void lsm_encoder_clear(LsmEncoder *encoder);

/* Passes over a symbol that is there already, or that would be slow to find. */
extern void lsm_encoder_add(LsmEncoder *encoder, LsmSymbol symbol);

extern void lsm_encoder_train(LsmEncoder *encoder, LsmTexts sample, LsmArena *arena);

/*
 * Gives string i the codes from starts[i] to starts[i + 1].  There must be room
 * for as many codes as the strings have bytes.
 */
extern void lsm_encode(const LsmEncoder *encoder, LsmTexts texts, uint16_t *codes,
					   uint64_t *starts);

extern void lsm_symbols_put(LsmBuffer *out, const LsmEncoder *encoder);
extern void lsm_codes_put(LsmBuffer *out, const uint16_t *codes, size_t count, int width);

/* ---- Reading ---- */

typedef struct LsmSymbols
{
	size_t width;
	const uint8_t *offsets;
	const uint8_t *bytes;
} LsmSymbols;

/* The bytes must outlive the table.  False if they are damaged. */
extern bool lsm_symbols_open(LsmSymbols *symbols, LsmSlice bytes);

/* The table in a copy of bytes that have been opened before. */
static inline LsmSymbols
lsm_symbols_at(const uint8_t *bytes)
{
	return (LsmSymbols){bytes[0], bytes + 1, bytes + 1 + 2 * (((size_t) 1 << bytes[0]) + 1)};
}

/*
 * Decodes the codes from start to end into a space of limit bytes and one symbol
 * more.  Returns the length, which is above limit if the text does not fit.
 */
extern size_t lsm_decode(const LsmSymbols *symbols, const uint8_t *codes, size_t start, size_t end,
						 uint8_t *to, size_t limit);

/*
 * Decodes so many codes into a space that has room for as many symbols.  Notes in
 * places where each one's bytes begin, and then where the last one's end.
 */
extern void lsm_decode_all(const LsmSymbols *symbols, const uint8_t *codes, size_t start,
						   size_t count, uint8_t *to, uint32_t *places);

/* Turns ascending numbers of codes into how many bytes lie between the first and each. */
extern void lsm_decode_places(const LsmSymbols *symbols, const uint8_t *codes, LsmNumber *places,
							  int count);

#endif /* LSM_CODEC_SYMBOLS_H */
