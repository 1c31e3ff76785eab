/*
 * system_columns.c
 *	  Finding the system columns in a query.
 *
 * The executor would read xmin and its like from whatever tuple it had last made
 * of the row, so they are refused before it can.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/heap.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/prep.h"

#include "src/compat.h"
#include "src/fdw/plan/system_columns.h"

static bool
has_column(const Bitmapset *read, int attnum)
{
	return bms_is_member(attnum - FirstLowInvalidHeapAttributeNumber, read);
}

static void
refuse_columns(const Bitmapset *read, Relation table)
{
	for (int attnum = MinTransactionIdAttributeNumber; attnum > TableOidAttributeNumber; attnum--)
		if (has_column(read, attnum))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot read system column \"%s\" of wide table \"%s\"",
						   NameStr(SystemAttributeDefinition((AttrNumber) attnum)->attname),
						   RelationGetRelationName(table)),
					errhint("To tell whether a row has changed, use wide.writetime() or a "
							"version column."));
}

static Bitmapset *
read_by_conditions(RelOptInfo *rel)
{
	Bitmapset *read = NULL;

	foreach_node(RestrictInfo, clause, rel->baserestrictinfo)
		pull_varattnos((Node *) clause->clause, rel->relid, &read);
	return read;
}

void
wide_check_system_columns(RelOptInfo *rel, Relation table)
{
	Bitmapset *read = read_by_conditions(rel);

	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &read);
	refuse_columns(read, table);
	foreach_node(RestrictInfo, clause, rel->baserestrictinfo)
	{
		if (IsA(clause->clause, CurrentOfExpr))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot find rows of wide table \"%s\" by cursor position",
						   RelationGetRelationName(table)),
					errhint("Fetch the key columns or the ctid, and find the row by those."));
	}
}

/* Each target has a list, and they differ only in their ordinary columns. */
void
wide_check_returning(const ModifyTable *plan, Relation table)
{
	Bitmapset *read = NULL;

	if (plan->returningLists == NIL)
		return;
	pull_varattnos(linitial(plan->returningLists), linitial_int(plan->resultRelations), &read);
	refuse_columns(read, table);
	if (has_column(read, SelfItemPointerAttributeNumber))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot return system column \"%s\" from a write to wide table \"%s\"",
					   "ctid", RelationGetRelationName(table)),
				errhint("Return the key columns."));
}

/* A row mark's columns are junk with a name; those that ORDER BY or RETURNING add have none. */
static bool
is_needed_beyond_mark(PlannerInfo *root, RelOptInfo *marked)
{
	Relids needed_by = marked->attr_needed[SelfItemPointerAttributeNumber - marked->min_attr];
	Bitmapset *read = NULL;

	foreach_node(TargetEntry, entry, root->processed_tlist)
	{
		if (!entry->resjunk || entry->resname == NULL)
			pull_varattnos((Node *) entry->expr, marked->relid, &read);
	}
	pull_varattnos(root->parse->havingQual, marked->relid, &read);

	/* Member 0 is the query's output; any other is a join. */
	return has_column(read, SelfItemPointerAttributeNumber) || bms_next_member(needed_by, 0) > 0;
}

bool
wide_reads_ctid(PlannerInfo *root, RelOptInfo *rel)
{
	Bitmapset *output = NULL;

	if (has_column(read_by_conditions(rel), SelfItemPointerAttributeNumber))
		return true;
	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &output);
	if (!has_column(output, SelfItemPointerAttributeNumber))
		return false;

	const PlanRowMark *mark = get_plan_rowmark(root->rowMarks, rel->relid);

	if (mark == NULL)
		return true;

	RelOptInfo *marked = find_base_rel(root, (int) mark->prti);

	/* A member of a UNION ALL does not know who needs its columns. */
	return IS_OTHER_REL(marked) || is_needed_beyond_mark(root, marked);
}
