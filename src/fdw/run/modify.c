/*
 * modify.c
 *	  The wrapper's callbacks for writing.
 *
 * The scan has locked each row that reaches an UPDATE or a DELETE, and passes it
 * whole in the "wholerow" column.  PostgreSQL checks no constraint of a foreign
 * table, so that is done here, on the row as it will be stored.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "executor/nodeModifyTable.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "src/fdw/run/modify.h"
#include "src/row/writer.h"
#include "src/view/keyed/follow.h"

typedef struct Modify
{
	ResultRelInfo *target;
	EState *estate;
	CmdType operation;
	bool do_nothing;
	bool may_read; /* the table that the statement names */
	const WideTable *table;
	WideWriteOptions options;
	WideWriter *writer;
	WideFollower *follower;
	bool ending;

	/* For inserts; set at the first, when the executor has finished with the target. */
	bool insert_planned;
	WideInsertMode mode;
	Bitmapset *listed;
	Bitmapset *unlisted;

	/* For updates and deletes. */
	TupleTableSlot *old_slot;
	StringInfoData old_key;
	bool statics_with_rows;
	StringInfoData cleared; /* the last partition whose statics were deleted */
} Modify;

static void
add_update_targets(PlannerInfo *root, Index rtindex, RangeTblEntry *rte, Relation rel)
{
	/* PostgreSQL adds it for UPDATE by itself. */
	if (root->parse->commandType == CMD_DELETE)
		add_row_identity_var(
			root, makeVar((int) rtindex, InvalidAttrNumber, RECORDOID, -1, InvalidOid, 0), rtindex,
			"wholerow");
}

static void
check_constraints(const Modify *modify, TupleTableSlot *slot, bool check_partition)
{
	Relation rel = modify->target->ri_RelationDesc;

	if (RelationGetDescr(rel)->constr != NULL)
		ExecConstraints(modify->target, slot, modify->estate);
	if (check_partition && rel->rd_rel->relispartition)
		ExecPartitionCheck(modify->target, slot, modify->estate, true);
}

/*
 * PostgreSQL shows a failing row's assigned columns to whoever assigned them.
 * But one that lost to a later write time has the stored value.
 */
static void
hide_failing_row(void *arg)
{
	if (geterrcode() == ERRCODE_CHECK_VIOLATION || geterrcode() == ERRCODE_NOT_NULL_VIOLATION)
		errdetail("Only a role with SELECT on the table is shown the failing row.");
}

static void
check_merged_row(const Modify *modify, TupleTableSlot *slot)
{
	ErrorContextCallback hide = {error_context_stack, hide_failing_row, NULL};

	if (!modify->may_read)
		error_context_stack = &hide;
	check_constraints(modify, slot, true);
	error_context_stack = hide.previous;
}

static void
complete_row(void *arg, TupleTableSlot *slot)
{
	Modify *modify = arg;
	Relation rel = modify->target->ri_RelationDesc;
	const TupleConstr *constraints = RelationGetDescr(rel)->constr;

	/* No row is in flight then, and nobody else resets the context between these. */
	if (modify->ending)
		ResetPerTupleExprContext(modify->estate);

	slot->tts_tableOid = RelationGetRelid(rel);
	if (constraints != NULL && constraints->has_generated_stored)
		ExecComputeStoredGenerated(modify->target, modify->estate, slot,
								   modify->operation == CMD_UPDATE ? CMD_UPDATE : CMD_INSERT);
	check_merged_row(modify, slot);
}

static void
follow_change(void *arg, const LsmRecord *before, const LsmRecord *after)
{
	wide_follower_changed(((Modify *) arg)->follower, before, after);
}

/* A partition may be both updated and routed to, and then has one state for both. */
static void
begin_insert(ModifyTableState *state, ResultRelInfo *target)
{
	Relation rel = target->ri_RelationDesc;
	EState *estate = state->ps.state;
	const ModifyTable *plan = (const ModifyTable *) state->ps.plan;

	if (target->ri_FdwState != NULL || (estate->es_top_eflags & EXEC_FLAG_EXPLAIN_ONLY))
		return;
	wide_check_writable(rel);

	/* COPY sets neither of these. */
	Snapshot snapshot = plan != NULL ? estate->es_snapshot : GetActiveSnapshot();
	CommandId cid = plan != NULL ? estate->es_output_cid : GetCurrentCommandId(true);
	const ResultRelInfo *named =
		target->ri_RootResultRelInfo ? target->ri_RootResultRelInfo : target;
	Modify *modify = palloc0(sizeof(Modify));

	modify->target = target;
	modify->estate = estate;
	modify->operation = state->operation;
	modify->do_nothing = plan != NULL && plan->onConflictAction == ONCONFLICT_NOTHING;
	modify->may_read = pg_class_aclcheck(RelationGetRelid(named->ri_RelationDesc), GetUserId(),
										 ACL_SELECT) == ACLCHECK_OK;
	modify->table = wide_table(rel);
	modify->options = wide_write_options();
	modify->follower = wide_follower_begin(rel, snapshot, cid);

	WideWriteHooks hooks = {complete_row, modify->follower != NULL ? follow_change : NULL, modify};

	modify->writer = wide_writer_begin(rel, snapshot, cid, &modify->options, &hooks);
	target->ri_FdwState = modify;
}

static void
begin_modify(ModifyTableState *state, ResultRelInfo *target, List *private, int index, int eflags)
{
	begin_insert(state, target);
}

static void
end_modify(EState *estate, ResultRelInfo *target)
{
	Modify *modify = target->ri_FdwState;

	if (modify == NULL)
		return;
	modify->ending = true;
	wide_writer_end(modify->writer);
	if (modify->follower != NULL)
		wide_follower_end(modify->follower);
	target->ri_FdwState = NULL;
}

/* The executor's sets of columns are offset to make room for system columns. */
static bool
names_column(const Bitmapset *columns, AttrNumber attnum)
{
	return bms_is_member(attnum - FirstLowInvalidHeapAttributeNumber, columns);
}

/* A row that is routed to a partition has had the defaults of the table that was named. */
static bool
has_default(const ResultRelInfo *target, Form_pg_attribute attribute)
{
	if (attribute->attgenerated)
		return true;
	if (target->ri_RootResultRelInfo != NULL)
	{
		Relation root = target->ri_RootResultRelInfo->ri_RelationDesc;
		AttrNumber attnum = get_attnum(RelationGetRelid(root), NameStr(attribute->attname));

		attribute = TupleDescAttr(RelationGetDescr(root), attnum - 1);
	}
	return attribute->atthasdef || attribute->attidentity ||
		   get_typdefault(attribute->atttypid) != NULL;
}

/* Whether anything will look at the row as it is stored. */
static bool
needs_merged_row(const Modify *modify)
{
	const ResultRelInfo *target = modify->target;
	int attnum = -1;

	while ((attnum = bms_next_member(modify->unlisted, attnum)) >= 0)
		if (modify->table->columns[attnum - 1].constrained ||
			(target->ri_RelationDesc->rd_rel->relispartition &&
			 target->ri_RootResultRelInfo == NULL))
			return true;
	return target->ri_projectReturning != NULL || target->ri_WithCheckOptions != NIL ||
		   (target->ri_TrigDesc != NULL && target->ri_TrigDesc->trig_insert_after_row) ||
		   modify->options.statics_only;
}

/* A row that an UPDATE moves here from another partition is whole, and must be new. */
static void
plan_insert(Modify *modify)
{
	MemoryContext caller = MemoryContextSwitchTo(modify->estate->es_query_cxt);
	TupleDesc descriptor = RelationGetDescr(modify->target->ri_RelationDesc);
	Bitmapset *named = ExecGetInsertedCols(modify->target, modify->estate);
	bool moved_here = modify->operation != CMD_INSERT;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attisdropped || modify->table->columns[i].key_index >= 0)
			continue;
		if (moved_here || names_column(named, attribute->attnum) ||
			has_default(modify->target, attribute))
			modify->listed = bms_add_member(modify->listed, attribute->attnum);
		else
			modify->unlisted = bms_add_member(modify->unlisted, attribute->attnum);
	}

	if (modify->do_nothing || moved_here)
		modify->mode = WIDE_INSERT_IF_NEW;
	else
		modify->mode = needs_merged_row(modify) ? WIDE_INSERT_NOW : WIDE_INSERT_DEFERRED;
	modify->insert_planned = true;
	MemoryContextSwitchTo(caller);
}

/* A trigger, or a view's default, may have set a column that the statement does not list. */
static Bitmapset *
columns_to_insert(const Modify *modify, TupleTableSlot *slot)
{
	Bitmapset *columns = modify->listed;
	int attnum = -1;

	while ((attnum = bms_next_member(modify->unlisted, attnum)) >= 0)
		if (!slot_attisnull(slot, attnum))
			columns =
				bms_add_member(columns == modify->listed ? bms_copy(columns) : columns, attnum);
	return columns;
}

static TupleTableSlot *
insert_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Modify *modify = target->ri_FdwState;

	if (unlikely(!modify->insert_planned))
		plan_insert(modify);

	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	Bitmapset *columns = columns_to_insert(modify, slot);
	WideInsertMode mode = modify->mode;

	if (mode == WIDE_INSERT_DEFERRED && columns != modify->listed)
		mode = WIDE_INSERT_NOW;
	if (mode == WIDE_INSERT_DEFERRED || (mode == WIDE_INSERT_IF_NEW && !modify->table->has_statics))
		check_constraints(modify, slot,
						  target->ri_RootResultRelInfo == NULL || target->ri_TrigDesc != NULL);

	bool inserted = wide_writer_insert(modify->writer, slot, columns, mode);

	MemoryContextSwitchTo(caller);
	if (!inserted && !modify->do_nothing)
		wide_report_duplicate_key(target->ri_RelationDesc);
	return inserted ? slot : NULL;
}

/* Puts the row that the scan found in old_slot.  Its key is bare if it stands for lone statics. */
static WideKey
read_old_row(Modify *modify, TupleTableSlot *plan_slot)
{
	Relation rel = modify->target->ri_RelationDesc;
	bool isnull;
	Datum row = ExecGetJunkAttribute(plan_slot, modify->target->ri_RowIdAttNo, &isnull);

	if (isnull)
		elog(ERROR, "wholerow is NULL");
	if (modify->old_slot == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(modify->estate->es_query_cxt);

		modify->old_slot =
			ExecInitExtraTupleSlot(modify->estate, RelationGetDescr(rel), &TTSOpsVirtual);
		initStringInfo(&modify->old_key);
		MemoryContextSwitchTo(caller);
	}
	ExecStoreHeapTupleDatum(PointerGetDatum(DatumGetHeapTupleHeader(row)), modify->old_slot);

	const WideTable *table = modify->table;
	const bool *nulls = modify->old_slot->tts_isnull;
	bool lone = modify->statics_with_rows && nulls[table->keys[table->nkeys - 1].attnum - 1];

	return wide_row_key_prefix(rel, table, lone ? table->npartition : table->nkeys,
							   modify->old_slot->tts_values, nulls, &modify->old_key);
}

static bool
differs(TupleTableSlot *before, TupleTableSlot *after, Form_pg_attribute attribute)
{
	bool was_null;
	bool is_null;
	Datum old = slot_getattr(before, attribute->attnum, &was_null);
	Datum new = slot_getattr(after, attribute->attnum, &is_null);

	if (was_null || is_null)
		return was_null != is_null;
	return !datum_image_eq(old, new, attribute->attbyval, attribute->attlen);
}

/* Those that the statement assigns, and those that a trigger has changed. */
static Bitmapset *
columns_to_update(const Modify *modify, TupleTableSlot *slot)
{
	ResultRelInfo *target = modify->target;
	TupleDesc descriptor = RelationGetDescr(target->ri_RelationDesc);
	Bitmapset *named = ExecGetAllUpdatedCols(target, modify->estate);
	bool triggered = target->ri_TrigDesc != NULL && target->ri_TrigDesc->trig_update_before_row;
	Bitmapset *columns = NULL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (names_column(named, attribute->attnum) ||
			(triggered && !attribute->attisdropped && differs(modify->old_slot, slot, attribute)))
			columns = bms_add_member(columns, attribute->attnum);
	}
	return columns;
}

static TupleTableSlot *
update_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Modify *modify = target->ri_FdwState;
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	WideKey key = read_old_row(modify, plan_slot);
	bool updated = wide_writer_update(modify->writer, key, slot, columns_to_update(modify, slot));

	MemoryContextSwitchTo(caller);
	return updated ? slot : NULL;
}

bool
wide_updates_statics(ResultRelInfo *target, EState *estate)
{
	const WideTable *table = wide_table(target->ri_RelationDesc);

	for (int i = 0; table->has_statics && i < table->natts; i++)
		if (table->columns[i].is_static &&
			names_column(ExecGetUpdatedCols(target, estate), (AttrNumber) (i + 1)))
			return true;
	return false;
}

void
wide_delete_statics(ResultRelInfo *target, WideKey key)
{
	Modify *modify = target->ri_FdwState;
	StringInfo cleared = &modify->cleared;

	if (cleared->len == (int) key.partition_len &&
		memcmp(cleared->data, key.bytes.data, key.partition_len) == 0)
		return;
	if (cleared->data == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(modify->estate->es_query_cxt);

		initStringInfo(cleared);
		MemoryContextSwitchTo(caller);
	}
	resetStringInfo(cleared);
	appendBinaryStringInfo(cleared, (const char *) key.bytes.data, (int) key.partition_len);
	wide_writer_delete(modify->writer, wide_bare_key(key));
}

void
wide_delete_statics_with_rows(ResultRelInfo *target)
{
	((Modify *) target->ri_FdwState)->statics_with_rows = true;
}

static TupleTableSlot *
delete_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Modify *modify = target->ri_FdwState;
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	WideKey key = read_old_row(modify, plan_slot);

	if (modify->statics_with_rows)
		wide_delete_statics(target, key);

	bool deleted = !wide_is_statics(modify->table, key) && wide_writer_delete(modify->writer, key);

	MemoryContextSwitchTo(caller);
	if (deleted && target->ri_projectReturning != NULL)
		ExecCopySlot(slot, modify->old_slot);
	return deleted ? slot : NULL;
}

void
wide_add_modify_routines(FdwRoutine *routine)
{
	routine->AddForeignUpdateTargets = add_update_targets;
	routine->BeginForeignModify = begin_modify;
	routine->BeginForeignInsert = begin_insert;
	routine->ExecForeignInsert = insert_row;
	routine->ExecForeignUpdate = update_row;
	routine->ExecForeignDelete = delete_row;
	routine->EndForeignModify = end_modify;
	routine->EndForeignInsert = end_modify;
}
