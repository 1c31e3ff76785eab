/*
 * block_reader.c
 *	  Finds rows in a block, and puts their records together.
 *
 * Opening checks what makes the vectors safe to index.  Their values are checked
 * as they are used, so that one row does not pay for a thousand.
 */
#include "storage/run/block.h"

#include "storage/codec/numbers.h"

/* Lanes are stored a word at a time. */
#define LANES_ROOM ((size_t) LSM_MAX_LANES * 8)

void
lsm_block_init(LsmBlock *block, LsmArena *arena, const LsmRunBytes *input, const LsmRunRoot *root,
			   LsmProjection projection)
{
	block->input = input;
	block->projection = projection;
	lsm_lexicon_reader_init(&block->lexicons, arena, input, root);
	block->arena = NULL;
	block->head = (LsmPart){0, 0};
	block->key = (LsmBuffer){.arena = arena};
}

/* ---- Keys ---- */

static int
first_row(LsmBlock *block, int partition)
{
	if (partition == block->npartitions)
		return block->nrows;

	uint64_t row = lsm_ints_get(&block->first_rows, partition);

	return (int) LSM_MIN(row, (uint64_t) block->nrows);
}

static int
find_partition(LsmBlock *block, int row)
{
	if (row == block->partition_end)
		return block->partition + 1;
	if (row == block->partition_start - 1)
		return block->partition - 1;
	if (row == block->sought.start && row < block->sought.end)
		return block->sought.partition;
	return lsm_ints_search(&block->first_rows, row + 1) - 1;
}

static LsmStatus
enter_partition(LsmBlock *block, int row)
{
	int partition = find_partition(block, row);

	if (partition < 0 || partition >= block->npartitions)
		return lsm_block_damaged(block, "row is in no partition");
	block->partition = partition;
	block->partition_start = first_row(block, partition);
	block->partition_end = first_row(block, partition + 1);
	if (row < block->partition_start || row >= block->partition_end)
		return lsm_block_damaged(block, "row is in no partition");

	LsmSlice key = lsm_strings_get(&block->partition_keys, partition);

	if (key.data == NULL || key.len > LSM_MAX_KEY_SIZE)
		return lsm_block_damaged(block, "invalid partition key");
	block->partition_len = LSM_TOKEN_SIZE + key.len;
	block->key.len = 0;

	uint8_t *to = lsm_buffer_reserve(&block->key, block->partition_len + LANES_ROOM);

	lsm_store_be64(to, lsm_ints_get(&block->tokens, partition) ^ LSM_SIGN_BIT);
	memcpy(to + LSM_TOKEN_SIZE, key.data, key.len);
	return LSM_OK;
}

/* A lane of a key, in the high bytes of a word. */
static inline uint64_t
lane_word(LsmBlock *block, int lane, int index)
{
	unsigned width = block->shape.widths[lane];
	uint64_t value = lsm_ints_get(&block->lanes[lane], index);

	return width == 8 ? value ^ LSM_SIGN_BIT : value << (64 - 8 * width);
}

static inline LsmStatus
build_key(LsmBlock *block, int row)
{
	if (row < block->partition_start || row >= block->partition_end)
		LSM_TRY(enter_partition(block, row));

	size_t len = block->partition_len;

	if (lsm_bits_get(&block->laned, (unsigned) row))
	{
		int index = lsm_bits_rank(&block->laned, (unsigned) row);
		uint8_t *key = block->key.data;

		for (int i = 0; i < block->shape.nlanes; i++)
		{
			lsm_store_be64(key + len, lane_word(block, i, index));
			len += block->shape.widths[i];
		}
	}
	block->key.len = len;
	if (!lsm_strings_are_empty(&block->tails))
	{
		LsmSlice tail = lsm_strings_get(&block->tails, row);

		if (tail.data == NULL || tail.len > LSM_MAX_KEY_SIZE)
			return lsm_block_damaged(block, "invalid clustering key");
		lsm_put_bytes(&block->key, tail.data, tail.len);
	}
	return block->key.len <= LSM_MAX_KEY_SIZE ? LSM_OK
											  : lsm_block_damaged(block, "key is too long");
}

/* A read searches for both of its bounds, and they mostly have one token. */
static void
seek_token(LsmBlock *block, uint64_t token)
{
	if (block->sought.partition >= 0 && block->sought.token == token)
		return;

	int first = lsm_ints_search(&block->tokens, (int64_t) (token ^ LSM_SIGN_BIT));
	int end = first;

	while (end < block->npartitions && lsm_ints_get(&block->tokens, end) == (token ^ LSM_SIGN_BIT))
		end++;
	block->sought.token = token;
	block->sought.partition = first;
	block->sought.start = first_row(block, first);
	block->sought.end = first_row(block, end);
}

/* Compares a row's key with another.  Lanes are slow to reach, and the first mostly decides. */
static inline LsmStatus
compare_row(LsmBlock *block, int row, LsmSlice key, int *order)
{
	size_t skip = block->partition_len;

	if (row >= block->partition_start && row < block->partition_end && block->shape.nlanes > 0 &&
		key.len >= skip + block->shape.widths[0] && lsm_bits_get(&block->laned, (unsigned) row) &&
		lsm_equal(lsm_slice(block->key.data, skip), lsm_slice(key.data, skip)))
	{
		unsigned width = block->shape.widths[0];
		uint64_t ours = lane_word(block, 0, lsm_bits_rank(&block->laned, (unsigned) row));
		uint64_t theirs = lsm_load_be64(key.data + skip + width - 8) << (64 - 8 * width);

		*order = (ours > theirs) - (ours < theirs);
		if (*order != 0)
			return LSM_OK;
	}
	LSM_TRY(build_key(block, row));
	*order = lsm_compare(lsm_buffer_slice(&block->key), key);
	return LSM_OK;
}

LsmStatus
lsm_block_search(LsmBlock *block, LsmSlice key, int *row)
{
	return lsm_block_search_before(block, key, block->nrows, row);
}

LsmStatus
lsm_block_search_before(LsmBlock *block, LsmSlice key, int end, int *row)
{
	int low = 0;
	int high = end;

	/* Tokens are compared without building a key. */
	if (key.len >= LSM_TOKEN_SIZE)
	{
		seek_token(block, lsm_load_be64(key.data));
		low = LSM_MIN(block->sought.start, end);
		high = LSM_MIN(block->sought.end, end);
	}

	/* Most searches are for one end of a partition, or for the one row before the end. */
	for (int probes = 0; low < high; probes++)
	{
		int middle = probes == 0 ? low : probes <= 2 ? high - 1 : low + (high - low) / 2;
		int order;

		LSM_TRY(compare_row(block, middle, key, &order));
		if (order >= 0)
			high = middle;
		else
			low = middle + 1;
	}
	*row = low;
	return LSM_OK;
}

/* ---- The head ---- */

static void
open_keys(LsmBlock *block, LsmReader *in)
{
	lsm_ints_open(&block->tokens, in, block->npartitions);
	lsm_strings_open(&block->partition_keys, in, block->npartitions, block->arena);
	lsm_ints_open(&block->first_rows, in, block->npartitions);

	LsmSlice widths = lsm_get_bytes(in, lsm_get_byte(in));

	if (widths.len > LSM_MAX_LANES)
	{
		in->failed = true;
		return;
	}
	block->shape.nlanes = (int) widths.len;
	block->lanes =
		widths.len > 0 ? lsm_env_alloc(block->arena, widths.len * sizeof(LsmInts)) : NULL;
	lsm_bits_open(&block->laned, in, block->nrows);
	for (size_t i = 0; i < widths.len; i++)
	{
		block->shape.widths[i] = widths.data[i];
		if (widths.data[i] < 1 || widths.data[i] > 8)
			in->failed = true;
		lsm_ints_open(&block->lanes[i], in, block->laned.count);
	}
	lsm_strings_open(&block->tails, in, block->nrows, block->arena);
}

LsmStatus
lsm_block_open(LsmBlock *block, LsmPart head, LsmSlice last_key)
{
	if (block->arena == NULL)
		block->arena = lsm_env_arena(block->key.arena);
	else
		lsm_env_arena_reset(block->arena);
	block->head = head;
	block->columns = NULL;

	LsmBuffer bytes = {.arena = block->arena};

	LSM_TRY(lsm_part_read(block->input, head, &bytes));

	LsmReader in = lsm_reader(lsm_buffer_slice(&bytes));
	uint64_t nrows = lsm_get_varint(&in);
	uint64_t npartitions = lsm_get_varint(&in);

	if (nrows > LSM_BLOCK_ROWS || npartitions > nrows || npartitions == 0)
		return lsm_block_damaged(block, "invalid number of rows in block");
	block->nrows = (int) nrows;
	block->npartitions = (int) npartitions;
	block->continues = lsm_get_byte(&in) != 0;
	open_keys(block, &in);
	lsm_bits_open(&block->older, &in, block->nrows);
	for (int i = 0; i < LSM_ROW_FIELDS; i++)
		lsm_ints_open(&block->fields[i], &in, block->nrows);
	if (in.failed || block->partition_keys.code_width > 0 || block->tails.code_width > 0)
		return lsm_block_damaged(block, "invalid block head");
	block->directory = in;

	block->sought.partition = block->sought.start = -1;
	block->partition = block->npartitions;
	block->partition_start = block->partition_end = block->nrows;
	LSM_TRY(build_key(block, block->nrows - 1));
	if (!lsm_equal(lsm_buffer_slice(&block->key), last_key))
		return lsm_block_damaged(block, "block does not match its index entry");
	return LSM_OK;
}

static inline uint64_t
field(LsmBlock *block, LsmRowField which, int row)
{
	LsmInts *ints = &block->fields[which];

	return lsm_ints_is_constant(ints) ? ints->packed.base : lsm_ints_get(ints, row);
}

LsmStatus
lsm_block_get(LsmBlock *block, int row, LsmRecord *record)
{
	LSM_TRY(build_key(block, row));

	uint64_t kind = field(block, LSM_ROW_KIND, row);

	if (kind > LSM_SHARE)
		return lsm_block_damaged(block, "invalid kind of record");
	record->key = lsm_buffer_slice(&block->key);
	record->partition_len = (uint32_t) block->partition_len;
	record->kind = (LsmKind) kind;
	record->xid = field(block, LSM_ROW_XID, row);
	record->cid = (uint32_t) field(block, LSM_ROW_CID, row);
	record->expiry = (int64_t) field(block, LSM_ROW_EXPIRY, row);
	return LSM_OK;
}

/* ---- Cells ---- */

LsmStatus
lsm_block_load(LsmBlock *block, int row, LsmRecord *record)
{
	if (block->columns == NULL)
		LSM_TRY(lsm_block_open_columns(block));

	int64_t expiry = (int64_t) field(block, LSM_ROW_EXPIRY, row);
	int64_t time = (int64_t) field(block, LSM_ROW_TIME, row);
	bool complete = block->projection.columns == NULL;
	LsmCell *cell = block->cells;

	for (LsmColumn *column = block->columns, *end = column + block->ncolumns; column < end;
		 column++)
	{
		if (!lsm_column_get(column, row, expiry, cell))
			return lsm_block_damaged(block, "invalid cell");
		if (complete)
		{
			if (cell->kind == LSM_CELL_ABSENT)
				continue;
			lsm_column_get_time(column, row, time, cell);
		}
		cell++;
	}
	record->time = time;
	record->cells = block->cells;
	record->ncells = (int) (cell - block->cells);
	if (complete && record->ncells > LSM_MAX_CELLS)
		return lsm_block_damaged(block, "record has too many cells");
	return LSM_OK;
}

/* ---- Many rows at once ---- */

int
lsm_block_settled_until(LsmBlock *block, int first, int end, int64_t now)
{
	bool alike = block->older.count == 0 && lsm_ints_is_constant(&block->fields[LSM_ROW_KIND]) &&
				 lsm_ints_is_constant(&block->fields[LSM_ROW_XID]) &&
				 lsm_ints_bounds(&block->fields[LSM_ROW_EXPIRY]).least.integer > now;

	for (int row = first; row < end && !(alike && row > first); row++)
		if (lsm_bits_get(&block->older, (unsigned) row) ||
			field(block, LSM_ROW_KIND, row) != LSM_PUT ||
			field(block, LSM_ROW_XID, row) != LSM_FROZEN ||
			(int64_t) field(block, LSM_ROW_EXPIRY, row) <= now)
			return row;
	return end;
}

/* A key has room after it for whole words to be copied. */
static LsmStatus
stride_keys(LsmBlock *block, int first, LsmStride *stride)
{
	LsmBuffer *keys = &stride->keys;

	keys->len = 0;
	for (int i = 0; i < stride->count; i++)
	{
		LSM_TRY(build_key(block, first + i));

		size_t len = block->key.len;
		const uint8_t *from = lsm_buffer_reserve(&block->key, 8) - len;
		uint8_t *to = lsm_buffer_reserve(keys, len + 8);

		for (size_t at = 0; at < len; at += 8)
			lsm_store64(to + at, lsm_load64(from + at));
		keys->len += len;
		stride->records[i].key.len = len;
		stride->records[i].partition_len = (uint32_t) block->partition_len;
	}

	const uint8_t *key = keys->data;

	for (int i = 0; i < stride->count; key += stride->records[i++].key.len)
		stride->records[i].key.data = key;
	return LSM_OK;
}

LsmStatus
lsm_block_stride(LsmBlock *block, int first, int count, LsmStride *stride)
{
	size_t ncolumns = (size_t) block->ncolumns;
	LsmRecord *records = (LsmRecord *) lsm_buffer_reserve(
		&stride->space, (size_t) count * (sizeof(LsmRecord) + ncolumns * sizeof(LsmCell)));
	LsmCell *cells = (LsmCell *) (records + count);

	stride->records = records;
	stride->count = count;
	for (int i = 0; i < count; i++)
		records[i] = (LsmRecord){.kind = LSM_PUT,
								 .time = (int64_t) field(block, LSM_ROW_TIME, first + i),
								 .expiry = (int64_t) field(block, LSM_ROW_EXPIRY, first + i),
								 .ncells = block->ncolumns,
								 .cells = cells + (size_t) i * ncolumns};
	for (int i = 0; i < block->ncolumns; i++)
		if (!lsm_column_get_many(&block->columns[i], first, stride, i))
			return lsm_block_damaged(block, "invalid cell");
	return stride->keyless ? LSM_OK : stride_keys(block, first, stride);
}
