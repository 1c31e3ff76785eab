/*
 * lookup.c
 *	  Reaching the tables of a join from one of them, by unique indexes alone.
 *
 * Most writes are to a join's finest table, and each of its rows names one row of each
 * other.  That leaves a planner nothing to choose, and starting an executor would cost
 * more than the reading.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "src/compat.h"
#include "src/query/query.h"
#include "src/view/rows/lookup.h"

/* Adds the key for a column of the index, if an equality of the edge gives its value. */
static bool
add_key(WideLookup *lookup, Relation index, int column, List *edge, int table)
{
	Oid family = index->rd_opfamily[column];

	foreach_ptr(const WideEquality, equality, edge)
	{
		bool is_left = equality->tables[0] == table;
		Oid opno = is_left ? equality->op->opno : get_commutator(equality->op->opno);
		const Var *side = (Var *) wide_unlabelled(wide_equality_side(equality, table));
		int strategy;
		Oid types[2];

		if (!IsA(side, Var) || side->varattno != index->rd_index->indkey.values[column] ||
			equality->op->inputcollid != index->rd_indcollation[column] ||
			get_op_opfamily_strategy(opno, family) != BTEqualStrategyNumber)
			continue;
		get_op_opfamily_properties(opno, family, false, &strategy, &types[0], &types[1]);
		ScanKeyEntryInitialize(&lookup->keys[column], 0, (AttrNumber) (column + 1), strategy,
							   types[1], equality->op->inputcollid, get_opcode(opno), 0);
		lookup->arguments =
			lappend(lookup->arguments, list_nth(equality->op->args, is_left ? 1 : 0));
		lookup->conditions = lappend(lookup->conditions, equality->op);
		return true;
	}
	return false;
}

/* One with indcheckxmin may lack versions that an older snapshot sees. */
static bool
is_usable(Relation index)
{
	return index->rd_rel->relam == BTREE_AM_OID && index->rd_index->indisunique &&
		   index->rd_index->indisvalid && !index->rd_index->indcheckxmin &&
		   RelationGetIndexPredicate(index) == NIL;
}

static WideLookup *
lookup_by(Oid relid, const WideJoin *join, int table, List *edge)
{
	Relation index = index_open(relid, AccessShareLock);
	int nkeys = IndexRelationGetNumberOfKeyAttributes(index);
	WideLookup *lookup = palloc(sizeof(WideLookup));
	bool serves = is_usable(index);

	*lookup =
		(WideLookup){&join->tables[table], relid, palloc(nkeys * sizeof(ScanKeyData)), NIL, NIL};
	for (int i = 0; i < nkeys && serves; i++)
		serves = add_key(lookup, index, i, edge, table);
	index_close(index, AccessShareLock);
	return serves ? lookup : NULL;
}

static WideLookup *
find_lookup(const WideJoin *join, int table, List *edge)
{
	Relation rel = table_open(join->tables[table].relid, AccessShareLock);
	List *indexes = rel->rd_rel->relkind == RELKIND_RELATION ? RelationGetIndexList(rel) : NIL;
	WideLookup *lookup = NULL;

	foreach_oid(index, indexes)
		lookup = lookup != NULL ? lookup : lookup_by(index, join, table, edge);
	table_close(rel, NoLock);
	return lookup;
}

/* Walks the join's tree outward, as far as it can. */
static void
add_lookups(const WideJoin *join, int from, int previous, List **lookups)
{
	for (int to = 0; to < join->ntables; to++)
	{
		int child = join->tables[to].parent == from ? to : from;

		if (to == previous || (child == from && join->tables[from].parent != to))
			continue;

		WideLookup *lookup = find_lookup(join, to, join->tables[child].edge);

		if (lookup == NULL)
			return;
		*lookups = lappend(*lookups, lookup);
		add_lookups(join, to, from, lookups);
	}
}

static bool
is_inner_join_of_tables(const WideJoin *join)
{
	foreach_node(RangeTblEntry, entry, join->query->rtable)
		if (entry->rtekind == RTE_FUNCTION)
			return false;
	return list_length(join->enclosing) == 1 && join->subqueries == NIL;
}

List *
wide_find_lookups(const WideJoin *join, int origin)
{
	List *lookups = NIL;

	if (is_inner_join_of_tables(join))
		add_lookups(join, origin, -1, &lookups);
	return list_length(lookups) == join->ntables - 1 ? lookups : NIL;
}
