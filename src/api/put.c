/*
 * put.c
 *	  wide.put and wide.increment: writing one row that JSON describes.
 *
 * Both run ordinary statements, so privileges, defaults, constraints, triggers
 * and views act as they do on the caller's own.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/api/call.h"
#include "src/api/item.h"
#include "src/api/statement.h"
#include "src/types/clock.h"

/* With replace, the row's other columns are listed as DEFAULT.  Statics are not the row's. */
static WideStatement *
insert_statement(Relation rel, const WideItem *item, bool replace)
{
	const WideTable *table = wide_table(rel);
	WideStatement *insert = wide_statement_begin(rel, "INSERT INTO");
	List *listed = NIL;
	ListCell *cell;

	for (int i = 0; i < table->natts; i++)
		if (item->given[i] ||
			(replace && !table->columns[i].dropped && !table->columns[i].is_static))
			listed = lappend_int(listed, i);
	if (listed == NIL)
	{
		appendStringInfoString(&insert->sql, " DEFAULT VALUES");
		return insert;
	}

	foreach(cell, listed)
		appendStringInfo(&insert->sql, "%s%s", foreach_current_index(cell) == 0 ? " (" : ", ",
						 wide_quoted_column(rel, (AttrNumber) (lfirst_int(cell) + 1)));
	foreach(cell, listed)
	{
		int i = lfirst_int(cell);

		appendStringInfoString(&insert->sql,
							   foreach_current_index(cell) == 0 ? ") VALUES (" : ", ");
		if (item->given[i])
			wide_statement_param(insert, TupleDescAttr(RelationGetDescr(rel), i)->atttypid,
								 item->values[i], item->nulls[i]);
		else
			appendStringInfoString(&insert->sql, "DEFAULT");
	}
	appendStringInfoChar(&insert->sql, ')');
	return insert;
}

PG_FUNCTION_INFO_V1(wide_put);
Datum
wide_put(PG_FUNCTION_ARGS)
{
	Oid relid = DatumGetObjectId(wide_required_arg(fcinfo, 0, "tbl"));
	Jsonb *object = DatumGetJsonbP(wide_required_arg(fcinfo, 1, "item"));
	WideWriteOptions options = wide_write_options_arg(fcinfo, 2);
	bool if_not_exists = DatumGetBool(wide_required_arg(fcinfo, 4, "if_not_exists"));
	bool replace = DatumGetBool(wide_required_arg(fcinfo, 5, "replace"));
	Relation rel = wide_open_table(relid, RowExclusiveLock);

	SPI_connect();

	WideItem item = wide_item_parse(rel, object);
	WideStatement *insert = insert_statement(rel, &item, replace);

	if (if_not_exists)
		appendStringInfoString(&insert->sql, " ON CONFLICT DO NOTHING");
	options.merge_attributes = !replace;

	bool written = wide_statement_write(insert, &options) > 0;

	SPI_finish();
	table_close(rel, NoLock);
	PG_RETURN_BOOL(written);
}

/* ---- Counters ---- */

typedef struct Counter
{
	Relation rel;
	WideItem key;
	AttrNumber attnum;
	const char *name;
} Counter;

static void
require_countable(const Counter *counter)
{
	Oid type = TupleDescAttr(RelationGetDescr(counter->rel), counter->attnum - 1)->atttypid;
	Oid base_type = getBaseType(type);

	if (wide_table(counter->rel)->columns[counter->attnum - 1].key_index >= 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot increment key column \"%s\"", counter->name),
				errhint("Keep the count outside the key, and key a view by it."));
	if (base_type != INT8OID && base_type != INT4OID && base_type != INT2OID)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot increment column \"%s\" of type %s", counter->name,
					   format_type_be(type)),
				errhint("A counter is of type wide.counter or of an integer type."));
}

/*
 * Locks the counter's row, present or not, so that nobody adds or deletes it
 * between our statements.  Returns what a new row would count from.
 */
static int64
lock_counter(const Counter *counter)
{
	const WideTable *table = wide_table(counter->rel);
	WideWriter *writer =
		wide_writer_begin(counter->rel, GetActiveSnapshot(), GetCurrentCommandId(true), NULL, NULL);
	WideKey key = wide_row_key(counter->rel, table, counter->key.values, counter->key.nulls,
							   makeStringInfo());
	int64 start = 0;

	if (table->columns[counter->attnum - 1].is_static)
	{
		const LsmRecord *statics = wide_writer_lock(writer, wide_bare_key(key));
		const LsmCell *cell = wide_record_is_live(statics, wide_now())
								  ? wide_record_cell(statics, counter->attnum)
								  : NULL;

		if (cell != NULL && cell->kind == LSM_CELL_INT && cell->expiry > wide_now())
			start = cell->word;
	}
	wide_writer_lock(writer, key);
	wide_writer_end(writer);
	return start;
}

/* Runs a statement that writes the counter, and gives its new value if it did. */
static bool
write_counter(const Counter *counter, WideStatement *statement, int64 *value)
{
	bool isnull = true;

	appendStringInfo(&statement->sql, " RETURNING %s::pg_catalog.int8",
					 wide_quoted_column(counter->rel, counter->attnum));
	if (wide_statement_write(statement, NULL) == 0)
		return false;

	Datum result = SPI_getbinval(SPI_tuptable->vals[0], SPI_tuptable->tupdesc, 1, &isnull);

	*value = isnull ? 0 : DatumGetInt64(result);
	return !isnull;
}

static WideStatement *
add_statement(const Counter *counter, int64 delta)
{
	WideStatement *update = wide_statement_begin(counter->rel, "UPDATE ONLY");
	const char *column = wide_quoted_column(counter->rel, counter->attnum);

	appendStringInfo(&update->sql, " SET %s = COALESCE(%s, 0) OPERATOR(pg_catalog.+) ", column,
					 column);
	wide_statement_param(update, INT8OID, Int64GetDatum(delta), false);
	appendStringInfoString(&update->sql, " WHERE ");
	wide_statement_match_key(update, counter->key.values);
	return update;
}

static WideStatement *
create_statement(const Counter *counter, int64 start, int64 delta)
{
	const WideTable *table = wide_table(counter->rel);
	WideStatement *insert = wide_statement_begin(counter->rel, "INSERT INTO");

	appendStringInfo(&insert->sql, " (%s", wide_quoted_column(counter->rel, counter->attnum));
	for (int i = 0; i < table->nkeys; i++)
		appendStringInfo(&insert->sql, ", %s",
						 wide_quoted_column(counter->rel, table->keys[i].attnum));
	appendStringInfoString(&insert->sql, ") VALUES (");
	wide_statement_param(insert, INT8OID,
						 DirectFunctionCall2(int8pl, Int64GetDatum(start), Int64GetDatum(delta)),
						 false);
	for (int i = 0; i < table->nkeys; i++)
	{
		appendStringInfoString(&insert->sql, ", ");
		wide_statement_param(insert, table->keys[i].base_type,
							 counter->key.values[table->keys[i].attnum - 1], false);
	}
	appendStringInfoString(&insert->sql, ") ON CONFLICT DO NOTHING");
	return insert;
}

/* False if a trigger kept the count from being written. */
static bool
add_to_counter(const Counter *counter, int64 delta, int64 *value)
{
	MemoryContext context = CurrentMemoryContext;
	volatile int64 start = lock_counter(counter);
	volatile bool written = false;

	PG_TRY();
	{
		written = write_counter(counter, add_statement(counter, delta), value) ||
				  write_counter(counter, create_statement(counter, start, delta), value);
	}
	PG_CATCH();
	{
		if (geterrcode() != ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE)
			PG_RE_THROW();
		wide_rethrow_prefixed(context, "counter \"%s\"", counter->name);
	}
	PG_END_TRY();
	return written;
}

PG_FUNCTION_INFO_V1(wide_increment);
Datum
wide_increment(PG_FUNCTION_ARGS)
{
	Oid relid = DatumGetObjectId(wide_required_arg(fcinfo, 0, "tbl"));
	Jsonb *key = DatumGetJsonbP(wide_required_arg(fcinfo, 1, "key"));
	char *name = TextDatumGetCString(wide_required_arg(fcinfo, 2, "col"));
	int64 delta = DatumGetInt64(wide_required_arg(fcinfo, 3, "delta"));
	Counter counter = {.rel = wide_open_table(relid, RowExclusiveLock), .name = name};
	int64 value = 0;

	counter.attnum = wide_require_column(counter.rel, name);
	wide_require_privilege(counter.rel, counter.attnum, ACL_UPDATE);
	wide_require_writable(counter.rel, "wide.increment()");
	require_countable(&counter);

	SPI_connect();
	counter.key = wide_item_parse_key(counter.rel, key);

	bool written = add_to_counter(&counter, delta, &value);

	SPI_finish();
	table_close(counter.rel, NoLock);
	if (!written)
		PG_RETURN_NULL();
	PG_RETURN_INT64(value);
}
