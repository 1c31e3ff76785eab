/*
 * lapse.c
 *	  What time alone does to a record.
 */
#include "postgres.h"

#include "src/feed/lapse.h"
#include "src/types/compound.h"

/* NULL unless the cell holds a value that a feed shows. */
static const WideCellType *
type_of_value(const WideTable *table, const LsmCell *cell)
{
	if (cell->column == WIDE_CELL_MARKER || !wide_cell_gives_life(table, cell) ||
		table->columns[cell->column - 1].dropped)
		return NULL;
	return &table->columns[cell->column - 1].type;
}

int64
wide_next_lapse(const WideTable *table, const LsmRecord *record)
{
	if (record == NULL || record->kind != LSM_PUT)
		return LSM_NEVER;

	int64 first = record->expiry;

	for (const LsmCell *cell = record->cells; cell < record->cells + record->ncells; cell++)
	{
		const WideCellType *type = type_of_value(table, cell);
		int64 next = type != NULL ? wide_cell_next_expiry(cell, type, WIDE_SPENT) : LSM_NEVER;

		first = Min(first, next);
	}
	return first;
}

LsmRecord *
wide_record_after(const WideTable *table, const LsmRecord *record, int64 time)
{
	LsmRecord *copy = palloc(sizeof(LsmRecord) + record->ncells * sizeof(LsmCell));

	*copy = *record;
	copy->cells = (LsmCell *) (copy + 1);
	for (int i = 0; i < record->ncells; i++)
	{
		const WideCellType *type = type_of_value(table, &record->cells[i]);

		copy->cells[i] = record->cells[i];
		if (copy->cells[i].expiry <= time)
			copy->cells[i].kind = LSM_CELL_NULL;
		else if (type != NULL)
			wide_cell_spend_elements(&copy->cells[i], type, time);
	}
	return copy;
}
