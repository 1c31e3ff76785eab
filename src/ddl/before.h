/*
 * before.h
 *	  A wide table as it was before an ALTER.
 *
 * What the statement did is found by comparing, not from its text, so it does
 * not matter by which of its many forms, or from which parent, a change came.
 */
#ifndef WIDE_DDL_BEFORE_H
#define WIDE_DDL_BEFORE_H

#include "src/catalog/table.h"

typedef struct WideBefore
{
	const WideTable *table;
	TupleDesc descriptor;  /* with its constraints */
	Bitmapset *never_null; /* attnums under a valid NOT NULL */
	const char **missing;  /* that option, by attnum - 1 */
	Node **using;		   /* what ALTER COLUMN ... TYPE says, by attnum - 1 */
	List *view_plans;	   /* as text, of the views that it has set aside */
} WideBefore;

#endif /* WIDE_DDL_BEFORE_H */
