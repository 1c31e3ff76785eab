/*
 * access.c
 *	  The ways to reach a table's rows: by which key, with which clauses.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "optimizer/optimizer.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"

#include "src/compat.h"
#include "src/fdw/plan/access.h"
#include "src/fdw/plan/element.h"

/* Each one costs planning time in every join above it. */
#define MAX_PARAMETERIZATIONS 64

WideSource *
wide_make_source(PlannerInfo *root, RelOptInfo *rel, const WideTable *keyed)
{
	WideSource *source = palloc0(sizeof(WideSource));

	source->key = (WideKeyExprs){.root = root,
								 .rel = rel,
								 .npartition = keyed->npartition,
								 .nkeys = keyed->nkeys,
								 .columns = keyed->keys,
								 .exprs = palloc(keyed->nkeys * sizeof(Expr *))};
	return source;
}

static bool
may_push_down(const WideKeyExprs *key, RestrictInfo *clause)
{
	return !clause->pseudoconstant && restriction_is_securely_promotable(clause, key->rel);
}

/* A row may have any two elements, so only one clause may bind their column. */
static WideCondition *
source_condition(const WideSource *source, RestrictInfo *clause, const Bitmapset *bound)
{
	WideCondition *condition = wide_key_condition(&source->key, clause->clause);

	if (condition == NULL && source->set != NULL && !bms_is_member(source->element, bound))
		return wide_element_condition(&source->key, source->element, source->set, clause->clause);
	return condition;
}

/* Pushes a clause down, if it has a condition, and keeps it as a filter if need be. */
static void
place_clause(WideAccess *access, RestrictInfo *clause, WideCondition *condition)
{
	const WideKeyExprs *key = &access->source->key;

	if (clause->pseudoconstant)
		return;

	bool pushed = condition != NULL && wide_conjoin(key, access->condition, condition);

	if (pushed && bms_next_member(condition->touched, -1) < key->npartition)
		access->partition_clauses = lappend(access->partition_clauses, clause);
	else if (pushed)
		access->clustering_clauses = lappend(access->clustering_clauses, clause);
	if (!pushed || !condition->exact)
		access->filters = lappend(access->filters, clause);
}

WideAccess *
wide_access(const WideSource *source, List *clauses)
{
	const WideKeyExprs *key = &source->key;
	WideAccess *access = palloc0(sizeof(WideAccess));
	List *conditions = NIL;

	access->source = source;
	access->condition = wide_conjunction();
	foreach_node(RestrictInfo, clause, clauses)
	{
		WideCondition *condition =
			may_push_down(key, clause) ? source_condition(source, clause, access->bound) : NULL;

		conditions = lappend(conditions, condition);
		if (condition != NULL)
			access->bound = bms_add_members(access->bound, condition->bound);
	}

	int leading = wide_leading_keys(access->bound);

	access->keyed = leading >= key->npartition;
	foreach_node(RestrictInfo, clause, clauses)
	{
		WideCondition *condition = list_nth(conditions, foreach_current_index(clause));

		if (!access->keyed)
			condition =
				may_push_down(key, clause) ? wide_token_condition(key, clause->clause) : NULL;
		else if (condition != NULL && bms_next_member(condition->touched, -1) > leading)
			condition = NULL; /* after a gap in the key, it narrows nothing */
		place_clause(access, clause, condition);
	}
	return access;
}

static bool
member_is_expr(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *class,
			   EquivalenceMember *member, void *expr)
{
	return equal(wide_strip_relabel(member->em_expr), expr);
}

List *
wide_implied_clauses(const WideKeyExprs *key, int ncolumns)
{
	List *clauses = NIL;

	for (int i = 0; key->rel->has_eclass_joins && i < ncolumns; i++)
		clauses = list_concat(clauses, generate_implied_equalities_for_column(
										   key->root, key->rel, member_is_expr, key->exprs[i],
										   key->rel->lateral_referencers));
	return clauses;
}

List *
wide_join_clauses(const WideKeyExprs *key)
{
	List *clauses = wide_implied_clauses(key, key->nkeys);

	foreach_node(RestrictInfo, clause, key->rel->joininfo)
	{
		if (join_clause_is_movable_to(clause, key->rel))
			clauses = lappend(clauses, clause);
	}
	return clauses;
}

static List *
add_relids(List *sets, Relids relids)
{
	foreach_ptr(Bitmapset, set, sets)
	{
		if (bms_equal(set, relids))
			return sets;
	}
	return list_length(sets) < MAX_PARAMETERIZATIONS ? lappend(sets, relids) : sets;
}

/* Adds to result each of sets, joined by the other relations that a clause needs. */
static List *
add_extended(List *result, List *sets, RestrictInfo *clause, RelOptInfo *rel)
{
	int count = list_length(sets);

	for (int i = 0; i < count; i++)
		result =
			add_relids(result, bms_del_members(bms_union(list_nth(sets, i), clause->clause_relids),
											   rel->relids));
	return result;
}

List *
wide_parameterizations(const WideAccess *unparameterized)
{
	const WideKeyExprs *key = &unparameterized->source->key;
	List *clauses = NIL;
	List *conditions = NIL;

	foreach_node(RestrictInfo, clause, wide_join_clauses(key))
	{
		WideCondition *condition =
			source_condition(unparameterized->source, clause, unparameterized->bound);

		if (condition != NULL)
		{
			clauses = lappend(clauses, clause);
			conditions = lappend(conditions, condition);
		}
	}

	/* One clause for each partition column that lacks one, in every combination. */
	List *sets = list_make1(key->rel->lateral_relids);

	for (int column = 0; column < key->npartition; column++)
	{
		List *extended = NIL;

		if (bms_is_member(column, unparameterized->bound))
			continue;
		foreach_ptr(WideCondition, condition, conditions)
		{
			if (bms_is_member(column, condition->bound))
				extended = add_extended(
					extended, sets, list_nth(clauses, foreach_current_index(condition)), key->rel);
		}
		sets = extended;
	}

	/* Any further clause may narrow the scan. */
	foreach_node(RestrictInfo, clause, clauses)
		sets = add_extended(sets, sets, clause, key->rel);
	return sets;
}

Bitmapset *
wide_add_columns(Bitmapset *columns, RelOptInfo *rel, Node *expr)
{
	Bitmapset *read = NULL;
	int member = -1;

	pull_varattnos(expr, rel->relid, &read);
	while ((member = bms_next_member(read, member)) >= 0)
	{
		int attnum = member + FirstLowInvalidHeapAttributeNumber;

		if (attnum == InvalidAttrNumber)
			columns = bms_add_range(columns, 1, rel->max_attr);
		else if (attnum > 0)
			columns = bms_add_member(columns, attnum);
	}
	return columns;
}
