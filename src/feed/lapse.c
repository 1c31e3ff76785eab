/*
 * lapse.c
 *	  What time alone does to a record.
 */
#include "postgres.h"

#include "src/feed/lapse.h"

int64
wide_next_lapse(const WideTable *table, const LsmRecord *record)
{
	if (record == NULL || record->kind != LSM_PUT)
		return LSM_NEVER;

	int64 first = record->expiry;

	for (const LsmCell *cell = record->cells; cell < record->cells + record->ncells; cell++)
		if (cell->expiry < first && cell->column != WIDE_CELL_MARKER &&
			wide_cell_gives_life(table, cell) && !table->columns[cell->column - 1].dropped)
			first = cell->expiry;
	return first;
}

LsmRecord *
wide_record_after(const LsmRecord *record, int64 time)
{
	LsmRecord *copy = palloc(sizeof(LsmRecord) + record->ncells * sizeof(LsmCell));

	*copy = *record;
	copy->cells = (LsmCell *) (copy + 1);
	for (int i = 0; i < record->ncells; i++)
	{
		copy->cells[i] = record->cells[i];
		if (copy->cells[i].expiry <= time)
			copy->cells[i].kind = LSM_CELL_NULL;
	}
	return copy;
}
