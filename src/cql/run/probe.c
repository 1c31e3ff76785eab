/*
 * probe.c
 *	  The partition of an index's view that has the rows of a WHERE.
 */
#include "postgres.h"

#include "access/table.h"
#include "utils/snapmgr.h"

#include "src/cql/bind/terms.h"
#include "src/cql/run/keys.h"
#include "src/cql/run/probe.h"
#include "src/view/keyed/definition.h"

static bool
is_column(const Node *node, const CqlColumn *column)
{
	return IsA(node, Var) && ((const Var *) node)->varattno == column->attnum;
}

/* SQL may have put another view in its place, and a snapshot may be older than it. */
static bool
has_all_rows(const WideView *view, const CqlTable *table, const CqlIndex *index)
{
	return view != NULL && view->filter == NIL && view->npartition == 1 &&
		   (cql_is_keyed_by_column(index) ? is_column(linitial(view->keys), index->column)
										  : cql_terms_are_of(linitial(view->keys), table, index)) &&
		   wide_view_is_routable(view, GetActiveSnapshot());
}

static bool
is_ordered(const WideView *view, const WideTable *stored, const CqlTable *table,
		   const CqlColumn *omitted)
{
	if (stored->nkeys != table->nkeys + (omitted ? 1 : 2) ||
		!wide_is_token_call(lsecond(view->keys)) || stored->keys[1].descending)
		return false;

	const List *hashed = lsecond_node(FuncExpr, view->keys)->args;
	bool ordered = list_length(hashed) == table->npartition;

	for (int i = 0, own = 2; ordered && i < table->nkeys; i++)
	{
		const CqlColumn *column = &table->columns[i];

		ordered = i >= table->npartition || is_column(list_nth(hashed, i), column);
		if (column != omitted)
		{
			ordered &= is_column(list_nth(view->keys, own), column) &&
					   stored->keys[own].descending == column->descending;
			own++;
		}
	}
	return ordered;
}

/* The value that keys the view's partition.  False if the rows are in several. */
static bool
find_key(const CqlPredicate *predicate, Datum *key)
{
	const CqlPattern *pattern = predicate->pattern;
	const CqlValue *value = cql_predicate_value(predicate, 0, 0);
	const CqlType *whole = predicate->column->type;

	if (predicate->ncolumns > 1 || cql_is_slice(predicate->op) ||
		(pattern != NULL && (pattern->match != CQL_MATCH_WHOLE || pattern->words == NIL)))
		return false;

	if (cql_is_keyed_by_column(predicate->index))
		*key = cql_bound_datum(whole, predicate->column->sql_type, value);
	else
		*key = Int64GetDatum(cql_term_of(predicate->is_tuple ? whole : predicate->type,
										 pattern ? linitial(pattern->words) : value,
										 predicate->subscript ? whole->members[0] : NULL,
										 predicate->subscript));
	return true;
}

static CqlProbe
probe_for(const CqlTable *table, const CqlPredicate *predicate)
{
	Datum key;

	if (predicate->index == NULL || !predicate->index->has_view || !find_key(predicate, &key))
		return (CqlProbe){0};

	const WideView *view = cql_index_view(table, predicate->index);
	Relation rel = has_all_rows(view, table, predicate->index)
					   ? try_table_open(view->relid, AccessShareLock)
					   : NULL;

	if (rel == NULL)
		return (CqlProbe){0};

	const WideTable *stored = wide_table(rel);
	CqlProbe probe = {.view = rel, .column_of = view->column_of};

	if (cql_is_key(predicate->column) && cql_is_keyed_by_column(predicate->index))
		probe.omitted = predicate->column;
	probe.ordered = is_ordered(view, stored, table, probe.omitted);
	if (wide_key_value_size(stored->keys, key) <= LSM_MAX_KEY_SIZE)
	{
		StringInfo partition = makeStringInfo();

		wide_key_partition(partition, stored->keys, 1, &key);
		probe.partition = cql_bytes(partition);
	}
	return probe;
}

CqlProbe
cql_open_probe(const CqlWhere *where, bool lone_statics)
{
	CqlProbe probe = {0};

	if (lone_statics && where->table->has_statics)
		return probe;
	for (int i = 0; probe.view == NULL && i < list_length(where->filters); i++)
		probe = probe_for(where->table, list_nth(where->filters, i));
	return probe;
}
