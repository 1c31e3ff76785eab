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

static void add_item(WideJoin *join, Node *item, int group, Relids required);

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

	if (bms_get_singleton_member(wide_tables_read(expr), &rti))
		for (int i = 0; i < join->ntables; i++)
			if (join->tables[i].rti == (Index) rti)
				return i;
	return -1;
}

static void
add_condition(WideJoin *join, Node *condition, int group)
{
	ListCell *cell;

	check_stack_depth();
	if (condition == NULL)
		return;
	if (is_andclause(condition))
	{
		foreach(cell, ((BoolExpr *) condition)->args)
			add_condition(join, lfirst(cell), group);
		return;
	}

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

static void
add_inner_join(WideJoin *join, List *items, Node *condition, int group, Relids required)
{
	ListCell *cell;

	condition = wide_flatten_aliases(join->query, condition);
	required = bms_union(required, find_nonnullable_rels(condition));
	foreach(cell, items)
		add_item(join, lfirst(cell), group, required);
	add_condition(join, condition, group);
}

static void
add_join(WideJoin *join, JoinExpr *expr, int group, Relids required)
{
	Node *kept = expr->jointype == JOIN_RIGHT ? expr->rarg : expr->larg;
	Node *optional = expr->jointype == JOIN_RIGHT ? expr->larg : expr->rarg;

	if (expr->jointype == JOIN_FULL)
		join->irregular = "It has a full join.";
	else if (expr->alias != NULL)
		join->irregular = "It gives a join an alias, which hides the join's tables.";
	else if (expr->jointype == JOIN_INNER ||
			 bms_overlap(required, get_relids_in_jointree(optional, false, false)))
		add_inner_join(join, list_make2(kept, optional), expr->quals, group, required);
	else
	{
		add_item(join, kept, group, required);
		join->enclosing = lappend_int(join->enclosing, group);
		add_inner_join(join, list_make1(optional), expr->quals, list_length(join->enclosing) - 1,
					   NULL);
	}
}

/* A condition further out rejects NULLs of the required tables, so their joins are inner. */
static void
add_item(WideJoin *join, Node *item, int group, Relids required)
{
	check_stack_depth();
	if (IsA(item, JoinExpr))
	{
		add_join(join, (JoinExpr *) item, group, required);
		return;
	}

	Index rti = castNode(RangeTblRef, item)->rtindex;
	RangeTblEntry *entry = rt_fetch(rti, join->query->rtable);

	if (entry->rtekind != RTE_RELATION || entry->tablesample != NULL)
		join->irregular = "It reads a subquery, a function or a sample in FROM.";
	else
		join->tables[join->ntables++] = (WideJoinTable){rti, entry->relid, group, -1, NIL};
}

WideJoin *
wide_join(Query *query)
{
	WideJoin *join = palloc0(sizeof(WideJoin));

	join->query = query;
	join->tables = palloc(list_length(query->rtable) * sizeof(WideJoinTable));
	join->enclosing = list_make1_int(-1);
	add_inner_join(join, query->jointree->fromlist, query->jointree->quals, 0, NULL);
	if (join->ntables == 0 && join->irregular == NULL)
		join->irregular = "It reads no table.";
	return join;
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
		rt_fetch(of->rti, join->query->rtable)->inh &&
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

bool
wide_same_expression(Expr *a, Expr *b)
{
	a = wide_unlabelled(a);
	b = wide_unlabelled(b);
	if (IsA(a, Var) && IsA(b, Var))
		return ((Var *) a)->varno == ((Var *) b)->varno &&
			   ((Var *) a)->varattno == ((Var *) b)->varattno;
	return equal(a, b);
}
