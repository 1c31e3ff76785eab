/*
 * verdict.c
 *	  Whether to leave a query alone, give it an index, or build its copy.
 *
 * A copy is worth its price where it does what no index can: a join, an aggregate,
 * a subquery or a search of an array, for each of many rows.  Where the indexes that
 * exist leave a read only a few rows, neither it nor another index gains anything.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/advise/design/columns.h"
#include "src/advise/design/unique_key.h"
#include "src/advise/judge/counting.h"
#include "src/advise/judge/indexes.h"
#include "src/advise/judge/upkeep.h"
#include "src/advise/judge/verdict.h"
#include "src/compat.h"
#include "src/query/query.h"

/* A read of this share of a table touches most of its pages, with an index or without. */
#define UNSELECTIVE_SHARE 0.2

/* Sorting so few rows takes less than finding them. */
#define FEW_ROWS 20

/* Fetching so many rows through indexes takes as long as opening a partition of a copy. */
#define FEW_FETCHES 8

/* An average is believed if the largest partition has at most this many times what is few. */
#define SLIGHT_SKEW 5

typedef struct Case
{
	WideDesign *design;
	const WideDesignEstimate *estimate;
	List *scanned; /* the tables of the join of which a read takes more than one row */
	double rows;   /* of the join, for one value of the partition key */
} Case;

static List *
scanned_tables(const WideDesign *design)
{
	const WideJoin *join = design->join;
	Bitmapset *pinned = wide_pinned_tables(join, wide_design_origins(design->partition));
	List *scanned = NIL;

	for (int table = 0; table < join->ntables; table++)
		if (!bms_is_member((int) join->tables[table].rti, pinned))
			scanned = lappend_int(scanned, table);
	return scanned;
}

/* Tables with no rows yet say nothing of the reads to come. */
static bool
reads_fewer(const Case *c, double rows)
{
	foreach_int(table, c->scanned)
		if (!wide_was_analyzed(c->design->join->tables[table].relid))
			return false;
	return c->rows > 0 && c->rows < rows && c->estimate->heaviest <= SLIGHT_SKEW * rows;
}

static bool
is_keyed_by_element(const WideDesign *design)
{
	Bitmapset *read = wide_tables_read((Node *) wide_design_origins(design->partition));

	foreach_int(rti, design->functions)
		if (bms_is_member(rti, read))
			return true;
	return false;
}

/* Whether so many rows have the element that a read of one table, in order, soon has enough. */
static bool
finds_element_soon(const Case *c)
{
	const WideDesign *design = c->design;

	return design->join->ntables == 1 && wide_index_need(design, 0).stops && c->rows > FEW_ROWS &&
		   c->rows >= UNSELECTIVE_SHARE * wide_table_rows(design->join->tables[0].relid);
}

static bool
stores_subquery(const WideDesign *design)
{
	foreach_ptr(WideDesignColumn, column, design->columns)
		if (IsA(column->expr, SubLink) && ((SubLink *) column->expr)->subLinkType != EXISTS_SUBLINK)
			return true;
	return false;
}

/* What the copy does and no index would, as the subject of a sentence; or NULL. */
static const char *
remaining_work(const Case *c)
{
	const WideDesign *design = c->design;

	if (design->join->irregular != NULL)
		return "the work of its FROM";
	if (is_keyed_by_element(design) && !finds_element_soon(c))
		return "a search within arrays";
	if (stores_subquery(design) || (c->scanned != NIL && wide_design_join(design)->hasSubLinks))
		return "a subquery for each row";
	if (c->scanned == NIL || (design->join->ntables == 1 && wide_index_need(design, 0).stops))
		return NULL;
	if (design->ranking != NIL || (design->grain != WIDE_UNGROUPED &&
								   c->estimate->joined >= WIDE_WORTHY_GROUP * c->estimate->rows))
		return psprintf("an aggregate over about %s", wide_rows_text(c->rows));
	if (design->join->ntables > 1)
		return psprintf("a join of %d tables", design->join->ntables);
	return NULL;
}

static const char *
served_text(const WideIndexNeed *need)
{
	if (!need->ordered)
		return "the filter";
	return need->equal != NIL || need->ranged ? "the filter and the order" : "the order";
}

/* Whether an index would only lead to what a scan of the table finds as soon. */
static bool
reads_most(const Case *c, const WideIndexNeed *need)
{
	if (need->ranged || need->stops)
		return false;
	return need->equal == NIL ||
		   (c->rows > FEW_ROWS && c->rows >= UNSELECTIVE_SHARE * c->estimate->joined);
}

static bool
scans_for_want_of(const WideIndexNeed *need)
{
	Oid index;

	return need->equal != NIL && get_rel_relkind(need->relid) != RELKIND_VIEW &&
		   !wide_is_tiny(need->relid) && wide_index_fit(need, &index) == WIDE_INDEX_USELESS;
}

/* ---- A copy ---- */

/* Whether the copy's query has nothing but tables to read. */
static bool
is_plain(const WideDesign *design)
{
	return design->join->irregular == NULL && design->functions == NIL &&
		   !wide_design_source(design)->hasSubLinks;
}

/* The index that would do most for the query as it is, if it lacks one. */
static bool
find_missing_index(const Case *c, WideIndexNeed *need)
{
	Oid index;

	foreach_int(table, c->scanned)
	{
		*need = wide_index_need(c->design, table);

		/* An order helps only if the read then stops early, and alone only if nothing filters. */
		bool stops = need->stops && c->rows > FEW_ROWS;

		if ((need->equal != NIL || wide_design_is_one_partition(c->design)) &&
			!wide_is_tiny(need->relid) && !reads_most(c, need) &&
			wide_index_fit(need, &index) < (stops ? WIDE_INDEX_SERVES : WIDE_INDEX_FILTERS))
			return true;
	}
	return false;
}

/* A change to one table is traced to the rows of the next through these. */
static List *
missing_join_indexes(const WideDesign *design, const WideIndexNeed *proposed)
{
	const WideJoin *join = wide_whole_join(wide_design_source(design));
	List *statements = NIL;

	for (int table = 0; table < join->ntables; table++)
		for (int from = 0; from < join->ntables; from++)
		{
			WideIndexNeed need = wide_lookup_need(join, table, from);

			if (scans_for_want_of(&need) && !(proposed != NULL && proposed->equal != NIL &&
											  wide_is_among(need.equal, linitial(proposed->equal))))
				statements =
					list_append_unique(statements, makeString(wide_index_statement(&need)));
		}
	return statements;
}

/* Whether each read joins one row, and only once, to the many rows of another table. */
static bool
joins_once(const Case *c)
{
	const WideDesign *design = c->design;

	return list_length(c->scanned) == 1 && design->join->ntables > 1 && is_plain(design) &&
		   design->grain == WIDE_UNGROUPED;
}

static WideVerdict
for_copy(const Case *c, const char *work)
{
	WideIndexNeed need;
	bool missing = find_missing_index(c, &need);
	List *for_upkeep = missing_join_indexes(c->design, missing ? &need : NULL);
	char *reason = psprintf("because %s would remain with any index.", work);

	if (!missing && for_upkeep == NIL && is_plain(c->design) &&
		reads_fewer(c, (double) FEW_FETCHES / list_length(c->scanned)))
		return (WideVerdict){"leave",
							 psprintf("because a read takes only about %s, which a copy would "
									  "give no sooner. Ask again when that has grown.",
									  wide_rows_text(c->rows))};
	foreach_ptr(String, statement, for_upkeep)
		wide_design_note(c->design,
						 "index: a change to one table is traced through the join, which scans "
						 "another for want of %s",
						 strVal(statement));
	if (joins_once(c))
		reason = psprintf(
			"%s It is done once for each read, so expect to save pages more than time.", reason);
	if (missing)
		reason = psprintf("%s An index would serve %s for less, so measure that too: %s", reason,
						  served_text(&need), wide_index_statement(&need));
	return (WideVerdict){"copy", reason};
}

/* ---- One table ---- */

static WideVerdict
for_table(const Case *c, int table)
{
	WideIndexNeed need = wide_index_need(c->design, table);
	const char *name = quote_identifier(get_rel_name(need.relid));
	Oid index;

	if (need.equal == NIL && need.then == NIL)
		return (WideVerdict){"leave",
							 psprintf("because it needs all of %s, and a copy would have about "
									  "as many rows.",
									  name)};

	WideIndexFit fit = wide_index_fit(&need, &index);

	if (fit == WIDE_INDEX_SERVES)
		return (WideVerdict){"leave",
							 psprintf("because index %s serves %s.",
									  quote_identifier(get_rel_name(index)), served_text(&need))};
	if (wide_is_tiny(need.relid))
		return (WideVerdict){"leave",
							 psprintf("because %s is so small that reading all of it is as "
									  "quick as an index. Ask again when it has grown.",
									  name)};
	if (reads_most(c, &need))
		return (WideVerdict){"leave",
							 psprintf("because it needs about %s, too much of %s for an index "
									  "to help.",
									  wide_rows_text(c->rows), name)};
	if (fit == WIDE_INDEX_FILTERS && need.ordered && !need.stops && reads_fewer(c, FEW_ROWS))
		return (WideVerdict){
			"leave", psprintf("because index %s serves the filter, and leaves only about %s "
							  "to sort. Ask again when that has grown.",
							  quote_identifier(get_rel_name(index)), wide_rows_text(c->rows))};
	return (WideVerdict){
		"index",
		psprintf("because one btree would serve %s%s: %s", served_text(&need),
				 fit == WIDE_INDEX_FILTERS && reads_fewer(c, FEW_ROWS)
					 ? psprintf(", though it gains little while index %s leaves about %s",
								quote_identifier(get_rel_name(index)), wide_rows_text(c->rows))
					 : "",
				 wide_index_statement(&need))};
}

/* The query's own tables are well served, but those of its subqueries may not be. */
static WideVerdict
for_subqueries(const WideDesign *design, WideVerdict otherwise)
{
	const WideJoin *join = wide_whole_join(design->asked);

	for (int table = 0; table < join->ntables; table++)
	{
		WideIndexNeed need = wide_subquery_need(join, table);

		if (join->tables[table].hidden && scans_for_want_of(&need))
			return (WideVerdict){"index", psprintf("because one btree would serve its subquery: %s",
												   wide_index_statement(&need))};
	}
	return otherwise;
}

WideVerdict
wide_verdict(WideDesign *design, const WideDesignEstimate *estimate)
{
	Case c = {design, estimate, scanned_tables(design),
			  estimate->joined / Max(estimate->partitions, 1)};
	const char *work = remaining_work(&c);

	if (work != NULL)
		return for_copy(&c, work);

	WideVerdict verdict = {"leave",
						   design->join->ntables == 1
							   ? "because a unique index finds its one row."
							   : "because a unique index finds its one row of each table."};

	if (c.scanned != NIL)
		verdict = for_table(&c, linitial_int(c.scanned));
	return strcmp(verdict.name, "leave") == 0 ? for_subqueries(design, verdict) : verdict;
}
