/*
 * keys.c
 *	  The keys that a WHERE names, and the SQL that finds their rows.
 *
 * IN is not handed to SQL.  One plan is run for each combination of the values,
 * which gives Cassandra's order and serves keys that have no row yet.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/qunique.h"
#include "miscadmin.h"

#include "src/cql/bind/where.h"

typedef struct Order
{
	const CqlPredicate *predicate;
	bool reverse;
} Order;

/* In the order of the rows.  Unlike cql_compare(), keys make no difference between 0 and -0. */
static int
compare_values(const void *a, const void *b, void *arg)
{
	const Order *order = arg;
	const CqlPredicate *predicate = order->predicate;

	for (int j = 0; j < predicate->ncolumns; j++)
	{
		const CqlColumn *column = &predicate->column[j];
		const CqlValue *x = *(const CqlValue *const *) a;
		const CqlValue *y = *(const CqlValue *const *) b;

		x = predicate->is_tuple ? x->items[j] : x;
		y = predicate->is_tuple ? y->items[j] : y;
		if ((column->type->kind == CQL_FLOAT || column->type->kind == CQL_DOUBLE) &&
			x->real == y->real)
			continue;

		int result = cql_compare(column->type, x, y);

		if (result != 0)
			return column->role == CQL_CLUSTERING_KEY && column->descending != order->reverse
					   ? -result
					   : result;
	}
	return 0;
}

CqlKeys *
cql_keys(const CqlWhere *where, bool reverse)
{
	CqlKeys *keys = palloc(sizeof(CqlKeys));
	ListCell *cell;

	*keys = (CqlKeys){where, cql_new_items(where->nbound),
					  palloc0(sizeof(int) * list_length(where->prefix)), false};
	foreach(cell, where->prefix)
	{
		CqlPredicate *predicate = lfirst(cell);
		Order order = {predicate, reverse};

		qsort_arg((void *) predicate->values, predicate->nvalues, sizeof(CqlValue *),
				  compare_values, &order);
		predicate->nvalues = (int) qunique_arg((void *) predicate->values, predicate->nvalues,
											   sizeof(CqlValue *), compare_values, &order);
	}
	return keys;
}

/* Turns like an odometer. */
static bool
advance(CqlKeys *keys)
{
	for (int i = list_length(keys->where->prefix) - 1; i >= 0; i--)
	{
		if (++keys->positions[i] <
			((const CqlPredicate *) list_nth(keys->where->prefix, i))->nvalues)
			return true;
		keys->positions[i] = 0;
	}
	return false;
}

bool
cql_next_key(CqlKeys *keys)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	if (keys->started && !advance(keys))
		return false;
	keys->started = true;

	foreach(cell, keys->where->prefix)
	{
		const CqlPredicate *predicate = lfirst(cell);

		if (predicate->nvalues == 0)
			return false;
		for (int j = 0; j < predicate->ncolumns; j++)
			keys->values[predicate->column->position + j] =
				cql_predicate_value(predicate, keys->positions[foreach_current_index(cell)], j);
	}
	return true;
}

void
cql_skip_partition(CqlKeys *keys)
{
	for (int i = keys->where->table->npartition; i < list_length(keys->where->prefix); i++)
		keys->positions[i] = ((const CqlPredicate *) list_nth(keys->where->prefix, i))->nvalues - 1;
}

void
cql_add_sort_key(CqlSql *sql, const CqlColumn *column)
{
	if (column->type->kind == CQL_UUID)
		appendStringInfo(&sql->text, "wide.uuid_rank(%s)", column->sql_name);
	else
	{
		cql_sql_add(sql, column->sql_name);
		if (column->collated)
			cql_sql_add(sql, " COLLATE pg_catalog.\"C\"");
	}
}

void
cql_add_token(CqlSql *sql, const CqlTable *table)
{
	cql_sql_add(sql, "wide.token(");
	for (int i = 0; i < table->npartition; i++)
	{
		cql_sql_add(sql, i > 0 ? ", " : "");
		cql_sql_add(sql, table->columns[i].sql_name);
	}
	cql_sql_add(sql, ")");
}

static void
add_operator(CqlSql *sql, CqlOperator op)
{
	cql_sql_add(sql, " OPERATOR(pg_catalog.");
	cql_sql_add(sql, cql_operator_names[op]);
	cql_sql_add(sql, ") ");
}

/* A bound on one column is a comparison of rows too. */
static void
add_bound(CqlSql *sql, const CqlPredicate *bound)
{
	cql_sql_add(sql, "(");
	for (int j = 0; j < bound->ncolumns; j++)
	{
		cql_sql_add(sql, j > 0 ? ", " : "");
		cql_add_sort_key(sql, &bound->column[j]);
	}
	cql_sql_add(sql, ")");
	add_operator(sql, bound->op);
	cql_sql_add(sql, "(");
	for (int j = 0; j < bound->ncolumns; j++)
	{
		bool ranked = bound->column[j].type->kind == CQL_UUID;

		cql_sql_add(sql, j > 0 ? ", " : "");
		cql_sql_add(sql, ranked ? "wide.uuid_rank(" : "");
		cql_sql_add_value(sql, &bound->column[j], cql_predicate_value(bound, 0, j));
		cql_sql_add(sql, ranked ? ")" : "");
	}
	cql_sql_add(sql, ")");
}

static void
add_token_range(CqlSql *sql, const CqlWhere *where)
{
	for (int side = 0; side < 2; side++)
	{
		cql_sql_add(sql, side == 0 ? "(" : where->tokens_wrap ? " OR " : " AND ");
		cql_add_token(sql, where->table);
		add_operator(sql, side == 0 ? CQL_GE : CQL_LE);
		cql_sql_add_datum(sql, INT8OID, Int64GetDatum(where->tokens[side]));
	}
	cql_sql_add(sql, ")");
}

static void
add_conjunction(CqlSql *sql, int *count)
{
	cql_sql_add(sql, (*count)++ == 0 ? " WHERE " : " AND ");
}

static void
add_equality(CqlSql *sql, const CqlColumn *column, const CqlValue *value)
{
	cql_sql_add(sql, column->sql_name);
	add_operator(sql, CQL_EQ);
	cql_sql_add_value(sql, column, value);
}

bool
cql_reads_index(const CqlWhere *where)
{
	return !where->keyed && where->index != NULL && cql_index_is_view(where->index->column);
}

int
cql_add_where(CqlSql *sql, const CqlWhere *where)
{
	int first = sql->params->numParams;
	int count = 0;

	for (int i = 0; i < where->nbound; i++)
	{
		add_conjunction(sql, &count);
		add_equality(sql, &where->table->columns[i], NULL);
	}
	for (int side = 0; side < 2; side++)
	{
		if (where->slice[side] != NULL)
		{
			add_conjunction(sql, &count);
			add_bound(sql, where->slice[side]);
		}
	}
	if (where->has_tokens)
	{
		add_conjunction(sql, &count);
		add_token_range(sql, where);
	}

	/* The planner answers this from the index's view. */
	if (cql_reads_index(where))
	{
		add_conjunction(sql, &count);
		add_equality(sql, where->indexed->column, cql_predicate_value(where->indexed, 0, 0));
	}
	return first;
}

void
cql_set_key(CqlSql *sql, int parameter, const CqlKeys *keys)
{
	for (int i = 0; i < keys->where->nbound; i++)
		cql_sql_set_value(sql, parameter + i, &keys->where->table->columns[i], keys->values[i]);
}
