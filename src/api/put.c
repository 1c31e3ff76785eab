/*
 * put.c
 *	  wide.put and wide.increment: writing one row that JSON describes.
 *
 * Privileges, defaults, constraints, triggers and views act as they do on the
 * caller's own statements.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_type.h"
#include "executor/tuptable.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/api/call.h"
#include "src/api/item.h"
#include "src/exec/change.h"
#include "src/exec/privilege.h"

/* With replace, the row's other columns are listed as DEFAULT.  Statics are not the row's. */
static WideChange
insertion(const WideTable *table, const WideItem *item, bool replace)
{
	Bitmapset *given = NULL;
	Bitmapset *defaulted = NULL;

	for (int i = 0; i < table->natts; i++)
	{
		if (item->given[i])
			given = bms_add_member(given, i + 1);
		else if (replace && !table->columns[i].dropped && !table->columns[i].is_static)
			defaulted = bms_add_member(defaulted, i + 1);
	}
	return (WideChange){.command = CMD_INSERT,
						.values = item->values,
						.nulls = item->nulls,
						.columns = given,
						.defaulted = defaulted};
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
	WideItem item = wide_item_parse(rel, object);
	WideChange change = insertion(wide_table(rel), &item, replace);

	change.options = options;
	change.options.merge_attributes = !replace;
	change.if_new = if_not_exists;

	bool written = wide_exec_change(rel, &change) > 0;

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
	Oid type; /* seen through domains */
} Counter;

static void
require_countable(const Counter *counter)
{
	Oid type = TupleDescAttr(RelationGetDescr(counter->rel), counter->attnum - 1)->atttypid;

	if (wide_table(counter->rel)->columns[counter->attnum - 1].key_index >= 0)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot increment key column \"%s\"", counter->name),
				errhint("Keep the count outside the key, and key a view by it."));
	if (counter->type != INT8OID && counter->type != INT4OID && counter->type != INT2OID)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot increment column \"%s\" of type %s", counter->name,
					   format_type_be(type)),
				errhint("A counter is of type wide.counter or of an integer type."));
}

/* Null counts as zero. */
static int64
count_in(const Counter *counter, TupleTableSlot *row, bool *isnull)
{
	Datum value = slot_getattr(row, counter->attnum, isnull);

	if (*isnull)
		return 0;
	if (counter->type == INT8OID)
		return DatumGetInt64(value);
	return counter->type == INT4OID ? DatumGetInt32(value) : DatumGetInt16(value);
}

static Datum
sum_of(const Counter *counter, int64 count, int64 delta)
{
	Datum sum = DirectFunctionCall2(int8pl, Int64GetDatum(count), Int64GetDatum(delta));

	if (counter->type == INT8OID)
		return sum;
	return DirectFunctionCall1(counter->type == INT4OID ? int84 : int82, sum);
}

/* An UPDATE, or else an INSERT, under the key's lock.  False if a trigger kept both from it. */
static bool
add_to_counter(const Counter *counter, int64 delta, TupleTableSlot *row)
{
	const WideTable *table = wide_table(counter->rel);
	Bitmapset *count = bms_make_singleton(counter->attnum);
	WideChange change = {.command = CMD_UPDATE,
						 .values = counter->key.values,
						 .nulls = counter->key.nulls,
						 .columns = count,
						 .read = count,
						 .options = {.overrides = true},
						 .returning = row};
	bool isnull;

	wide_exec_lock(counter->rel, &change, table->columns[counter->attnum - 1].is_static);
	counter->key.values[counter->attnum - 1] =
		sum_of(counter, count_in(counter, row, &isnull), delta);
	counter->key.nulls[counter->attnum - 1] = false;
	if (wide_exec_change(counter->rel, &change) > 0)
		return true;

	change.command = CMD_INSERT;
	change.columns = bms_union(count, insertion(table, &counter->key, false).columns);
	change.if_new = true;
	return wide_exec_change(counter->rel, &change) > 0;
}

static bool
increment(const Counter *counter, int64 delta, TupleTableSlot *row)
{
	MemoryContext context = CurrentMemoryContext;
	volatile bool written = false;

	PG_TRY();
	{
		written = add_to_counter(counter, delta, row);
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

	counter.attnum = wide_require_column(counter.rel, name);
	counter.type = getBaseType(get_atttype(relid, counter.attnum));
	wide_require_privilege(counter.rel, counter.attnum, ACL_UPDATE);
	wide_check_may_write(counter.rel, "wide.increment()");
	require_countable(&counter);
	counter.key = wide_item_parse_key(counter.rel, key);

	TupleTableSlot *row = MakeSingleTupleTableSlot(RelationGetDescr(counter.rel), &TTSOpsVirtual);
	int64 count = 0;

	fcinfo->isnull = !increment(&counter, delta, row);
	if (!fcinfo->isnull)
		count = count_in(&counter, row, &fcinfo->isnull);
	ExecDropSingleTupleTableSlot(row);
	table_close(counter.rel, NoLock);
	return Int64GetDatum(count);
}
