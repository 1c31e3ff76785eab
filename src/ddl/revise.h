/*
 * revise.h
 *	  Bringing stored rows into line with a table's new definition.
 *
 * PostgreSQL neither checks nor rewrites the rows of a foreign table.
 */
#ifndef WIDE_DDL_REVISE_H
#define WIDE_DDL_REVISE_H

#include "nodes/primnodes.h"
#include "utils/rel.h"

/* What to do to every row, in one pass.  Expressions are over the table, as varno 1. */
typedef struct WideRevision
{
	Relation rel; /* locked against writers, unless there are only checks of what they obey */
	List *fills;
	List *checks;
	bool retime; /* the rules by which rows and cells expire have changed */
	const Bitmapset
		*leaving; /* attnums that are to keep no row alive; if any, nothing else is set */
} WideRevision;

/* Gives a column a value.  Fills run in the order of these calls, and before the checks. */
extern void wide_revise_fill(WideRevision *revision, AttrNumber attnum, Expr *value);

/*
 * Fails with that error if the condition is false for some row.  constraint may
 * be NULL.  With no message it is any expression, which may fail by itself.
 */
extern void wide_revise_check(WideRevision *revision, Expr *condition, int sqlstate,
							  const char *message, const char *constraint);

/* Returns how many rows expire at once by it. */
extern uint64 wide_revise(const WideRevision *revision);

/* Before columns are dropped: ends the rows that live by them alone.  It takes the owner. */
extern void wide_revise_before_drop(Oid relid, const Bitmapset *attnums);

/* Whether the table has no record at all, not even a dead one. */
extern bool wide_holds_nothing(Relation rel);

#endif /* WIDE_DDL_REVISE_H */
