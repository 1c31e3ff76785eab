/*
 * condition.c
 *	  Lightweight transactions: IF EXISTS, IF NOT EXISTS and IF.
 *
 * Every key that is tested is locked and then read, before anything is written.
 * The statics are locked first, and the rows in key order, so that two batches
 * do not deadlock over their conditions.
 */
#include "postgres.h"

#include "src/compat.h"
#include "src/cql/run/read.h"
#include "src/cql/run/write.h"

/* What is asked of one row, or of the partition's statics. */
typedef struct Subject
{
	const CqlMutation *mutation; /* the first that asks */
	const CqlValue **key;
	bool must_exist;
	bool must_not_exist;
	List *conditions;
	CqlRow row; /* as found, or NULL */
} Subject;

typedef struct Test
{
	CqlScope scope;	  /* its fields are the columns that a failure shows */
	Subject *statics; /* or NULL */
	List *rows;		  /* of Subject */
	CqlSink *sink;
	int nshown; /* of the fields */
} Test;

static int
compare_keys(const CqlTable *table, const CqlValue **a, const CqlValue **b, int count)
{
	for (int i = 0; i < count; i++)
	{
		int order = cql_compare(table->columns[i].type, a[i], b[i]);

		if (order != 0)
			return table->columns[i].descending ? -order : order;
	}
	return 0;
}

static int
compare_subjects(const ListCell *a, const ListCell *b)
{
	const Subject *x = lfirst(a);
	const Subject *y = lfirst(b);
	const CqlTable *table = x->mutation->scope.table;

	return compare_keys(table, x->key, y->key, table->nkeys);
}

static void
ask(Subject *subject, bool must_exist, bool must_not_exist, List *conditions)
{
	subject->must_exist |= must_exist;
	subject->must_not_exist |= must_not_exist;
	subject->conditions = list_concat(subject->conditions, conditions);
	if (subject->must_exist + subject->must_not_exist + (subject->conditions != NIL) > 1)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("a batch cannot mix IF EXISTS, IF NOT EXISTS and IF on one row"));
}

static Subject *
new_subject(const CqlMutation *mutation, const CqlValue **key)
{
	Subject *subject = palloc(sizeof(Subject));

	*subject = (Subject){.mutation = mutation, .key = key};
	return subject;
}

static void
add_questions(Test *test, const CqlMutation *mutation, const CqlValue **key)
{
	const CqlStatement *statement = mutation->statement;
	Subject *row = new_subject(mutation, key);
	List *on_statics = NIL;

	foreach_ptr(CqlPredicate, condition, mutation->conditions)
	{
		cql_predicate_needs(condition, &test->scope);
		if (condition->column->role == CQL_STATIC)
			on_statics = lappend(on_statics, condition);
		else
			row->conditions = lappend(row->conditions, condition);
	}

	bool only_statics = mutation->options.statics_only;

	if (only_statics || on_statics != NIL)
	{
		test->statics = test->statics ? test->statics : new_subject(mutation, key);
		ask(test->statics, only_statics && statement->if_exists,
			only_statics && statement->if_not_exists, on_statics);
	}
	if (!only_statics && (row->conditions != NIL || mutation->conditions == NIL))
	{
		ask(row, statement->if_exists, statement->if_not_exists, NIL);
		test->rows = lappend(test->rows, row);
	}
}

/* Sorts the rows, and makes one subject of those with one key. */
static void
merge_rows(Test *test)
{
	List *merged = NIL;
	ListCell *cell;

	list_sort(test->rows, compare_subjects);
	foreach(cell, test->rows)
	{
		Subject *row = lfirst(cell);

		if (merged != NIL && compare_subjects(list_last_cell(merged), cell) == 0)
			ask(llast(merged), row->must_exist, row->must_not_exist, row->conditions);
		else
			merged = lappend(merged, row);
	}
	test->rows = merged;
}

/* A test of existence shows every column, and a batch the key. */
static void
choose_columns(Test *test, List *mutations, bool in_batch)
{
	const CqlTable *table = test->scope.table;
	int count = in_batch ? table->nkeys : 0;

	foreach_ptr(const CqlMutation, mutation, mutations)
	{
		if (mutation->statement->if_exists || mutation->statement->if_not_exists)
			count = table->ncolumns;
	}
	for (int i = 0; i < count; i++)
		cql_field(&test->scope, &table->columns[i], CQL_FIELD_VALUE);
}

static void
gather(Test *test, List *mutations)
{
	const CqlTable *table = test->scope.table;
	const CqlValue **partition = NULL;
	ListCell *cell;

	foreach(cell, mutations)
	{
		const CqlMutation *mutation = lfirst(cell);
		CqlKeys keys = cql_keys(mutation->where, false);
		bool same_table = mutation->scope.table->relid == table->relid;

		if (mutation->options.has_time)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a conditional batch cannot have USING TIMESTAMP"));
		if (keys.count == 0 && same_table)
			continue;
		if (same_table)
			cql_choose_key(&keys, 0);
		partition = partition ? partition : keys.values;
		if (!same_table || cql_has_in(mutation->where, CQL_PARTITION_KEY) ||
			compare_keys(table, partition, keys.values, table->npartition) != 0)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("a conditional batch must stay in one partition of one table"));
		if (cql_is_conditional(mutation))
			add_questions(test, mutation, keys.values);
	}
	merge_rows(test);
}

static const CqlColumn *
column_at(const Test *test, int field)
{
	return ((const CqlField *) list_nth(test->scope.fields, field))->column;
}

static bool
has_statics(const Test *test, CqlRow row)
{
	const CqlTable *table = test->scope.table;

	for (int i = table->nkeys; row != NULL && i < table->ncolumns; i++)
	{
		if (table->columns[i].role == CQL_STATIC && row[i] != NULL)
			return true;
	}
	return false;
}

static bool
holds(const Test *test, const Subject *subject, bool exists)
{
	CqlRow row = subject->row ? subject->row : cql_new_row(&test->scope);
	ListCell *cell;

	foreach(cell, subject->conditions)
	{
		if (!cql_predicate_holds(lfirst(cell), row))
			return false;
	}
	return exists ? !subject->must_not_exist : !subject->must_exist;
}

/* The result has the shown columns only if there are rows to show. */
static void
emit_outcome(const Test *test, bool applied, List *rows)
{
	int count = rows != NIL ? 1 + test->nshown : 1;
	CqlResultColumn *columns = palloc(sizeof(CqlResultColumn) * count);
	const CqlValue **values = cql_new_items(count);

	columns[0] = (CqlResultColumn){"[applied]", cql_scalar_type(CQL_BOOLEAN)};
	values[0] = cql_value(.integer = applied);
	for (int i = 1; i < count; i++)
		columns[i] = (CqlResultColumn){column_at(test, i - 1)->name, column_at(test, i - 1)->type};
	test->sink->begin(test->sink, count, columns);

	for (int n = 0; n < Max(list_length(rows), 1); n++)
	{
		for (int i = 1; i < count; i++)
			values[i] = ((CqlRow) list_nth(rows, n))[column_at(test, i - 1)->position];
		test->sink->row(test->sink, values);
	}
}

/* Cassandra reads the columns that are tested, and all those of a role that is written. */
static Bitmapset *
columns_read(const CqlTable *table, List *mutations)
{
	Bitmapset *read = bms_add_range(NULL, 0, table->nkeys - 1);
	bool written[CQL_REGULAR + 1] = {false};

	foreach_ptr(CqlMutation, mutation, mutations)
	{
		written[CQL_REGULAR] |= !mutation->options.statics_only;
		foreach_ptr(CqlPredicate, condition, mutation->conditions)
			read = bms_add_member(read, condition->column->position);
		foreach_ptr(CqlChange, change, mutation->changes)
			written[change->column->role] |= cql_is_conditional(mutation);
	}
	for (int i = table->nkeys; i < table->ncolumns; i++)
	{
		if (written[table->columns[i].role])
			read = bms_add_member(read, i);
	}
	return read;
}

/* Makes null the fields of the columns that are not kept. */
static CqlRow
keep_only(const Test *test, CqlRow row, const Bitmapset *kept)
{
	for (int i = 0; row != NULL && i < test->scope.table->ncolumns; i++)
	{
		if (!bms_is_member(i, kept))
			row[i] = NULL;
	}
	return row;
}

/* The partition's first row, with those of the statics that are wanted; or NULL. */
static CqlRow
read_statics(Test *test, const CqlValue **key, const Bitmapset *wanted)
{
	const CqlTable *table = test->scope.table;

	for (int i = table->nkeys; i < table->ncolumns; i++)
	{
		if (table->columns[i].role == CQL_STATIC && bms_is_member(i, wanted))
			cql_field(&test->scope, &table->columns[i], CQL_FIELD_VALUE);
	}
	return keep_only(test, cql_read_first(&test->scope, key, table->npartition), wanted);
}

/* Each tested row that exists, or else the statics.  With no row tested, the first. */
static List *
rows_to_show(Test *test, Bitmapset *read)
{
	const CqlTable *table = test->scope.table;
	List *rows = NIL;

	if (test->rows == NIL)
		return test->statics->row ? list_make1((void *) test->statics->row) : NIL;

	foreach_ptr(Subject, subject, test->rows)
	{
		if (subject->row != NULL)
			rows = lappend(rows, (void *) keep_only(test, subject->row, read));
	}
	if (rows != NIL)
		return rows;

	for (int i = table->npartition; i < table->ncolumns; i++)
	{
		if (table->columns[i].role != CQL_STATIC)
			read = bms_del_member(read, i);
	}

	CqlRow statics = bms_num_members(read) > table->npartition
						 ? read_statics(test, ((const Subject *) linitial(test->rows))->key, read)
						 : NULL;

	return has_statics(test, statics) ? list_make1((void *) statics) : NIL;
}

bool
cql_test_conditions(List *mutations, bool in_batch, CqlSink *sink)
{
	Test test = {.scope.table = ((const CqlMutation *) linitial(mutations))->scope.table,
				 .sink = sink};
	const CqlTable *table = test.scope.table;
	bool applies = true;

	choose_columns(&test, mutations, in_batch);
	gather(&test, mutations);
	test.nshown = list_length(test.scope.fields);

	Bitmapset *read = columns_read(table, mutations);

	if (test.statics != NULL)
	{
		cql_lock_key(test.statics->mutation, test.statics->key, true);
		test.statics->row = read_statics(&test, test.statics->key, read);
		applies = holds(&test, test.statics, has_statics(&test, test.statics->row));
	}
	foreach_ptr(Subject, subject, test.rows)
	{
		cql_lock_key(subject->mutation, subject->key, false);
		subject->row = cql_read_first(&test.scope, subject->key, table->nkeys);
		applies &= holds(&test, subject, subject->row != NULL);
	}

	emit_outcome(&test, applies, applies ? NIL : rows_to_show(&test, read));
	return applies;
}
