/*
 * sql.h
 *	  The SQL that CQL is translated to.  All of it runs as the caller, through SPI.
 */
#ifndef WIDE_CQL_BIND_SQL_H
#define WIDE_CQL_BIND_SQL_H

#include "executor/spi.h"

#include "src/cql/bind/table.h"
#include "src/cql/types/value.h"

/* A statement and its parameters.  Once it has run, only their values may change. */
typedef struct CqlSql
{
	StringInfoData text;
	ParamListInfo params;
	int capacity;
	SPIPlanPtr plan;
} CqlSql;

extern CqlSql *cql_sql(const char *start);
extern void cql_sql_add(CqlSql *sql, const char *text);

/* Adds "$n" to the text, and returns n - 1. */
extern int cql_sql_add_datum(CqlSql *sql, Oid type, Datum datum);
extern int cql_sql_add_value(CqlSql *sql, const CqlColumn *column, const CqlValue *value);
extern int cql_sql_add_text(CqlSql *sql, const char *text);

extern void cql_sql_set_value(CqlSql *sql, int parameter, const CqlColumn *column,
							  const CqlValue *value);

/* Runs it as a new command, and returns the number of rows.  Those of a query are in SPI_tuptable.
 */
extern uint64 cql_sql_run(CqlSql *sql);

/* Runs a query under the active snapshot. */
extern void cql_sql_read(CqlSql *sql, DestReceiver *receiver);

/* Runs DDL, which takes no parameters: the caller quotes all that it puts in. */
extern void cql_run_ddl(const char *command);

/* Forgets the cached plans if there are many.  None may be running. */
extern void cql_trim_plans(void);

#endif /* WIDE_CQL_BIND_SQL_H */
