/*
 * statements.h
 *	  What pg_stat_statements has recorded of this database.
 */
#ifndef WIDE_ADVISE_JUDGE_STATEMENTS_H
#define WIDE_ADVISE_JUDGE_STATEMENTS_H

#include "nodes/pg_list.h"

typedef struct WideStatement
{
	char *text;
	Oid role;
	bool recorded; /* and not given by the caller; the rest is known only then */
	char *sql;	   /* the text, mended where taking out its constants broke it */
	int64 calls;
	double milliseconds;
	double rows;
} WideStatement;

/* One that the caller names.  The text may be NULL. */
extern WideStatement *wide_given_statement(char *text);

/*
 * What looks like a SELECT, of the roles that the caller can become, costliest
 * first.  Without pg_stat_statements it is 55000.  The caller is connected to SPI.
 */
extern List *wide_recorded_reads(void);

/* The UPDATEs that the caller may see, parsed; NIL without pg_stat_statements. */
extern List *wide_recorded_updates(void);

/* In how many rows those set a column of a table of that name. */
extern double wide_updates_of(List *updates, const char *table, const char *column);

#endif /* WIDE_ADVISE_JUDGE_STATEMENTS_H */
