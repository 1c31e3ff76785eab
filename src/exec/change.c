/*
 * change.c
 *	  Changing the rows of a wide table, for callers that have no SQL statement.
 *
 * This is the part of the executor that lies above the wrapper's callbacks, with
 * no plan: it checks privileges and fires triggers around a modifier.
 */
#include "postgres.h"

#include "access/xact.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "executor/nodeModifyTable.h"
#include "miscadmin.h"
#include "tcop/cmdtag.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/exec/change.h"
#include "src/exec/modifier.h"
#include "src/exec/privilege.h"
#include "src/exec/values.h"
#include "src/range/cursor.h"
#include "src/row/delete_many.h"
#include "src/types/clock.h"

typedef struct Execution
{
	Relation rel;
	const WideTable *table;
	const WideChange *change;
	EState *estate;
	ResultRelInfo *target;
	const TriggerDesc *triggers; /* all false if there are none */
	WideModifier *modifier;
	MemoryContext caller;
} Execution;

static const char *
command_name(CmdType command)
{
	return command == CMD_INSERT ? "INSERT" : command == CMD_UPDATE ? "UPDATE" : "DELETE";
}

static AclMode
command_privilege(CmdType command)
{
	return command == CMD_INSERT ? ACL_INSERT : command == CMD_UPDATE ? ACL_UPDATE : ACL_DELETE;
}

static int
key_length(const WideTable *table, const WideChange *change)
{
	return change->options.statics_only || change->ranges != NULL ? table->npartition
																  : table->nkeys;
}

/* Finding a row by its key reads the key, as a WHERE would. */
static WidePrivileges
privileges_for(const WideTable *table, const WideChange *change)
{
	Bitmapset *selected = bms_copy(change->read);

	for (int i = 0; change->command != CMD_INSERT && i < key_length(table, change); i++)
		selected = bms_add_member(selected, table->keys[i].attnum);
	return (WidePrivileges){
		.modes = command_privilege(change->command) | (selected != NULL ? ACL_SELECT : 0),
		.selected = selected,
		.inserted =
			change->command == CMD_INSERT ? bms_union(change->columns, change->defaulted) : NULL,
		.updated = change->command == CMD_UPDATE ? change->columns : NULL};
}

/* As SPI does for a statement, so that it sees all that the transaction has done. */
static void
take_snapshot(void)
{
	CommandCounterIncrement();
	PushCopiedSnapshot(GetTransactionSnapshot());
	UpdateActiveSnapshotCommandId();
}

/* Leaves the executor's memory as the current context. */
static Execution
begin_execution(Relation rel, const WideChange *change, const WidePrivileges *privileges)
{
	static const TriggerDesc no_triggers;
	Execution execution = {.rel = rel, .table = wide_table(rel), .change = change};

	execution.estate = CreateExecutorState();
	execution.caller = MemoryContextSwitchTo(execution.estate->es_query_cxt);
	wide_check_may_write(rel, command_name(change->command));
	wide_check_privileges(rel, privileges, execution.estate);
	take_snapshot();
	execution.estate->es_snapshot = GetActiveSnapshot();
	execution.estate->es_output_cid = GetCurrentCommandId(true);
	execution.target = makeNode(ResultRelInfo);
	InitResultRelInfo(execution.target, rel, 1, NULL, 0);
	execution.estate->es_opened_result_relations = list_make1(execution.target);
	execution.triggers =
		execution.target->ri_TrigDesc != NULL ? execution.target->ri_TrigDesc : &no_triggers;

	WideWriteStatement statement = {.command = change->command,
									.estate = execution.estate,
									.target = execution.target,
									.snapshot = GetActiveSnapshot(),
									.cid = execution.estate->es_output_cid,
									.options = wide_with_transaction_ttl(change->options),
									.if_new = change->if_new,
									.wants_row = change->returning != NULL};

	execution.modifier = wide_modifier_begin(&statement);
	return execution;
}

static void
end_execution(const Execution *execution)
{
	ExecResetTupleTable(execution->estate->es_tupleTable, false);
	ExecCloseResultRelations(execution->estate);
	MemoryContextSwitchTo(execution->caller);
	FreeExecutorState(execution->estate);
	PopActiveSnapshot();
	CommandCounterIncrement();
}

static TupleTableSlot *
new_slot(const Execution *execution)
{
	return ExecInitExtraTupleSlot(execution->estate, RelationGetDescr(execution->rel),
								  &TTSOpsVirtual);
}

static WideKey
key_of(const Execution *execution)
{
	const WideChange *change = execution->change;

	return wide_row_key_prefix(execution->rel, execution->table,
							   key_length(execution->table, change), change->values, change->nulls,
							   makeStringInfo());
}

static void
compute_generated(const Execution *execution, TupleTableSlot *slot)
{
	const TupleConstr *constraints = RelationGetDescr(execution->rel)->constr;

	if (constraints != NULL && constraints->has_generated_stored)
		ExecComputeStoredGenerated(execution->target, execution->estate, slot,
								   execution->change->command);
}

static void
return_row(const Execution *execution, TupleTableSlot *slot)
{
	if (execution->change->returning != NULL)
		ExecCopySlot(execution->change->returning, slot);
}

static uint64
insert_row(const Execution *execution, TupleTableSlot *slot)
{
	if (execution->triggers->trig_insert_before_row &&
		!ExecBRInsertTriggers(execution->estate, execution->target, slot))
		return 0;
	compute_generated(execution, slot);
	if (!wide_modifier_insert(execution->modifier, slot))
		return 0;
	ExecARInsertTriggers(execution->estate, execution->target, slot, NIL, NULL);
	return_row(execution, slot);
	return 1;
}

static uint64
update_row(const Execution *execution)
{
	TupleTableSlot *old = new_slot(execution);
	TupleTableSlot *slot = new_slot(execution);
	WideKey key = key_of(execution);

	if (!wide_writer_fetch(wide_modifier_writer(execution->modifier), key,
						   wide_updates_statics(execution->target, execution->estate), old))
		return 0;

	wide_form_row(execution->rel, execution->change, old, execution->estate, slot);
	if (!wide_modifier_update_with_triggers(execution->modifier, key, old, slot))
		return 0;
	return_row(execution, slot);
	return 1;
}

/* The row is read only if something will look at it. */
static uint64
delete_row(const Execution *execution, WideKey key, TupleTableSlot *old)
{
	const WideChange *change = execution->change;
	WideWriter *writer = wide_modifier_writer(execution->modifier);

	if ((!execution->triggers->trig_delete_before_row &&
		 !execution->triggers->trig_delete_after_row && change->filter == NULL) ||
		wide_is_statics(execution->table, key) || !wide_writer_fetch(writer, key, false, old))
		return wide_writer_delete(writer, key);

	HeapTuple old_tuple = ExecCopySlotHeapTuple(old);

	if (change->filter != NULL && !change->filter(change->filter_arg, old))
		return 0;
	if (execution->triggers->trig_delete_before_row &&
		!ExecBRDeleteTriggers(execution->estate, NULL, execution->target, NULL, old_tuple, NULL,
							  NULL, NULL, false))
		return 0;
	if (!wide_writer_delete(writer, key))
		return 0;
	ExecARDeleteTriggers(execution->estate, execution->target, NULL, old_tuple, NULL, false);
	return 1;
}

static bool
is_whole_partition(const WidePart *part)
{
	return part->partition.data != NULL && part->spans[0].lower.len == 0 &&
		   part->spans[0].upper.data == NULL;
}

/* Whether no row has to be looked at before it goes. */
static bool
may_delete_blindly(const Execution *execution)
{
	const WideChange *change = execution->change;

	for (int i = 0; i < change->ranges->nparts; i++)
		if (change->ranges->parts[i].partition.data == NULL)
			return false;
	return change->filter == NULL && !change->options.overrides &&
		   !execution->triggers->trig_delete_before_row &&
		   execution->table->nkeys > execution->table->npartition;
}

typedef struct AfterDelete
{
	const Execution *execution;
	TupleTableSlot *old;
} AfterDelete;

static void
queue_delete_triggers(void *arg, const LsmRecord *row, const LsmRecord *statics)
{
	const AfterDelete *after = arg;
	const Execution *execution = after->execution;

	wide_record_to_slot(execution->table, row, statics, after->old);
	ExecARDeleteTriggers(execution->estate, execution->target, NULL,
						 ExecCopySlotHeapTuple(after->old), NULL, false);
}

static uint64
delete_blindly(const Execution *execution, TupleTableSlot *old)
{
	const WideRanges *ranges = execution->change->ranges;
	WideDeletedRow deleted =
		execution->triggers->trig_delete_after_row ? queue_delete_triggers : NULL;
	uint64 count = 0;

	for (const WidePart *part = ranges->parts; part < ranges->parts + ranges->nparts; part++)
		for (const WideSpan *span = part->spans; span < part->spans + part->nspans; span++)
			count += wide_writer_delete_range(wide_modifier_writer(execution->modifier),
											  (LsmRange){part->partition, span->lower, span->upper},
											  deleted, &(AfterDelete){execution, old});
	return count;
}

static uint64
delete_ranges(const Execution *execution)
{
	const WideChange *change = execution->change;
	WideReadOptions options = {.all_columns = change->filter != NULL};
	TupleTableSlot *old = new_slot(execution);
	TupleTableSlot *row;
	WideCursor cursor;
	uint64 count = 0;

	for (int i = 0; i < change->ranges->nparts; i++)
	{
		const WidePart *part = &change->ranges->parts[i];

		if (execution->table->has_statics && change->filter == NULL && is_whole_partition(part))
			wide_writer_delete(wide_modifier_writer(execution->modifier),
							   (WideKey){part->partition, part->partition.len});
	}
	if (may_delete_blindly(execution))
		return delete_blindly(execution, old);

	wide_cursor_begin(&cursor, execution->rel, GetActiveSnapshot(), &options, new_slot(execution));
	wide_cursor_start(&cursor, *change->ranges, false);
	while ((row = wide_cursor_next(&cursor)) != NULL)
	{
		MemoryContext outer = MemoryContextSwitchTo(GetPerTupleMemoryContext(execution->estate));

		if (change->filter == NULL || change->filter(change->filter_arg, row))
			count += delete_row(execution, wide_record_key(wide_reader_record(cursor.first.reader)),
								old);
		MemoryContextSwitchTo(outer);
		ResetPerTupleExprContext(execution->estate);
		CHECK_FOR_INTERRUPTS();
	}
	wide_cursor_end(&cursor);
	return count;
}

static uint64 execute(Relation rel, const WideChange *change, const WidePrivileges *privileges);

/* False if the key has no row.  Statics that are written alone need only the privilege. */
static bool
replace_row(const Execution *execution, TupleTableSlot *proposed, uint64 *count)
{
	const WideChange *change = execution->change;
	WideKey key =
		wide_row_key_prefix(execution->rel, execution->table, key_length(execution->table, change),
							proposed->tts_values, proposed->tts_isnull, makeStringInfo());

	if (!wide_modifier_lock_insert(execution->modifier, key, proposed, new_slot(execution)))
		return false;

	WideChange update = *change;
	Bitmapset *columns = bms_copy(wide_modifier_inserted_columns(execution->modifier, proposed));

	for (int i = 0; i < execution->table->natts; i++)
		if (TupleDescAttr(RelationGetDescr(execution->rel), i)->attgenerated)
			columns = bms_del_member(columns, i + 1);

	WidePrivileges privileges = {.modes = ACL_UPDATE, .updated = columns};

	if (change->options.statics_only)
	{
		wide_check_privileges(execution->rel, &privileges, NULL);
		return false;
	}
	update.command = CMD_UPDATE;
	update.values = proposed->tts_values;
	update.nulls = proposed->tts_isnull;
	update.columns = columns;
	update.options.as_insert = true;
	*count = execute(execution->rel, &update, &privileges);
	return true;
}

/* In a strict table, an upsert that meets a row is an UPDATE. */
static uint64
run_insert(const Execution *execution)
{
	TupleTableSlot *slot = new_slot(execution);
	uint64 count;

	wide_form_row(execution->rel, execution->change, NULL, execution->estate, slot);
	if (execution->table->strict && !execution->change->if_new &&
		replace_row(execution, slot, &count))
		return count;
	ExecBSInsertTriggers(execution->estate, execution->target);
	count = insert_row(execution, slot);
	ExecASInsertTriggers(execution->estate, execution->target, NULL);
	return count;
}

static uint64
run_command(const Execution *execution)
{
	EState *estate = execution->estate;
	ResultRelInfo *target = execution->target;
	uint64 count;

	switch (execution->change->command)
	{
		case CMD_INSERT:
			count = run_insert(execution);
			break;
		case CMD_UPDATE:
			ExecBSUpdateTriggers(estate, target);
			count = update_row(execution);
			ExecASUpdateTriggers(estate, target, NULL);
			break;
		default:
			ExecBSDeleteTriggers(estate, target);
			count = execution->change->ranges != NULL
						? delete_ranges(execution)
						: delete_row(execution, key_of(execution), new_slot(execution));
			ExecASDeleteTriggers(estate, target, NULL);
	}
	return count;
}

static uint64
execute(Relation rel, const WideChange *change, const WidePrivileges *privileges)
{
	Execution execution = begin_execution(rel, change, privileges);

	AfterTriggerBeginQuery();

	uint64 count = run_command(&execution);

	wide_modifier_end(execution.modifier);
	AfterTriggerEndQuery(execution.estate);
	end_execution(&execution);
	return count;
}

uint64
wide_exec_change(Relation rel, const WideChange *change)
{
	WidePrivileges privileges = privileges_for(wide_table(rel), change);

	wide_check_assignable(rel, change->columns);
	return execute(rel, change, &privileges);
}

bool
wide_exec_lock(Relation rel, const WideChange *change, bool statics)
{
	WidePrivileges privileges = {.modes = command_privilege(change->command) |
										  (change->read != NULL ? ACL_SELECT : 0),
								 .selected = change->read};
	Execution execution = begin_execution(rel, change, &privileges);
	WideWriter *writer = wide_modifier_writer(execution.modifier);
	WideKey key = key_of(&execution);
	TupleTableSlot *row = new_slot(&execution);
	bool exists = wide_writer_fetch(writer, key, statics, row);

	if (change->returning != NULL && !exists &&
		!(statics && wide_writer_fetch(writer, wide_bare_key(key), false, row)))
		ExecStoreAllNullTuple(row);
	return_row(&execution, row);
	wide_modifier_end(execution.modifier);
	end_execution(&execution);
	return exists;
}
