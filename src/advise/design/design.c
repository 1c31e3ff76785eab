/*
 * design.c
 *	  A query-first design: the wide table that would serve one query.
 */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"

#include "src/advise/design/clauses.h"
#include "src/advise/design/design.h"
#include "src/advise/design/division.h"
#include "src/advise/design/grouping.h"
#include "src/advise/design/key_choice.h"
#include "src/advise/design/rewrite.h"
#include "src/advise/design/searches.h"
#include "src/advise/design/unique_key.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/query/query.h"

void
wide_design_refuse(const char *detail, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot serve this query from a partition of a wide table"),
			errdetail_internal("%s", detail), errhint("%s", hint));
}

void
wide_design_note(WideDesign *design, const char *format, ...)
{
	StringInfo note = makeStringInfo();
	int needed = 0;

	do
	{
		va_list args;

		enlargeStringInfo(note, needed);
		va_start(args, format);
		needed = appendStringInfoVA(note, format, args);
		va_end(args);
	} while (needed > 0);
	design->notes = lappend(design->notes, note->data);
}

bool
wide_design_is_one_partition(const WideDesign *design)
{
	return IsA(((WideDesignColumn *) linitial(design->partition))->expr, Const);
}

Query *
wide_design_source(const WideDesign *design)
{
	Query *source = copyObject(design->source);

	foreach_ptr(WideDesignColumn, column, design->columns)
	{
		TargetEntry *target = wide_add_target(source, column->expr, column->name);

		if (contain_aggs_of_level((Node *) column->expr, 0))
			source->hasAggs = true;
		else if (design->grain != WIDE_UNGROUPED && !IsA(column->expr, Const))
			source->groupClause = lappend(source->groupClause, wide_clause_for(source, target));
	}
	source->hasSubLinks =
		checkExprHasSubLink((Node *) list_make2(source->targetList, source->jointree));
	source->hasWindowFuncs = source->windowClause != NIL;
	return source;
}

Query *
wide_design_join(const WideDesign *design)
{
	Query *join = copyObject(design->source);

	join->windowClause = NIL;
	join->hasSubLinks = checkExprHasSubLink((Node *) join->jointree);
	return join;
}

static void
check_query(const Query *query)
{
	ListCell *cell;

	if (query->setOperations != NULL)
		wide_design_refuse("It has UNION, INTERSECT or EXCEPT.",
						   "Ask for advice on each of its parts.");
	if (query->jointree->fromlist == NIL)
		wide_design_refuse("It reads no table.", "Give a query over ordinary tables.");
	if (checkExprHasSubLink((Node *) list_make2(query->limitCount, query->limitOffset)))
		wide_design_refuse("Its LIMIT or OFFSET is a subquery.", "Use a parameter there.");
	foreach(cell, query->rtable)
	{
		const RangeTblEntry *entry = lfirst(cell);

		if (entry->rtekind == RTE_RELATION && wide_is_wide(entry->relid))
			wide_design_refuse(
				psprintf("\"%s\" is a wide table already.", get_rel_name(entry->relid)),
				"To read it by another key, call wide.create_view.");
	}
}

/* A condition on what is grouped by may as well come before the grouping, where it can give a key.
 */
static void
move_having_to_where(Query *query)
{
	List *kept = NIL;

	if (query->groupClause == NIL || query->groupingSets != NIL)
		return;
	foreach_ptr(Node, condition, wide_conjuncts(query->havingQual))
		if (contain_aggs_of_level(condition, 0) || contain_volatile_functions(condition))
			kept = lappend(kept, condition);
		else
			query->jointree->quals = make_and_qual(query->jointree->quals, condition);
	query->havingQual = kept == NIL ? NULL : (Node *) make_ands_explicit(kept);
}

WideDesign *
wide_design(const Query *given, WideAmbition ambition)
{
	WideDesign *design = palloc0(sizeof(WideDesign));
	Query *query = copyObject(unconstify(Query *, given));

	check_query(query);
	ungroup_query(query);
	query->targetList = (List *) wide_flatten_aliases(query, (Node *) query->targetList);
	query->havingQual = wide_flatten_aliases(query, query->havingQual);
	move_having_to_where(query);
	wide_aggregate_ungroupable(query);
	design->ambition = ambition;
	design->asked = query;
	design->order = copyObject(query->sortClause);

	wide_join_searches(design);
	wide_divide_conditions(design);
	if (wide_has_parameter((Node *) design->source))
		wide_design_refuse("It has a parameter in FROM, or in the condition of an outer join.",
						   "Compare the parameter with a column in the outermost WHERE.");
	if (ambition.groups)
		wide_choose_groups(design);
	wide_choose_keys(design);
	if (design->grain == WIDE_UNGROUPED)
		wide_break_ties(design);
	else
		wide_key_groups(design);

	/* That gives the design the rest of its columns. */
	wide_rewrite(design, "");
	wide_choose_ranking(design);
	return design;
}
