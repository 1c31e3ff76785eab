/*
 * column.h
 *	  The cells that one column has in one block.
 */
#ifndef LSM_RUN_COLUMN_H
#define LSM_RUN_COLUMN_H

#include "storage/codec/floats.h"
#include "storage/run/strings.h"

/* ---- Writing ---- */

typedef struct LsmColumnWriter
{
	uint16_t column;
	uint8_t kind;  /* of its values; LSM_CELL_NULL while it has none */
	int partition; /* of the latest value, counted within the block */
	size_t raw_size;
	LsmStringList values; /* numbers are kept in its array of ends */
	LsmBuffer times;	  /* less the record's; empty while all of those are zero */
	LsmBuffer expiries;	  /* likewise */
	LsmBitSet present;
	LsmBitSet valued;
	LsmBitSet dated;
	LsmBitSet jumps; /* the values that are the first of their partition */
} LsmColumnWriter;

extern LsmColumnWriter *lsm_column_writer(LsmArena *arena, uint16_t column);
extern void lsm_column_writer_free(LsmColumnWriter *writer);

/* All of a column's values in a block are of one kind. */
static inline bool
lsm_column_accepts(const LsmColumnWriter *writer, const LsmCell *cell)
{
	return cell->kind == writer->kind || cell->kind == LSM_CELL_NULL ||
		   writer->kind == LSM_CELL_NULL;
}

/* Returns by how much raw_size grew. */
extern size_t lsm_column_add(LsmColumnWriter *writer, const LsmRecord *record, const LsmCell *cell,
							 int row, int partition);

/* Appends the column and makes the writer ready for the next block. */
extern void lsm_column_put(LsmBuffer *out, LsmColumnWriter *writer, int nrows,
						   LsmLexiconWriter *lexicons);

/* ---- Reading ---- */

typedef struct LsmColumn
{
	uint16_t column;
	uint8_t kind;
	bool has_times;
	bool has_expiries;
	LsmBits valued;
	union
	{
		LsmInts ints;
		LsmFloats floats;
		LsmStrings strings;
	};
	LsmBits present;
	LsmBits dated;
	LsmInts times;
	LsmInts expiries;
} LsmColumn;

/* The bytes must outlive the column.  False if they are damaged. */
extern bool lsm_column_open(LsmColumn *column, uint16_t number, LsmSlice bytes, int nrows,
							LsmArena *arena);

/* A column of which the block has no cell. */
extern void lsm_column_open_absent(LsmColumn *column, uint16_t number);

/* Fills in a cell but for its value, time and dated.  True if it has a value. */
static inline bool
lsm_column_outline(LsmColumn *column, int row, int64_t record_expiry, LsmCell *cell)
{
	bool valued = lsm_bits_get(&column->valued, (unsigned) row);

	*cell = (LsmCell){.column = column->column,
					  .kind = valued ? column->kind : LSM_CELL_NULL,
					  .expiry = record_expiry};
	if (!valued && !lsm_bits_get(&column->present, (unsigned) row))
	{
		cell->kind = LSM_CELL_ABSENT;
		cell->expiry = LSM_NEVER;
	}
	else if (column->has_expiries)
		cell->expiry = (int64_t) ((uint64_t) record_expiry +
								  lsm_ints_get(&column->expiries,
											   lsm_bits_rank(&column->present, (unsigned) row)));
	return valued;
}

/* The i-th value of a column of numbers. */
static inline int64_t
lsm_column_word(LsmColumn *column, int i)
{
	return (int64_t) (column->kind == LSM_CELL_INT ? lsm_ints_get(&column->ints, i)
												   : lsm_floats_get(&column->floats, i));
}

/* Fills in a cell but for its time and dated.  False if it is damaged. */
static inline bool
lsm_column_get(LsmColumn *column, int row, int64_t record_expiry, LsmCell *cell)
{
	if (!lsm_column_outline(column, row, record_expiry, cell))
		return true;

	int i = lsm_bits_rank(&column->valued, (unsigned) row);

	if (column->kind != LSM_CELL_BYTES)
	{
		cell->word = lsm_column_word(column, i);
		return true;
	}

	LsmSlice string = lsm_strings_get(&column->strings, i);

	cell->bytes = string.data;
	cell->len = (uint32_t) string.len;
	return string.data != NULL;
}

/* The same for the cell at index in each record of a stride, which starts at row first. */
extern bool lsm_column_get_many(LsmColumn *column, int first, const LsmStride *stride, int index);

/* Fills in the rest of a cell that is not absent. */
static inline void
lsm_column_get_time(LsmColumn *column, int row, int64_t record_time, LsmCell *cell)
{
	cell->dated = lsm_bits_get(&column->dated, (unsigned) row);
	cell->time = record_time;
	if (column->has_times)
		cell->time = (int64_t) ((uint64_t) record_time +
								lsm_ints_get(&column->times,
											 lsm_bits_rank(&column->present, (unsigned) row)));
}

#endif /* LSM_RUN_COLUMN_H */
