/*
 * counting.h
 *	  How many rows a query has: counted if that is cheap, and otherwise the planner's guess.
 */
#ifndef WIDE_ADVISE_JUDGE_COUNTING_H
#define WIDE_ADVISE_JUDGE_COUNTING_H

#include "nodes/plannodes.h"

/* The caller is connected to SPI, and needs the right to run the query. */
extern double wide_count_rows(const char *sql);
extern double wide_table_rows(Oid relid);

extern const Plan *wide_plan_of(const char *sql);
extern bool wide_is_cheap(const Plan *plan);

/* Runs a query whose columns are float8.  False if it gives no row. */
extern bool wide_select_numbers(const char *sql, double *numbers);

#endif /* WIDE_ADVISE_JUDGE_COUNTING_H */
