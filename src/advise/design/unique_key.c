/*
 * unique_key.c
 *	  Making a design's key unique, so that no two rows of its query merge.
 *
 * A key is unique if it pins one row of every table.  It pins a table if all of
 * one of the table's unique keys is known; a column is known if it is in the key,
 * is of a pinned table, or is joined to what is known.  Only constraints count:
 * data that happens to be unique today proves nothing.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/key_choice.h"
#include "src/advise/design/nulls.h"
#include "src/advise/design/searches.h"
#include "src/advise/design/unique_key.h"
#include "src/compat.h"
#include "src/query/query.h"

typedef struct Knowledge
{
	List *known;	   /* expressions */
	Bitmapset *pinned; /* range table indexes */
} Knowledge;

/* A unique key that could be added.  The fields after it say how good it is, in order. */
typedef struct Candidate
{
	int table;
	List *missing; /* the parts of it that are not known yet */
	int pins;
	int unselected; /* how many of those parts the query does not return anyway */
} Candidate;

static bool
is_known(const Knowledge *knowledge, Expr *expr)
{
	return wide_is_among(knowledge->known, expr) ||
		   bms_is_subset(wide_tables_read((Node *) expr), knowledge->pinned);
}

static List *
unknown_parts(const Knowledge *knowledge, List *expressions)
{
	List *unknown = NIL;
	ListCell *cell;

	foreach(cell, expressions)
		if (!is_known(knowledge, lfirst(cell)))
			unknown = lappend(unknown, lfirst(cell));
	return unknown;
}

/* A left join's equality tells of its right side only: the left is there without it. */
static bool
follow_equalities(const WideJoin *join, Knowledge *knowledge)
{
	int before = list_length(knowledge->known);
	ListCell *cell;

	foreach(cell, join->equalities)
	{
		const WideEquality *equality = lfirst(cell);

		for (int side = 0; side < 2; side++)
		{
			Expr *expr = list_nth(equality->op->args, side);

			if (join->tables[equality->tables[side]].group == equality->group &&
				!is_known(knowledge, expr) &&
				is_known(knowledge, list_nth(equality->op->args, 1 - side)))
				knowledge->known = lappend(knowledge->known, expr);
		}
	}
	return list_length(knowledge->known) > before;
}

static bool
pin_tables(const WideJoin *join, Knowledge *knowledge)
{
	int before = bms_num_members(knowledge->pinned);
	ListCell *cell;

	for (int table = 0; table < join->ntables; table++)
		foreach(cell, wide_unique_keys(join, table))
			if (unknown_parts(knowledge, lfirst(cell)) == NIL)
				knowledge->pinned =
					bms_add_member(knowledge->pinned, (int) join->tables[table].rti);
	return bms_num_members(knowledge->pinned) > before;
}

static Knowledge
deduce(const WideJoin *join, List *given)
{
	Knowledge knowledge = {list_copy(given), NULL};

	while (follow_equalities(join, &knowledge) || pin_tables(join, &knowledge))
		continue;
	return knowledge;
}

bool
wide_determines(const WideJoin *join, List *given, List *wanted)
{
	Knowledge knowledge = deduce(join, given);

	return unknown_parts(&knowledge, wanted) == NIL;
}

Bitmapset *
wide_pinned_tables(const WideJoin *join, List *given)
{
	return deduce(join, given).pinned;
}

bool
wide_pins_all(const WideJoin *join, List *given)
{
	return bms_num_members(wide_pinned_tables(join, given)) == join->ntables;
}

/* ---- Choosing what to add ---- */

static bool
is_selected(const WideDesign *design, Expr *expr)
{
	ListCell *cell;

	foreach(cell, design->asked->targetList)
		if (wide_same_expression(lfirst_node(TargetEntry, cell)->expr, expr))
			return true;
	return false;
}

static bool
is_better(const Candidate *a, const Candidate *b)
{
	if (a->pins != b->pins)
		return a->pins > b->pins;
	if (list_length(a->missing) != list_length(b->missing))
		return list_length(a->missing) < list_length(b->missing);
	return a->unselected < b->unselected;
}

/* It pins nothing if no unique key can help. */
static Candidate
best_candidate(const WideDesign *design, const Knowledge *knowledge)
{
	const WideJoin *join = design->join;
	Candidate best = {0};
	ListCell *key;
	ListCell *part;

	for (int table = 0; table < join->ntables; table++)
		foreach(key, wide_unique_keys(join, table))
		{
			Candidate candidate = {table, unknown_parts(knowledge, lfirst(key)), 0, 0};

			if (candidate.missing == NIL || !wide_are_declared_not_null(design, candidate.missing))
				continue;
			foreach(part, candidate.missing)
				candidate.unselected += !is_selected(design, lfirst(part));
			candidate.pins = bms_num_members(
				deduce(join, list_concat_copy(knowledge->known, candidate.missing)).pinned);
			if (is_better(&candidate, &best))
				best = candidate;
		}
	return best;
}

WideDesignColumn *
wide_append_to_key(WideDesign *design, Expr *expr, Expr *origin)
{
	WideDesignColumn *column = wide_design_column(design, expr);

	column->origin = origin;
	column->descending =
		design->clustering != NIL && ((WideDesignColumn *) llast(design->clustering))->descending;
	design->clustering = lappend(design->clustering, column);
	return column;
}

static char *
key_so_far(const WideDesign *design)
{
	return wide_design_key_text(list_concat_copy(design->partition, design->clustering), false);
}

/*
 * A row for which a left join found nothing must have a key too.  Any value will
 * do, even one in use, since no other row has the same left side.
 */
static void
add_candidate(WideDesign *design, const Candidate *candidate)
{
	const WideJoinTable *table = &design->join->tables[candidate->table];
	char *key = key_so_far(design);
	List *added = NIL;
	ListCell *cell;

	foreach(cell, candidate->missing)
	{
		Expr *expr = wide_as_key(lfirst(cell));

		added = lappend(added, wide_append_to_key(
								   design, table->group == 0 ? expr : wide_with_placeholder(expr),
								   lfirst(cell)));
	}
	wide_design_note(design,
					 "tiebreaker: two rows of %s can have the same (%s), and one would overwrite "
					 "the other, so the key goes on with %s.",
					 get_rel_name(table->relid), key, wide_design_key_text(added, false));
}

static void
number_rows(WideDesign *design)
{
	WindowFunc *number = makeNode(WindowFunc);
	WindowClause *window = makeNode(WindowClause);
	char *key = key_so_far(design);

	number->winfnoid = F_ROW_NUMBER;
	number->wintype = INT8OID;
	number->winref = window->winref = 1;
	number->location = -1;
	window->frameOptions = FRAMEOPTION_DEFAULTS;
	wide_design_add(design, (Expr *) number, "row_number");
	design->source->windowClause = list_make1(window);
	wide_design_note(design,
					 "tiebreaker: no primary key shows that (%s) is unique, so the key goes on "
					 "with %s, which counts the rows.",
					 key, wide_append_to_key(design, (Expr *) number, (Expr *) number)->name);
}

/*
 * Tells apart the rows that a function gives for one row of the tables.  The entry's
 * names stay as they are, so that the joins above it take the column for a new one.
 */
static void
add_ordinality(WideDesign *design, int rti)
{
	RangeTblEntry *entry = rt_fetch(rti, design->asked->rtable);
	char *key = key_so_far(design);
	AttrNumber attnum = 1;

	foreach_node(RangeTblFunction, function, entry->functions)
		attnum += function->funccolcount;
	entry->funcordinality = true;

	Expr *number = (Expr *) makeVar(rti, attnum, INT8OID, -1, InvalidOid, 0);
	bool optional = list_length(design->join->enclosing) > 1;

	if (!wide_is_among(wide_design_origins(design->clustering), number))
		wide_design_note(
			design,
			"tiebreaker: %s can repeat a value, which would repeat (%s), so the key "
			"goes on with %s.",
			entry->eref->aliasname, key,
			wide_append_to_key(design, optional ? wide_with_placeholder(number) : number, number)
				->name);
}

static bool
pin_every_table(WideDesign *design)
{
	const WideJoin *join = design->join;

	while (join->irregular == NULL)
	{
		Knowledge knowledge = deduce(
			join, wide_design_origins(list_concat_copy(design->partition, design->clustering)));

		if (bms_num_members(knowledge.pinned) == join->ntables)
			return true;

		Candidate candidate = best_candidate(design, &knowledge);

		if (candidate.pins == 0)
			break;
		add_candidate(design, &candidate);
	}
	return false;
}

void
wide_break_ties(WideDesign *design)
{
	if (!pin_every_table(design))
	{
		number_rows(design);
		return;
	}

	List *partition = wide_design_origins(design->partition);

	foreach_int(rti, design->functions)
		if (!wide_unnests_distinct(rt_fetch(rti, design->asked->rtable)) ||
			!wide_is_among(partition, (Expr *) makeVar(rti, 1, InvalidOid, -1, InvalidOid, 0)))
			add_ordinality(design, rti);
}
