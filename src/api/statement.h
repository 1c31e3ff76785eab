/*
 * statement.h
 *	  Building statements on one table and running them as the caller.
 *
 * The caller holds a lock on the table, so that its name stays good, and is
 * connected to SPI.  What a statement returns is in SPI_tuptable.
 */
#ifndef WIDE_API_STATEMENT_H
#define WIDE_API_STATEMENT_H

#include "executor/spi.h"

#include "src/row/writer.h"

typedef struct WideStatement
{
	Relation rel;
	StringInfoData sql;
	int nparams;
	Oid *types;
	Datum *values;
	char *nulls; /* as SPI wants them */
} WideStatement;

/* Starts on "verb table", with room for a parameter for each column. */
extern WideStatement *wide_statement_begin(Relation rel, const char *verb);

extern const char *wide_quoted_column(Relation rel, AttrNumber attnum);

/* Binds a value and appends its $n. */
extern void wide_statement_param(WideStatement *statement, Oid type, Datum value, bool isnull);

/* Appends the condition that the key is that of a row, whose values are by attnum - 1. */
extern void wide_statement_match_key(WideStatement *statement, const Datum *row);

/* Runs a write by a cached plan, and counts its rows. */
extern uint64 wide_statement_write(const WideStatement *statement, WideWriteOptions *options);

#endif /* WIDE_API_STATEMENT_H */
