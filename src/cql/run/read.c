/*
 * read.c
 *	  Reading the rows that a WHERE matches, in Cassandra's order.
 *
 * SQL finds and orders the rows.  Filters are tested here as the rows arrive,
 * with CQL's own comparisons, and the query stops when no more are wanted.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/cql/run/read.h"
#include "src/fdw/run/scan.h"

typedef struct Reader
{
	DestReceiver receiver;
	const CqlScope *scope;
	const CqlWhere *where;
	CqlRowHandler handler;
	void *arg;
	MemoryContext row_context;
	CqlRow row;
	CqlDemand demand;
} Reader;

static const CqlValue *
field_value(const CqlField *field, Datum datum)
{
	if (field->kind == CQL_FIELD_VALUE)
		return cql_from_datum(field->type, field->column->sql_type, datum);

	/* Only the least and the greatest of times could overflow. */
	if (field->kind == CQL_FIELD_WRITETIME)
		return cql_value(.integer =
							 Min(DatumGetTimestampTz(datum), PG_INT64_MAX - CQL_EPOCH_USECS) +
							 CQL_EPOCH_USECS);

	const Interval *left = DatumGetIntervalP(datum);
	int64 seconds =
		((int64) left->day * SECS_PER_DAY) - cql_floor_divide(-left->time, USECS_PER_SEC);

	return cql_value(.integer = Min(seconds, PG_INT32_MAX));
}

static bool
passes_filters(const Reader *reader)
{
	ListCell *cell;

	foreach(cell, reader->where->filters)
	{
		if (!cql_predicate_holds(lfirst(cell), reader->row))
			return false;
	}
	return true;
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	Reader *reader = (Reader *) receiver;
	ListCell *cell;

	slot_getallattrs(slot);

	MemoryContext old = MemoryContextSwitchTo(reader->row_context);

	foreach(cell, reader->scope->fields)
	{
		int i = foreach_current_index(cell);

		reader->row[i] =
			slot->tts_isnull[i] ? NULL : field_value(lfirst(cell), slot->tts_values[i]);
	}
	reader->demand =
		passes_filters(reader) ? reader->handler(reader->arg, reader->row) : CQL_WANT_MORE;
	MemoryContextSwitchTo(old);
	MemoryContextReset(reader->row_context);

	return reader->demand == CQL_WANT_MORE ||
		   (reader->demand == CQL_WANT_NEXT_PARTITION && !reader->where->keyed);
}

static void
start_receiving(DestReceiver *receiver, int operation, TupleDesc descriptor)
{
}

static void
stop_receiving(DestReceiver *receiver)
{
}

static void
add_fields(CqlSql *sql, const CqlScope *scope)
{
	ListCell *cell;

	foreach(cell, scope->fields)
	{
		const CqlField *field = lfirst(cell);

		cql_sql_add(sql, foreach_current_index(cell) > 0 ? ", " : "");
		if (field->kind == CQL_FIELD_VALUE)
			cql_sql_add(sql, field->column->sql_name);
		else
			appendStringInfo(&sql->text, "wide.%s(t.*, %s)",
							 field->kind == CQL_FIELD_TTL ? "ttl" : "writetime",
							 quote_literal_cstr(field->column->name));
	}
}

/* A plain scan is in that order already, and is spared a sort that the planner might not see
 * through. */
static bool
needs_order(const CqlWhere *where)
{
	const CqlTable *table = where->table;

	if (where->keyed || cql_reads_index(where))
		return where->nbound < table->nkeys;
	for (int i = table->npartition; i < table->nkeys; i++)
	{
		if (table->columns[i].type->kind == CQL_UUID)
			return true;
	}
	return false;
}

static void
add_order(CqlSql *sql, const CqlWhere *where, bool reverse)
{
	const CqlTable *table = where->table;

	cql_sql_add(sql, " ORDER BY ");
	if (!where->keyed)
		cql_add_token(sql, table);
	for (int i = where->nbound; i < table->nkeys; i++)
	{
		const CqlColumn *column = &table->columns[i];

		cql_sql_add(sql, i > where->nbound || !where->keyed ? ", " : "");
		if (column->role == CQL_PARTITION_KEY)
			cql_sql_add(sql, column->sql_name);
		else
			cql_add_sort_key(sql, column);
		cql_sql_add(sql, column->descending != reverse ? " DESC" : "");
	}
}

static void
read_each_key(Reader *reader, bool reverse)
{
	CqlSql *sql = cql_sql("SELECT ");

	add_fields(sql, reader->scope);
	cql_sql_add(sql, " FROM ONLY ");
	cql_sql_add(sql, reader->where->table->sql_name);
	cql_sql_add(sql, " t");

	int parameter = cql_add_where(sql, reader->where);
	CqlKeys *keys = cql_keys(reader->where, reverse);

	if (needs_order(reader->where))
		add_order(sql, reader->where, reverse);

	while (reader->demand != CQL_WANT_NO_MORE && cql_next_key(keys))
	{
		cql_set_key(sql, parameter, keys);
		reader->demand = CQL_WANT_MORE;
		cql_sql_read(sql, &reader->receiver);
		if (reader->demand == CQL_WANT_NEXT_PARTITION)
			cql_skip_partition(keys);
	}
}

void
cql_read(CqlScope *scope, const CqlWhere *where, bool reverse, CqlRowHandler handler, void *arg)
{
	ListCell *cell;

	foreach(cell, where->filters)
		cql_predicate_needs(lfirst(cell), scope);

	Reader reader = {
		.receiver = {receive_row, start_receiving, stop_receiving, stop_receiving, DestNone},
		.scope = scope,
		.where = where,
		.handler = handler,
		.arg = arg,
		.row_context =
			AllocSetContextCreate(CurrentMemoryContext, "CQL row", ALLOCSET_DEFAULT_SIZES),
		.row = cql_new_items(list_length(scope->fields)),
	};
	bool outer_setting = wide_scan_lone_statics;

	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());
	wide_scan_lone_statics =
		!cql_restriction_of(where, CQL_CLUSTERING_KEY) && !cql_restriction_of(where, CQL_REGULAR);
	PG_TRY();
	{
		read_each_key(&reader, reverse);
	}
	PG_FINALLY();
	{
		wide_scan_lone_statics = outer_setting;
	}
	PG_END_TRY();
	PopActiveSnapshot();
	MemoryContextDelete(reader.row_context);
}

CqlRow
cql_copy_row(const CqlScope *scope, CqlRow row)
{
	CqlRow copy = cql_new_items(list_length(scope->fields));
	ListCell *cell;

	foreach(cell, scope->fields)
		copy[foreach_current_index(cell)] = cql_copy_value(((const CqlField *) lfirst(cell))->type,
														   row[foreach_current_index(cell)]);
	return copy;
}

typedef struct FirstRow
{
	const CqlScope *scope;
	MemoryContext context;
	CqlRow row;
} FirstRow;

static CqlDemand
keep_first(void *arg, CqlRow row)
{
	FirstRow *first = arg;
	MemoryContext old = MemoryContextSwitchTo(first->context);

	first->row = cql_copy_row(first->scope, row);
	MemoryContextSwitchTo(old);
	return CQL_WANT_NO_MORE;
}

CqlRow
cql_read_first(CqlScope *scope, const CqlValue **key, int nbound)
{
	FirstRow first = {scope, CurrentMemoryContext, NULL};

	cql_read(scope, cql_where_key(scope->table, key, nbound), false, keep_first, &first);
	return first.row;
}
