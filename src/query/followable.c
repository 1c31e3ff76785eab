/*
 * followable.c
 *	  Which queries an immediate copy can follow.
 *
 * Each row of the join must be an immutable function of one row, or none, of each
 * table, and of the rows that equalities tie to those in subqueries.  And every
 * change to those tables must fire their own triggers or, of a wide one, its observers.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "access/tableam.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/query/expand.h"
#include "src/query/followable.h"
#include "src/query/query.h"

/* ---- Clauses ---- */

/* What the query has, as the rest of a sentence about it. */
static const char *
clause_fault(const Query *query, bool may_limit)
{
	if (query->setOperations != NULL)
		return "has UNION, INTERSECT or EXCEPT";
	if (query->hasWindowFuncs)
		return "calls a window function";
	if (query->hasDistinctOn)
		return "has DISTINCT ON";
	if ((query->limitCount != NULL && !may_limit) || query->limitOffset != NULL)
		return "has LIMIT or OFFSET";
	if (query->hasRecursive)
		return "is recursive";
	if (query->cteList != NIL)
		return "calls a function that is not immutable";
	if (query->hasTargetSRFs)
		return "selects from a set-returning function in a way that FROM cannot";
	if (query->hasForUpdate)
		return "locks rows";
	return NULL;
}

/* Whether an aggregate's result may depend on the order in which it meets its rows. */
static bool
has_unsteady_aggregate(Node *node, void *unused)
{
	if (node == NULL || !IsA(node, Aggref))
		return expression_tree_walker(node, has_unsteady_aggregate, NULL);

	const Aggref *aggregate = (Aggref *) node;
	Oid order;
	WideFoldKind kind = wide_fold_kind(aggregate, &order);

	return kind == WIDE_FOLD_OTHER ||
		   (kind != WIDE_FOLD_EXTREME &&
			(aggregate->aggtype == FLOAT4OID || aggregate->aggtype == FLOAT8OID));
}

static const char *
subquery_fault(const SubLink *link)
{
	const Query *query = castNode(Query, link->subselect);

	if (link->subLinkType == ARRAY_SUBLINK)
		return "makes an array";
	if (has_unsteady_aggregate((Node *) query->targetList, NULL) ||
		has_unsteady_aggregate(query->havingQual, NULL))
		return "calls an aggregate other than count, min, max, or an exact sum or avg";
	return clause_fault(query, link->subLinkType == EXISTS_SUBLINK && query->limitCount != NULL &&
								   wide_is_immutable(query->limitCount) &&
								   !contain_var_clause(query->limitCount));
}

/* ---- Tables ---- */

static const char *
about(Relation rel, const char *fault)
{
	if (fault != NULL)
		fault = psprintf("Relation \"%s\" %s.", RelationGetRelationName(rel), fault);
	relation_close(rel, NoLock);
	return fault;
}

static const char *
storage_fault(Relation rel)
{
	Oid relid = RelationGetRelid(rel);
	bool partitioned = rel->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;

	if (rel->rd_rel->relkind == RELKIND_VIEW)
		return "is a view of rows that a policy picks for its owner";
	if (!partitioned &&
		(rel->rd_rel->relkind != RELKIND_RELATION || rel->rd_tableam != GetHeapamTableAmRoutine()))
		return "is not an ordinary table";
	if (!RelationIsPermanent(rel))
		return "is temporary or unlogged, so it can lose rows unseen";
	if (rel->rd_rel->relispartition)
		return PartitionHasPendingDetach(relid) ? "is being detached" : NULL;
	if (!partitioned && (has_superclass(relid) || find_inheritance_children(relid, NoLock) != NIL))
		return "takes part in inheritance";
	if (rel->rd_rel->relrowsecurity && rel->rd_rel->relforcerowsecurity)
		return "forces row-level security on its owner";
	return NULL;
}

const char *
wide_storage_obstacle(Oid relid)
{
	Relation rel = relation_open(relid, AccessShareLock);

	return about(rel, storage_fault(rel));
}

const char *
wide_table_obstacle(Oid relid)
{
	Relation rel = relation_open(relid, AccessShareLock);

	return about(rel, rel->rd_rel->relispartition
						  ? "is a partition, where the query would have to name the whole table"
						  : storage_fault(rel));
}

static const char *
partition_obstacle(Oid relid)
{
	check_stack_depth();
	foreach_oid(partition,
				find_inheritance_children_extended(relid, false, AccessShareLock, NULL, NULL))
	{
		const char *obstacle = wide_storage_obstacle(partition);

		if (obstacle != NULL || (obstacle = partition_obstacle(partition)) != NULL)
			return obstacle;
	}
	return NULL;
}

static const char *
wide_table_fault(const WideShape *shape, Relation rel)
{
	const WideTable *table = wide_table(rel);
	const Bitmapset *columns = wide_join_columns(shape->join, table->relid);

	if (!shape->is_one_table || shape->grouping == NULL || shape->grouping->equalities == NIL)
		return "is a wide table, which a copy follows only if it reads nothing else and has GROUP BY";
	if (table->is_view)
		return "is a wide view";
	if (RelationUsesLocalBuffers(rel))
		return "is temporary";
	if (table->default_ttl != 0 || table->ttl_column != InvalidAttrNumber)
		return "has rows that expire, and no write would tell their groups";
	for (int i = 0; i < table->natts; i++)
		if (table->columns[i].is_static &&
			bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber, columns))
			return "has a static column that the query reads";
	return NULL;
}

static const char *
tables_obstacle(WideShape *shape, const Query *written)
{
	for (int i = 0; i < shape->join->ntables; i++)
	{
		Oid relid = shape->join->tables[i].relid;
		const char *obstacle;

		if (wide_is_wide(relid))
		{
			Relation rel = relation_open(relid, AccessShareLock);

			shape->over_wide = true;
			obstacle = about(rel, wide_table_fault(shape, rel));
			if (obstacle == NULL && wide_only_relation(written) != relid)
				obstacle = "It reads a wide table through a view or a subquery.";
		}
		else if ((obstacle = wide_table_obstacle(relid)) == NULL)
			obstacle = partition_obstacle(relid);
		if (obstacle != NULL)
			return obstacle;
	}
	return NULL;
}

/* ---- Expressions and equalities ---- */

Bitmapset *
wide_join_columns(const WideJoin *join, Oid relid)
{
	Bitmapset *columns = NULL;

	for (int i = 0; i < join->ntables; i++)
		if (join->tables[i].relid == relid)
			pull_varattnos((Node *) join->expressions, join->tables[i].rti, &columns);
	return bms_del_member(columns,
						  SelfItemPointerAttributeNumber - FirstLowInvalidHeapAttributeNumber);
}

/* To test a ctid for NULL is only to ask whether an outer join found a row. */
static bool
reads_hidden_column(Node *node, void *scope)
{
	if (node == NULL)
		return false;
	if (IsA(node, NullTest) && IsA(((NullTest *) node)->arg, Var) &&
		((Var *) ((NullTest *) node)->arg)->varattno == SelfItemPointerAttributeNumber)
		return false;
	if (!IsA(node, Var))
		return expression_tree_walker(node, reads_hidden_column, scope);
	return ((Var *) node)->varattno <= 0 &&
		   rt_fetch(((Var *) node)->varno, ((Query *) scope)->rtable)->rtekind != RTE_FUNCTION;
}

static const char *
expression_obstacle(WideShape *shape)
{
	const WideGrouped *grouping = shape->grouping;
	List *expressions = shape->join->expressions;

	if (grouping != NULL)
		expressions = list_make3(expressions, grouping->columns, grouping->having);
	if (!wide_is_immutable((Node *) expressions))
	{
		const char *cause = wide_zone_dependence((Node *) expressions);

		shape->remedy = cause != NULL ? WIDE_ZONE_HINT : NULL;
		return cause != NULL ? cause : "It calls a function that is not immutable.";
	}
	if (reads_hidden_column((Node *) shape->join->expressions, shape->join->scope))
		return "It reads a system column or a whole row.";
	return NULL;
}

static const char *
tree_obstacle(WideJoin *join)
{
	int root = wide_join_choose_root(join);
	int stray = join->tables[root].group == 0 ? wide_join_root(join, root) : root;

	if (stray < 0)
		return NULL;

	const char *name = get_rel_name(join->tables[stray].relid);

	if (!join->tables[stray].hidden)
		return psprintf("No equality joins table \"%s\" to the others.", name);
	foreach_node(SubLink, link, join->subqueries)
		if (link->subLinkType == ANY_SUBLINK)
			return psprintf("No equality ties table \"%s\", in a subquery, to a table outside it. "
							"NOT IN counts as one only between columns that are NOT NULL.",
							name);
	return psprintf("No equality ties table \"%s\", in a subquery, to a table outside it.", name);
}

static const char *
find_obstacle(WideShape *shape, const Query *written, const Query *expanded)
{
	const char *fault = clause_fault(expanded, false);

	if (fault != NULL)
		return psprintf("It %s.", fault);
	if (shape->grouping != NULL && shape->grouping->obstacle != NULL)
		return shape->grouping->obstacle;
	foreach_node(SubLink, link, shape->join->subqueries)
		if ((fault = subquery_fault(link)) != NULL)
			return psprintf("A subquery of it %s.", fault);

	const char *obstacle = shape->join->irregular;

	obstacle = obstacle ? obstacle : tables_obstacle(shape, written);
	obstacle = obstacle ? obstacle : expression_obstacle(shape);
	return obstacle ? obstacle : tree_obstacle(shape->join);
}

WideShape *
wide_query_shape(Query *query)
{
	WideShape *shape = palloc0(sizeof(WideShape));
	Query *expanded = wide_expand_query(query);

	shape->grouping = wide_grouped(expanded);
	shape->join = wide_whole_join(shape->grouping ? shape->grouping->rows : expanded);
	shape->is_one_table =
		OidIsValid(wide_only_relation(expanded)) && shape->join->subqueries == NIL;
	shape->obstacle = find_obstacle(shape, query, expanded);
	return shape;
}
