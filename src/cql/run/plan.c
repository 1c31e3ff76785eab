/*
 * plan.c
 *	  Preparing a statement, and executing its plan.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/guc.h"

#include "src/cql/run/plan.h"
#include "src/cql/run/write.h"

#define MAX_SHOWN_LENGTH 100

/* What a name meant when the plan was prepared. */
typedef struct Dependency
{
	CqlName name;
	const CqlTable *table;
} Dependency;

static void
show_statement(void *arg)
{
	const CqlStatement *statement = arg;
	int length = 0;

	if (statement == NULL)
		return;
	while (length < Min(statement->length, MAX_SHOWN_LENGTH) &&
		   strchr("\r\n", statement->text[length]) == NULL)
		length++;
	length = pg_mbcliplen(statement->text, statement->length, length);
	errcontext("CQL statement at line %d: %.*s%s", statement->line, length, statement->text,
			   length < statement->length ? " ..." : "");
}

ErrorContextCallback
cql_error_context(const CqlStatement *statement)
{
	return (ErrorContextCallback){error_context_stack, show_statement, (void *) statement};
}

CqlStatement *
cql_next_statement(CqlParser *parser)
{
	static const int codes[] = {
		[CQL_FAULT_SYNTAX] = ERRCODE_SYNTAX_ERROR,
		[CQL_FAULT_UNSUPPORTED] = ERRCODE_FEATURE_NOT_SUPPORTED,
		[CQL_FAULT_LIMIT] = ERRCODE_PROGRAM_LIMIT_EXCEEDED,
	};
	CqlStatement *statement = cql_parse_next(parser);
	const CqlFault *fault = cql_parser_fault(parser);

	if (fault != NULL)
		ereport(ERROR, errcode(codes[fault->kind]),
				errmsg("%s (line %d, column %d)", fault->message, fault->line, fault->column),
				fault->hint ? errhint("%s", fault->hint) : 0);
	return statement;
}

static bool
is_same_name(CqlName a, CqlName b)
{
	return strcmp(a.name, b.name) == 0 &&
		   (a.keyspace && b.keyspace ? strcmp(a.keyspace, b.keyspace) == 0
									 : a.keyspace == b.keyspace);
}

static const CqlTable *
find_table(CqlPlan *plan, CqlName name)
{
	name.keyspace = name.keyspace ? name.keyspace : plan->names.keyspace;

	const CqlTable *table = plan->names.find_virtual ? plan->names.find_virtual(name) : NULL;

	if (table != NULL && plan->kind != CQL_PLAN_READ)
		cql_refuse_system_keyspace(table->keyspace);
	if (table != NULL)
		return table;
	foreach_ptr(Dependency, known, plan->dependencies)
	{
		if (is_same_name(known->name, name))
			return known->table;
	}

	Dependency *dependency = palloc(sizeof(Dependency));

	*dependency = (Dependency){name, cql_table(cql_find_relation(name, false))};
	plan->dependencies = lappend(plan->dependencies, dependency);
	return dependency->table;
}

bool
cql_plan_is_current(const CqlPlan *plan)
{
	foreach_ptr(Dependency, dependency, plan->dependencies)
	{
		if (cql_find_relation(dependency->name, true) != dependency->table->relid ||
			!cql_table_is_current(dependency->table))
			return false;
	}
	return true;
}

/* Drivers compute the token from these. */
static int *
partition_markers(const CqlWhere *where)
{
	if (where == NULL || !where->keyed)
		return NULL;

	int *markers = palloc(sizeof(int) * where->table->npartition);

	for (int i = 0; i < where->table->npartition; i++)
	{
		const CqlPredicate *predicate = list_nth(where->prefix, i);

		markers[i] = predicate->op == CQL_EQ ? cql_marker_of(predicate->exprs[0]) : -1;
		if (markers[i] < 0)
			return NULL;
	}
	return markers;
}

static void
prepare_read(CqlPlan *plan)
{
	plan->table = find_table(plan, plan->statement->name);
	plan->query = cql_bind_query(plan->table, plan->markers, plan->statement);
	plan->ncolumns = plan->query->noutputs;
	plan->columns = plan->query->columns;
	plan->partition_markers = partition_markers(plan->query->where);
}

static void
prepare_write(CqlPlan *plan, ErrorContextCallback *context)
{
	const CqlStatement *batch = plan->statement->kind == CQL_BATCH ? plan->statement : NULL;
	CqlList members = batch ? batch->write.statements : (CqlList){1, (void **) &plan->statement};

	if (batch != NULL && batch->write.ttl != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("USING TTL goes on the statements of a batch, not on the batch"));

	cql_foreach(CqlStatement, member, members)
	{
		context->arg = member;
		plan->mutations = lappend(plan->mutations, cql_bind_mutation(find_table(plan, member->name),
																	 plan->markers, member, batch));
	}
	if (plan->mutations != NIL)
	{
		const CqlMutation *first = linitial(plan->mutations);

		plan->table = first->scope.table;
		plan->partition_markers = partition_markers(first->where);
	}
}

static CqlPlanKind
plan_kind(CqlStatementKind kind)
{
	if (kind <= CQL_BATCH)
		return kind == CQL_SELECT ? CQL_PLAN_READ : CQL_PLAN_WRITE;
	if (kind == CQL_USE)
		return CQL_PLAN_USE;
	return kind < CQL_DESCRIBE ? CQL_PLAN_SCHEMA : CQL_PLAN_DESCRIBE;
}

CqlPlan *
cql_prepare_statement(const CqlStatement *statement, CqlNamespace names)
{
	ErrorContextCallback context = cql_error_context(statement);
	CqlPlan *plan = palloc(sizeof(CqlPlan));

	names.keyspace = names.keyspace ? pstrdup(names.keyspace) : NULL;
	*plan = (CqlPlan){.kind = plan_kind(statement->kind),
					  .statement = statement,
					  .names = names,
					  .nmarkers = statement->markers.count,
					  .markers = palloc0(sizeof(CqlMarker) * statement->markers.count)};

	error_context_stack = &context;
	if (plan->kind == CQL_PLAN_READ)
		prepare_read(plan);
	else if (plan->kind == CQL_PLAN_WRITE)
		prepare_write(plan, &context);
	error_context_stack = context.previous;
	return plan;
}

const CqlStatement *
cql_parse_one(const char *text, size_t length)
{
	if (length > CQL_MAX_SCRIPT_SIZE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("CQL statement is longer than 16 MB"));
	pg_verifymbstr(text, (int) length, false);

	CqlParser *parser = cql_parser_create(pnstrdup(text, length), length, palloc0);
	const CqlStatement *statement = cql_next_statement(parser);

	if (statement == NULL || !cql_parser_is_at_end(parser))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("exactly one CQL statement can be prepared at a time"));
	return statement;
}

CqlPlan *
cql_prepare(const char *text, size_t length, CqlNamespace names)
{
	return cql_prepare_statement(cql_parse_one(text, length), names);
}

static List *
add_filled(List *filled, const CqlPlan *plan, const CqlValue *const *values, const CqlCall *call,
		   ErrorContextCallback *context)
{
	foreach_ptr(CqlMutation, mutation, plan->mutations)
	{
		CHECK_FOR_INTERRUPTS();
		context->arg = (void *) mutation->statement;
		filled = lappend(filled, cql_fill_mutation(mutation, &(CqlInput){.values = values}));
		((CqlMutation *) llast(filled))->as_cassandra = call->command.as_cassandra;
	}
	return filled;
}

/* These look their names up as they run, so the keyspace stands in for the search path. */
static void
execute_command(const CqlPlan *plan, CqlCommand *command)
{
	int level = plan->names.keyspace ? NewGUCNestLevel() : 0;

	command->keyspace = plan->names.keyspace;
	if (level > 0)
		cql_set_search_path(plan->names.keyspace, GUC_ACTION_SAVE);
	(plan->kind == CQL_PLAN_SCHEMA ? cql_define : cql_describe)(command, plan->statement);
	if (level > 0)
		AtEOXact_GUC(true, level);
}

static void
check_use(const CqlPlan *plan)
{
	const char *keyspace = cql_checked_name(plan->statement->name.name);

	if (plan->names.find_virtual == NULL || !cql_is_system_keyspace(keyspace))
		LookupExplicitNamespace(keyspace, false);
}

void
cql_execute(const CqlPlan *plan, CqlCall *call)
{
	ErrorContextCallback context = cql_error_context(plan->statement);
	CqlSink *sink = call->command.sink;

	error_context_stack = &context;
	if (plan->kind == CQL_PLAN_READ)
		cql_select(plan->query, call->values, &call->page, sink);
	else if (plan->kind == CQL_PLAN_WRITE)
	{
		List *mutations = add_filled(NIL, plan, call->values, call, &context);

		context.arg = (void *) plan->statement;
		if (call->command.as_cassandra && plan->statement->kind == CQL_BATCH)
			cql_check_batch(plan->statement->write.batch_kind, mutations);
		cql_write(mutations, plan->statement->kind == CQL_BATCH, call->timestamp, sink, &context);
	}
	else if (plan->kind == CQL_PLAN_USE)
		check_use(plan);
	else
		execute_command(plan, &call->command);
	error_context_stack = context.previous;
}

void
cql_execute_batch(CqlBatchKind kind, int nplans, const CqlPlan *const *plans,
				  const CqlValue *const *const *values, CqlCall *call)
{
	ErrorContextCallback context = cql_error_context(NULL);
	List *mutations = NIL;

	error_context_stack = &context;
	for (int i = 0; i < nplans; i++)
	{
		context.arg = (void *) plans[i]->statement;
		if (plans[i]->kind != CQL_PLAN_WRITE || plans[i]->statement->kind == CQL_BATCH)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a batch takes only INSERT, UPDATE and DELETE"));
		mutations = add_filled(mutations, plans[i], values[i], call, &context);
	}
	context.arg = NULL;
	if (call->command.as_cassandra)
		cql_check_batch(kind, mutations);
	cql_write(mutations, true, call->timestamp, call->command.sink, &context);
	error_context_stack = context.previous;
}
