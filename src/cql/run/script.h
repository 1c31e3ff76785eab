/*
 * script.h
 *	  Running a CQL script, with its values and its rows in JSON.
 */
#ifndef WIDE_CQL_RUN_SCRIPT_H
#define WIDE_CQL_RUN_SCRIPT_H

#include "nodes/execnodes.h"

#include "src/cql/run/plan.h"

/* Adds each row to a materialized result, as SELECT JSON spells it. */
extern CqlSink *cql_json_sink(ReturnSetInfo *result);

/* Runs each statement in turn.  params is an array, an object or NULL. */
extern void cql_run_script(const char *text, size_t length, Jsonb *params, CqlSink *sink);

#endif /* WIDE_CQL_RUN_SCRIPT_H */
