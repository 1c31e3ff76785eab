/*
 * rows.h
 *	  Making the rows of a system table.
 */
#ifndef WIDE_CQL_SYSTEM_ROWS_H
#define WIDE_CQL_SYSTEM_ROWS_H

#include "src/cql/run/read.h"

/* A maker adds rows in any order.  It may add some that the scan does not want. */
typedef struct CqlRows
{
	const CqlScan *scan;
	const CqlTable *table;
	List *rows;
} CqlRows;

typedef void (*CqlRowMaker)(CqlRows *rows);

/* rows.c */

/* Starts a row.  These are its key, as many of them as the table has key columns. */
extern void cql_add_row(CqlRows *rows, const char *first, const char *second, const char *third);

/* These set a column of the last row, if the table has it.  The text may be NULL. */
extern void cql_put(CqlRows *rows, const char *column, const CqlValue *value);
extern void cql_put_text(CqlRows *rows, const char *column, const char *text);
extern void cql_put_integer(CqlRows *rows, const char *column, int64 integer);
extern void cql_put_texts(CqlRows *rows, const char *column, List *texts);

/* False if the scan can want no row with that text in that column of the key. */
extern bool cql_may_want(const CqlRows *rows, int position, const char *text);

/* Gives a scan those of a maker's rows that it wants, in order. */
extern void cql_scan_rows(const CqlScan *scan, CqlRowMaker make);

/* node.c */
extern void cql_make_local(CqlRows *rows);

/* The same for ever, for an object of this database; and on a standby too. */
extern const CqlValue *cql_object_id(Oid object);

/* schema.c: the first three serve system_virtual_schema too. */
extern void cql_make_keyspaces(CqlRows *rows);
extern void cql_make_tables(CqlRows *rows);
extern void cql_make_columns(CqlRows *rows);
extern void cql_make_views(CqlRows *rows);
extern void cql_make_types(CqlRows *rows);
extern void cql_make_indexes(CqlRows *rows);
extern void cql_make_built_views(CqlRows *rows);
extern void cql_make_built_indexes(CqlRows *rows);

#endif /* WIDE_CQL_SYSTEM_ROWS_H */
