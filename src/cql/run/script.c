/*
 * script.c
 *	  Running a CQL script, with its values and its rows in JSON.
 *
 * Statements are parsed and run one at a time, each in memory that is then
 * freed.  An error anywhere undoes them all, with the caller's transaction.
 * A short script of one statement keeps its plan for the next time.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/cql/run/cache.h"
#include "src/cql/run/script.h"

#define MAX_CACHED_LENGTH 4096

typedef struct JsonSink
{
	CqlSink sink;
	ReturnSetInfo *result;
	int ncolumns;
	const CqlResultColumn *columns;
	StringInfoData text; /* the keys, each with what comes before it; and then a row */
	int *key_ends;
} JsonSink;

typedef struct Script
{
	JsonbContainer *params; /* or NULL */
	CqlSink *sink;
	MemoryContext context; /* outlives the statements */
	List *ignored;		   /* names of the options that have done nothing */
	List *skipped;		   /* and of the commands of cqlsh */
	int nmarkers;		   /* in the statements before this one */

	const CqlStatement *statement;
	Bitmapset *unwrapped; /* its markers that stand for the only value of their list */
} Script;

static void
begin_json(CqlSink *sink, int ncolumns, const CqlResultColumn *columns)
{
	JsonSink *json = (JsonSink *) sink;

	json->ncolumns = ncolumns;
	json->columns = columns;
	json->key_ends = palloc0(sizeof(int) * (ncolumns + 1));
	initStringInfo(&json->text);
	for (int i = 0; i < ncolumns; i++)
	{
		appendStringInfoString(&json->text, i == 0 ? "{" : ", ");
		cql_print_key(&json->text, columns[i].name);
		json->key_ends[i + 1] = json->text.len;
	}
}

static void
print_row(StringInfo row, const JsonSink *json, const CqlValue **values)
{
	for (int i = 0; i < json->ncolumns; i++)
	{
		appendBinaryStringInfo(row, json->text.data + json->key_ends[i],
							   json->key_ends[i + 1] - json->key_ends[i]);
		cql_print_json(row, json->columns[i].type, values[i], false);
	}
	appendStringInfoCharMacro(row, '}');
}

static void
add_json_row(CqlSink *sink, const CqlValue **values)
{
	JsonSink *json = (JsonSink *) sink;
	StringInfoData row;
	bool is_null = false;

	initStringInfo(&row);
	row.len = VARHDRSZ;
	if (json->columns[0].name == cql_json_column)
		appendBinaryStringInfo(&row, values[0]->bytes, values[0]->length);
	else
		print_row(&row, json, values);
	SET_VARSIZE(row.data, row.len);
	tuplestore_putvalues(json->result->setResult, json->result->setDesc,
						 &(Datum){PointerGetDatum(row.data)}, &is_null);
	pfree(row.data);
}

CqlSink *
cql_json_sink(ReturnSetInfo *result)
{
	JsonSink *json = palloc(sizeof(JsonSink));

	*json = (JsonSink){.sink = {begin_json, add_json_row}, .result = result};
	return &json->sink;
}

/* What params holds for a marker of the statement at work, or NULL. */
static const JsonbValue *
find_param(const Script *script, const CqlTerm *marker)
{
	if (script->params != NULL && JsonContainerIsArray(script->params))
		return getIthJsonbValueFromContainer(script->params, script->nmarkers + marker->number);
	if (script->params == NULL || marker->text == NULL)
		return NULL;
	return getKeyJsonValueFromContainer(script->params, marker->text, (int) strlen(marker->text),
										NULL);
}

static const CqlValue *
marker_value(const Script *script, const CqlTerm *term, const CqlMarker *marker)
{
	const JsonbValue *json = find_param(script, term);

	if (json == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER),
				term->text ? errmsg("params has no value for marker :%s", term->text)
						   : errmsg("params has no value for marker number %d",
									script->nmarkers + term->number + 1),
				errhint("An array fills the ? markers in order, and an object the :name markers."));
	if (bms_is_member(term->number, script->unwrapped))
		json = getIthJsonbValueFromContainer(json->val.binary.data, 0);
	if (json->type == jbvBinary)
		cql_check_json_size(json->val.binary.data);
	if (marker->is_row && json->type == jbvBinary)
		return cql_text_value(JsonbToCString(NULL, json->val.binary.data, json->val.binary.len));
	if (marker->is_row && json->type != jbvString)
		return NULL;
	return cql_from_json(marker->type, json, marker->receiver);
}

static const CqlValue *const *
supply_values(void *arg, const CqlMarker *markers)
{
	const Script *script = arg;
	const CqlValue **values = cql_new_items(script->statement->markers.count);

	cql_foreach(CqlTerm, term, script->statement->markers)
	{
		if (markers[term->number].type != NULL)
			values[term->number] = marker_value(script, term, &markers[term->number]);
	}
	return values;
}

/*
 * IN with one value is =, which is allowed in more places.  A plan cannot know
 * that of a list which is a marker; a script, which comes with its values, can.
 */
static void
unwrap_single_lists(Script *script, const CqlStatement *statement)
{
	cql_foreach(CqlRelation, relation, statement->where)
	{
		const JsonbValue *json = relation->op == CQL_IN && relation->right->kind == CQL_TERM_MARKER
									 ? find_param(script, relation->right)
									 : NULL;

		if (json != NULL && json->type == jbvBinary &&
			JsonContainerIsArray(json->val.binary.data) &&
			JsonContainerSize(json->val.binary.data) == 1)
		{
			relation->op = CQL_EQ;
			script->unwrapped = bms_add_member(script->unwrapped, relation->right->number);
		}
	}
	cql_foreach(CqlStatement, member, statement->write.statements)
		unwrap_single_lists(script, member);
}

static CqlPlan *
prepare(Script *script, const CqlStatement *statement)
{
	script->unwrapped = NULL;
	unwrap_single_lists(script, statement);
	return cql_prepare_statement(statement, (CqlNamespace){0});
}

static void
run_plan(Script *script, const CqlPlan *plan)
{
	ErrorContextCallback context = cql_error_context(plan->statement);
	CqlCall call = {.command = {.sink = script->sink, .supply = supply_values, .arg = script}};

	script->statement = plan->statement;
	error_context_stack = &context;
	call.values = supply_values(script, plan->markers);
	error_context_stack = context.previous;

	cql_execute(plan, &call);
	script->nmarkers += plan->nmarkers;

	/* As in Cassandra, the keyspace stays in use for the session, and hides every other. */
	if (plan->kind == CQL_PLAN_USE)
		cql_set_search_path(plan->statement->name.name, GUC_ACTION_SET);

	MemoryContext caller = MemoryContextSwitchTo(script->context);

	foreach_ptr(char, name, call.command.ignored)
		script->ignored = list_append_unique(script->ignored, makeString(pstrdup(name)));
	MemoryContextSwitchTo(caller);
}

static CqlStatement *
next_statement(Script *script, CqlParser *parser)
{
	MemoryContext caller = MemoryContextSwitchTo(script->context);

	for (const char *name; (name = cql_skip_shell_command(parser)) != NULL;)
		script->skipped = list_append_unique(script->skipped, makeString(pstrdup(name)));
	MemoryContextSwitchTo(caller);
	return cql_next_statement(parser);
}

/* Returns the plan, in a memory context of its own, if it is worth keeping. */
static CqlPlan *
run_statements(Script *script, const char *text, size_t length)
{
	bool is_short = length <= MAX_CACHED_LENGTH;
	MemoryContext planning =
		AllocSetContextCreate(script->context, "CQL plan", ALLOCSET_START_SMALL_SIZES);
	MemoryContext running =
		AllocSetContextCreate(script->context, "CQL statement", ALLOCSET_DEFAULT_SIZES);
	CqlStatement *statement;

	/* A tree points into its script, so a plan that may be kept needs its own. */
	if (is_short)
		text = memcpy(MemoryContextAlloc(planning, length), text, length);

	CqlParser *parser = cql_parser_create(text, length, palloc0);

	MemoryContextSwitchTo(planning);
	for (bool first = true; (statement = next_statement(script, parser)) != NULL; first = false)
	{
		CqlPlan *plan = prepare(script, statement);

		CHECK_FOR_INTERRUPTS();
		MemoryContextSwitchTo(running);
		run_plan(script, plan);
		MemoryContextSwitchTo(planning);
		if (first && is_short && plan->kind <= CQL_PLAN_WRITE && script->unwrapped == NULL &&
			script->skipped == NIL && cql_parser_is_at_end(parser))
			return plan;
		MemoryContextReset(running);
		if (!is_short)
			MemoryContextReset(planning);
	}
	return NULL;
}

static void
report_ignored(const char *what, List *ignored)
{
	StringInfoData names;

	if (ignored == NIL)
		return;

	initStringInfo(&names);
	foreach_ptr(String, name, ignored)
		appendStringInfo(&names, "%s%s", names.len > 0 ? ", " : "", strVal(name));
	ereport(NOTICE, errmsg("these %s do nothing here: %s", what, names.data));
}

void
cql_run_script(const char *text, size_t length, Jsonb *params, CqlSink *sink)
{
	if (params != NULL && JB_ROOT_IS_SCALAR(params))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("params must be a JSON array or object"),
				errhint("An array fills the ? markers in order, and an object the :name markers."));

	Script script = {
		.params = params ? &params->root : NULL,
		.sink = sink,
		.context =
			AllocSetContextCreate(CurrentMemoryContext, "CQL script", ALLOCSET_DEFAULT_SIZES),
	};
	MemoryContext caller = MemoryContextSwitchTo(script.context);
	CqlPlan *plan = length <= MAX_CACHED_LENGTH ? cql_take_plan(text, length) : NULL;

	if (plan != NULL && cql_plan_is_current(plan))
		run_plan(&script, plan);
	else
		plan = run_statements(&script, text, length);
	MemoryContextSwitchTo(script.context);
	if (plan != NULL)
		cql_keep_plan(text, length, plan);

	if (params != NULL && JB_ROOT_IS_ARRAY(params) && (int) JB_ROOT_COUNT(params) > script.nmarkers)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("params has %d values, but the script has markers for %d",
					   (int) JB_ROOT_COUNT(params), script.nmarkers));
	report_ignored("options", script.ignored);
	report_ignored("commands of cqlsh", script.skipped);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(script.context);
}
