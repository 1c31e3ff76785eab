/*
 * script.c
 *	  Running a CQL script.
 *
 * Statements are parsed and run one at a time, each in memory that is then
 * freed.  An error anywhere undoes them all, with the caller's transaction.
 */
#include "postgres.h"

#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "src/cql/bind/script.h"
#include "src/cql/bind/sql.h"
#include "src/cql/parse/parser.h"
#include "src/cql/schema/schema.h"

/* More than one only where a trigger runs CQL. */
static int scripts_running = 0;

void
cql_emit(CqlScript *script, const StringInfoData *json)
{
	Datum row = PointerGetDatum(cstring_to_text_with_len(json->data, json->len));
	bool is_null = false;

	tuplestore_putvalues(script->result->setResult, script->result->setDesc, &row, &is_null);
	pfree(DatumGetPointer(row));
}

void
cql_ignore_option(CqlScript *script, const char *name)
{
	MemoryContext old = MemoryContextSwitchTo(script->context);

	script->ignored = list_append_unique(script->ignored, makeString(pstrdup(name)));
	MemoryContextSwitchTo(old);
}

static void
report_ignored(const CqlScript *script)
{
	StringInfoData names;
	ListCell *cell;

	if (script->ignored == NIL)
		return;

	initStringInfo(&names);
	foreach(cell, script->ignored)
		appendStringInfo(&names, "%s%s", names.len > 0 ? ", " : "", strVal(lfirst(cell)));
	ereport(NOTICE, errmsg("these options do nothing here: %s", names.data));
}

static void
report_fault(const CqlFault *fault)
{
	static const int codes[] = {
		[CQL_FAULT_SYNTAX] = ERRCODE_SYNTAX_ERROR,
		[CQL_FAULT_UNSUPPORTED] = ERRCODE_FEATURE_NOT_SUPPORTED,
		[CQL_FAULT_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
	};

	ereport(ERROR, errcode(codes[fault->kind]),
			errmsg("%s (line %d, column %d)", fault->message, fault->line, fault->column),
			fault->hint ? errhint("%s", fault->hint) : 0);
}

static void
statement_context(void *script)
{
	errcontext("CQL statement at line %d", ((const CqlScript *) script)->line);
}

static void
run_statement(CqlScript *script, CqlStatement *statement)
{
	ErrorContextCallback context = {error_context_stack, statement_context, script};

	script->line = statement->line;
	error_context_stack = &context;
	if (statement->kind == CQL_SELECT)
		cql_select(script, statement);
	else if (statement->kind <= CQL_BATCH)
		cql_write(script, statement);
	else if (statement->kind < CQL_DESCRIBE)
		cql_define(script, statement);
	else
		cql_describe(script, statement);
	error_context_stack = context.previous;
}

static void
run_statements(CqlScript *script, CqlParser *parser)
{
	MemoryContext scratch =
		AllocSetContextCreate(script->context, "CQL statement", ALLOCSET_DEFAULT_SIZES);
	CqlStatement *statement;

	MemoryContextSwitchTo(scratch);
	while ((statement = cql_parse_next(parser)) != NULL)
	{
		CHECK_FOR_INTERRUPTS();
		if (scripts_running == 1)
			cql_trim_plans();
		run_statement(script, statement);
		MemoryContextReset(scratch);
	}
	if (cql_parser_fault(parser) != NULL)
		report_fault(cql_parser_fault(parser));
}

void
cql_run_script(const char *text, size_t length, Jsonb *params, ReturnSetInfo *result)
{
	if (params != NULL && JB_ROOT_IS_SCALAR(params))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("params must be a JSON array or object"),
				errhint("An array fills the ? markers in order, and an object the :name markers."));

	SPI_connect();

	CqlScript script = {params ? &params->root : NULL, result, CurrentMemoryContext, NIL, 0};
	CqlParser *parser = cql_parser_create(text, length, palloc0);

	scripts_running++;
	PG_TRY();
	{
		run_statements(&script, parser);
	}
	PG_FINALLY();
	{
		scripts_running--;
	}
	PG_END_TRY();

	if (params != NULL && JB_ROOT_IS_ARRAY(params) &&
		(int) JB_ROOT_COUNT(params) > cql_parser_markers(parser))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("params has %d values, but the script has markers for %d",
					   (int) JB_ROOT_COUNT(params), cql_parser_markers(parser)));
	report_ignored(&script);
	SPI_finish();
}
