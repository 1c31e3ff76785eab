/*
 * periods.c
 *	  Joining the records that a row has in each period between two expiries.
 */
#include "postgres.h"

#include "utils/rel.h"

#include "src/compat.h"
#include "src/view/keyed/periods.h"

static int
compare_rows(const WideViewRow *a, const WideViewRow *b)
{
	return wide_bytes_compare(a->record.key, b->record.key);
}

/* Of those with one key, the one that lasts longest is first. */
static int
compare_listed(const ListCell *left, const ListCell *right)
{
	const WideViewRow *a = lfirst(left);
	const WideViewRow *b = lfirst(right);
	int order = compare_rows(a, b);

	return order != 0 ? order : (a->until < b->until) - (a->until > b->until);
}

static void
end_row(WideViewRow *row, int64 time)
{
	LsmRecord *record = &row->record;
	bool outlived = false;

	if (row->ended)
		return;
	row->ended = true;
	record->expiry = record->cells[0].expiry = time;
	for (int i = 1; i < record->ncells; i++)
		outlived |= record->cells[i].expiry > time;
	if (outlived)
		wide_add_cell(record, WIDE_CELL_DEADLINE);
}

static void
refuse_return(Relation view)
{
	ereport(
		ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
		errmsg("wide view \"%s\" cannot follow the expiry of this row",
			   RelationGetRelationName(view)),
		errdetail("As its columns expire, the row would leave a key of the view and return."),
		errhint("Write the columns that the view reads together, so that they expire together."));
}

/* A copy in the current memory context, with room for a deadline. */
static WideViewRow *
copy_row(const WideViewRow *row)
{
	WideViewRow *copy = palloc0(sizeof(WideViewRow) + sizeof(LsmCell) * (row->record.ncells + 1));

	copy->record = *lsm_record_copy(wide_arena(CurrentMemoryContext), &row->record);
	copy->record.cells = memcpy(copy + 1, copy->record.cells, sizeof(LsmCell) * row->record.ncells);
	return copy;
}

void
wide_merge_period(Relation view, WideViewRow **at, List *present, int64 time)
{
	const WideViewRow *last = NULL;

	list_sort(present, compare_listed);
	foreach_ptr(WideViewRow, fresh, present)
	{
		if (last != NULL && compare_rows(last, fresh) == 0)
			continue;
		for (; *at != NULL && compare_rows(*at, fresh) < 0; at = &(*at)->next)
			end_row(*at, time);
		if (*at == NULL || compare_rows(*at, fresh) > 0)
		{
			WideViewRow *born = time == PG_INT64_MIN ? fresh : copy_row(fresh);

			born->next = *at;
			*at = born;
		}
		else if ((*at)->ended)
			refuse_return(view);
		if (fresh->until != LSM_NEVER)
			end_row(*at, fresh->until);
		last = *at;
		at = &(*at)->next;
	}
	for (; *at != NULL; at = &(*at)->next)
		end_row(*at, time);
}
