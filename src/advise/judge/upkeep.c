/*
 * upkeep.c
 *	  What a copy costs its writers.
 *
 * A row of a join has one row of each entry of FROM, so the average row of a table
 * is in (rows of the join) / (rows of the table) of them, for each time that the
 * table is named.  Where rows are grouped, those of one group count once.
 */
#include "postgres.h"

#include <math.h>

#include "access/sysattr.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "src/advise/design/clauses.h"
#include "src/advise/design/searches.h"
#include "src/advise/judge/counting.h"
#include "src/advise/judge/upkeep.h"
#include "src/compat.h"
#include "src/query/query.h"

/* A copy with this many times the rows of its largest table is said to multiply them. */
#define TELLING_MULTIPLE 2

static Query *
join_of(Query *source)
{
	Query *join = makeNode(Query);

	join->commandType = CMD_SELECT;
	join->rtable = list_copy(source->rtable);
	join->jointree = copyObject(source->jointree);
	join->hasSubLinks = source->hasSubLinks;
	return join;
}

static double
count(Query *query)
{
	return wide_count_rows(wide_deparse_query(query, false));
}

/* The pairs of a row of the table and a group that it is in. */
static double
count_memberships(Query *source, List *groups, int rti)
{
	Query *pairs = join_of(source);
	Var *ctid = makeVar(rti, SelfItemPointerAttributeNumber, TIDOID, -1, InvalidOid, 0);
	Var *partition = makeVar(rti, TableOidAttributeNumber, OIDOID, -1, InvalidOid, 0);
	int number = 0;

	foreach_ptr(Expr, expr, list_concat(list_make2(ctid, partition), groups))
		pairs->groupClause = lappend(
			pairs->groupClause,
			wide_clause_for(pairs, wide_add_target(pairs, expr, psprintf("c%d", number++))));
	return wide_count_rows(
		psprintf("SELECT FROM (%s) q WHERE c0 IS NOT NULL", wide_deparse_query(pairs, false)));
}

static List *
add_writes(List *upkeep, Oid relid, double rows, bool at_most)
{
	WideUpkeep *found = NULL;

	foreach_ptr(WideUpkeep, table, upkeep)
		if (table->relid == relid)
			found = table;
	if (found == NULL)
	{
		found = palloc(sizeof(WideUpkeep));
		*found = (WideUpkeep){.relid = relid, .table_rows = wide_table_rows(relid)};
		upkeep = lappend(upkeep, found);
	}
	found->writes += rows / Max(found->table_rows, 1);
	found->at_most |= at_most;
	return upkeep;
}

static List *
tables_in(Query *query)
{
	Relids members = get_relids_in_jointree((Node *) query->jointree, false, false);
	List *tables = NIL;

	for (int rti = -1; (rti = bms_next_member(members, rti)) >= 0;)
		if (rt_fetch(rti, query->rtable)->rtekind == RTE_RELATION)
			tables = lappend_int(tables, rti);
	return tables;
}

static bool
find_subqueries(Node *node, List **found)
{
	if (node == NULL || !IsA(node, SubLink))
		return expression_tree_walker(node, find_subqueries, found);
	*found = lappend(*found, ((SubLink *) node)->subselect);
	return false;
}

/* A row of a subquery's table bears on the rows that it would join to. */
static List *
add_subqueries(List *upkeep, Query *outer, Node *expressions)
{
	List *subqueries = NIL;

	find_subqueries(expressions, &subqueries);
	foreach_node(Query, subquery, subqueries)
	{
		Query *join = join_of(outer);
		List *conditions = NIL;

		foreach_ptr(Node, condition, wide_conjuncts(join->jointree->quals))
			if (!checkExprHasSubLink(condition))
				conditions = lappend(conditions, condition);

		Node *where = wide_pull_up(join, join_of(subquery));

		if (where == NULL)
			continue;
		join->jointree->quals = (Node *) make_ands_explicit(lappend(conditions, where));

		double rows = count(join);

		foreach_int(rti, tables_in(subquery))
			upkeep = add_writes(upkeep, rt_fetch(rti, subquery->rtable)->relid, rows, true);
		upkeep = add_subqueries(upkeep, join, where);
	}
	return upkeep;
}

List *
wide_upkeep_of(Query *source, double joined)
{
	source = copyObject(source);
	ungroup_query(source);

	List *clauses = source->groupClause != NIL ? source->groupClause : source->distinctClause;
	List *groups = get_sortgrouplist_exprs(clauses, source->targetList);
	bool grouped = wide_is_grouped(source) || groups != NIL;
	List *upkeep = NIL;

	if (joined < 0 && !grouped)
		joined = count(join_of(source));
	foreach_int(rti, tables_in(source))
		upkeep = add_writes(upkeep, rt_fetch(rti, source->rtable)->relid,
							grouped ? count_memberships(source, groups, rti) : joined, false);
	return add_subqueries(upkeep, source,
						  (Node *) list_make2(source->targetList, source->jointree));
}

/* ---- The note ---- */

static char *
number_text(double number)
{
	if (number < 9.95)
		return psprintf("%.*g", number < 1 ? 1 : 2, Max(number, number > 0 ? 0.001 : 0));
	if (number < 1000 - 0.5)
		return psprintf("%.0f", number);
	return psprintf("%s,%03.0f", number_text(floor(rint(number) / 1000)), fmod(rint(number), 1000));
}

char *
wide_rows_text(double rows)
{
	char *number = number_text(rows);

	return psprintf("%s %s", number, strcmp(number, "1") == 0 ? "row" : "rows");
}

char *
wide_cost_note(const WideDesignEstimate *estimate, List *upkeep, int rankings)
{
	int64 bytes = (int64) Min(estimate->rows * estimate->row_bytes, 1e18);
	StringInfo note = makeStringInfo();
	double largest = 0;

	foreach_ptr(WideUpkeep, table, upkeep)
		largest = Max(largest, table->table_rows);
	appendStringInfo(
		note, "cost: the copy has about %s in %s before compression",
		wide_rows_text(estimate->rows),
		TextDatumGetCString(DirectFunctionCall1(pg_size_pretty, Int64GetDatum(bytes))));
	if (largest > 0 && estimate->rows >= TELLING_MULTIPLE * largest)
		appendStringInfo(note, ", %s times the rows of its largest table",
						 number_text(estimate->rows / largest));
	if (upkeep == NIL)
		return psprintf(
			"%s. A change to a table rewrites none, and each refresh computes them all.",
			note->data);

	appendStringInfoString(note, ". Rows rewritten by one change to");
	foreach_ptr(WideUpkeep, table, upkeep)
		appendStringInfo(
			note, "%s %s: %s%s", table == linitial(upkeep) ? "" : ";",
			quote_identifier(get_rel_name(table->relid)), table->at_most ? "at most " : "",
			table->table_rows > 0 ? number_text(table->writes) : "unknown, as it is empty");
	appendStringInfoChar(note, '.');
	if (rankings > 0)
		appendStringInfo(note, " %s the same rows again, and moves those that are rewritten.",
						 rankings == 1 ? "Its ordered view has" : "Each of its ordered views has");
	return note->data;
}
