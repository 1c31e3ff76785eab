/*
 * write.c
 *	  Running INSERT, UPDATE, DELETE and batches.
 *
 * An UPDATE, and a DELETE of cells, is an upsert of the columns that it assigns,
 * with no row marker.  What depends on a column's old value reads it under the
 * row's lock.
 */
#include "postgres.h"

#include "access/table.h"
#include "utils/memutils.h"

#include "src/cql/run/elements.h"
#include "src/cql/run/read.h"
#include "src/cql/run/rules.h"
#include "src/cql/run/write.h"
#include "src/exec/change.h"

static void
set_column(WideChange *change, const CqlColumn *column, const CqlValue *value)
{
	((bool *) change->nulls)[column->attnum - 1] = value == NULL;
	((Datum *) change->values)[column->attnum - 1] = value ? cql_column_datum(column, value) : 0;
}

/* A change that has the first nbound columns of a key, and nothing else. */
static WideChange
change_of_key(const CqlMutation *mutation, const CqlValue **key, int nbound)
{
	const CqlTable *table = mutation->scope.table;
	WideChange change = {.command = mutation->deletes_rows ? CMD_DELETE : CMD_INSERT,
						 .values = palloc0(sizeof(Datum) * table->natts),
						 .nulls = memset(palloc(table->natts), true, table->natts),
						 .options = mutation->options};

	for (int i = 0; i < nbound; i++)
		set_column(&change, &table->columns[i], key[i]);
	return change;
}

static uint64
make_change(const CqlTable *table, const WideChange *change)
{
	Relation rel = table_open(table->relid, RowExclusiveLock);
	uint64 count = wide_exec_change(rel, change);

	table_close(rel, NoLock);
	return count;
}

void
cql_lock_key(const CqlMutation *mutation, const CqlValue **key, bool statics)
{
	const CqlTable *table = mutation->scope.table;
	WideChange change = change_of_key(mutation, key, statics ? table->npartition : table->nkeys);
	Relation rel = table_open(table->relid, RowExclusiveLock);

	change.options.statics_only = statics;
	wide_exec_lock(rel, &change, statics);
	table_close(rel, NoLock);
}

static bool
is_in_slice(void *arg, TupleTableSlot *slot)
{
	const CqlWhere *where = arg;
	CqlRow row = cql_new_items(where->table->nkeys);

	for (int i = where->nbound; i < where->table->nkeys; i++)
	{
		const CqlColumn *column = &where->table->columns[i];
		bool is_null;
		Datum datum = slot_getattr(slot, column->attnum, &is_null);

		row[i] = is_null ? NULL : cql_from_datum(column->type, column->sql_type, datum);
	}
	return cql_slice_holds(where, row);
}

static void
delete_rows(const CqlMutation *mutation, const CqlKeys *keys)
{
	const CqlWhere *where = mutation->where;
	WideChange change = change_of_key(mutation, keys->values, where->nbound);
	WidePart part;
	WideRanges ranges = {&part, 0, !cql_slice_is_loose(where)};

	change.read = cql_key_attnums(where);
	if (where->nbound < where->table->nkeys)
	{
		part = cql_key_part(keys);
		ranges.nparts = part.nspans > 0;
		change.ranges = &ranges;
		change.filter = ranges.exact ? NULL : is_in_slice;
		change.filter_arg = (void *) where;
	}
	make_change(where->table, &change);
}

/* Of the changes to a column: whether they need its present value. */
static bool
is_changed_in_part(const CqlMutation *mutation, const CqlColumn *column)
{
	foreach_ptr(CqlChange, change, mutation->changes)
	{
		if (change->column == column && change->kind == CQL_ASSIGN)
			return false;
	}
	return true;
}

/* Puts into a row the present values of those of some columns that have a role. */
static void
read_before(const CqlMutation *mutation, const CqlKeys *keys, List *columns, CqlRole role,
			CqlRow values)
{
	CqlScope scope = {.table = mutation->scope.table};

	foreach_ptr(CqlColumn, column, columns)
	{
		if (column->role == role)
			cql_field(&scope, column, CQL_FIELD_VALUE);
	}
	if (scope.fields == NIL)
		return;

	cql_lock_key(mutation, keys->values, role == CQL_STATIC);

	CqlRow row = cql_read_first(&scope, keys->values,
								role == CQL_STATIC ? scope.table->npartition : scope.table->nkeys);

	foreach_ptr(CqlField, field, scope.fields)
		values[field->place] = row ? row[field->place] : NULL;
}

/* The writer merges elements itself, so the outcome is worked out first only if it is looked at. */
static bool
is_left_to_writer(const WideChange *write, const CqlTable *table, Relation rel, AttrNumber attnum)
{
	const WideMergeRules *rules = write->options.rules;

	return rules != NULL && bms_is_member(attnum, rules->edited) && rel->trigdesc == NULL &&
		   !table->is_strict && TupleDescAttr(RelationGetDescr(rel), attnum - 1)->atttypmod < 0;
}

/* Returns the attnums that it sets. */
static Bitmapset *
set_changed_columns(WideChange *write, const CqlMutation *mutation, const CqlKeys *keys)
{
	const CqlTable *table = mutation->scope.table;
	Relation rel = table_open(table->relid, RowExclusiveLock);
	CqlRow before = cql_new_items(table->ncolumns);
	Bitmapset *changed = NULL;
	List *derived = NIL;

	cql_set_merge_rules(write, mutation, rel);
	foreach_ptr(CqlChange, change, mutation->changes)
	{
		const CqlColumn *column = change->column;

		if (bms_is_member(column->attnum, changed))
			continue;
		changed = bms_add_member(changed, column->attnum);
		if (change->kind == CQL_ASSIGN || !is_changed_in_part(mutation, column))
			set_column(write, column, cql_apply_changes(column, mutation->changes, NULL));
		else if (is_left_to_writer(write, table, rel, column->attnum))
			write->read = bms_add_member((Bitmapset *) write->read, column->attnum);
		else
			derived = lappend(derived, (void *) column);
	}
	table_close(rel, NoLock);

	read_before(mutation, keys, derived, CQL_STATIC, before);
	read_before(mutation, keys, derived, CQL_REGULAR, before);
	foreach_ptr(CqlColumn, column, derived)
		set_column(write, column,
				   (cql_has_elements(column->type) ? cql_changed_elements : cql_apply_changes)(
					   column, mutation->changes, before[column->position]));
	return changed;
}

static void
write_cells(const CqlMutation *mutation, const CqlKeys *keys)
{
	const CqlTable *table = mutation->scope.table;
	WideChange write = change_of_key(mutation, keys->values, mutation->where->nbound);
	Bitmapset *key = cql_key_attnums(mutation->where);
	Bitmapset *changed = set_changed_columns(&write, mutation, keys);

	/* An upsert would put defaults over values, and that of a missing row could not be all null. */
	if (table->is_strict && mutation->options.no_marker && !mutation->options.statics_only)
	{
		WideChange update = write;

		update.command = CMD_UPDATE;
		update.columns = changed;
		update.read = key;
		cql_lock_key(mutation, keys->values, false);
		if (make_change(table, &update) > 0 || mutation->statement->kind == CQL_DELETE)
			return;
	}
	write.columns = bms_add_members(changed, key);
	make_change(table, &write);
}

static void
apply(const CqlMutation *mutation, MemoryContext scratch)
{
	/* Unset values may have left an UPDATE with nothing to do. */
	if (mutation->changes == NIL && !mutation->deletes_rows &&
		(mutation->options.no_marker || mutation->options.statics_only))
		return;

	CqlKeys keys = cql_keys(mutation->where, false);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	for (int64 i = 0; i < keys.count; i++)
	{
		cql_choose_key(&keys, i);
		(mutation->deletes_rows ? delete_rows : write_cells)(mutation, &keys);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

void
cql_write(List *mutations, bool in_batch, const int64 *timestamp, CqlSink *sink,
		  ErrorContextCallback *context)
{
	bool conditional = false;
	double nkeys = 0;

	foreach_ptr(CqlMutation, mutation, mutations)
	{
		conditional |= cql_is_conditional(mutation);
		if (in_batch)
			cql_check_key_count(nkeys += (double) cql_keys(mutation->where, false).count);
	}
	if (conditional && !cql_test_conditions(mutations, in_batch, sink))
		return;

	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "CQL write", ALLOCSET_DEFAULT_SIZES);

	foreach_ptr(CqlMutation, mutation, mutations)
	{
		context->arg = (void *) mutation->statement;

		mutation->options.in_cql = true;

		/* A write that rests on what it has read, and says so, must be stored. */
		mutation->options.overrides = conditional || cql_incremented_counter(mutation) != NULL;
		if (timestamp != NULL && !mutation->options.overrides && !mutation->options.has_time)
			cql_set_write_time(&mutation->options, timestamp);
		apply(mutation, scratch);
	}
	MemoryContextDelete(scratch);
}
