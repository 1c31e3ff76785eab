/*
 * join.c
 *	  The tables of a query, and the equalities that join them.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "src/compat.h"
#include "src/query/join.h"
#include "src/query/query.h"

/* One query or subquery, while it is being read. */
typedef struct Level
{
	WideJoin *join;
	bool whole;
	bool hidden;
	List *expressions;
	List *groups; /* of each expression */
} Level;

static void add_item(Level *level, Node *item, int group, Relids required);
static void add_query(WideJoin *join, Query *query, int group, bool whole);

Node *
wide_flatten_aliases(Query *query, Node *expr)
{
	return flatten_join_alias_vars(NULL, query, expr);
}

/* The one table that an expression reads, or -1. */
static int
only_table(const WideJoin *join, Node *expr)
{
	int rti;

	if (!checkExprHasSubLink(expr) && bms_get_singleton_member(wide_tables_read(expr), &rti))
		for (int i = 0; i < join->ntables; i++)
			if (join->tables[i].rti == (Index) rti)
				return i;
	return -1;
}

static void
add_condition(WideJoin *join, Node *condition, int group)
{
	join->conditions = lappend(join->conditions, condition);
	if (!is_opclause(condition) || get_rightop(condition) == NULL ||
		!op_hashjoinable(((OpExpr *) condition)->opno, exprType(get_leftop(condition))))
		return;

	int left = only_table(join, get_leftop(condition));
	int right = only_table(join, get_rightop(condition));

	if (left >= 0 && right >= 0 && left != right)
	{
		WideEquality *equality = palloc(sizeof(WideEquality));

		*equality = (WideEquality){(OpExpr *) condition, {left, right}, group};
		join->equalities = lappend(join->equalities, equality);
	}
}

static Node *
add_expression(Level *level, Node *expr, int group)
{
	expr = wide_flatten_aliases(level->join->scope, expr);
	level->expressions = lappend(level->expressions, expr);
	level->groups = lappend_int(level->groups, group);
	return expr;
}

static int
add_group(WideJoin *join, int enclosing)
{
	join->enclosing = lappend_int(join->enclosing, enclosing);
	return list_length(join->enclosing) - 1;
}

static void
add_inner_join(Level *level, List *items, Node *condition, int group, Relids required)
{
	ListCell *cell;

	condition = add_expression(level, condition, group);
	required = bms_union(required, find_nonnullable_rels(condition));
	foreach(cell, items)
		add_item(level, lfirst(cell), group, required);
	foreach_ptr(Node, part, wide_conjuncts(condition))
		add_condition(level->join, part, group);
}

static void
add_join(Level *level, JoinExpr *expr, int group, Relids required)
{
	Node *kept = expr->jointype == JOIN_RIGHT ? expr->rarg : expr->larg;
	Node *optional = expr->jointype == JOIN_RIGHT ? expr->larg : expr->rarg;

	if (expr->jointype == JOIN_FULL)
		level->join->irregular = "It has a full join.";
	else if (expr->alias != NULL)
		level->join->irregular = "It gives a join an alias, which hides the join's tables.";
	else if (expr->jointype == JOIN_INNER ||
			 bms_overlap(required, get_relids_in_jointree(optional, false, false)))
		add_inner_join(level, list_make2(kept, optional), expr->quals, group, required);
	else
	{
		add_item(level, kept, group, required);
		add_inner_join(level, list_make1(optional), expr->quals, add_group(level->join, group),
					   NULL);
	}
}

/* A condition further out rejects NULLs of the required tables, so their joins are inner. */
static void
add_item(Level *level, Node *item, int group, Relids required)
{
	WideJoin *join = level->join;

	check_stack_depth();
	if (IsA(item, JoinExpr))
	{
		add_join(level, (JoinExpr *) item, group, required);
		return;
	}

	Index rti = castNode(RangeTblRef, item)->rtindex;
	RangeTblEntry *entry = rt_fetch(rti, join->scope->rtable);

	if (entry->rtekind == RTE_RELATION && entry->tablesample == NULL)
		join->tables[join->ntables++] = (WideJoinTable){.rti = rti,
														.relid = entry->relid,
														.group = group,
														.parent = -1,
														.hidden = level->hidden};
	else if (!level->whole)
		join->irregular = "It reads a subquery, a function or a sample in FROM.";
	else if (entry->rtekind == RTE_FUNCTION)
		add_expression(level, (Node *) entry->functions, group);
	else if (entry->rtekind == RTE_SUBQUERY || entry->rtekind == RTE_CTE)
		join->irregular = psprintf("\"%s\" in its FROM does more than join and filter tables.",
								   entry->eref->aliasname);
	else
		join->irregular = "It reads VALUES, XMLTABLE or a sample in FROM.";
}

/* Moves the subqueries of an expression to a list. */
static Node *
blank_subqueries(Node *node, void *found)
{
	if (node == NULL || !IsA(node, SubLink))
		return expression_tree_mutator(node, blank_subqueries, found);

	Param *blank = makeNode(Param);

	blank->paramkind = PARAM_EXEC;
	blank->paramtype = exprType(node);
	blank->paramtypmod = exprTypmod(node);
	blank->paramcollid = exprCollation(node);
	*(List **) found = lappend(*(List **) found, node);
	return (Node *) blank;
}

static void
add_subqueries(WideJoin *join, Node *expr, int group)
{
	List *found = NIL;

	check_stack_depth();
	join->expressions = lappend(join->expressions, blank_subqueries(expr, &found));
	foreach_node(SubLink, link, found)
	{
		Query *subquery = (Query *) copyObject(link->subselect);

		ungroup_query(subquery);
		OffsetVarNodes((Node *) subquery, list_length(join->scope->rtable), 0);
		IncrementVarSublevelsUp((Node *) subquery, -1, 1);
		join->scope->rtable = list_concat_copy(join->scope->rtable, subquery->rtable);
		join->tables =
			repalloc(join->tables, list_length(join->scope->rtable) * sizeof(WideJoinTable));
		join->subqueries = lappend(join->subqueries, link);
		add_subqueries(join, link->testexpr, group);
		if (subquery->setOperations == NULL)
			add_query(join, subquery, add_group(join, group), true);
	}
}

/* Subqueries come last, so that their groups follow all those that they can refer to. */
static void
add_query(WideJoin *join, Query *query, int group, bool whole)
{
	Level level = {.join = join, .whole = whole, .hidden = group > 0};

	add_inner_join(&level, query->jointree->fromlist, query->jointree->quals, group, NULL);
	if (!whole)
		return;
	add_expression(&level, query->havingQual, group);
	foreach_node(TargetEntry, target, query->targetList)
		if (!target->resjunk || level.hidden)
			add_expression(&level, (Node *) target->expr, group);
	for (int i = 0; i < list_length(level.expressions); i++)
		add_subqueries(join, list_nth(level.expressions, i), list_nth_int(level.groups, i));
}

static WideJoin *
read_join(Query *query, bool whole)
{
	WideJoin *join = palloc0(sizeof(WideJoin));

	join->query = query;
	join->scope = makeNode(Query);
	join->scope->rtable = query->rtable;
	join->scope->hasSubLinks = query->hasSubLinks;
	join->tables = palloc(list_length(query->rtable) * sizeof(WideJoinTable));
	join->enclosing = list_make1_int(-1);
	add_query(join, query, 0, whole);
	if (join->ntables == 0 && join->irregular == NULL)
		join->irregular = "It reads no table.";
	return join;
}

WideJoin *
wide_join(Query *query)
{
	return read_join(query, false);
}

WideJoin *
wide_whole_join(Query *query)
{
	return read_join(query, true);
}

bool
wide_group_within(const WideJoin *join, int group, int outer)
{
	while (group > outer)
		group = list_nth_int(join->enclosing, group);
	return group == outer;
}

Expr *
wide_equality_side(const WideEquality *equality, int table)
{
	return list_nth(equality->op->args, equality->tables[0] == table ? 0 : 1);
}

/* The equalities that hold between two tables in every row that has the child. */
static List *
find_edge(const WideJoin *join, int parent, int child)
{
	int group = join->tables[child].group;
	int parent_group = join->tables[parent].group;
	List *edge = NIL;
	ListCell *cell;

	if (parent_group > group)
		return NIL;
	foreach(cell, join->equalities)
	{
		WideEquality *equality = lfirst(cell);
		int side = equality->tables[0] == parent ? 0 : 1;

		if (equality->group != group || equality->tables[side] != parent ||
			equality->tables[1 - side] != child)
			continue;

		/* With coalesce() and the like, the child could match where the parent is absent. */
		if (wide_group_within(join, group, parent_group) ||
			!contain_nonstrict_functions((Node *) wide_equality_side(equality, parent)))
			edge = lappend(edge, equality);
	}
	return edge;
}

int
wide_join_root(WideJoin *join, int root)
{
	List *reached = list_make1_int(root);
	Bitmapset *entered = bms_make_singleton(0);

	join->tables[root].parent = -1;
	join->tables[root].edge = NIL;
	for (int next = 0; next < list_length(reached); next++)
	{
		int parent = list_nth_int(reached, next);

		for (int child = 0; child < join->ntables; child++)
		{
			WideJoinTable *table = &join->tables[child];

			/* A group is entered once, so that all of it hangs from one table. */
			if (list_member_int(reached, child) || (table->group != join->tables[parent].group &&
													bms_is_member(table->group, entered)))
				continue;
			table->edge = find_edge(join, parent, child);
			if (table->edge == NIL)
				continue;
			table->parent = parent;
			reached = lappend_int(reached, child);
			entered = bms_add_member(entered, table->group);
		}
	}

	for (int i = 0; i < join->ntables; i++)
		if (!list_member_int(reached, i))
			return i;
	return -1;
}

static bool
edge_binds(const WideJoin *join, int table, List *key)
{
	int bound = 0;
	ListCell *part;
	ListCell *cell;

	foreach(part, key)
		foreach(cell, join->tables[table].edge)
			if (wide_same_expression(lfirst(part), wide_equality_side(lfirst(cell), table)))
			{
				bound++;
				break;
			}
	return bound == list_length(key);
}

static int
count_lookups(const WideJoin *join)
{
	int lookups = 0;
	ListCell *cell;

	for (int table = 0; table < join->ntables; table++)
		foreach(cell, wide_unique_keys(join, table))
			if (edge_binds(join, table, lfirst(cell)))
			{
				lookups++;
				break;
			}
	return lookups;
}

int
wide_join_choose_root(WideJoin *join)
{
	int best = 0;
	int most = -1;

	for (int root = 0; root < join->ntables; root++)
	{
		if (join->tables[root].group != 0 || wide_join_root(join, root) >= 0)
			continue;

		int lookups = count_lookups(join);

		if (lookups > most)
		{
			best = root;
			most = lookups;
		}
	}
	return best;
}

static List *
index_key(Relation index, Relation rel, Index rti)
{
	List *expressions = RelationGetIndexExpressions(index);
	List *key = NIL;
	int next = 0;

	ChangeVarNodes((Node *) expressions, 1, (int) rti, 0);
	for (int i = 0; i < index->rd_index->indnkeyatts; i++)
	{
		AttrNumber attnum = index->rd_index->indkey.values[i];

		if (attnum == InvalidAttrNumber)
			key = lappend(key, list_nth(expressions, next++));
		else
		{
			Form_pg_attribute column = TupleDescAttr(RelationGetDescr(rel), attnum - 1);

			key = lappend(key, makeVar((int) rti, attnum, column->atttypid, column->atttypmod,
									   column->attcollation, 0));
		}
	}
	return key;
}

List *
wide_unique_keys(const WideJoin *join, int table)
{
	const WideJoinTable *of = &join->tables[table];
	List *keys = NIL;
	ListCell *cell;

	/* A parent's index says nothing of the tables that inherit from it. */
	if (get_rel_relkind(of->relid) == RELKIND_RELATION &&
		rt_fetch(of->rti, join->scope->rtable)->inh &&
		find_inheritance_children(of->relid, NoLock) != NIL)
		return NIL;

	Relation rel = relation_open(of->relid, AccessShareLock);

	foreach(cell, RelationGetIndexList(rel))
	{
		Relation index = index_open(lfirst_oid(cell), AccessShareLock);
		Form_pg_index form = index->rd_index;

		if (form->indisunique && form->indimmediate && form->indisvalid &&
			RelationGetIndexPredicate(index) == NIL)
			keys = list_insert_nth(keys, form->indisprimary ? 0 : list_length(keys),
								   index_key(index, rel, of->rti));
		index_close(index, AccessShareLock);
	}
	relation_close(rel, NoLock);
	return keys;
}
