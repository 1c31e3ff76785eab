/*
 * rows.c
 *	  Collecting the rows of a system table, and scanning them as a store would be.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "storage/sinval.h"

#include "src/cql/system/rows.h"
#include "src/host/aside.h"

#define MAX_ATTEMPTS 10

typedef struct Attempt
{
	CqlRows rows;
	CqlRowMaker make;
	MemoryContext context;
} Attempt;

typedef struct PlacedRow
{
	CqlRow row;
	CqlPlace place;
} PlacedRow;

void
cql_add_row(CqlRows *rows, const char *first, const char *second, const char *third)
{
	const char *key[] = {first, second, third};
	CqlRow row = cql_new_row(rows->scan->scope);

	for (int i = 0; i < Min(rows->table->nkeys, (int) lengthof(key)); i++)
		row[i] = cql_text_value(pstrdup(key[i]));
	rows->rows = lappend(rows->rows, (void *) row);
}

void
cql_put(CqlRows *rows, const char *column, const CqlValue *value)
{
	const CqlColumn *found = cql_find_column(rows->table, column, true);

	if (found != NULL)
		((CqlRow) llast(rows->rows))[found->position] = value;
}

void
cql_put_text(CqlRows *rows, const char *column, const char *text)
{
	cql_put(rows, column, text ? cql_text_value(text) : NULL);
}

void
cql_put_integer(CqlRows *rows, const char *column, int64 integer)
{
	cql_put(rows, column, cql_value(.integer = integer));
}

void
cql_put_texts(CqlRows *rows, const char *column, List *texts)
{
	const CqlColumn *found = cql_find_column(rows->table, column, true);
	const CqlValue **items = cql_new_items(list_length(texts));
	int count = 0;

	foreach_ptr(char, text, texts)
		items[count++] = cql_text_value(text);
	if (found != NULL)
		cql_put(rows, column, cql_compound_value(found->type, items, count));
}

bool
cql_may_want(const CqlRows *rows, int position, const char *text)
{
	CqlRow row = cql_new_row(rows->scan->scope);

	row[position] = cql_text_value(text);
	foreach_ptr(CqlPredicate, predicate, rows->scan->where->prefix)
	{
		if (predicate->column->position == position && predicate->ncolumns == 1)
			return cql_predicate_holds(predicate, row);
	}
	return true;
}

static bool
all_hold(List *predicates, CqlRow row)
{
	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		if (!cql_predicate_holds(predicate, row))
			return false;
	}
	return true;
}

/* False if its token is not wanted.  The partitions of an IN come by value, and not by token. */
static bool
find_place(const CqlWhere *where, CqlRow row, CqlPlace *place)
{
	const CqlTable *table = where->table;
	StringInfo key = makeStringInfo();
	Datum partition = cql_column_datum(&table->columns[0], row[0]);
	int64 token = wide_key_token(key, table->keys, 1, &partition);
	uint64 prefix = where->keyed ? 0 : pg_hton64(wide_token_to_key(token));

	resetStringInfo(key);
	appendBinaryStringInfo(key, (const char *) &prefix, sizeof(prefix));
	wide_key_append(key, &table->keys[0], partition);
	*place = (CqlPlace){.partition_len = key->len};
	for (int i = 1; i < table->nkeys; i++)
		cql_append_sort_field(key, table, i, cql_column_datum(&table->columns[i], row[i]));
	place->key = cql_bytes(key);
	place->stored_len = key->len;
	return token >= where->tokens[0] && token <= where->tokens[1];
}

static int
compare_places(const ListCell *a, const ListCell *b)
{
	return wide_bytes_compare(((const PlacedRow *) lfirst(a))->place.key,
							  ((const PlacedRow *) lfirst(b))->place.key);
}

static List *
wanted_rows(const CqlWhere *where, List *rows)
{
	List *wanted = NIL;
	ListCell *cell;

	foreach(cell, rows)
	{
		PlacedRow *placed = palloc(sizeof(PlacedRow));

		CHECK_FOR_INTERRUPTS();
		placed->row = (CqlRow) lfirst(cell);
		if (all_hold(where->prefix, placed->row) && cql_slice_holds(where, placed->row) &&
			all_hold(where->filters, placed->row) && find_place(where, placed->row, &placed->place))
			wanted = lappend(wanted, placed);
	}
	list_sort(wanted, compare_places);
	return wanted;
}

static void
run_maker(void *arg)
{
	Attempt *attempt = arg;

	MemoryContextSwitchTo(attempt->context);
	attempt->rows.rows = NIL;
	attempt->make(&attempt->rows);
}

/* False if it failed while the catalogs changed: what it had listed may have been dropped. */
static bool
try_maker(Attempt *attempt, bool is_last)
{
	uint64 changes = SharedInvalidMessageCounter;
	volatile bool succeeded = true;

	PG_TRY();
	{
		wide_run_aside(run_maker, attempt);
	}
	PG_CATCH();
	{
		int category = ERRCODE_TO_CATEGORY(geterrcode());

		if (is_last || changes == SharedInvalidMessageCounter ||
			(category != ERRCODE_INTERNAL_ERROR &&
			 category != ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION))
			PG_RE_THROW();
		MemoryContextSwitchTo(attempt->context);
		FlushErrorState();
		succeeded = false;
	}
	PG_END_TRY();
	return succeeded;
}

void
cql_scan_rows(const CqlScan *scan, CqlRowMaker make)
{
	Attempt attempt = {{scan, scan->where->table, NIL}, make, CurrentMemoryContext};
	int attempts = 1;

	while (!try_maker(&attempt, attempts == MAX_ATTEMPTS))
		attempts++;

	List *rows = wanted_rows(scan->where, attempt.rows.rows);

	for (int i = 0; i < list_length(rows); i++)
	{
		const PlacedRow *placed = list_nth(rows, scan->reverse ? list_length(rows) - 1 - i : i);
		int order = scan->from ? wide_bytes_compare(placed->place.key, scan->from->key) : 0;

		if ((scan->reverse ? order <= 0 : order >= 0) &&
			scan->handler(scan->arg, placed->row, &placed->place) == CQL_WANT_NO_MORE)
			break;
	}
}
