/*
 * select.c
 *	  Turning the rows of a SELECT into its result: groups, limits and JSON.
 *
 * Rows come in key order, so a group or a partition has ended when the next
 * begins.  Only a merge of several partitions holds more than one row.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/cql/bind/query.h"
#include "src/cql/run/read.h"

/* A row of the result that waits for its place. */
typedef struct Pending
{
	StringInfoData json;
	const CqlValue **key;
	int arrival;
} Pending;

typedef struct KeptRow
{
	CqlRow row; /* or NULL */
	MemoryContext context;
} KeptRow;

typedef struct Selection
{
	CqlQuery *query;
	MemoryContext context;
	int *key_fields; /* of as many key columns as are needed */
	int nkey_fields;

	KeptRow partition; /* the first rows of the present partition and group */
	KeptRow group;

	int64 in_partition; /* rows or groups begun */
	int64 emitted;
	StringInfoData json;
	List *pending;
} Selection;

static void
hold_back(Selection *selection, CqlRow row)
{
	MemoryContext old = MemoryContextSwitchTo(selection->context);
	List *columns = selection->query->merge_by;
	Pending *pending = palloc(sizeof(Pending));
	ListCell *cell;

	*pending = (Pending){selection->json, cql_new_items(list_length(columns)),
						 list_length(selection->pending)};
	pending->json.data = pstrdup(selection->json.data);
	foreach(cell, columns)
	{
		const CqlColumn *column = lfirst(cell);

		pending->key[foreach_current_index(cell)] =
			cql_copy_value(column->type, row[selection->key_fields[column->position]]);
	}
	selection->pending = lappend(selection->pending, pending);
	MemoryContextSwitchTo(old);
}

static void
output(Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;
	StringInfo json = &selection->json;

	resetStringInfo(json);
	for (const CqlOutput *each = query->outputs; each < query->outputs + query->noutputs; each++)
	{
		appendBinaryStringInfo(json, each->key, each->key_length);
		cql_print_json(json, each->expr->type, cql_evaluate(each->expr, row), false);
	}
	appendStringInfoChar(json, '}');

	if (query->merge_by != NIL)
		hold_back(selection, row);
	else
	{
		cql_emit(query->scope.script, json);
		selection->emitted++;
	}
}

/* Whether a row differs from a kept one in the first count columns of the key. */
static bool
differs(const Selection *selection, const KeptRow *kept, CqlRow row, int count)
{
	const CqlColumn *columns = selection->query->scope.table->columns;

	for (int i = 0; kept->row != NULL && i < count; i++)
	{
		int field = selection->key_fields[i];

		if (cql_compare(columns[i].type, row[field], kept->row[field]) != 0)
			return true;
	}
	return kept->row == NULL;
}

static void
keep(const Selection *selection, KeptRow *kept, CqlRow row)
{
	if (kept->context == NULL)
		kept->context =
			AllocSetContextCreate(selection->context, "CQL kept row", ALLOCSET_SMALL_SIZES);

	MemoryContext old = MemoryContextSwitchTo(kept->context);

	MemoryContextReset(kept->context);
	kept->row = cql_copy_row(&selection->query->scope, row);
	MemoryContextSwitchTo(old);
}

static void
begin_group(Selection *selection, CqlRow row)
{
	ListCell *cell;

	keep(selection, &selection->group, row);
	foreach(cell, selection->query->scope.aggregates)
		cql_aggregate_reset(lfirst(cell));
}

static CqlDemand
take_row(Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;

	if (selection->in_partition >= query->partition_limit)
		return CQL_WANT_NEXT_PARTITION;
	output(selection, row);
	if (selection->emitted == query->limit)
		return CQL_WANT_NO_MORE;
	return ++selection->in_partition == query->partition_limit ? CQL_WANT_NEXT_PARTITION
															   : CQL_WANT_MORE;
}

static CqlDemand
take_into_group(Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;
	ListCell *cell;

	if (differs(selection, &selection->group, row, query->ngrouped))
	{
		if (selection->in_partition >= query->partition_limit)
			return CQL_WANT_NEXT_PARTITION;
		if (selection->group.row != NULL)
			output(selection, selection->group.row);
		if (selection->emitted == query->limit)
			return CQL_WANT_NO_MORE;
		begin_group(selection, row);
		selection->in_partition++;
	}
	foreach(cell, query->scope.aggregates)
		cql_aggregate_add(lfirst(cell), row);
	return CQL_WANT_MORE;
}

static CqlDemand
handle_row(void *arg, CqlRow row)
{
	Selection *selection = arg;
	const CqlQuery *query = selection->query;

	if (selection->nkey_fields > 0 &&
		differs(selection, &selection->partition, row, query->scope.table->npartition))
	{
		keep(selection, &selection->partition, row);
		selection->in_partition = 0;
	}
	else if (query->distinct)
		return CQL_WANT_NEXT_PARTITION;

	return query->grouping ? take_into_group(selection, row) : take_row(selection, row);
}

static int
compare_pending(const void *a, const void *b, void *arg)
{
	const Pending *x = lfirst((const ListCell *) a);
	const Pending *y = lfirst((const ListCell *) b);
	const CqlQuery *query = arg;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, query->merge_by)
	{
		const CqlColumn *column = lfirst(cell);
		const CqlValue *p = x->key[foreach_current_index(cell)];
		const CqlValue *q = y->key[foreach_current_index(cell)];
		int order = cql_compare(column->type, p, q);

		/* A partition's lone statics come first in clustering order, whatever its direction. */
		if (order != 0)
			return (column->descending && p != NULL && q != NULL) != query->reverse ? -order
																					: order;
	}
	return x->arrival - y->arrival;
}

static void
emit_merged(const Selection *selection)
{
	List *pending = selection->pending;

	qsort_arg(pending->elements, list_length(pending), sizeof(ListCell), compare_pending,
			  selection->query);
	for (int i = 0; i < Min(list_length(pending), selection->query->limit); i++)
		cql_emit(selection->query->scope.script, &((const Pending *) list_nth(pending, i))->json);
}

/* The key is read only as far as something depends on it. */
static void
read_key(Selection *selection)
{
	CqlQuery *query = selection->query;
	const CqlTable *table = query->scope.table;
	int count = query->ngrouped;

	/* No partition can give a merge more than the whole of its result. */
	if (query->merge_by != NIL)
	{
		query->partition_limit = Min(query->partition_limit, query->limit);
		count = Max(count, ((const CqlColumn *) llast(query->merge_by))->position + 1);
	}
	if (query->distinct || query->partition_limit != PG_INT64_MAX)
		count = Max(count, table->npartition);

	selection->nkey_fields = count;
	selection->key_fields = palloc(sizeof(int) * count);
	for (int i = 0; i < count; i++)
		selection->key_fields[i] = cql_field(&query->scope, &table->columns[i], CQL_FIELD_VALUE);
}

void
cql_select(CqlScript *script, const CqlStatement *statement)
{
	CqlQuery *query = cql_bind_query(script, statement);
	Selection selection = {.query = query, .context = CurrentMemoryContext};

	initStringInfo(&selection.json);
	read_key(&selection);
	cql_read(&query->scope, query->where, query->reverse, handle_row, &selection);

	if (query->grouping && query->ngrouped == 0 && selection.group.row == NULL)
		begin_group(&selection, cql_new_items(list_length(query->scope.fields)));
	if (query->grouping && selection.group.row != NULL && selection.emitted < query->limit)
		output(&selection, selection.group.row);
	if (selection.pending != NIL)
		emit_merged(&selection);
}
