/*
 * followable.c
 *	  Which queries an immediate copy can follow.
 *
 * Each row of the result must be an immutable function of one row, or none, of
 * each table, and every change to those tables must fire their own triggers.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "access/tableam.h"
#include "catalog/pg_inherits.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "src/query/followable.h"
#include "src/query/query.h"

static const char *
clause_obstacle(const Query *query)
{
	if (query->setOperations != NULL)
		return "It has UNION, INTERSECT or EXCEPT.";
	if (query->hasAggs || query->groupClause != NIL || query->groupingSets != NIL ||
		query->havingQual != NULL)
		return "It groups or aggregates rows.";
	if (query->hasWindowFuncs)
		return "It calls a window function.";
	if (query->distinctClause != NIL)
		return "It has DISTINCT.";
	if (query->limitCount != NULL || query->limitOffset != NULL)
		return "It has LIMIT or OFFSET.";
	if (query->hasSubLinks || query->cteList != NIL)
		return "It has a subquery.";
	if (query->hasTargetSRFs)
		return "It calls a function that returns a set.";
	if (query->hasForUpdate)
		return "It locks rows.";
	return NULL;
}

/* What is wrong with a relation, as the rest of a sentence about it. */
static const char *
relation_fault(Relation rel)
{
	Oid relid = RelationGetRelid(rel);

	if (rel->rd_rel->relkind == RELKIND_PARTITIONED_TABLE || rel->rd_rel->relispartition)
		return "is partitioned, or is a partition";
	if (rel->rd_rel->relkind == RELKIND_VIEW)
		return "is a view, where the query would have to name that view's tables";
	if (rel->rd_rel->relkind != RELKIND_RELATION || rel->rd_tableam != GetHeapamTableAmRoutine())
		return "is not an ordinary table";
	if (!RelationIsPermanent(rel))
		return "is temporary or unlogged, so it can lose rows unseen";
	if (has_superclass(relid) || find_inheritance_children(relid, NoLock) != NIL)
		return "takes part in inheritance";
	if (rel->rd_rel->relrowsecurity && rel->rd_rel->relforcerowsecurity)
		return "forces row-level security on its owner";
	return NULL;
}

const char *
wide_table_obstacle(Oid relid)
{
	Relation rel = relation_open(relid, AccessShareLock);
	const char *fault = relation_fault(rel);

	if (fault != NULL)
		fault = psprintf("Relation \"%s\" %s.", RelationGetRelationName(rel), fault);
	relation_close(rel, NoLock);
	return fault;
}

static Node *
all_expressions(const WideJoin *join)
{
	List *expressions = list_copy(join->conditions);
	ListCell *cell;

	foreach(cell, join->query->targetList)
	{
		TargetEntry *target = lfirst(cell);

		if (!target->resjunk)
			expressions = lappend(expressions, target->expr);
	}
	return wide_flatten_aliases(join->query, (Node *) expressions);
}

Bitmapset *
wide_join_columns(const WideJoin *join, Oid relid)
{
	Node *expressions = all_expressions(join);
	Bitmapset *columns = NULL;

	for (int i = 0; i < join->ntables; i++)
		if (join->tables[i].relid == relid)
			pull_varattnos(expressions, join->tables[i].rti, &columns);
	return columns;
}

const char *
wide_join_obstacle(WideJoin *join)
{
	const char *obstacle = clause_obstacle(join->query);

	if (obstacle == NULL)
		obstacle = join->irregular;
	for (int i = 0; i < join->ntables && obstacle == NULL; i++)
		obstacle = wide_table_obstacle(join->tables[i].relid);
	if (obstacle != NULL)
		return obstacle;

	Node *expressions = all_expressions(join);
	ListCell *cell;

	if (!wide_is_immutable(expressions))
		return "It calls a function that is not immutable.";
	foreach(cell, pull_vars_of_level(expressions, 0))
		if (lfirst_node(Var, cell)->varattno <= 0)
			return "It reads a system column or a whole row.";

	int stray = wide_join_root(join, wide_join_choose_root(join));

	if (stray >= 0)
		return psprintf("No equality joins table \"%s\" to the others.",
						get_rel_name(join->tables[stray].relid));
	return NULL;
}
