/*
 * index_choice.c
 *	  Cassandra's rules for which indexes answer which conditions.
 *
 * A table's SAI indexes work together; any other works alone.  A legacy index
 * answers one condition, and a SASI index all of those that it can.
 */
#include "postgres.h"

#include "src/cql/bind/index_choice.h"

/* SASI comes before SAI, and that before a legacy index.  It decides how text is compared. */
static int
compare_indexes(const ListCell *a, const ListCell *b)
{
	const CqlIndex *x = lfirst(a);
	const CqlIndex *y = lfirst(b);

	return x->method != y->method ? (int) y->method - (int) x->method : strcmp(x->name, y->name);
}

static int
count_sai(const CqlPredicate *predicate)
{
	int count = 0;

	foreach_ptr(CqlIndex, index, predicate->indexes)
		count += index->method == CQL_INDEX_SAI;
	return count;
}

bool
cql_choose_indexes(const CqlTable *table, List *predicates)
{
	List **by_position = (List **) palloc0(sizeof(List *) * table->ncolumns);
	bool any = false;
	bool any_sai = false;

	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		for (int i = 0; i < predicate->ncolumns; i++)
		{
			List **indexes = &by_position[predicate->column[i].position];

			*indexes = *indexes ? *indexes : cql_indexes(table, &predicate->column[i]);
			foreach_ptr(CqlIndex, index, *indexes)
			{
				if (cql_index_serves(index, predicate->op, predicate->element != NULL))
					predicate->indexes = lappend(predicate->indexes, index);
			}
		}
		list_sort(predicate->indexes, compare_indexes);
		any |= predicate->indexes != NIL;
		any_sai |= count_sai(predicate) > 0;
		if (predicate->op == CQL_LIKE && predicate->indexes == NIL)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("LIKE needs a SASI index on column \"%s\"", predicate->column->name),
					errhint("Use a range or SQL, or CREATE CUSTOM INDEX ... USING '%s'.",
							CQL_SASI_CLASS));
	}
	foreach_ptr(CqlPredicate, predicate, predicates)
		predicate->as_ipv6 = any_sai && predicate->type->kind == CQL_INET;
	return any;
}

/* The conditions on the elements of one column count as one, which any of them gets served. */
static List *
left_by_sai(List *predicates)
{
	Bitmapset *served = NULL;
	List *left = NIL;

	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		if (count_sai(predicate) >= predicate->ncolumns)
			served = bms_add_member(served, predicate->column->position);
	}
	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		if (!bms_is_member(predicate->column->position, served))
			left = lappend(left, predicate);
	}
	return left;
}

static List *
left_by_one(List *predicates, const CqlIndex *index)
{
	List *left = NIL;
	bool spent = false;

	foreach_ptr(CqlPredicate, predicate, predicates)
	{
		if (spent || predicate->ncolumns > 1 || !list_member_ptr(predicate->indexes, index))
			left = lappend(left, predicate);
		else
			spent = index->method == CQL_INDEX_LEGACY;
	}
	return left;
}

List *
cql_left_by_indexes(List *predicates)
{
	List *fewest = left_by_sai(predicates);
	List *indexes = NIL;

	foreach_ptr(CqlPredicate, predicate, predicates)
		indexes = list_concat_unique_ptr(indexes, predicate->indexes);
	foreach_ptr(CqlIndex, index, indexes)
	{
		List *left = left_by_one(predicates, index);

		fewest = list_length(left) < list_length(fewest) ? left : fewest;
	}
	return fewest;
}

void
cql_settle_index(CqlPredicate *predicate)
{
	if (predicate->indexes == NIL)
		return;

	const CqlValue *value = predicate->values[0];
	CqlMatch match = predicate->op == CQL_LIKE ? cql_strip_wildcards(&value) : CQL_MATCH_WHOLE;

	foreach_ptr(CqlIndex, index, predicate->indexes)
	{
		if (predicate->index == NULL && cql_index_matches(index, match))
			predicate->index = index;
	}
	if (predicate->index == NULL)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("no index on column \"%s\" serves that pattern", predicate->column->name),
			errdetail(
				"A %% at the start needs mode CONTAINS, and that takes a %% at the end alone only if it does not split text."));

	const CqlAnalyzer *analyzer = &predicate->index->analyzer;

	if (predicate->op == CQL_LIKE || (cql_analyzes(analyzer) && cql_is_text(predicate->type)))
	{
		CqlPattern *pattern = palloc(sizeof(CqlPattern));

		*pattern = (CqlPattern){analyzer, match, cql_analyze(analyzer, value)};
		predicate->pattern = pattern;
	}
}
