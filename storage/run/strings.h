/*
 * strings.h
 *	  Vectors of byte strings.
 */
#ifndef LSM_RUN_STRINGS_H
#define LSM_RUN_STRINGS_H

#include "storage/codec/ints.h"
#include "storage/run/symbol_tables.h"

/* ---- Writing ---- */

typedef struct LsmStringList
{
	LsmBuffer bytes;
	LsmBuffer ends; /* a word for each string */
} LsmStringList;

static inline LsmStringList
lsm_string_list(LsmArena *arena)
{
	return (LsmStringList){{.arena = arena}, {.arena = arena}};
}

static inline void
lsm_string_list_add(LsmStringList *list, LsmSlice string)
{
	lsm_put_bytes(&list->bytes, string.data, string.len);
	lsm_words_push(&list->ends, list->bytes.len);
}

/*
 * Appends a vector of at least one string, whose reader must know the count.
 * With lexicons, it may use the symbol table of a column.
 */
extern void lsm_strings_put(LsmBuffer *out, LsmStringList *list, LsmLexiconWriter *lexicons,
							uint16_t column);

/* ---- Reading ---- */

typedef struct LsmStrings
{
	bool has_codes;
	int width;		 /* of every entry, if they are stored as integers; else -1 */
	LsmSlice heap;	 /* their bytes, if not */
	uint8_t word[8]; /* the latest entry, if so */
	LsmInts entries; /* those integers, or offsets into the heap */
	uint64_t nentries;
	LsmInts codes; /* the entry of each string */

	/* Codes repeat, and going back in the offsets is slow, so the latest entry is kept. */
	int latest; /* -1 for none */
	LsmSlice latest_entry;

	/* With a symbol table, the heap is of codes and its len counts those. */
	size_t code_width;		   /* 0 without */
	const LsmSymbols *symbols; /* the caller must find and set it */
	uint8_t *text;			   /* the latest string */
	size_t longest;

	LsmBuffer many; /* the strings of the latest lsm_strings_get_many() */
} LsmStrings;

extern void lsm_strings_open(LsmStrings *strings, LsmReader *in, int count, LsmArena *arena);

static inline bool
lsm_strings_are_empty(const LsmStrings *strings)
{
	return strings->width == 0;
}

/* The string is good until the next call.  Its data is NULL if the vector is damaged. */
static inline LsmSlice
lsm_strings_get(LsmStrings *strings, int i)
{
	if (strings->has_codes)
	{
		uint64_t code = lsm_ints_get(&strings->codes, i);

		if (code >= strings->nentries)
			return lsm_slice(NULL, 0);
		i = (int) code;
		if (i == strings->latest)
			return strings->latest_entry;
	}

	uint64_t start = lsm_ints_get(&strings->entries, i);

	if (strings->width >= 0)
	{
		lsm_store_be64(strings->word, start);
		return lsm_slice(strings->word + 8 - strings->width, (size_t) strings->width);
	}

	uint64_t end = lsm_ints_get(&strings->entries, i + 1);

	if (start > end || end > strings->heap.len)
		return lsm_slice(NULL, 0);
	if (strings->code_width == 0)
	{
		strings->latest = i;
		strings->latest_entry = lsm_slice(strings->heap.data + start, end - start);
		return strings->latest_entry;
	}

	size_t len = lsm_decode(strings->symbols, strings->heap.data, start, end, strings->text,
							strings->longest);

	return lsm_slice(len <= strings->longest ? strings->text : NULL, len);
}

/* Gives cells the strings of a stride, from first on, good until the next call.  False if damaged.
 */
extern bool lsm_strings_get_many(LsmStrings *strings, int first, int count, LsmCell **cells);

#endif /* LSM_RUN_STRINGS_H */
