/*
 * merge_rules.c
 *	  Which of two writes to one cell, or to one element, is stored.
 */
#include "postgres.h"

#include "datatype/timestamp.h"

#include "src/row/merge_rules.h"

/* An expired value is no delete, though it is null by now. */
static bool
is_delete(const LsmCell *cell, int64 now)
{
	return cell->kind == LSM_CELL_NULL && cell->column != WIDE_CELL_MARKER && cell->expiry > now;
}

/* A value that expires beats one that does not.  Cassandra keeps expiries in seconds. */
static int64
expiry_rank(const LsmCell *cell)
{
	return cell->expiry == LSM_NEVER ? PG_INT64_MIN : cell->expiry / USECS_PER_SEC;
}

int
wide_precedence(const LsmCell *later, const LsmCell *earlier, bool breaks_ties, int64 now)
{
	/* Of two writes that the clock timed, the later always wins. */
	if (later->time > earlier->time || (!later->dated && !earlier->dated))
		return 1;
	if (later->time < earlier->time)
		return -1;

	if (!breaks_ties || is_delete(later, now))
		return 1;
	if (is_delete(earlier, now))
		return -1;
	return (expiry_rank(later) > expiry_rank(earlier)) -
		   (expiry_rank(later) < expiry_rank(earlier));
}

bool
wide_cell_wins(const WideTable *table, const WideMergeRules *rules, const LsmCell *later,
			   const LsmCell *earlier, int64 now)
{
	bool breaks_ties = rules != NULL && rules->compare != NULL;
	int precedence = wide_precedence(later, earlier, breaks_ties, now);

	if (!breaks_ties || precedence != 0 || later->kind == LSM_CELL_NULL ||
		earlier->kind == LSM_CELL_NULL)
		return precedence >= 0;

	const WideCellType *type = &table->columns[later->column - 1].type;
	WideRowSpace space = {.context = CurrentMemoryContext, .now = now};

	return rules->compare(rules, (AttrNumber) later->column, wide_cell_get(later, type, &space),
						  wide_cell_get(earlier, type, &space)) > 0;
}
