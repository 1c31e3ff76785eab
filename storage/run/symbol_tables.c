/*
 * symbol_tables.c
 *	  When a column gets a symbol table, and where the table is kept.
 *
 *	  list := (varint column, varint offset, varint length) for each table
 */
#include "storage/run/symbol_tables.h"

#include "storage/codec/ints.h"
#include "storage/run/cache.h"

/* Enough for a word to turn up a few times if it deserves one of the codes. */
#define SAMPLE_SIZE ((size_t) 240 * 1024)

/* Longer strings go into the sample in pieces, so that any share of it is a fair one. */
#define SAMPLE_PIECE 128

/* Blocks with less text teach nothing of LZ4; those with more are better left to it. */
#define MIN_TEXT 256
#define MAX_TEXT ((size_t) 64 * 1024)

struct LsmLexicon
{
	uint16_t column;
	bool abandoned;
	LsmBuffer sample;
	LsmBuffer sample_offsets;
	size_t sampled;		 /* bytes of text, which took up ... */
	size_t stored;		 /* ... so many without a table */
	LsmEncoder *encoder; /* not NULL only once a block has used it */
	LsmPart part;
};

struct LsmLoadedTable
{
	LsmLoadedTable *next;
	uint16_t column;
	LsmSymbols symbols;
};

/* ---- Writing ---- */

static LsmLexicon *
find_lexicon(const LsmLexiconWriter *writer, uint16_t column)
{
	for (int i = 0; i < writer->count; i++)
		if (writer->lexicons[i]->column == column)
			return writer->lexicons[i];
	return NULL;
}

void
lsm_lexicon_observe(LsmLexiconWriter *writer, uint16_t column, LsmTexts texts, size_t stored)
{
	LsmLexicon *lexicon = find_lexicon(writer, column);
	size_t len = texts.offsets[texts.count];

	if (len < MIN_TEXT || len > MAX_TEXT || (lexicon == NULL && writer->count == LSM_MAX_LEXICONS))
		return;
	if (lexicon == NULL)
	{
		lexicon = lsm_alloc_zero(writer->arena, sizeof(*lexicon));
		lexicon->column = column;
		lexicon->sample.arena = lexicon->sample_offsets.arena = writer->arena;
		lsm_words_push(&lexicon->sample_offsets, 0);
		writer->lexicons[writer->count++] = lexicon;
	}
	if (lexicon->sampled >= SAMPLE_SIZE)
		return;

	lsm_put_bytes(&lexicon->sample, texts.bytes, len);
	for (int i = 0; i < texts.count; i++)
		for (size_t at = texts.offsets[i]; at < texts.offsets[i + 1];)
		{
			at = LSM_MIN(at + SAMPLE_PIECE, texts.offsets[i + 1]);
			lsm_words_push(&lexicon->sample_offsets, lexicon->sampled + at);
		}
	lexicon->sampled += len;
	lexicon->stored += stored;
}

static LsmEncoder *
train(LsmLexicon *lexicon, LsmArena *arena)
{
	LsmEncoder *encoder = lsm_env_alloc(arena, sizeof(*encoder));

	memset(lsm_buffer_reserve(&lexicon->sample, LSM_MAX_SYMBOL_LEN), 0, LSM_MAX_SYMBOL_LEN);
	lsm_encoder_train(encoder,
					  (LsmTexts){lexicon->sample.data, lsm_words(&lexicon->sample_offsets),
								 lsm_words_count(&lexicon->sample_offsets) - 1},
					  arena);
	lsm_env_free(lexicon->sample.data);
	lsm_env_free(lexicon->sample_offsets.data);
	return encoder;
}

bool
lsm_lexicon_encode(LsmLexiconWriter *writer, uint16_t column, LsmTexts texts, uint64_t *starts,
				   LsmCoded *coded)
{
	LsmLexicon *lexicon = find_lexicon(writer, column);
	size_t len = texts.offsets[texts.count];

	if (lexicon == NULL || lexicon->sampled < SAMPLE_SIZE || lexicon->abandoned || len < MIN_TEXT ||
		len > MAX_TEXT)
		return false;

	LsmEncoder *encoder = lexicon->encoder;
	bool on_trial = encoder == NULL;

	if (on_trial)
		encoder = train(lexicon, writer->arena);
	writer->codes.arena = writer->arena;

	uint16_t *codes = (uint16_t *) lsm_buffer_reserve(&writer->codes, len * sizeof(uint16_t));

	lsm_encode(encoder, texts, codes, starts);

	/* A table slows writers and costs each cursor a read, so at first it must save a fifth. */
	size_t size = starts[texts.count] * (size_t) encoder->width / 8;
	size_t without = len * lexicon->stored / lexicon->sampled;

	if (on_trial && size > without - without / 5)
	{
		lexicon->abandoned = true;
		lsm_env_free(encoder);
		return false;
	}
	lexicon->encoder = encoder;
	*coded = (LsmCoded){codes, encoder->width};
	return size <= without;
}

LsmStatus
lsm_lexicon_write_tables(LsmLexiconWriter *writer, LsmOutput *output)
{
	LsmBuffer table = {.arena = writer->arena};

	for (int i = 0; i < writer->count; i++)
	{
		LsmLexicon *lexicon = writer->lexicons[i];

		if (lexicon->encoder == NULL)
			continue;
		table.len = 0;
		lsm_symbols_put(&table, lexicon->encoder);
		lsm_seal(&table, 0);
		lexicon->part = (LsmPart){output->size, table.len};
		LSM_TRY(lsm_output_write(output, lsm_buffer_slice(&table)));
	}
	return LSM_OK;
}

LsmStatus
lsm_lexicon_write_list(const LsmLexiconWriter *writer, LsmOutput *output)
{
	LsmBuffer list = {.arena = writer->arena};

	for (int i = 0; i < writer->count; i++)
	{
		const LsmLexicon *lexicon = writer->lexicons[i];

		if (lexicon->encoder == NULL)
			continue;
		lsm_put_varint(&list, lexicon->column);
		lsm_put_varint(&list, lexicon->part.offset);
		lsm_put_varint(&list, lexicon->part.len);
	}
	if (list.len > 0)
		lsm_seal(&list, 0);
	return lsm_output_write(output, lsm_buffer_slice(&list));
}

/* ---- Reading ---- */

void
lsm_lexicon_reader_init(LsmLexiconReader *reader, LsmArena *arena, const LsmRunBytes *input,
						const LsmRunRoot *root)
{
	uint64_t offset = root->filter_offset + root->filter_len;

	*reader = (LsmLexiconReader){
		.input = input, .list_part = {offset, root->size - offset}, .list.arena = arena};
}

static LsmStatus
find_table(LsmLexiconReader *reader, uint16_t column, LsmPart *part)
{
	if (reader->list.len == 0)
		LSM_TRY(lsm_part_read(reader->input, reader->list_part, &reader->list));

	LsmReader in = lsm_reader(lsm_buffer_slice(&reader->list));

	for (int i = 0; i < LSM_MAX_LEXICONS; i++)
	{
		uint64_t found = lsm_get_varint(&in);

		part->offset = lsm_get_varint(&in);
		part->len = lsm_get_varint(&in);
		if (found == column && !in.failed)
			return LSM_OK;
	}
	return lsm_part_damaged(reader->input, reader->list_part.offset, "symbol table is missing");
}

static LsmStatus
read_table(LsmLexiconReader *reader, uint16_t column, LsmSymbols *symbols)
{
	const LsmSource *source = reader->input->source;
	LsmSlice cached = lsm_cache_find(source, LSM_CACHED_SYMBOLS, column);
	LsmBuffer bytes = {.arena = reader->list.arena};
	LsmPart part;

	if (cached.data != NULL)
	{
		*symbols = lsm_symbols_at(cached.data);
		return LSM_OK;
	}
	LSM_TRY(find_table(reader, column, &part));
	LSM_TRY(lsm_part_read(reader->input, part, &bytes));
	if (!lsm_symbols_open(symbols, lsm_buffer_slice(&bytes)))
		return lsm_part_damaged(reader->input, part.offset, "invalid symbol table");
	lsm_cache_keep(source, LSM_CACHED_SYMBOLS, column, lsm_buffer_slice(&bytes));
	return LSM_OK;
}

LsmStatus
lsm_lexicon_load(LsmLexiconReader *reader, uint16_t column, const LsmSymbols **symbols)
{
	LsmLoadedTable *table = reader->tables;

	while (table != NULL && table->column != column)
		table = table->next;
	if (table == NULL)
	{
		table = lsm_env_alloc(reader->list.arena, sizeof(*table));
		LSM_TRY(read_table(reader, column, &table->symbols));
		table->column = column;
		table->next = reader->tables;
		reader->tables = table;
	}
	*symbols = &table->symbols;
	return LSM_OK;
}
