/*
 * block_columns.c
 *	  Finds a block's columns through its directory, and reads them.
 */
#include "storage/run/block.h"

/* Each takes at least this much of the directory. */
#define MIN_COLUMN_ENTRY 2

/* Neighbouring columns are read at once, up to this much. */
#define MAX_SPAN ((uint64_t) 64 * 1024)

/* A place in a block's directory of columns. */
typedef struct Directory
{
	LsmReader in;
	uint64_t left;	/* entries after this one */
	int column;		/* -1 before the first, and above every column after the last */
	LsmSlice bytes; /* the column, if it lies in the head */
	LsmPart part;	/* if not; else empty, at the place of the next */
} Directory;

static LsmStatus
next_column(const LsmBlock *block, Directory *directory)
{
	if (directory->left == 0)
	{
		directory->column = UINT16_MAX + 1;
		return LSM_OK;
	}

	uint64_t column = lsm_get_varint(&directory->in);
	uint64_t len = lsm_get_varint(&directory->in);
	bool is_inline = len <= LSM_MAX_INLINE_COLUMN;

	directory->bytes = lsm_get_bytes(&directory->in, is_inline ? len : 0);
	if (directory->in.failed || column > UINT16_MAX || (int) column <= directory->column ||
		len > block->input->size)
		return lsm_block_damaged(block, "invalid directory of columns");
	directory->left--;
	directory->column = (int) column;
	directory->part.offset += directory->part.len;
	directory->part.len = is_inline ? 0 : len + LSM_CRC_SIZE;
	return LSM_OK;
}

/* Where a column lies in a block, if the block has it. */
typedef struct Place
{
	int column;
	LsmSlice bytes; /* NULL data until its part has been read */
	LsmPart part;
} Place;

static inline bool
is_unread(const Place *place)
{
	return place->part.len > 0 && place->bytes.data == NULL;
}

/* Reads the first of some columns, and with it those that follow it without a gap. */
static LsmStatus
read_neighbours(LsmBlock *block, Place *places, const Place *end)
{
	LsmBuffer buffer = {.arena = block->arena};
	LsmPart span = places->part;
	const Place *last = places;

	for (const Place *next = places + 1; next < end; next++)
	{
		if (!is_unread(next))
			continue;
		if (next->part.offset != span.offset + span.len || span.len + next->part.len > MAX_SPAN)
			break;
		span.len += next->part.len;
		last = next;
	}
	LSM_TRY(lsm_parts_read(block->input, span, &buffer));
	for (Place *place = places; place <= last; place++)
		if (is_unread(place))
			LSM_TRY(lsm_part_within(block->input, span, buffer.data, place->part, &place->bytes));
	return LSM_OK;
}

static LsmStatus
open_column(LsmBlock *block, const Place *place, LsmColumn *column)
{
	if (place->bytes.data == NULL)
	{
		lsm_column_open_absent(column, (uint16_t) place->column);
		return LSM_OK;
	}
	if (!lsm_column_open(column, (uint16_t) place->column, place->bytes, block->nrows,
						 block->arena))
		return lsm_block_damaged(block, "invalid column");
	if (column->kind == LSM_CELL_BYTES && column->strings.code_width > 0)
	{
		LSM_TRY(lsm_lexicon_load(&block->lexicons, column->column, &column->strings.symbols));
		if (column->strings.symbols->width != column->strings.code_width)
			return lsm_block_damaged(block, "column does not match its symbol table");
	}
	return LSM_OK;
}

static LsmStatus
open_directory(const LsmBlock *block, Directory *directory)
{
	*directory = (Directory){.in = block->directory, .column = -1, .part = block->head};
	directory->left = lsm_get_varint(&directory->in);
	if (directory->in.failed ||
		directory->left > lsm_remaining(&directory->in) / MIN_COLUMN_ENTRY ||
		directory->left > UINT16_MAX + 1)
		return lsm_block_damaged(block, "invalid directory of columns");
	return LSM_OK;
}

/* Goes on to a column, or with any to the first from there on. */
static inline LsmStatus
find_place(const LsmBlock *block, Directory *directory, int column, bool any, Place *place)
{
	while (directory->column < column)
		LSM_TRY(next_column(block, directory));
	if (!any && directory->column != column)
		*place = (Place){.column = column};
	else if (directory->part.len == 0)
		*place = (Place){.column = directory->column, .bytes = directory->bytes};
	else
		*place = (Place){.column = directory->column, .part = directory->part};
	return LSM_OK;
}

LsmStatus
lsm_block_column(LsmBlock *block, uint16_t number, LsmColumn *column)
{
	Directory directory;
	Place place;

	LSM_TRY(open_directory(block, &directory));
	LSM_TRY(find_place(block, &directory, number, false, &place));
	if (is_unread(&place))
		LSM_TRY(read_neighbours(block, &place, &place + 1));
	return open_column(block, &place, column);
}

LsmStatus
lsm_block_open_columns(LsmBlock *block)
{
	const uint16_t *wanted = block->projection.columns;
	Directory directory;

	LSM_TRY(open_directory(block, &directory));
	block->ncolumns = wanted != NULL ? block->projection.ncolumns : (int) directory.left;

	size_t count = (size_t) block->ncolumns;
	LsmColumn *columns = lsm_env_alloc(
		block->arena, count * (sizeof(LsmColumn) + sizeof(LsmCell) + sizeof(Place)) + 1);
	LsmCell *cells = (LsmCell *) (columns + count);
	Place *places = (Place *) (cells + count);

	for (size_t i = 0; i < count; i++)
		LSM_TRY(find_place(block, &directory, wanted != NULL ? wanted[i] : directory.column + 1,
						   wanted == NULL, &places[i]));
	for (size_t i = 0; i < count; i++)
	{
		if (is_unread(&places[i]))
			LSM_TRY(read_neighbours(block, &places[i], places + count));
		LSM_TRY(open_column(block, &places[i], &columns[i]));
	}
	block->columns = columns;
	block->cells = cells;
	return LSM_OK;
}
