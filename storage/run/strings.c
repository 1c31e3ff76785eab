/*
 * strings.c
 *	  Vectors of byte strings.
 *
 *	  strings := varint 0, entries
 *			   | varint nentries, ints codes, entries
 *	  entries := byte width (0 to 8), ints values
 *			   | PLAIN, ints offsets, slice heap
 *			   | COMPRESSED, ints offsets, varint size, u32 length, LZ4 block
 *			   | CODED, ints offsets, varint longest, varint ncodes, byte width, codes
 *
 * Strings that repeat are stored once, as entries that codes refer to, and are
 * never CODED.  Short entries of one length are stored as big-endian integers.
 */
#include "storage/run/strings.h"

#include <lz4.h>

#define PLAIN 9
#define COMPRESSED 10
#define CODED 11

#define MAX_HEAP_SIZE (LSM_MAX_RECORD_SIZE + 1024 * 1024)
#define MAX_LZ4_RATIO 255
#define MIN_COMPRESSED_HEAP 64

/* If no string repeats among this many, the rest are not tried. */
#define DICTIONARY_TRIAL 48
#define DICTIONARY_SLOTS LSM_BLOCK_ROWS

/* String i is bytes[offsets[i] .. offsets[i + 1]). */
typedef struct Entries
{
	const uint8_t *bytes;
	int count;
	uint64_t offsets[LSM_MAX_INTS];
} Entries;

static inline LsmSlice
entry(const Entries *entries, int i)
{
	return lsm_slice(entries->bytes + entries->offsets[i],
					 entries->offsets[i + 1] - entries->offsets[i]);
}

/* The length that all entries have, if it fits a word; else -1. */
static int
common_width(const Entries *entries)
{
	uint64_t width = entries->offsets[1];

	if (width > 8)
		return -1;
	for (int i = 1; i < entries->count; i++)
		if (entry(entries, i).len != width)
			return -1;
	return (int) width;
}

static void
put_words(LsmBuffer *out, const Entries *entries, int width)
{
	uint64_t words[LSM_BLOCK_ROWS];
	const uint8_t *at = entries->bytes;

	for (int i = 0; i < entries->count; i++)
	{
		words[i] = 0;
		for (int j = 0; j < width; j++)
			words[i] = words[i] << 8 | *at++;
	}
	lsm_put_byte(out, (uint8_t) width);
	lsm_ints_put(out, words, entries->count, NULL);
}

/* Gives up unless it saves an eighth. */
static bool
put_compressed(LsmBuffer *out, LsmSlice heap)
{
	if (heap.len < MIN_COMPRESSED_HEAP)
		return false;

	size_t limit = heap.len - heap.len / 8;
	uint8_t *size = lsm_buffer_reserve(out, LSM_VARINT_MAX + 4 + limit);
	uint8_t *length = lsm_store_varint(size, heap.len);
	int len = LZ4_compress_default((const char *) heap.data, (char *) length + 4, (int) heap.len,
								   (int) limit);

	if (len == 0)
		return false;
	lsm_store32(length, (uint32_t) len);
	out->len = (size_t) (length + 4 + len - out->data);
	return true;
}

static void
put_coded(LsmBuffer *out, const Entries *entries, const uint64_t *starts, LsmCoded coded)
{
	size_t longest = 0;

	for (int i = 0; i < entries->count; i++)
		longest = LSM_MAX(longest, entry(entries, i).len);
	lsm_put_byte(out, CODED);
	lsm_ints_put(out, starts, entries->count + 1, NULL);
	lsm_put_varint(out, longest);
	lsm_put_varint(out, starts[entries->count]);
	lsm_put_byte(out, (uint8_t) coded.width);
	lsm_codes_put(out, coded.codes, starts[entries->count], coded.width);
}

/* Returns what the bytes came to. */
static size_t
put_heap(LsmBuffer *out, const Entries *entries)
{
	LsmSlice heap = lsm_slice(entries->bytes, entries->offsets[entries->count]);
	size_t coding = out->len;

	lsm_put_byte(out, COMPRESSED);
	lsm_ints_put(out, entries->offsets, entries->count + 1, NULL);

	size_t start = out->len;

	if (!put_compressed(out, heap))
	{
		out->data[coding] = PLAIN;
		lsm_put_slice(out, heap);
	}
	return out->len - start;
}

static void
put_entries(LsmBuffer *out, const Entries *entries, LsmLexiconWriter *lexicons, uint16_t column)
{
	LsmTexts texts = {entries->bytes, entries->offsets, entries->count};
	int width = common_width(entries);
	uint64_t starts[LSM_MAX_INTS];
	LsmCoded coded;

	if (width >= 0)
		put_words(out, entries, width);
	else if (lexicons == NULL)
		put_heap(out, entries);
	else if (lsm_lexicon_encode(lexicons, column, texts, starts, &coded))
		put_coded(out, entries, starts, coded);
	else
		lsm_lexicon_observe(lexicons, column, texts, put_heap(out, entries));
}

/*
 * Numbers the distinct strings and notes where each first occurs.  Returns how
 * many there are, or 0 if they are more than half of all.
 */
static int
assign_codes(const Entries *all, uint64_t *codes, uint16_t *firsts)
{
	uint16_t slots[DICTIONARY_SLOTS] = {0}; /* a code plus one */
	int ndistinct = 0;

	for (int i = 0; i < all->count; i++)
	{
		LsmSlice string = entry(all, i);
		uint32_t slot = lsm_env_crc(string.data, string.len) % DICTIONARY_SLOTS;

		while (slots[slot] != 0 && !lsm_equal(string, entry(all, firsts[slots[slot] - 1])))
			slot = (slot + 1) % DICTIONARY_SLOTS;
		if (slots[slot] == 0)
		{
			if (ndistinct == all->count / 2 || (ndistinct == i && i == DICTIONARY_TRIAL))
				return 0;
			firsts[ndistinct++] = (uint16_t) i;
			slots[slot] = (uint16_t) ndistinct;
		}
		codes[i] = slots[slot] - 1U;
	}
	return ndistinct;
}

/* Gives up, having written nothing, if the strings repeat too little. */
static bool
put_dictionary(LsmBuffer *out, const Entries *all)
{
	uint64_t codes[LSM_BLOCK_ROWS];
	uint16_t firsts[LSM_BLOCK_ROWS / 2];
	Entries distinct;

	distinct.count = all->count > 1 ? assign_codes(all, codes, firsts) : 0;
	if (distinct.count == 0)
		return false;

	LsmBuffer bytes = {.arena = out->arena};

	lsm_buffer_reserve(&bytes, all->offsets[all->count]);
	distinct.offsets[0] = 0;
	for (int i = 0; i < distinct.count; i++)
	{
		LsmSlice string = entry(all, firsts[i]);

		lsm_put_bytes(&bytes, string.data, string.len);
		distinct.offsets[i + 1] = bytes.len;
	}
	distinct.bytes = bytes.data;

	lsm_put_varint(out, (uint64_t) distinct.count);
	lsm_ints_put(out, codes, all->count, NULL);
	put_entries(out, &distinct, NULL, 0);
	lsm_env_free(bytes.data);
	return true;
}

void
lsm_strings_put(LsmBuffer *out, LsmStringList *list, LsmLexiconWriter *lexicons, uint16_t column)
{
	Entries all;

	memset(lsm_buffer_reserve(&list->bytes, LSM_MAX_SYMBOL_LEN), 0, LSM_MAX_SYMBOL_LEN);
	all.bytes = list->bytes.data;
	all.count = lsm_words_count(&list->ends);
	all.offsets[0] = 0;
	memcpy(all.offsets + 1, list->ends.data, list->ends.len);

	if (list->bytes.len == 0 || !put_dictionary(out, &all))
	{
		lsm_put_varint(out, 0);
		put_entries(out, &all, lexicons, column);
	}
}

static LsmSlice
get_compressed(LsmReader *in, LsmArena *arena)
{
	uint64_t size = lsm_get_varint(in);
	LsmSlice block = lsm_get_bytes(in, lsm_get32(in));

	if (in->failed || size == 0 || size > MAX_HEAP_SIZE || size > block.len * MAX_LZ4_RATIO)
	{
		in->failed = true;
		return lsm_slice(NULL, 0);
	}

	char *heap = lsm_env_alloc(arena, size);

	if (LZ4_decompress_safe((const char *) block.data, heap, (int) block.len, (int) size) !=
		(int) size)
		in->failed = true;
	return lsm_slice(heap, size);
}

static void
open_coded(LsmStrings *strings, LsmReader *in, LsmArena *arena)
{
	strings->longest = lsm_get_varint(in);

	uint64_t ncodes = lsm_get_varint(in);

	strings->code_width = lsm_get_byte(in);
	if (ncodes > lsm_remaining(in) || strings->longest > ncodes * LSM_MAX_SYMBOL_LEN ||
		strings->longest > MAX_HEAP_SIZE || strings->code_width == 0)
	{
		in->failed = true;
		return;
	}
	strings->heap =
		lsm_slice(lsm_get_bytes(in, (ncodes * strings->code_width + 7) / 8).data, ncodes);
	strings->text = lsm_env_alloc(arena, strings->longest + LSM_MAX_SYMBOL_LEN);
}

void
lsm_strings_open(LsmStrings *strings, LsmReader *in, int count, LsmArena *arena)
{
	strings->nentries = lsm_get_varint(in);
	strings->has_codes = strings->nentries > 0;
	strings->width = strings->latest = -1;
	strings->code_width = 0;
	strings->many = (LsmBuffer){.arena = arena};
	if (strings->nentries > (uint64_t) count)
	{
		in->failed = true;
		return;
	}
	if (strings->has_codes)
	{
		lsm_ints_open(&strings->codes, in, count);
		count = (int) strings->nentries;
	}

	uint8_t coding = lsm_get_byte(in);

	if (coding < PLAIN)
	{
		strings->width = coding;
		lsm_ints_open(&strings->entries, in, count);
		return;
	}
	lsm_ints_open(&strings->entries, in, count + 1);
	if (coding == PLAIN)
		strings->heap = lsm_get_slice(in);
	else if (coding == COMPRESSED)
		strings->heap = get_compressed(in, arena);
	else if (coding == CODED && !strings->has_codes)
		open_coded(strings, in, arena);
	else
		in->failed = true;
}

/* One loop over all the codes spares the processor a wrong guess at the end of each string. */
static bool
decode_many(LsmStrings *strings, int first, int count, LsmCell **cells)
{
	uint64_t starts[LSM_MAX_STRIDE + 1];

	for (int i = 0; i <= count; i++)
	{
		starts[i] = lsm_ints_get(&strings->entries, first + i);
		if (starts[i] > strings->heap.len || (i > 0 && starts[i] < starts[i - 1]))
			return false;
	}

	size_t ncodes = starts[count] - starts[0];

	if (ncodes > MAX_HEAP_SIZE / LSM_MAX_SYMBOL_LEN)
		return false;

	uint32_t *places = (uint32_t *) lsm_buffer_reserve(
		&strings->many, (ncodes + 1) * (sizeof(uint32_t) + LSM_MAX_SYMBOL_LEN));
	uint8_t *text = (uint8_t *) (places + ncodes + 1);

	lsm_decode_all(strings->symbols, strings->heap.data, starts[0], ncodes, text, places);
	for (int i = 0; i < count; i++)
	{
		uint32_t place = places[starts[i] - starts[0]];

		cells[i]->bytes = text + place;
		cells[i]->len = places[starts[i + 1] - starts[0]] - place;
	}
	return true;
}

bool
lsm_strings_get_many(LsmStrings *strings, int first, int count, LsmCell **cells)
{
	if (strings->code_width > 0)
		return decode_many(strings, first, count, cells);

	uint8_t *words =
		strings->width >= 0 ? lsm_buffer_reserve(&strings->many, (size_t) count * 8) : NULL;

	for (size_t i = 0; i < (size_t) count; i++)
	{
		LsmSlice string = lsm_strings_get(strings, first + (int) i);

		if (string.data == NULL)
			return false;
		if (words != NULL)
			string.data = (uint8_t *) memcpy(words + i * 8, strings->word, 8) + 8 - string.len;
		cells[i]->bytes = string.data;
		cells[i]->len = (uint32_t) string.len;
	}
	return true;
}
