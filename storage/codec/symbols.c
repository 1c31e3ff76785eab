/*
 * symbols.c
 *	  Coding text with a symbol table, and the table's stored form.
 *
 *	  table := byte width, u16 offsets (2^width + 1), the symbols' bytes, 16 zeros
 */
#include "storage/codec/symbols.h"

#define MAX_CHAIN 6
#define CODES_PER_WORD ((64 - 7) / LSM_MAX_CODE_WIDTH)
#define MEASURED_CODES ((size_t) 400 * CODES_PER_WORD)
#define CODE_MASK (LSM_MAX_SYMBOLS - 1)

#define LOW_BYTES(n) ((n) <= 0 ? 0 : (n) >= 8 ? UINT64_MAX : (UINT64_C(1) << (8 * (n) &63)) - 1)
#define MASKS(n) \
	LOW_BYTES(n), LOW_BYTES((n) + 1), LOW_BYTES((n) + 2), LOW_BYTES((n) + 3), LOW_BYTES((n) + 4), \
		LOW_BYTES((n) + 5), LOW_BYTES((n) + 6), LOW_BYTES((n) + 7)

/* A symbol has the bits masks[len + 8] of its first word, and masks[len] of its second. */
static const uint64_t masks[] = {MASKS(-8), MASKS(0), MASKS(8), UINT64_MAX};

static inline size_t
slot_of(uint64_t word, int len)
{
	return word * (UINT64_C(0x9e3779b97f4a7c15) << (64 - 8 * len)) >> (64 - LSM_SYMBOL_SLOT_BITS);
}

static void
append(LsmEncoder *encoder, LsmSymbol symbol)
{
	encoder->first_words[encoder->count] = symbol.words[0];
	encoder->second_words[encoder->count] = symbol.words[1];
	encoder->lengths[encoder->count++] = (uint8_t) symbol.len;
	if (encoder->count > 1 << encoder->width)
		encoder->width++;
}

void
lsm_encoder_clear(LsmEncoder *encoder)
{
	memset(encoder, 0, sizeof(*encoder));
	encoder->width = LSM_MIN_CODE_WIDTH;
	for (uint64_t byte = 0; byte < 256; byte++)
		append(encoder, (LsmSymbol){{byte, 0}, 1});
}

/* Where a long symbol belongs in its chain; NULL if it is there, or the chain is full. */
static LsmSymbolLink *
place_in_chain(LsmEncoder *encoder, const LsmSymbol *symbol)
{
	LsmSymbolLink *place = &encoder->chains[slot_of(symbol->words[0], 4)];
	int length = 0;

	for (size_t link = *place; link != 0; link = encoder->next[link & CODE_MASK])
	{
		size_t code = link & CODE_MASK;
		bool same = encoder->lengths[code] == symbol->len &&
					encoder->first_words[code] == symbol->words[0] &&
					encoder->second_words[code] == symbol->words[1];

		if (same || ++length == MAX_CHAIN)
			return NULL;
		if (encoder->lengths[code] >= symbol->len)
			place = &encoder->next[code];
	}
	return place;
}

void
lsm_encoder_add(LsmEncoder *encoder, LsmSymbol symbol)
{
	LsmSymbolLink *place = symbol.len == 2	 ? &encoder->pairs[slot_of(symbol.words[0], 2)]
						   : symbol.len == 3 ? &encoder->triples[slot_of(symbol.words[0], 3)]
											 : place_in_chain(encoder, &symbol);

	if (place == NULL || (symbol.len < 4 && *place != 0))
		return;
	encoder->next[encoder->count] = *place;
	*place = (LsmSymbolLink) (symbol.len << LSM_MAX_CODE_WIDTH | (size_t) encoder->count);
	append(encoder, symbol);
}

/* Takes a short symbol in place of the best so far if it fits, which no branch could predict. */
static inline size_t
try_short(const LsmEncoder *encoder, size_t link, uint64_t bytes, bool has_room, size_t best)
{
	size_t fits = (encoder->first_words[link & CODE_MASK] == bytes) & has_room & (link != 0);

	return best ^ ((best ^ link) & -fits);
}

/* A link to the longest symbol that a text starts with. */
static inline size_t
match(const LsmEncoder *encoder, const uint8_t *text, size_t room)
{
	uint64_t word = lsm_load64(text);
	size_t link = encoder->chains[slot_of(word, 4)];

	for (; link != 0; link = encoder->next[link & CODE_MASK])
	{
		size_t len = link >> LSM_MAX_CODE_WIDTH;
		size_t code = link & CODE_MASK;

		if ((((word & masks[len + 8]) ^ encoder->first_words[code]) |
			 ((lsm_load64(text + 8) & masks[len]) ^ encoder->second_words[code])) == 0 &&
			len <= room)
			return link;
	}
	link = LSM_MAX_SYMBOLS | (word & 0xff);
	link = try_short(encoder, encoder->pairs[slot_of(word, 2)], word & 0xffff, room >= 2, link);
	return try_short(encoder, encoder->triples[slot_of(word, 3)], word & 0xffffff, room >= 3, link);
}

void
lsm_encode(const LsmEncoder *encoder, LsmTexts texts, uint16_t *codes, uint64_t *starts)
{
	size_t count = 0;
	size_t at = texts.offsets[0];

	starts[0] = 0;
	for (int i = 1; i <= texts.count; i++)
	{
		for (size_t end = texts.offsets[i]; at < end;)
		{
			size_t link = match(encoder, texts.bytes + at, end - at);

			codes[count++] = link & CODE_MASK;
			at += link >> LSM_MAX_CODE_WIDTH;
		}
		starts[i] = count;
	}
}

void
lsm_codes_put(LsmBuffer *out, const uint16_t *codes, size_t count, int width)
{
	size_t len = (count * (size_t) width + 7) / 8;
	uint8_t *to = lsm_buffer_reserve(out, len + 8);
	uint64_t pending = 0;
	unsigned npending = 0;

	for (size_t i = 0; i < count; i++)
	{
		pending |= (uint64_t) codes[i] << npending;
		npending += (unsigned) width;
		lsm_store64(to, pending);
		to += npending / 8;
		pending >>= npending & ~7U;
		npending %= 8;
	}
	out->len += len;
}

void
lsm_symbols_put(LsmBuffer *out, const LsmEncoder *encoder)
{
	static const uint8_t padding[LSM_MAX_SYMBOL_LEN];
	size_t offset = 0;

	lsm_put_byte(out, (uint8_t) encoder->width);
	for (int code = 0; code <= 1 << encoder->width; code++)
	{
		lsm_put16(out, (uint16_t) offset);
		if (code < encoder->count)
			offset += encoder->lengths[code];
	}
	for (int code = 0; code < encoder->count; code++)
	{
		uint8_t *to = lsm_buffer_reserve(out, LSM_MAX_SYMBOL_LEN);

		lsm_store64(to, encoder->first_words[code]);
		lsm_store64(to + 8, encoder->second_words[code]);
		out->len += encoder->lengths[code];
	}
	lsm_put_bytes(out, padding, sizeof(padding));
}

bool
lsm_symbols_open(LsmSymbols *symbols, LsmSlice bytes)
{
	LsmReader in = lsm_reader(bytes);

	symbols->width = lsm_get_byte(&in);
	if (symbols->width < LSM_MIN_CODE_WIDTH || symbols->width > LSM_MAX_CODE_WIDTH)
		return false;

	size_t count = (size_t) 1 << symbols->width;
	const uint8_t *offsets = lsm_get_bytes(&in, 2 * (count + 1)).data;

	if (in.failed || lsm_load16(offsets) != 0)
		return false;

	uint16_t too_long = 0;

	/* So few and so short symbols cannot take the offsets round past 2^16. */
	for (size_t i = 0; i < count; i++)
		too_long |= (uint16_t) (lsm_load16(offsets + 2 * i + 2) - lsm_load16(offsets + 2 * i)) >
					LSM_MAX_SYMBOL_LEN;
	*symbols = lsm_symbols_at(bytes.data);
	return !too_long &&
		   lsm_remaining(&in) == (size_t) lsm_load16(offsets + 2 * count) + LSM_MAX_SYMBOL_LEN;
}

/* At least CODES_PER_WORD codes from the i-th on, lowest first. */
static inline uint64_t
load_codes(const LsmSymbols *table, const uint8_t *codes, size_t i)
{
	size_t bit = i * table->width;

	return lsm_load64(codes + bit / 8) >> (bit % 8);
}

static inline uint32_t
symbol_length(const LsmSymbols *table, uint64_t word)
{
	const uint8_t *bounds = table->offsets + 2 * (word & ((1U << table->width) - 1));

	return (uint32_t) (lsm_load16(bounds + 2) - lsm_load16(bounds));
}

/* Copies the symbol of the lowest code in a word, and returns its length. */
static inline size_t
put_symbol(const LsmSymbols *table, uint64_t word, uint8_t *to)
{
	const uint8_t *bounds = table->offsets + 2 * (word & ((1U << table->width) - 1));
	size_t start = lsm_load16(bounds);
	size_t end = lsm_load16(bounds + 2);

	memcpy(to, table->bytes + start, LSM_MAX_SYMBOL_LEN);
	return end - start;
}

size_t
lsm_decode(const LsmSymbols *symbols, const uint8_t *codes, size_t start, size_t end, uint8_t *to,
		   size_t limit)
{
	const LsmSymbols table = *symbols;
	size_t len = 0;

	for (size_t i = start; i < end && len <= limit; i++)
		len += put_symbol(&table, load_codes(&table, codes, i), to + len);
	return len;
}

void
lsm_decode_all(const LsmSymbols *symbols, const uint8_t *codes, size_t start, size_t count,
			   uint8_t *to, uint32_t *places)
{
	const LsmSymbols table = *symbols;
	size_t len = 0;
	size_t i = 0;

	for (; i + CODES_PER_WORD <= count; i += CODES_PER_WORD)
	{
		uint64_t word = load_codes(&table, codes, start + i);

#pragma GCC unroll 8
		for (size_t j = 0; j < CODES_PER_WORD; j++, word >>= table.width)
		{
			places[i + j] = (uint32_t) len;
			len += put_symbol(&table, word, to + len);
		}
	}
	for (; i < count; i++)
	{
		places[i] = (uint32_t) len;
		len += put_symbol(&table, load_codes(&table, codes, start + i), to + len);
	}
	places[count] = (uint32_t) len;
}

/* The codes are measured a stretch at a time, with no regard to where strings end. */
static inline __attribute__((always_inline)) void
decode_places(const uint8_t *offsets, size_t width, const uint8_t *codes, LsmNumber *places,
			  int count)
{
	const LsmSymbols table = {.width = width, .offsets = offsets};
	size_t end = (size_t) places[count - 1].integer;
	uint32_t before[MEASURED_CODES];
	uint32_t len = 0;

	for (size_t start = (size_t) places[0].integer; count > 0; start += MEASURED_CODES)
	{
		size_t ncodes = LSM_MIN(end - start, MEASURED_CODES);
		size_t i = 0;

		for (; i < ncodes; i += CODES_PER_WORD)
		{
			uint64_t word = load_codes(&table, codes, start + i);

#pragma GCC unroll 8
			for (size_t j = 0; j < CODES_PER_WORD; j++, word >>= table.width)
			{
				before[i + j] = len;
				len += symbol_length(&table, word);
			}
		}
		if (i < MEASURED_CODES)
			before[i] = len;
		for (; count > 0 && (size_t) places->integer < start + MEASURED_CODES; count--, places++)
			places->integer = before[(size_t) places->integer - start];
	}
}

/* Each width has a loop of its own, in which the shifts are constant. */
void
lsm_decode_places(const LsmSymbols *symbols, const uint8_t *codes, LsmNumber *places, int count)
{
	_Static_assert(LSM_MAX_CODE_WIDTH == LSM_MIN_CODE_WIDTH + 2, "there are three widths");

	if (symbols->width == LSM_MIN_CODE_WIDTH)
		decode_places(symbols->offsets, LSM_MIN_CODE_WIDTH, codes, places, count);
	else if (symbols->width == LSM_MAX_CODE_WIDTH)
		decode_places(symbols->offsets, LSM_MAX_CODE_WIDTH, codes, places, count);
	else
		decode_places(symbols->offsets, LSM_MIN_CODE_WIDTH + 1, codes, places, count);
}
