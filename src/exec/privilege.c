/*
 * privilege.c
 *	  What a statement on a wide table must be allowed, checked as the executor does.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "catalog/pg_namespace.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "parser/parse_relation.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/exec/privilege.h"
#include "src/types/clock.h"

/* The executor's sets of columns are offset to make room for system columns. */
static Bitmapset *
executor_columns(const Bitmapset *attnums)
{
	Bitmapset *columns = NULL;

	for (int attnum = -1; (attnum = bms_next_member(attnums, attnum)) >= 0;)
		columns = bms_add_member(columns, attnum - FirstLowInvalidHeapAttributeNumber);
	return columns;
}

void
wide_check_privileges(Relation rel, const WidePrivileges *privileges, EState *estate)
{
	Oid schema = RelationGetNamespace(rel);
	RangeTblEntry *rte = makeNode(RangeTblEntry);
	List *tables = list_make1(rte);
	List *permissions = NIL;

	if (object_aclcheck(NamespaceRelationId, schema, GetUserId(), ACL_USAGE) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_SCHEMA, get_namespace_name(schema));

	rte->rtekind = RTE_RELATION;
	rte->relid = RelationGetRelid(rel);
	rte->relkind = rel->rd_rel->relkind;
	rte->rellockmode = privileges->modes == ACL_SELECT ? AccessShareLock : RowExclusiveLock;

	RTEPermissionInfo *wanted = addRTEPermissionInfo(&permissions, rte);

	wanted->requiredPerms = privileges->modes;
	wanted->selectedCols = executor_columns(privileges->selected);
	wanted->insertedCols = executor_columns(privileges->inserted);
	wanted->updatedCols = executor_columns(privileges->updated);
	ExecCheckPermissions(tables, permissions, true);
	if (estate != NULL)
		ExecInitRangeTable(estate, tables, permissions, bms_make_singleton(1));
}

void
wide_check_not_derived(Relation rel)
{
	if (wide_table(rel)->feed.name != NULL)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot change \"%s\", which holds a feed", RelationGetRelationName(rel)));
	if (wide_table(rel)->is_view)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot change wide view \"%s\"", RelationGetRelationName(rel)),
				errhint("Write to the table that it is a view of."));
}

void
wide_check_may_write(Relation rel, const char *command)
{
	PreventCommandIfReadOnly(command);
	PreventCommandIfParallelMode(command);
	wide_check_clock_for_write();
	wide_check_not_derived(rel);
}
