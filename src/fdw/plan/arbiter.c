/*
 * arbiter.c
 *	  Letting a wide table's key be the target of ON CONFLICT.
 *
 * The planner looks for a unique index on the target's columns, and asks the wrapper
 * nothing first.  So where those columns are the key we take the target away, and the
 * wrapper finds the conflicts itself.  That needs the library to be loaded already.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_inherits.h"
#include "optimizer/planner.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/fdw/plan/arbiter.h"
#include "src/row/key_text.h"

static create_upper_paths_hook_type next_hook = NULL;

/*
 * The tables that rows may go to, if they are all wide.  A new partition invalidates
 * only its own parent, so the plan must depend on every level.
 */
static List *
wide_leaves(PlannerGlobal *plan, const RangeTblEntry *target)
{
	List *leaves = NIL;

	if (target->relkind != RELKIND_PARTITIONED_TABLE)
		return wide_is_wide(target->relid) ? list_make1_oid(target->relid) : NIL;

	foreach_oid(relid, find_all_inheritors(target->relid, NoLock, NULL))
	{
		plan->relationOids = lappend_oid(plan->relationOids, relid);
		if (get_rel_relkind(relid) == RELKIND_PARTITIONED_TABLE)
			continue;
		if (!wide_is_wide(relid))
			return NIL;
		leaves = lappend_oid(leaves, relid);
	}
	return leaves;
}

/* Columns are matched by name, since a partition may number them otherwise. */
static bool
is_key(const WideTable *table, Oid named, List *elements)
{
	Bitmapset *columns = NULL;

	foreach_node(InferenceElem, element, elements)
	{
		const Var *column = (const Var *) element->expr;

		if (!IsA(column, Var) || column->varattno <= 0 || OidIsValid(element->inferopclass))
			return false;

		AttrNumber attnum = get_attnum(table->relid, get_attname(named, column->varattno, false));

		if (table->columns[attnum - 1].key_index < 0)
			return false;
		columns = bms_add_member(columns, attnum);
	}
	return bms_num_members(columns) == table->nkeys;
}

static void
require_key(Oid relid, Oid named, List *elements)
{
	Relation rel = table_open(relid, RowExclusiveLock);
	const WideTable *table = wide_table(rel);

	if (!is_key(table, named, elements))
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
				errmsg("the ON CONFLICT specification is not the key of wide table \"%s\"",
					   RelationGetRelationName(rel)),
				errhint("Write ON CONFLICT (%s).", wide_key_names(rel, table->nkeys)));
	table_close(rel, NoLock);
}

static void
accept_key(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input, RelOptInfo *output,
		   void *extra)
{
	OnConflictExpr *clause = root->parse->onConflict;

	if (next_hook != NULL)
		next_hook(root, stage, input, output, extra);
	if (stage != UPPERREL_FINAL || clause == NULL || clause->arbiterElems == NIL)
		return;

	const RangeTblEntry *target = rt_fetch(root->parse->resultRelation, root->parse->rtable);
	List *leaves = wide_leaves(root->glob, target);

	foreach_oid(relid, leaves)
		require_key(relid, target->relid, clause->arbiterElems);
	if (leaves != NIL)
	{
		clause->arbiterElems = NIL;
		clause->arbiterWhere = NULL;
	}
}

void
wide_install_arbiter_hook(void)
{
	next_hook = create_upper_paths_hook;
	create_upper_paths_hook = accept_key;
}
