/*
 * script.h
 *	  Running a CQL script.
 */
#ifndef WIDE_CQL_BIND_SCRIPT_H
#define WIDE_CQL_BIND_SCRIPT_H

#include "lib/stringinfo.h"
#include "nodes/execnodes.h"
#include "utils/jsonb.h"

#include "src/cql/parse/ast.h"

typedef struct CqlScript
{
	JsonbContainer *params; /* an array or an object, or NULL */
	ReturnSetInfo *result;
	MemoryContext context; /* outlives the statements */
	List *ignored;		   /* names of the options that have done nothing */
	int line;			   /* of the statement at work */
} CqlScript;

/* Runs each statement in turn, and adds their rows to a materialized result.  params may be NULL.
 */
extern void cql_run_script(const char *text, size_t length, Jsonb *params, ReturnSetInfo *result);

extern void cql_emit(CqlScript *script, const StringInfoData *json);

/* Notes an option for the one NOTICE at the script's end. */
extern void cql_ignore_option(CqlScript *script, const char *name);

/* select.c */
extern void cql_select(CqlScript *script, const CqlStatement *statement);

/* write.c: an INSERT, an UPDATE, a DELETE or a batch of them. */
extern void cql_write(CqlScript *script, const CqlStatement *statement);

#endif /* WIDE_CQL_BIND_SCRIPT_H */
