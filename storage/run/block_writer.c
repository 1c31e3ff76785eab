/*
 * block_writer.c
 *	  Gathers records by column, and writes them as a block.
 */
#include "storage/run/block.h"

/*
 * To read one row is to read the head and the whole of each wanted column, so a
 * block is closed once the keys, one column or all of them are this large.
 */
#define FULL_KEYS_SIZE (4 * 1024)
#define FULL_COLUMN_SIZE (8 * 1024)
#define FULL_BLOCK_SIZE (128 * 1024)

/*
 * Rows of many columns fill none of those soon.  So a block also ends when it is
 * likely to be stored in this much, going by how the one before it compressed.
 */
#define FULL_STORED_SIZE (8 * 1024)
#define MIN_FULL_ROWS 64

/* A longer cell starts a block, so that no reader of other rows pays for it. */
#define OVERSIZED_CELL (32 * 1024)

struct LsmBlockWriter
{
	LsmArena *arena;
	LsmLexiconWriter *lexicons;
	LsmShape shape;
	size_t lanes_len;

	int nrows;
	bool continues;
	bool full;
	size_t raw_size;
	size_t raw_limit; /* at which FULL_STORED_SIZE is expected */

	int npartitions;
	LsmBuffer tokens;
	LsmBuffer first_rows;
	LsmStringList partition_keys;
	LsmBitSet row_jumps; /* the rows that start a partition */

	LsmBitSet laned;
	LsmBitSet lane_jumps; /* the same, counting laned rows only */
	int lane_partition;
	uint64_t *lanes[LSM_MAX_LANES];
	LsmStringList tails;

	LsmBitSet older;
	uint64_t fields[LSM_ROW_FIELDS][LSM_BLOCK_ROWS];

	/* Those that this block or the one before has, in ascending order. */
	LsmBuffer columns;

	LsmBuffer head;
	LsmBuffer body;
};

static inline LsmColumnWriter **
column_array(const LsmBlockWriter *writer)
{
	return (LsmColumnWriter **) writer->columns.data;
}

static inline size_t
column_count(const LsmBlockWriter *writer)
{
	return writer->columns.len / sizeof(LsmColumnWriter *);
}

static void
start_block(LsmBlockWriter *writer)
{
	writer->nrows = writer->npartitions = writer->lane_partition = 0;
	writer->full = false;
	writer->raw_size = 0;
	writer->tokens.len = writer->first_rows.len = 0;
	writer->partition_keys.bytes.len = writer->partition_keys.ends.len = 0;
	writer->tails.bytes.len = writer->tails.ends.len = 0;
	writer->row_jumps = writer->laned = writer->lane_jumps = writer->older = (LsmBitSet){0};
	writer->head.len = writer->body.len = 0;
}

LsmBlockWriter *
lsm_block_writer(LsmArena *arena, const LsmShape *shape, LsmLexiconWriter *lexicons)
{
	LsmBlockWriter *writer = lsm_env_alloc(arena, sizeof(*writer));

	writer->arena = arena;
	writer->lexicons = lexicons;
	writer->shape = *shape;
	writer->lanes_len = 0;
	writer->raw_limit = FULL_BLOCK_SIZE;
	for (int i = 0; i < shape->nlanes; i++)
	{
		writer->lanes[i] = lsm_env_alloc(arena, LSM_BLOCK_ROWS * sizeof(uint64_t));
		writer->lanes_len += shape->widths[i];
	}
	writer->tokens = writer->first_rows = writer->columns = writer->head = writer->body =
		(LsmBuffer){.arena = arena};
	writer->partition_keys = writer->tails = lsm_string_list(arena);
	start_block(writer);
	return writer;
}

bool
lsm_block_has_room(const LsmBlockWriter *writer, const LsmRecord *record)
{
	if (writer->nrows == 0)
		return true;
	if (writer->full)
		return false;

	LsmColumnWriter **columns = column_array(writer);
	size_t ncolumns = column_count(writer);
	size_t at = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		if (cell->kind == LSM_CELL_BYTES && cell->len > OVERSIZED_CELL)
			return false;
		while (at < ncolumns && columns[at]->column < cell->column)
			at++;
		if (at < ncolumns && columns[at]->column == cell->column &&
			!lsm_column_accepts(columns[at++], cell))
			return false;
	}
	return true;
}

static void
add_partition(LsmBlockWriter *writer, const LsmRecord *record)
{
	lsm_words_push(&writer->tokens, lsm_token(record) ^ LSM_SIGN_BIT);
	lsm_words_push(&writer->first_rows, (uint64_t) writer->nrows);
	lsm_string_list_add(&writer->partition_keys, lsm_slice(record->key.data + LSM_TOKEN_SIZE,
														   record->partition_len - LSM_TOKEN_SIZE));
	lsm_bitset_add(&writer->row_jumps, (unsigned) writer->nrows);
	writer->npartitions++;
}

static void
add_clustering(LsmBlockWriter *writer, LsmSlice key)
{
	if (key.len >= writer->lanes_len)
	{
		int index = writer->laned.count;

		if (writer->lane_partition != writer->npartitions)
			lsm_bitset_add(&writer->lane_jumps, (unsigned) index);
		writer->lane_partition = writer->npartitions;
		lsm_bitset_add(&writer->laned, (unsigned) writer->nrows);
		for (int i = 0; i < writer->shape.nlanes; i++)
		{
			int width = writer->shape.widths[i];

			/* The word that ends with the lane starts no earlier than the token. */
			key = lsm_slice(key.data + width, key.len - (size_t) width);

			uint64_t word = lsm_load_be64(key.data - 8);

			writer->lanes[i][index] =
				width == 8 ? word ^ LSM_SIGN_BIT : word & ((UINT64_C(1) << (8 * width)) - 1);
		}
	}
	lsm_string_list_add(&writer->tails, key);
}

static void
insert_column(LsmBlockWriter *writer, size_t at, uint16_t number)
{
	LsmColumnWriter *column = lsm_column_writer(writer->arena, number);
	size_t after = column_count(writer) - at;

	lsm_put_bytes(&writer->columns, (const void *) &column, sizeof(LsmColumnWriter *));

	LsmColumnWriter **place = column_array(writer) + at;

	memmove((void *) (place + 1), (const void *) place, after * sizeof(LsmColumnWriter *));
	*place = column;
}

static void
add_cells(LsmBlockWriter *writer, const LsmRecord *record)
{
	size_t at = 0;

	for (int i = 0; i < record->ncells; i++, at++)
	{
		const LsmCell *cell = &record->cells[i];

		while (at < column_count(writer) && column_array(writer)[at]->column < cell->column)
			at++;
		if (at == column_count(writer) || column_array(writer)[at]->column != cell->column)
			insert_column(writer, at, cell->column);

		LsmColumnWriter *column = column_array(writer)[at];

		writer->raw_size +=
			lsm_column_add(column, record, cell, writer->nrows, writer->npartitions);
		if (column->raw_size >= FULL_COLUMN_SIZE)
			writer->full = true;
	}
}

void
lsm_block_add(LsmBlockWriter *writer, const LsmRecord *record, LsmKinship kinship)
{
	int row = writer->nrows;

	if (row == 0)
		writer->continues = kinship == LSM_OLDER_VERSION;
	else if (kinship == LSM_OLDER_VERSION)
		lsm_bitset_add(&writer->older, (unsigned) row - 1);
	if (row == 0 || kinship == LSM_NEW_PARTITION)
		add_partition(writer, record);
	add_clustering(writer, lsm_clustering(record));
	writer->fields[LSM_ROW_KIND][row] = record->kind;
	writer->fields[LSM_ROW_XID][row] = record->xid;
	writer->fields[LSM_ROW_CID][row] = record->cid;
	writer->fields[LSM_ROW_EXPIRY][row] = (uint64_t) record->expiry;
	writer->fields[LSM_ROW_TIME][row] = (uint64_t) record->time;
	add_cells(writer, record);

	size_t keys_size =
		writer->tokens.len + writer->partition_keys.bytes.len + writer->tails.bytes.len;

	if (++writer->nrows == LSM_BLOCK_ROWS || keys_size >= FULL_KEYS_SIZE ||
		writer->raw_size >= (writer->nrows < MIN_FULL_ROWS ? FULL_BLOCK_SIZE : writer->raw_limit))
		writer->full = true;
}

static void
put_keys(LsmBlockWriter *writer)
{
	LsmBuffer *head = &writer->head;

	lsm_ints_put(head, lsm_words(&writer->tokens), writer->npartitions, NULL);
	lsm_strings_put(head, &writer->partition_keys, NULL, 0);
	lsm_ints_put(head, lsm_words(&writer->first_rows), writer->npartitions, NULL);
	lsm_put_byte(head, (uint8_t) writer->shape.nlanes);
	lsm_put_bytes(head, writer->shape.widths, (size_t) writer->shape.nlanes);
	lsm_bits_put(head, &writer->laned, writer->nrows);
	for (int i = 0; i < writer->shape.nlanes; i++)
		lsm_ints_put(head, writer->lanes[i], writer->laned.count, &writer->lane_jumps);
	lsm_strings_put(head, &writer->tails, NULL, 0);
}

static void
drop_unused_columns(LsmBlockWriter *writer)
{
	LsmColumnWriter **columns = column_array(writer);
	size_t kept = 0;

	for (size_t i = 0; i < column_count(writer); i++)
		if (columns[i]->present.count > 0)
			columns[kept++] = columns[i];
		else
			lsm_column_writer_free(columns[i]);
	writer->columns.len = kept * sizeof(LsmColumnWriter *);
}

static void
put_columns(LsmBlockWriter *writer)
{
	LsmBuffer *head = &writer->head;
	LsmBuffer *body = &writer->body;

	drop_unused_columns(writer);
	lsm_put_varint(head, column_count(writer));
	for (size_t i = 0; i < column_count(writer); i++)
	{
		LsmColumnWriter *column = column_array(writer)[i];
		size_t start = body->len;

		lsm_column_put(body, column, writer->nrows, writer->lexicons);

		size_t len = body->len - start;

		lsm_put_varint(head, column->column);
		lsm_put_varint(head, len);
		if (len <= LSM_MAX_INLINE_COLUMN)
		{
			lsm_put_bytes(head, body->data + start, len);
			body->len = start;
		}
		else
			lsm_seal(body, start);
	}
}

LsmStatus
lsm_block_write(LsmBlockWriter *writer, bool continued, LsmOutput *output, LsmPart *part)
{
	LsmBuffer *head = &writer->head;

	if (continued)
		lsm_bitset_add(&writer->older, (unsigned) writer->nrows - 1);
	lsm_put_varint(head, (uint64_t) writer->nrows);
	lsm_put_varint(head, (uint64_t) writer->npartitions);
	lsm_put_byte(head, writer->continues);
	put_keys(writer);
	lsm_bits_put(head, &writer->older, writer->nrows);
	for (int i = 0; i < LSM_ROW_FIELDS; i++)
		lsm_ints_put(head, writer->fields[i], writer->nrows, &writer->row_jumps);
	put_columns(writer);
	lsm_seal(head, 0);

	*part = (LsmPart){output->size, head->len};
	LSM_TRY(lsm_output_write(output, lsm_buffer_slice(head)));
	LSM_TRY(lsm_output_write(output, lsm_buffer_slice(&writer->body)));
	writer->raw_limit = LSM_MIN(FULL_BLOCK_SIZE,
								FULL_STORED_SIZE * (writer->raw_size + 1) / (writer->body.len + 1));
	start_block(writer);
	return LSM_OK;
}
