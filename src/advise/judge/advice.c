/*
 * advice.c
 *	  A query judged: its design, whether that is worth building, and its price.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/division.h"
#include "src/advise/design/rewrite.h"
#include "src/advise/judge/advice.h"
#include "src/advise/judge/attempt.h"
#include "src/advise/judge/contention.h"
#include "src/advise/judge/upkeep.h"
#include "src/compat.h"
#include "src/query/expand.h"
#include "src/query/followable.h"
#include "src/query/query.h"
#include "src/query/restriction.h"

/* ---- Whether the copy can follow ---- */

static Oid
table_of_another(const WideJoin *join)
{
	for (int i = 0; i < join->ntables; i++)
		if (!object_ownercheck(RelationRelationId, join->tables[i].relid, GetUserId()))
			return join->tables[i].relid;
	return InvalidOid;
}

/* What the design itself put in the way, which the user would look for in vain in the query. */
static const char *
own_obstacle(const WideDesign *design)
{
	foreach_ptr(WideDesignColumn, column, list_concat_copy(design->partition, design->clustering))
		if (column->expr != column->origin && !wide_is_immutable((Node *) column->expr) &&
			wide_is_immutable((Node *) column->origin))
			return psprintf("Its key needs %s as text, since no key holds type %s, and that text "
							"can vary with settings.",
							quote_identifier(column->name),
							format_type_be(exprType((Node *) column->origin)));
	if (wide_reads_clock((Node *) design->source))
		return "It reads the time, or the like, in an outer join's ON or within FROM, where that "
			   "keeps the value that it had at the last refresh.";
	return NULL;
}

static const char *
manual_reason(const WideDesign *design)
{
	Query *source = wide_design_source(design);
	bool numbered = source->hasWindowFuncs;
	const char *reason = own_obstacle(design);

	/* That window is the design's own, and a symptom: the cause is of more use. */
	foreach_node(TargetEntry, target, source->targetList)
		target->resjunk = IsA(target->expr, WindowFunc);
	source->windowClause = NIL;

	const WideShape *shape =
		wide_query_shape(wide_analyze_select(wide_deparse_query(source, false)));
	Oid foreign = table_of_another(shape->join);

	if (reason == NULL)
		reason = shape->remedy != NULL ? psprintf("%s %s", shape->obstacle, shape->remedy)
									   : shape->obstacle;
	if (reason == NULL && OidIsValid(foreign))
		reason = psprintf("Only the owner of \"%s\" may have it followed.", get_rel_name(foreign));
	if (reason == NULL && numbered)
		reason = "Its rows are numbered, for want of a primary key.";
	return reason;
}

/* ---- Choosing a design ---- */

typedef struct Draft
{
	const Query *query;
	WideAmbition ambition;
	WideAdvice advice;
} Draft;

static void
draw_up(void *arg)
{
	Draft *draft = arg;
	WideDesign *design = wide_design(draft->query, draft->ambition);

	draft->advice = (WideAdvice){.design = design,
								 .estimate = wide_design_estimate(design),
								 .manual = manual_reason(design)};
}

/* Finer groups that are nearly as many as their rows save nothing, and cost more to keep. */
static bool
is_sound(const WideAdvice *advice)
{
	return advice->manual == NULL &&
		   (advice->design->grain != WIDE_GROUPED_FINER ||
			advice->estimate.joined >= WIDE_WORTHY_GROUP * advice->estimate.rows);
}

/* The copy does as much of the work as it can and still follow its tables. */
static WideAdvice
best_design(const Query *query)
{
	static const WideAmbition lesser[] = {{true, false}, {false, true}, {false, false}};
	Draft first = {.query = query, .ambition = {true, true}};

	draw_up(&first);
	for (size_t i = 0; i < lengthof(lesser) && !is_sound(&first.advice); i++)
	{
		Draft draft = {.query = query, .ambition = lesser[i]};

		if ((draft.ambition.groups || first.advice.design->grain != WIDE_UNGROUPED) &&
			(draft.ambition.subqueries || query->hasSubLinks || !draft.ambition.groups) &&
			wide_attempt(draw_up, &draft) == NULL && is_sound(&draft.advice))
			return draft.advice;
	}
	return first.advice;
}

static bool
reads_view(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Query))
		return query_tree_walker((Query *) node, reads_view, NULL, QTW_EXAMINE_RTES_BEFORE);
	if (node != NULL && IsA(node, RangeTblEntry))
		return ((RangeTblEntry *) node)->relkind == RELKIND_VIEW;
	return expression_tree_walker(node, reads_view, NULL);
}

/* A view may show another's tables to a role that cannot read them, so it then stays a view. */
static Query *
flattened(Query *query)
{
	Query *typed = wide_with_typed_parameters(query);
	Query *flat = wide_expand_query(typed);

	if (flat == typed ||
		(reads_view((Node *) query, NULL) && OidIsValid(table_of_another(wide_whole_join(flat)))))
		return query;
	return flat;
}

/* ---- Notes ---- */

static void
note_what_remains(WideDesign *design)
{
	Query *asked = design->asked;

	if (design->identity != NIL)
		wide_design_note(design, "subquery: the copy has a row for each match of the subquery, and "
								 "the rewritten query drops the repeats.");
	if (design->keeps_subquery)
		wide_design_note(design, "subquery: the copy cannot hold the result of a subquery, so the "
								 "rewritten query still runs it on the tables.");
	if (design->grain == WIDE_GROUPED_ALIKE)
		return;
	foreach_ptr(Node, group, get_sortgrouplist_exprs(asked->groupClause, asked->targetList))
		if (wide_has_parameter(group))
		{
			wide_design_note(design,
							 "grouping: an expression of GROUP BY has a parameter, so each read "
							 "computes it. If its value never varies, write that, and ask again.");
			return;
		}
		else if (contain_mutable_functions(group) && !wide_is_immutable(group))
		{
			const char *cause = wide_zone_dependence(group);

			wide_design_note(design,
							 "grouping: an expression of GROUP BY is not immutable, so each read "
							 "computes it.%s",
							 cause != NULL ? psprintf(" %s %s", cause, WIDE_ZONE_HINT) : "");
			return;
		}
}

WideAdvice *
wide_advice_on(Query *query)
{
	WideAdvice *advice = palloc(sizeof(WideAdvice));
	const char *restrictions = wide_query_restrictions(query);

	*advice = best_design(flattened(query));
	advice->host = advice;
	advice->served = list_make1(advice);

	WideDesign *design = advice->design;

	if (advice->manual != NULL)
		design->ranking = NIL;
	else
	{
		advice->upkeep = wide_upkeep_of(wide_design_source(design), advice->estimate.joined);
		advice->contention = wide_contention_notes(design, advice->upkeep);
	}
	advice->verdict = wide_verdict(design, &advice->estimate);
	note_what_remains(design);
	if (restrictions != NULL)
		wide_design_note(design,
						 "security: whoever may read the copy reads all of it, so the rewritten "
						 "query can show what the original hides. %s",
						 restrictions);
	wide_design_warn(design, &advice->estimate);
	if (advice->manual != NULL)
		wide_design_note(design,
						 "manual: the copy changes only at wide.refresh_view, for triggers cannot "
						 "follow its query. %s",
						 advice->manual);
	return advice;
}

static List *
notes_of_kind(List *notes, const char *kind, bool wanted)
{
	List *found = NIL;

	foreach_ptr(char, note, notes)
		if ((strncmp(note, kind, strlen(kind)) == 0) == wanted)
			found = lappend(found, note);
	return found;
}

List *
wide_advice_notes(const WideAdvice *advice)
{
	const WideAdvice *host = advice->host;
	List *notes =
		list_make2(psprintf("verdict: %s, %s", advice->verdict.name, advice->verdict.reason),
				   wide_cost_note(&host->estimate, host->upkeep, host->rankings));
	List *contention = NIL;
	int others = list_length(host->served) - 1;

	foreach_ptr(WideAdvice, served, host->served)
		foreach_ptr(char, note, served->contention)
			contention = list_append_unique(contention, makeString(note));
	foreach_ptr(String, note, contention)
		notes = lappend(notes, strVal(note));
	if (others > 0)
		notes = lappend(notes,
						psprintf("shared: the same table serves %d other %s, so run its ddl once.",
								 others, others == 1 ? "query" : "queries"));
	if (host == advice)
		return list_concat(notes, advice->design->notes);
	notes = list_concat(notes, notes_of_kind(host->design->notes, "tiebreaker:", true));
	return list_concat(notes, notes_of_kind(advice->design->notes, "tiebreaker:", false));
}
