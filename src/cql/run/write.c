/*
 * write.c
 *	  Running INSERT, UPDATE, DELETE and batches as SQL.
 *
 * An UPDATE, and a DELETE of cells, is an upsert of the columns that it assigns,
 * with no row marker.  What depends on a column's old value reads it under the
 * row's lock.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "src/cql/bind/mutation.h"
#include "src/cql/run/read.h"

static uint64
run_with_options(CqlSql *sql, WideWriteOptions options)
{
	WideWriteOptions *outer = wide_set_write_options(&options);
	volatile uint64 count = 0;

	PG_TRY();
	{
		count = cql_sql_run(sql);
	}
	PG_FINALLY();
	{
		wide_set_write_options(outer);
	}
	PG_END_TRY();
	return count;
}

static CqlSql *
sql_on(const char *verb, const CqlTable *table)
{
	CqlSql *sql = cql_sql(verb);

	cql_sql_add(sql, table->sql_name);
	return sql;
}

static void
delete_rows(const CqlMutation *mutation, const CqlKeys *keys)
{
	const CqlTable *table = mutation->scope.table;
	CqlSql *sql = sql_on("DELETE FROM ONLY ", table);

	cql_set_key(sql, cql_add_where(sql, keys->where), keys);
	if (run_with_options(sql, mutation->options) == 0 && keys->where->nbound == table->nkeys)
		cql_bury_key(mutation, keys->values, table->nkeys);
}

/* Puts into values, by position, the present ones of the columns of a role that are changed in
 * part. */
static void
read_before(const CqlMutation *mutation, const CqlKeys *keys, CqlRole role, const CqlValue **values)
{
	CqlScope scope = mutation->scope;
	int nbound = role == CQL_STATIC ? scope.table->npartition : scope.table->nkeys;
	ListCell *cell;

	foreach(cell, mutation->changes)
	{
		const CqlChange *change = lfirst(cell);

		if (change->kind != CQL_ASSIGN && change->column->role == role)
			cql_field(&scope, change->column, CQL_FIELD_VALUE);
	}
	if (scope.fields == NIL)
		return;

	cql_lock_key(mutation, keys->values, nbound);

	CqlRow row = cql_read_first(&scope, keys->values, nbound);

	foreach(cell, scope.fields)
		values[((const CqlField *) lfirst(cell))->column->position] =
			row ? row[foreach_current_index(cell)] : NULL;
}

static void
upsert(const CqlMutation *mutation, const CqlKeys *keys, const Bitmapset *changed,
	   const CqlValue **values)
{
	const CqlTable *table = mutation->scope.table;
	CqlSql *sql = sql_on("INSERT INTO ", table);
	Bitmapset *listed = bms_add_range(bms_copy(changed), 0, keys->where->nbound - 1);

	for (int i = -1; (i = bms_next_member(listed, i)) >= 0;)
	{
		cql_sql_add(sql, i == 0 ? " (" : ", ");
		cql_sql_add(sql, table->columns[i].sql_name);
	}
	for (int i = -1; (i = bms_next_member(listed, i)) >= 0;)
	{
		cql_sql_add(sql, i == 0 ? ") VALUES (" : ", ");
		cql_sql_add_value(sql, &table->columns[i], i < table->nkeys ? keys->values[i] : values[i]);
	}
	cql_sql_add(sql, ")");
	run_with_options(sql, mutation->options);
}

/* False if there is no such row. */
static bool
update_in_place(const CqlMutation *mutation, const CqlKeys *keys, const Bitmapset *changed,
				const CqlValue **values)
{
	const CqlTable *table = mutation->scope.table;
	CqlSql *sql = sql_on("UPDATE ONLY ", table);

	for (int i = -1; (i = bms_next_member(changed, i)) >= 0;)
	{
		appendStringInfo(&sql->text, "%s%s = ", sql->params->numParams == 0 ? " SET " : ", ",
						 table->columns[i].sql_name);
		cql_sql_add_value(sql, &table->columns[i], values[i]);
	}
	cql_set_key(sql, cql_add_where(sql, keys->where), keys);
	cql_lock_key(mutation, keys->values, keys->where->nbound);
	return run_with_options(sql, mutation->options) > 0;
}

static void
write_cells(const CqlMutation *mutation, const CqlKeys *keys)
{
	const CqlTable *table = mutation->scope.table;
	const CqlValue **values = cql_new_items(table->ncolumns);
	Bitmapset *changed = NULL;
	ListCell *cell;

	read_before(mutation, keys, CQL_STATIC, values);
	read_before(mutation, keys, CQL_REGULAR, values);
	foreach(cell, mutation->changes)
	{
		const CqlColumn *column = ((const CqlChange *) lfirst(cell))->column;

		if (!bms_is_member(column->position, changed))
			values[column->position] =
				cql_apply_changes(column, mutation->changes, values[column->position]);
		changed = bms_add_member(changed, column->position);
	}

	/* An upsert would put a column's default over its value, and that of a missing row could not be
	 * all null. */
	if (table->is_strict && mutation->options.no_marker && !mutation->options.statics_only &&
		(update_in_place(mutation, keys, changed, values) ||
		 mutation->statement->kind == CQL_DELETE))
		return;
	upsert(mutation, keys, changed, values);
}

static void
apply(const CqlMutation *mutation)
{
	CqlKeys *keys = cql_keys(mutation->where, false);
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "CQL write", ALLOCSET_DEFAULT_SIZES);
	MemoryContext old = MemoryContextSwitchTo(scratch);

	while (cql_next_key(keys))
	{
		if (mutation->statement->kind == CQL_DELETE && mutation->changes == NIL)
			delete_rows(mutation, keys);
		else
			write_cells(mutation, keys);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(old);
	MemoryContextDelete(scratch);
}

/* The statements of a batch share the descriptions of their tables. */
static const CqlTable *
find_table(List **tables, CqlName name)
{
	Oid relid = cql_find_relation(name, false);
	ListCell *cell;

	foreach(cell, *tables)
	{
		if (((const CqlTable *) lfirst(cell))->relid == relid)
			return lfirst(cell);
	}
	*tables = lappend(*tables, (void *) cql_table(relid));
	return llast(*tables);
}

void
cql_write(CqlScript *script, const CqlStatement *statement)
{
	const CqlStatement *batch = statement->kind == CQL_BATCH ? statement : NULL;
	CqlList members = batch ? batch->write.statements : (CqlList){1, (void **) &statement};
	List *tables = NIL;
	List *mutations = NIL;
	bool conditional = false;
	ListCell *cell;

	if (batch != NULL && batch->write.ttl != NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("USING TTL goes on the statements of a batch, not on the batch"));

	cql_foreach(CqlStatement, member, members)
	{
		script->line = member->line;
		mutations = lappend(
			mutations, cql_bind_mutation(script, find_table(&tables, member->name), member, batch));
		conditional |= cql_is_conditional(llast(mutations));
	}

	script->line = statement->line;
	if (conditional && !cql_test_conditions(mutations, batch != NULL))
		return;

	foreach(cell, mutations)
	{
		const CqlMutation *mutation = lfirst(cell);

		script->line = mutation->statement->line;
		apply(mutation);
	}
}
