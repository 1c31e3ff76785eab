/*
 * searches.c
 *	  Making a join of a search, in a subquery or an array, for the value that is asked for.
 *
 * That value is to be the partition key, so the copy needs a row for each.  An
 * array's elements are made distinct.  A subquery's rows cannot be, so unless keys
 * show that one at most matches, the rewritten query drops the repeats.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "src/advise/design/key_condition.h"
#include "src/advise/design/nulls.h"
#include "src/advise/design/searches.h"
#include "src/advise/design/unique_key.h"
#include "src/compat.h"
#include "src/query/from.h"
#include "src/query/query.h"

/* ---- Subqueries ---- */

Node *
wide_pull_up(Query *query, const Query *subquery)
{
	Query *inner = copyObject(unconstify(Query *, subquery));
	Query *from = copyObject(inner);

	/* Only its WHERE may refer to the outer query: an ON sees no further than its join. */
	from->jointree->quals = NULL;
	from->targetList = NIL;
	if (inner->setOperations != NULL || inner->groupClause != NIL || inner->groupingSets != NIL ||
		inner->hasAggs || inner->havingQual != NULL || inner->hasTargetSRFs ||
		inner->limitCount != NULL || inner->limitOffset != NULL || inner->cteList != NIL ||
		inner->jointree->quals == NULL || contain_vars_of_level((Node *) from, 1))
		return NULL;

	OffsetVarNodes((Node *) inner, list_length(query->rtable), 0);
	IncrementVarSublevelsUp((Node *) inner, -1, 1);
	query->rtable = list_concat(query->rtable, inner->rtable);
	query->jointree->fromlist = list_concat(query->jointree->fromlist, inner->jointree->fromlist);
	return inner->jointree->quals;
}

static bool
has_equality(Node *condition)
{
	foreach_ptr(Node, part, wide_conjuncts(condition))
		if (wide_implied_equalities(part) != NIL)
			return true;
	return false;
}

static bool
find_equality(Node *item, void *unused)
{
	if (item == NULL || !(IsA(item, FromExpr) || IsA(item, JoinExpr) || IsA(item, List)))
		return item != NULL && !IsA(item, RangeTblRef) && has_equality(item);
	return expression_tree_walker(item, find_equality, NULL);
}

/* Whether a subquery compares a column with a value, or one within it does. */
static bool
seeks_value(Node *node, void *unused)
{
	if (node == NULL)
		return false;
	if (!IsA(node, SubLink))
		return is_andclause(node) && expression_tree_walker(node, seeks_value, NULL);

	const SubLink *link = (SubLink *) node;
	FromExpr *from = castNode(Query, link->subselect)->jointree;

	return link->subLinkType == EXISTS_SUBLINK &&
		   (find_equality((Node *) from, NULL) || seeks_value(from->quals, NULL));
}

/* A unique key of each table, or NIL if one has none. */
static List *
row_identity(const WideDesign *design)
{
	const WideJoin *join = design->join;
	List *identity = NIL;

	if (join->irregular != NULL || design->functions != NIL)
		return NIL;
	for (int table = 0; table < join->ntables; table++)
	{
		List *found = NIL;

		foreach_node(List, key, wide_unique_keys(join, table))
			if (found == NIL && wide_are_declared_not_null(design, key))
				found = key;
		if (found == NIL)
			return NIL;
		identity = list_concat(identity, found);
	}
	return identity;
}

/* One with a parameter must become a join.  So must any, where nothing else gives a key. */
static bool
join_a_subquery(Query *query)
{
	List *conditions = wide_conjuncts(query->jointree->quals);
	bool keyed = find_equality((Node *) query->jointree, NULL);
	ListCell *cell;

	foreach(cell, conditions)
	{
		Node *condition = lfirst(cell);

		if (!seeks_value(condition, NULL) || (keyed && !wide_has_parameter(condition)))
			continue;
		lfirst(cell) = wide_pull_up(query, (Query *) castNode(SubLink, condition)->subselect);
		if (lfirst(cell) != NULL)
		{
			query->jointree->quals = (Node *) make_ands_explicit(conditions);
			return true;
		}
		lfirst(cell) = condition;
	}
	return false;
}

/* ---- Arrays ---- */

/* InvalidOid until ALTER EXTENSION UPDATE has made it. */
static Oid
distinct_elements_function(void)
{
	Oid argument = ANYARRAYOID;

	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum("distinct_elements"),
						   PointerGetDatum(buildoidvector(&argument, 1)),
						   ObjectIdGetDatum(get_namespace_oid("wide", false)));
}

bool
wide_unnests_distinct(const RangeTblEntry *entry)
{
	FuncExpr *call = (FuncExpr *) linitial_node(RangeTblFunction, entry->functions)->funcexpr;

	return list_length(entry->functions) == 1 && IsA(call, FuncExpr) &&
		   call->funcid == F_UNNEST_ANYARRAY && IsA(linitial(call->args), FuncExpr) &&
		   linitial_node(FuncExpr, call->args)->funcid == distinct_elements_function();
}

static Node *
call_on(Oid function, Oid type, Node *argument)
{
	Oid collation = exprCollation(argument);
	FuncExpr *call = makeFuncExpr(function, type, list_make1(argument), collation, collation,
								  COERCE_EXPLICIT_CALL);

	call->funcretset = get_func_retset(function);
	return (Node *) call;
}

/* Adds the array's elements to FROM, and returns the column that has them. */
static Expr *
join_elements(Query *query, Node *array)
{
	Node *distinct = call_on(distinct_elements_function(), exprType(array), array);

	return wide_from_add_call(
		query, call_on(F_UNNEST_ANYARRAY, get_element_type(exprType(array)), distinct), "elements");
}

/* Of ARRAY[x] or '{x}'; otherwise NULL. */
static Expr *
only_element(Node *array)
{
	if (IsA(array, ArrayExpr) && !((ArrayExpr *) array)->multidims)
	{
		List *elements = ((ArrayExpr *) array)->elements;

		return list_length(elements) == 1 ? linitial(elements) : NULL;
	}
	if (!IsA(array, Const) || ((Const *) array)->constisnull)
		return NULL;

	ArrayType *value = DatumGetArrayTypeP(((Const *) array)->constvalue);
	TypeCacheEntry *type = lookup_type_cache(ARR_ELEMTYPE(value), 0);
	Datum *elements;
	bool *nulls;
	int count;

	deconstruct_array(value, type->type_id, type->typlen, type->typbyval, type->typalign, &elements,
					  &nulls, &count);
	return count != 1 ? NULL
					  : (Expr *) makeConst(type->type_id, -1, type->typcollation, type->typlen,
										   elements[0], nulls[0], type->typbyval);
}

/* For 'cats' = ANY (tags) and tags @> '{cats}', an equality on the elements; otherwise NULL. */
static Node *
join_array(Query *query, Node *condition)
{
	Node *array = wide_searched_array(condition);

	if (array == NULL || !wide_is_immutable(array) || !OidIsValid(distinct_elements_function()))
		return NULL;

	Oid type = get_element_type(exprType(array));
	bool any = IsA(condition, ScalarArrayOpExpr);
	Expr *value = any ? linitial(((ScalarArrayOpExpr *) condition)->args)
					  : only_element(get_rightop(condition));

	if (value == NULL || !OidIsValid(type) || type_is_rowtype(type))
		return NULL;

	Oid opno = any ? ((ScalarArrayOpExpr *) condition)->opno
				   : lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr;
	Oid family = lookup_type_cache(getBaseType(type), TYPECACHE_BTREE_OPFAMILY)->btree_opf;

	if (get_op_opfamily_strategy(opno, family) != BTEqualStrategyNumber)
		return NULL;
	return (Node *) make_opclause(get_commutator(opno), BOOLOID, false, join_elements(query, array),
								  value, InvalidOid, exprInputCollation(condition));
}

/* One only, since two would make a row for each pair of elements. */
static void
join_an_array(Query *query)
{
	List *conditions = wide_conjuncts(query->jointree->quals);
	ListCell *cell;

	foreach(cell, conditions)
	{
		Node *equality = join_array(query, lfirst(cell));

		if (equality != NULL)
		{
			lfirst(cell) = equality;
			query->jointree->quals = (Node *) make_ands_explicit(conditions);
			return;
		}
	}
}

/* ---- Both ---- */

static Node *
drop_subqueries(Node *node, void *unused)
{
	if (node != NULL && IsA(node, SubLink))
		return (Node *) makeNullConst(exprType(node), exprTypmod(node), exprCollation(node));
	return expression_tree_mutator(node, drop_subqueries, NULL);
}

/* What a row of the query is made of.  Its subqueries add nothing to that. */
static void
read_from(WideDesign *design)
{
	Query *bare = makeNode(Query);

	bare->commandType = CMD_SELECT;
	bare->rtable = design->asked->rtable;
	bare->jointree = (FromExpr *) drop_subqueries((Node *) design->asked->jointree, NULL);
	design->join = wide_whole_join(bare);
	if (design->join->subqueries != NIL)
		design->join = wide_join(bare);
	design->functions = NIL;
	for (int rti = 1; rti <= list_length(bare->rtable); rti++)
		if (rt_fetch(rti, bare->rtable)->rtekind == RTE_FUNCTION)
			design->functions = lappend_int(design->functions, rti);
}

void
wide_join_searches(WideDesign *design)
{
	Query *query = design->asked;
	bool joined = false;

	read_from(design);

	List *identity = row_identity(design);

	while (identity != NIL && join_a_subquery(query))
		joined = true;
	join_an_array(query);
	read_from(design);
	if (joined &&
		(design->join->irregular != NULL || design->functions != NIL ||
		 !wide_pins_all(design->join, list_concat_copy(identity, wide_fixed_subjects(wide_conjuncts(
																	 query->jointree->quals))))))
		design->identity = identity;
}
