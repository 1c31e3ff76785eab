/*
 * mutation.c
 *	  Cassandra's rules for INSERT, UPDATE and DELETE.
 */
#include "postgres.h"

#include "common/int.h"

#include "src/cql/bind/mutation.h"

/* given has the values of an INSERT by the positions of their columns, or NULL. */
static void
give(const CqlExpr **given, const CqlColumn *column, const CqlExpr *value)
{
	if (given[column->position] != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
				errmsg("column \"%s\" is given more than once", column->name));
	given[column->position] = value;
}

static void
take_values(const CqlScope *scope, const CqlWrite *write, const CqlExpr **given)
{
	if (write->columns.count != write->values.count)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("INSERT has %d columns but %d values", write->columns.count,
					   write->values.count));

	for (int i = 0; i < write->columns.count; i++)
	{
		const CqlColumn *column = cql_find_column(scope->table, write->columns.items[i], false);

		give(given, column,
			 cql_bind_value(scope, write->values.items[i], column->type, cql_label(column),
							column->name));
	}
}

static void
take_json(const CqlScope *scope, const CqlWrite *write, const CqlValue *text, const CqlExpr **given)
{
	const JsonbValue *json = text ? cql_parse_json(text->bytes, text->length) : NULL;

	if (json == NULL || json->type != jbvBinary || !JsonContainerIsObject(json->val.binary.data))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("INSERT JSON takes a JSON object"));

	JsonbIterator *iterator = JsonbIteratorInit(json->val.binary.data);
	JsonbValue item;

	JsonbIteratorNext(&iterator, &item, true);
	while (JsonbIteratorNext(&iterator, &item, true) == WJB_KEY)
	{
		const CqlColumn *column = cql_find_column(scope->table, cql_name_of_key(&item), false);

		JsonbIteratorNext(&iterator, &item, true);
		give(given, column,
			 cql_constant(column->type, cql_from_json(column->type, &item, cql_label(column))));
	}
	for (int i = scope->table->nkeys; i < scope->table->ncolumns && !write->keep_unset; i++)
	{
		if (given[i] == NULL)
			given[i] = cql_constant(scope->table->columns[i].type, NULL);
	}
}

/* json is the text of an INSERT JSON. */
static void
bind_insert(CqlMutation *mutation, const CqlValue *json)
{
	const CqlTable *table = mutation->scope.table;
	const CqlWrite *write = &mutation->statement->write;
	const CqlExpr **given = (const CqlExpr **) palloc0(sizeof(CqlExpr *) * table->ncolumns);
	int nbound = 0;

	if (write->json != NULL)
		take_json(&mutation->scope, write, json, given);
	else
		take_values(&mutation->scope, write, given);

	while (nbound < table->nkeys && given[nbound] != NULL)
		nbound++;
	for (int i = nbound; i < table->ncolumns; i++)
	{
		if (given[i] != NULL)
			mutation->changes =
				lappend(mutation->changes, cql_assignment(&table->columns[i], given[i]));
	}
	mutation->where = cql_where_key(table, given, nbound);
}

static void
bind_changes(CqlMutation *mutation)
{
	const CqlTable *table = mutation->scope.table;
	const CqlChange **earlier = (const CqlChange **) palloc0(sizeof(CqlChange *) * table->ncolumns);
	bool deleting = mutation->statement->kind == CQL_DELETE;

	cql_foreach(CqlAssignment, assignment, mutation->statement->write.assignments)
	{
		CqlChange *change = cql_bind_change(&mutation->scope, mutation->statement, assignment);
		const CqlChange *other = earlier[change->column->position];

		if (other != NULL && !deleting && (other->kind == CQL_ASSIGN || change->kind == CQL_ASSIGN))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("column \"%s\" is set more than once", change->column->name));
		earlier[change->column->position] = change;
		mutation->changes = lappend(mutation->changes, change);
	}
}

static void
bind_conditions(CqlMutation *mutation)
{
	cql_foreach(CqlRelation, relation, mutation->statement->write.conditions)
	{
		if (relation->op == CQL_LIKE)
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("IF cannot use LIKE"));

		CqlPredicate *condition = cql_bind_predicate(&mutation->scope, relation);
		const CqlColumn *column = condition->column;

		if (cql_is_key(column) || column->type->kind == CQL_COUNTER)
			ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
					errmsg("IF cannot test column \"%s\", which is %s", column->name,
						   cql_is_key(column) ? "in the key" : "a counter"));
		if (condition->op == CQL_IS_NOT_NULL)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("IS NOT NULL is not supported in IF"), errhint("Write != null."));
		condition->skips_unset = relation->op == CQL_IN;
		mutation->conditions = lappend(mutation->conditions, condition);
	}
}

int64
cql_checked_ttl(int64 seconds)
{
	if (seconds < 0 || seconds > CQL_MAX_TTL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a TTL must be between 0 and %d seconds, not %lld", CQL_MAX_TTL,
					   (long long) seconds));
	return seconds;
}

static void
bind_using(CqlMutation *mutation, const CqlStatement *batch)
{
	const CqlWrite *write = &mutation->statement->write;
	const CqlTerm *timestamp =
		batch && batch->write.timestamp ? batch->write.timestamp : write->timestamp;

	if (write->timestamp != NULL && timestamp != write->timestamp)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("USING TIMESTAMP goes on a batch or on its statements, not on both"));

	if (write->ttl != NULL)
		mutation->ttl = cql_bind_value(&mutation->scope, write->ttl, cql_scalar_type(CQL_INT),
									   "USING TTL", "[ttl]");
	if (timestamp != NULL)
		mutation->timestamp =
			cql_bind_value(&mutation->scope, timestamp, cql_scalar_type(CQL_BIGINT),
						   "USING TIMESTAMP", "[timestamp]");
}

const CqlColumn *
cql_incremented_counter(const CqlMutation *mutation)
{
	foreach_ptr(CqlChange, change, mutation->changes)
	{
		if (change->column->type->kind == CQL_COUNTER && change->kind != CQL_ASSIGN)
			return change->column;
	}
	return NULL;
}

static void
check_increments(const CqlMutation *mutation)
{
	const CqlColumn *counter = cql_incremented_counter(mutation);

	if (counter != NULL && (mutation->ttl || mutation->timestamp || cql_is_conditional(mutation)))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("an increment of counter \"%s\" takes no TTL, TIMESTAMP or IF", counter->name));
}

static int
count_counters(const CqlTable *table)
{
	int count = 0;

	for (int i = table->nkeys; i < table->ncolumns; i++)
		count += table->columns[i].type->kind == CQL_COUNTER;
	return count;
}

/* A table that has counters beside other columns may be written in any batch. */
void
cql_check_batch(CqlBatchKind kind, List *mutations)
{
	const CqlTable *previous = NULL;
	bool has_counters = kind == CQL_COUNTER_BATCH;
	bool has_others = kind == CQL_LOGGED_BATCH;

	foreach_ptr(CqlMutation, mutation, mutations)
	{
		const CqlTable *table = mutation->scope.table;

		if (table == previous)
			continue;
		previous = table;

		int count = count_counters(table);

		has_counters |= count > 0 && count == table->ncolumns - table->nkeys;
		has_others |= count == 0;
		if (has_counters && has_others)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("this batch cannot write to table \"%s\"", table->name),
				errhint("Write counters in a COUNTER or UNLOGGED batch, and nothing else in it."));
	}
}

/* Whether the statement writes and tests static columns, and no others. */
static bool
is_about_statics(const CqlMutation *mutation)
{
	ListCell *cell;

	foreach(cell, mutation->changes)
	{
		if (((const CqlChange *) lfirst(cell))->column->role != CQL_STATIC)
			return false;
	}
	foreach(cell, mutation->conditions)
	{
		if (((const CqlPredicate *) lfirst(cell))->column->role != CQL_STATIC)
			return false;
	}
	return mutation->changes != NIL;
}

static void
check_key(CqlMutation *mutation)
{
	const CqlTable *table = mutation->scope.table;
	const CqlWhere *where = mutation->where;
	CqlStatementKind kind = mutation->statement->kind;
	const char *verb = kind == CQL_INSERT ? "INSERT" : kind == CQL_UPDATE ? "UPDATE" : "DELETE";
	bool clustered = cql_restriction_of(where, CQL_CLUSTERING_KEY) != NULL;

	mutation->options.statics_only =
		is_about_statics(mutation) && !(kind == CQL_INSERT && clustered);
	if (mutation->options.statics_only && clustered)
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("%s of static columns alone cannot restrict clustering columns", verb));

	bool any_range = mutation->deletes_rows && !cql_is_conditional(mutation);
	int needed = any_range || mutation->options.statics_only ? table->npartition : table->nkeys;

	for (int i = where->nbound; i < needed; i++)
	{
		if (!cql_is_bound(where, i))
			ereport(ERROR,
					errcode(kind == CQL_INSERT ? ERRCODE_NOT_NULL_VIOLATION
											   : ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("%s needs a value for key column \"%s\"", verb, table->columns[i].name));
	}
	if (where->has_tokens || where->filters != NIL)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("%s cannot restrict %s", verb,
				   where->has_tokens
					   ? "token()"
					   : cql_label(((const CqlPredicate *) linitial(where->filters))->column)),
			errdetail(
				"Its WHERE takes the columns of the key, in order and with no gap.  IF tests the others."));
	if (cql_is_conditional(mutation) &&
		(cql_has_in(where, CQL_PARTITION_KEY) || cql_has_in(where, CQL_CLUSTERING_KEY)))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a conditional %s is about one row, and cannot use IN", verb));
}

CqlMutation *
cql_bind_mutation(const CqlTable *table, CqlMarker *markers, const CqlStatement *statement,
				  const CqlStatement *batch)
{
	CqlMutation *mutation = palloc(sizeof(CqlMutation));
	const CqlTerm *json = statement->write.json;

	*mutation =
		(CqlMutation){.statement = statement, .scope = {.table = table, .markers = markers}};
	if (table->is_view)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot write to view \"%s\"", table->name),
				errhint("Write to its base table."));

	if (json != NULL)
	{
		mutation->json = cql_bind_value(&mutation->scope, json, cql_scalar_type(CQL_TEXT),
										"INSERT JSON", "[json]");
		if (json->kind == CQL_TERM_MARKER)
			markers[json->number].is_row = true;
	}
	else if (statement->kind == CQL_INSERT)
		bind_insert(mutation, NULL);
	else
	{
		bind_changes(mutation);
		bind_conditions(mutation);
		mutation->where = cql_bind_where(&mutation->scope, statement->where);
		mutation->deletes_rows = mutation->changes == NIL;
		mutation->options.no_marker = true;
	}
	bind_using(mutation, batch);
	check_increments(mutation);
	if (json == NULL)
		check_key(mutation);
	if (cql_is_conditional(mutation) && mutation->timestamp != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a conditional write cannot have USING TIMESTAMP"));
	return mutation;
}

void
cql_set_write_time(WideWriteOptions *options, const int64 *timestamp)
{
	options->has_time = true;
	if (timestamp == NULL || pg_sub_s64_overflow(*timestamp, CQL_EPOCH_USECS, &options->time) ||
		options->time == PG_INT64_MIN)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("USING TIMESTAMP is null or out of range"));
}

static void
fill_using(CqlMutation *mutation, const CqlInput *input)
{
	if (mutation->ttl != NULL && !cql_is_unset(mutation->ttl, input))
	{
		const CqlValue *ttl = cql_evaluate(mutation->ttl, input);

		mutation->options.has_ttl = true;
		mutation->options.ttl = ttl ? cql_checked_ttl(ttl->integer) * USECS_PER_SEC : 0;
	}
	if (mutation->timestamp != NULL && !cql_is_unset(mutation->timestamp, input))
	{
		const CqlValue *time = cql_evaluate(mutation->timestamp, input);

		cql_set_write_time(&mutation->options, time ? &time->integer : NULL);
	}
}

static List *
fill_changes(const CqlMutation *mutation, const CqlInput *input)
{
	List *changes = NIL;

	foreach_ptr(CqlChange, change, mutation->changes)
	{
		CqlChange *filled = cql_fill_change(change, mutation->statement->kind == CQL_DELETE, input);

		if (filled != NULL)
			changes = lappend(changes, filled);
	}
	return changes;
}

static List *
fill_conditions(const CqlMutation *mutation, const CqlInput *input)
{
	List *conditions = NIL;

	foreach_ptr(CqlPredicate, condition, mutation->conditions)
	{
		CqlPredicate *filled = cql_fill_predicate(condition, input);

		if ((cql_is_slice(filled->op) || filled->op >= CQL_CONTAINS) && filled->values[0] == NULL)
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("cannot compare column \"%s\" with null by %s", filled->column->name,
						   cql_operator_names[filled->op]));
		conditions = lappend(conditions, filled);
	}
	return conditions;
}

CqlMutation *
cql_fill_mutation(const CqlMutation *mutation, const CqlInput *input)
{
	CqlMutation *filled = memcpy(palloc(sizeof(CqlMutation)), mutation, sizeof(CqlMutation));

	if (mutation->json != NULL)
	{
		bind_insert(filled, cql_evaluate(mutation->json, input));
		check_key(filled);
	}
	fill_using(filled, input);
	filled->changes = fill_changes(filled, input);
	filled->conditions = fill_conditions(filled, input);
	filled->where = cql_fill_where(filled->where, input);
	return filled;
}
