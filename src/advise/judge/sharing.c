/*
 * sharing.c
 *	  Letting one table serve several queries.
 *
 * Two designs can share a table if they have the same join, filter and partition
 * key, and the host's rows lie as the guest needs them, forwards or backwards.  The
 * guest keeps its own design, whose columns take the names that they have in the host's.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/judge/sharing.h"
#include "src/compat.h"
#include "src/query/query.h"

typedef struct Match
{
	WideDesign *host;
	WideDesign *guest;
	List *from; /* range table indexes of the guest */
	List *to;	/* and of the same entries in the host */
} Match;

/* ---- The same rows ---- */

static bool
forget_syntax(Node *node, void *unused)
{
	if (node != NULL && IsA(node, Var))
	{
		((Var *) node)->varnosyn = ((Var *) node)->varno;
		((Var *) node)->varattnosyn = ((Var *) node)->varattno;
	}
	return expression_tree_walker(node, forget_syntax, NULL);
}

/* A tree of the guest's, in the terms of the host. */
static void *
translated(const Match *match, void *tree)
{
	Node *copy = copyObject((Node *) tree);
	int clear = list_length(match->host->asked->rtable);
	ListCell *from;
	ListCell *to;

	OffsetVarNodes(copy, clear, 0);
	forboth(from, match->from, to, match->to)
		ChangeVarNodes(copy, lfirst_int(from) + clear, lfirst_int(to), 0);
	forget_syntax(copy, NULL);
	return copy;
}

static bool
same_entry(const Match *match, RangeTblEntry *ours, RangeTblEntry *theirs)
{
	if (ours->rtekind != theirs->rtekind)
		return false;
	if (ours->rtekind == RTE_RELATION)
		return ours->relid == theirs->relid && ours->inh == theirs->inh;
	if (ours->rtekind == RTE_FUNCTION)
		return ours->funcordinality == theirs->funcordinality &&
			   equal(translated(match, ours->functions), theirs->functions);
	return ours->rtekind == RTE_JOIN && ours->jointype == theirs->jointype;
}

static bool
has_outer_join(const WideDesign *design)
{
	return list_length(design->join->enclosing) > 1;
}

/* The entries of FROM.  Inner joins may be written in any way, so those do not count. */
static List *
entries_of(const WideDesign *design)
{
	Relids entries = get_relids_in_jointree((Node *) design->source->jointree,
											has_outer_join(design), has_outer_join(design));
	List *found = NIL;

	for (int rti = -1; (rti = bms_next_member(entries, rti)) >= 0;)
		found = lappend_int(found, rti);
	return found;
}

static bool
pair_entries(Match *match)
{
	List *unpaired = entries_of(match->host);

	foreach_int(ours, entries_of(match->guest))
	{
		int found = 0;

		foreach_int(theirs, unpaired)
			if (found == 0 && same_entry(match, rt_fetch(ours, match->guest->asked->rtable),
										 rt_fetch(theirs, match->host->asked->rtable)))
				found = theirs;
		if (found == 0)
			return false;
		unpaired = list_delete_int(unpaired, found);
		match->from = lappend_int(match->from, ours);
		match->to = lappend_int(match->to, found);
	}
	return unpaired == NIL;
}

static bool
gather_conditions(Node *node, List **conditions)
{
	if (node == NULL || IsA(node, RangeTblRef))
		return false;
	if (IsA(node, FromExpr) || IsA(node, JoinExpr) || IsA(node, List))
		return expression_tree_walker(node, gather_conditions, conditions);
	*conditions = list_concat(*conditions, wide_conjuncts(node));
	return false;
}

static List *
conditions_of(const WideDesign *design)
{
	List *conditions = NIL;

	gather_conditions((Node *) design->source->jointree, &conditions);
	return (List *) wide_flatten_aliases(design->asked, (Node *) conditions);
}

static bool
same_condition(Node *a, Node *b)
{
	return equal(a, b) ||
		   (is_opclause(a) && is_opclause(b) &&
			get_commutator(((OpExpr *) a)->opno) == ((OpExpr *) b)->opno &&
			equal(get_leftop(a), get_rightop(b)) && equal(get_rightop(a), get_leftop(b)));
}

static bool
has_conditions(List *conditions, List *wanted)
{
	foreach_ptr(Node, condition, wanted)
	{
		bool found = false;

		foreach_ptr(Node, other, conditions)
			found = found || same_condition(condition, other);
		if (!found)
			return false;
	}
	return true;
}

static bool
same_rows(Match *match)
{
	if (match->host->join->irregular != NULL || match->guest->join->irregular != NULL ||
		has_outer_join(match->host) != has_outer_join(match->guest) || !pair_entries(match))
		return false;
	if (has_outer_join(match->host))
		return equal(translated(match, match->guest->source->jointree),
					 match->host->source->jointree);

	List *ours = translated(match, conditions_of(match->guest));
	List *theirs = conditions_of(match->host);

	return has_conditions(ours, theirs) && has_conditions(theirs, ours);
}

/* ---- The same keys ---- */

static WideDesignColumn *
host_column(const Match *match, const WideDesignColumn *column)
{
	return wide_design_find(match->host, translated(match, column->expr));
}

static bool
same_columns(const Match *match, List *ours, List *theirs)
{
	foreach_ptr(WideDesignColumn, column, ours)
		if (!list_member_ptr(theirs, host_column(match, column)))
			return false;
	return list_length(ours) == list_length(theirs);
}

static bool
lies_as_needed(const Match *match)
{
	const WideDesign *guest = match->guest;
	int directions = 0;

	if (guest->nordered > list_length(match->host->clustering))
		return false;
	for (int i = 0; i < list_length(match->host->clustering); i++)
	{
		const WideDesignColumn *theirs = list_nth(match->host->clustering, i);
		const WideDesignColumn *ours = i < guest->nordered ? list_nth(guest->clustering, i) : NULL;

		/* The host lacks the rows in which that column is NULL, and the guest may want them. */
		if (ours == NULL ? theirs->drops_nulls : host_column(match, ours) != theirs)
			return false;
		if (ours != NULL)
			directions |= 1 << (ours->descending == theirs->descending);
	}
	return directions != 3;
}

static bool
same_keys(const Match *match)
{
	const WideDesign *host = match->host;
	const WideDesign *guest = match->guest;
	bool grouped = host->grain != WIDE_UNGROUPED;

	return grouped == (guest->grain != WIDE_UNGROUPED) &&
		   same_columns(match, guest->partition, host->partition) && lies_as_needed(match) &&
		   (!grouped || same_columns(match, guest->clustering, host->clustering));
}

/* ---- Moving in ---- */

/* Gives the host the guest's columns.  False if ORDER BY would then take one for an output. */
static bool
add_columns(const Match *match)
{
	const Query *asked = match->guest->asked;
	List *ordered = get_sortgrouplist_exprs(
		list_concat_copy(asked->sortClause, asked->distinctClause), asked->targetList);

	foreach_ptr(WideDesignColumn, column, match->guest->columns)
	{
		const WideDesignColumn *theirs = host_column(match, column);

		if (!column->read)
			continue;
		if (theirs == NULL)
			theirs = wide_design_add(match->host, translated(match, column->expr), column->name);
		if (wide_is_among(ordered, column->expr) &&
			wide_names_other_output(match->guest, theirs->name, column->expr))
			return false;
	}
	return true;
}

/* A column that is not read gets a name that no other has. */
static void
take_names(const Match *match, List *columns)
{
	foreach_ptr(WideDesignColumn, column, columns)
	{
		const WideDesignColumn *theirs = host_column(match, column);

		column->name = theirs != NULL ? theirs->name : "?column?";
	}
}

static bool
move_in(WideAdvice *guest, WideAdvice *host)
{
	Match match = {.host = host->design, .guest = guest->design};
	int ncolumns = list_length(host->design->columns);

	if ((host->manual == NULL) != (guest->manual == NULL) || !same_rows(&match) ||
		!same_keys(&match))
		return false;
	if (!add_columns(&match))
	{
		host->design->columns = list_truncate(host->design->columns, ncolumns);
		return false;
	}
	for (int i = ncolumns; i < list_length(host->design->columns); i++)
	{
		Node *expr = (Node *) ((WideDesignColumn *) list_nth(host->design->columns, i))->expr;
		int32 width = IsA(expr, Var)
						  ? get_attavgwidth(
								rt_fetch(((Var *) expr)->varno, host->design->asked->rtable)->relid,
								((Var *) expr)->varattno)
						  : 0;

		host->estimate.row_bytes +=
			width > 0 ? width : get_typavgwidth(exprType(expr), exprTypmod(expr));
	}
	take_names(&match, guest->design->columns);
	take_names(&match, guest->design->ranking);
	guest->host = host;
	host->served = lappend(host->served, guest);
	return true;
}

void
wide_share_tables(List *advices)
{
	List *hosts = NIL;
	int longest = 0;

	foreach_ptr(WideAdvice, advice, advices)
		longest = Max(longest, advice->design->nordered);

	/* Those that ask most of the order choose it. */
	for (int nordered = longest; nordered >= 0; nordered--)
		foreach_ptr(WideAdvice, advice, advices)
		{
			if (advice->design->nordered != nordered)
				continue;
			foreach_ptr(WideAdvice, host, hosts)
				if (move_in(advice, host))
					break;
			if (advice->host == advice)
				hosts = lappend(hosts, advice);
		}
}
