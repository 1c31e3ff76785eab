/*
 * column.c
 *	  The cells that one column has in one block.
 *
 *	  column := byte (kind, perhaps + HAS_TIMES, + HAS_EXPIRIES),
 *				bits present, bits valued, bits dated,
 *				[ints times], [ints expiries], [ints | floats | strings]
 *
 * The bits are by row.  Each present cell has a time and an expiry, stored as
 * the difference from its record's, and each valued one a value.
 */
#include "storage/run/column.h"

#define KIND_MASK 0x07
#define HAS_TIMES 0x08
#define HAS_EXPIRIES 0x10

/* A buffer that grew past this held an oversized cell, and is not kept. */
#define MAX_IDLE_BUFFER (64 * 1024)

static void
release(LsmBuffer *buffer)
{
	if (buffer->data != NULL)
		lsm_env_free(buffer->data);
	*buffer = (LsmBuffer){.arena = buffer->arena};
}

static void
clear(LsmColumnWriter *writer)
{
	if (writer->values.bytes.capacity > MAX_IDLE_BUFFER)
		release(&writer->values.bytes);
	writer->kind = LSM_CELL_NULL;
	writer->partition = -1;
	writer->raw_size = 0;
	writer->values.bytes.len = writer->values.ends.len = 0;
	writer->times.len = writer->expiries.len = 0;
	writer->present = writer->valued = writer->dated = writer->jumps = (LsmBitSet){0};
}

LsmColumnWriter *
lsm_column_writer(LsmArena *arena, uint16_t column)
{
	LsmColumnWriter *writer = lsm_env_alloc(arena, sizeof(*writer));

	writer->column = column;
	writer->values = lsm_string_list(arena);
	writer->times = writer->expiries = (LsmBuffer){.arena = arena};
	clear(writer);
	return writer;
}

void
lsm_column_writer_free(LsmColumnWriter *writer)
{
	release(&writer->values.bytes);
	release(&writer->values.ends);
	release(&writer->times);
	release(&writer->expiries);
	lsm_env_free(writer);
}

static inline void
add_difference(LsmBuffer *differences, int index, int64_t value, int64_t base)
{
	if (value == base && differences->len == 0)
		return;
	while (lsm_words_count(differences) < index)
		lsm_words_push(differences, 0);
	lsm_words_push(differences, (uint64_t) value - (uint64_t) base);
}

size_t
lsm_column_add(LsmColumnWriter *writer, const LsmRecord *record, const LsmCell *cell, int row,
			   int partition)
{
	size_t size = 1;

	add_difference(&writer->times, writer->present.count, cell->time, record->time);
	add_difference(&writer->expiries, writer->present.count, cell->expiry, record->expiry);
	lsm_bitset_add(&writer->present, (unsigned) row);
	if (cell->dated)
		lsm_bitset_add(&writer->dated, (unsigned) row);

	if (cell->kind != LSM_CELL_NULL)
	{
		if (partition != writer->partition)
			lsm_bitset_add(&writer->jumps, (unsigned) writer->valued.count);
		writer->partition = partition;
		writer->kind = cell->kind;
		lsm_bitset_add(&writer->valued, (unsigned) row);
		if (cell->kind == LSM_CELL_BYTES)
		{
			lsm_string_list_add(&writer->values, lsm_slice(cell->bytes, cell->len));
			size += cell->len;
		}
		else
		{
			lsm_words_push(&writer->values.ends, (uint64_t) cell->word);
			size = sizeof(cell->word);
		}
	}
	writer->raw_size += size;
	return size;
}

void
lsm_column_put(LsmBuffer *out, LsmColumnWriter *writer, int nrows, LsmLexiconWriter *lexicons)
{
	const uint64_t *numbers = lsm_words(&writer->values.ends);

	lsm_put_byte(out, (uint8_t) (writer->kind | (writer->times.len > 0 ? HAS_TIMES : 0) |
								 (writer->expiries.len > 0 ? HAS_EXPIRIES : 0)));
	lsm_bits_put(out, &writer->present, nrows);
	lsm_bits_put(out, &writer->valued, nrows);
	lsm_bits_put(out, &writer->dated, nrows);
	lsm_ints_put(out, lsm_words(&writer->times), lsm_words_count(&writer->times), NULL);
	lsm_ints_put(out, lsm_words(&writer->expiries), lsm_words_count(&writer->expiries), NULL);
	if (writer->kind == LSM_CELL_INT)
		lsm_ints_put(out, numbers, writer->valued.count, &writer->jumps);
	else if (writer->kind == LSM_CELL_FLOAT)
		lsm_floats_put(out, numbers, writer->valued.count, &writer->jumps);
	else if (writer->kind == LSM_CELL_BYTES)
		lsm_strings_put(out, &writer->values, lexicons, writer->column);
	clear(writer);
}

bool
lsm_column_open(LsmColumn *column, uint16_t number, LsmSlice bytes, int nrows, LsmArena *arena)
{
	LsmReader in = lsm_reader(bytes);
	uint8_t flags = lsm_get_byte(&in);

	column->column = number;
	column->kind = flags & KIND_MASK;
	column->has_times = (flags & HAS_TIMES) != 0;
	column->has_expiries = (flags & HAS_EXPIRIES) != 0;
	lsm_bits_open(&column->present, &in, nrows);
	lsm_bits_open(&column->valued, &in, nrows);
	lsm_bits_open(&column->dated, &in, nrows);
	if (in.failed || !lsm_bits_within(&column->valued, &column->present, nrows))
		return false;
	if (column->has_times)
		lsm_ints_open(&column->times, &in, column->present.count);
	if (column->has_expiries)
		lsm_ints_open(&column->expiries, &in, column->present.count);

	if (column->kind == LSM_CELL_INT)
		lsm_ints_open(&column->ints, &in, column->valued.count);
	else if (column->kind == LSM_CELL_FLOAT)
		lsm_floats_open(&column->floats, &in, column->valued.count);
	else if (column->kind == LSM_CELL_BYTES)
		lsm_strings_open(&column->strings, &in, column->valued.count, arena);
	else if (column->kind != LSM_CELL_NULL || column->valued.count > 0)
		return false;
	return !in.failed && lsm_remaining(&in) == 0;
}

void
lsm_column_open_absent(LsmColumn *column, uint16_t number)
{
	column->column = number;
	column->kind = LSM_CELL_NULL;
	column->present = column->valued = (LsmBits){0};
}

/* Fills in the cells but for their values, lists those that have one, and returns how many. */
static int
outline_many(LsmColumn *column, int first, const LsmStride *stride, int index, LsmCell **valued)
{
	const LsmRecord *records = stride->records;
	int count = stride->count;
	int nvalued = 0;

	if (column->valued.data == NULL && column->valued.count > 0 && !column->has_expiries)
	{
		for (int i = 0; i < count; i++)
		{
			valued[i] = &records[i].cells[index];
			*valued[i] = (LsmCell){
				.column = column->column, .kind = column->kind, .expiry = records[i].expiry};
		}
		return count;
	}
	for (int i = 0; i < count; i++)
	{
		LsmCell *cell = valued[nvalued] = &records[i].cells[index];

		nvalued += lsm_column_outline(column, first + i, records[i].expiry, cell);
		lsm_cell_expire(cell, stride->now);
	}
	return nvalued;
}

bool
lsm_column_get_many(LsmColumn *column, int first, const LsmStride *stride, int index)
{
	LsmCell *valued[LSM_MAX_STRIDE];
	int count = outline_many(column, first, stride, index, valued);

	if (count == 0)
		return true;

	int start = lsm_bits_rank(&column->valued, (unsigned) first);

	if (column->kind == LSM_CELL_BYTES)
		return lsm_strings_get_many(&column->strings, start, count, valued);
	for (int i = 0; i < count; i++)
		valued[i]->word = lsm_column_word(column, start + i);
	return true;
}
