/*
 * modify.c
 *	  The wrapper's callbacks for writing.
 *
 * The scan has locked each row that reaches an UPDATE or a DELETE, and passes it
 * whole in the "wholerow" column.
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/appendinfo.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/fdw/plan/system_columns.h"
#include "src/fdw/run/modify.h"
#include "src/fdw/run/on_conflict.h"

typedef struct Modify
{
	ModifyTableState *state;
	ResultRelInfo *target;
	EState *estate;
	const WideTable *table;
	WideModifier *modifier;
	WideOnConflict *on_conflict; /* for DO UPDATE */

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

/* A partition may be both updated and routed to, and then has one state for both. */
static void
begin_insert(ModifyTableState *state, ResultRelInfo *target)
{
	Relation rel = target->ri_RelationDesc;
	EState *estate = state->ps.state;
	const ModifyTable *plan = (const ModifyTable *) state->ps.plan;

	if (target->ri_FdwState != NULL || (estate->es_top_eflags & EXEC_FLAG_EXPLAIN_ONLY))
		return;
	if (plan != NULL)
		wide_check_returning(plan, rel);

	/* COPY sets neither a snapshot nor a command. */
	WideWriteStatement statement = {
		.command = state->operation,
		.estate = estate,
		.target = target,
		.snapshot = plan != NULL ? estate->es_snapshot : GetActiveSnapshot(),
		.cid = plan != NULL ? estate->es_output_cid : GetCurrentCommandId(true),
		.options = wide_write_options(),
		.if_new = plan != NULL && plan->onConflictAction != ONCONFLICT_NONE};
	Modify *modify = palloc(sizeof(Modify));

	*modify = (Modify){.state = state,
					   .target = target,
					   .estate = estate,
					   .table = wide_table(rel),
					   .modifier = wide_modifier_begin(&statement)};
	if (plan != NULL && plan->onConflictAction == ONCONFLICT_UPDATE)
		modify->on_conflict = wide_on_conflict_begin(state, target, modify->modifier);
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
	wide_modifier_end(modify->modifier);
	target->ri_FdwState = NULL;
}

static TupleTableSlot *insert_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot,
								  TupleTableSlot *plan_slot);

static void
end_those_fed_by(const PlanState *source, List *targets)
{
	foreach_node(ResultRelInfo, target, targets)
	{
		const Modify *modify = target->ri_FdwState;

		if (modify != NULL && target->ri_FdwRoutine->ExecForeignInsert == insert_row &&
			outerPlanState(modify->state) == source)
			end_modify(source->state, target);
	}
}

/* Stands in for the executor's call of the node that feeds a ModifyTable. */
static TupleTableSlot *
next_source_row(PlanState *source)
{
	if (source->instrument != NULL)
		InstrStartNode(source->instrument);

	TupleTableSlot *row = source->ExecProcNodeReal(source);

	if (source->instrument != NULL)
		InstrStopNode(source->instrument, TupIsNull(row) ? 0 : 1);
	if (TupIsNull(row))
	{
		end_those_fed_by(source, source->state->es_opened_result_relations);
		end_those_fed_by(source, source->state->es_tuple_routing_result_relations);
	}
	return row;
}

/*
 * The executor ends a wrapper's writes after it has stopped measuring the statement,
 * and after its AFTER triggers.  So what is pending is written when the rows run out.
 */
static Modify *
modify_for_row(ResultRelInfo *target)
{
	Modify *modify = target->ri_FdwState;
	PlanState *source = outerPlanState(modify->state);

	if (source != NULL)
		source->ExecProcNode = next_source_row;
	return modify;
}

static TupleTableSlot *
insert_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	const Modify *modify = modify_for_row(target);

	if (modify->on_conflict != NULL)
		return wide_insert_or_update(modify->on_conflict, slot);
	return wide_modifier_insert(modify->modifier, slot) ? slot : NULL;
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

static TupleTableSlot *
update_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Modify *modify = modify_for_row(target);
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	WideKey key = read_old_row(modify, plan_slot);
	bool updated = wide_modifier_update(modify->modifier, key, modify->old_slot, slot);

	MemoryContextSwitchTo(caller);
	return updated ? slot : NULL;
}

void
wide_delete_statics(ResultRelInfo *target, WideKey key)
{
	Modify *modify = target->ri_FdwState;

	if (wide_is_noted(&modify->cleared, key))
		return;
	wide_note_partition(&modify->cleared, key, modify->estate->es_query_cxt);
	wide_writer_delete(wide_modifier_writer(modify->modifier), wide_bare_key(key));
}

WideSweep *
wide_begin_sweep(ResultRelInfo *target, const PlanState *scan)
{
	const Modify *modify = target->ri_FdwState;
	const TriggerDesc *triggers = target->ri_TrigDesc;

	if (outerPlanState(modify->state) != scan || target->ri_projectReturning != NULL ||
		modify->state->mt_transition_capture != NULL ||
		(triggers != NULL && (triggers->trig_delete_before_row || triggers->trig_delete_after_row)))
		return NULL;
	return wide_sweep_begin(wide_modifier_writer(modify->modifier));
}

void
wide_count_swept(ResultRelInfo *target, uint64 count)
{
	const Modify *modify = target->ri_FdwState;

	if (modify->state->canSetTag)
		modify->estate->es_processed += count;
}

void
wide_delete_statics_with_rows(ResultRelInfo *target)
{
	((Modify *) target->ri_FdwState)->statics_with_rows = true;
}

static TupleTableSlot *
delete_row(EState *estate, ResultRelInfo *target, TupleTableSlot *slot, TupleTableSlot *plan_slot)
{
	Modify *modify = modify_for_row(target);
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(estate));
	WideKey key = read_old_row(modify, plan_slot);

	if (modify->statics_with_rows)
		wide_delete_statics(target, key);

	bool deleted = !wide_is_statics(modify->table, key) &&
				   wide_writer_delete(wide_modifier_writer(modify->modifier), key);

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
