/*
 * modifier.c
 *	  One statement's changes to the rows of one wide table.
 *
 * PostgreSQL checks no constraint of a foreign table, so that is done here, on
 * the row as it will be stored.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "executor/nodeModifyTable.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/exec/modifier.h"
#include "src/exec/observer.h"
#include "src/exec/privilege.h"
#include "src/exec/security.h"

struct WideModifier
{
	WideWriteStatement statement;
	ResultRelInfo *target; /* the statement's */
	EState *estate;
	const WideTable *table;
	WideWriter *writer;
	WideSecurity *security;	  /* NULL if the statement may see every row */
	ResultRelInfo *generator; /* the target as an INSERT has it; made when first needed */
	CmdType doing;			  /* to the row in hand */
	bool ending;

	/* For inserts; set at the first, when the executor has finished with the target. */
	bool insert_planned;
	WideInsertMode mode;
	Bitmapset *listed;
	Bitmapset *unlisted;
};

static void
check_constraints(const WideModifier *modifier, TupleTableSlot *slot, bool check_partition)
{
	Relation rel = modifier->target->ri_RelationDesc;

	if (RelationGetDescr(rel)->constr != NULL)
		ExecConstraints(modifier->target, slot, modifier->estate);
	if (check_partition && rel->rd_rel->relispartition)
		ExecPartitionCheck(modifier->target, slot, modifier->estate, true);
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
check_merged_row(const WideModifier *modifier, TupleTableSlot *slot)
{
	const ResultRelInfo *target = modifier->target;
	const ResultRelInfo *named =
		target->ri_RootResultRelInfo ? target->ri_RootResultRelInfo : target;
	ErrorContextCallback hide = {error_context_stack, hide_failing_row, NULL};

	if (target->ri_RelationDesc->rd_att->constr == NULL &&
		!target->ri_RelationDesc->rd_rel->relispartition)
		return;
	if (pg_class_aclcheck(RelationGetRelid(named->ri_RelationDesc), GetUserId(), ACL_SELECT) !=
		ACLCHECK_OK)
		error_context_stack = &hide;
	check_constraints(modifier, slot, true);
	error_context_stack = hide.previous;
}

/*
 * For an UPDATE the executor computes only what depends on the columns that are
 * assigned.  But a row may come under other statics, so then all is computed.
 */
static void
compute_generated(WideModifier *modifier, TupleTableSlot *slot)
{
	ResultRelInfo *target = modifier->target;

	if (modifier->statement.command == CMD_UPDATE && !modifier->table->statics_bind_rows)
	{
		ExecComputeStoredGenerated(target, modifier->estate, slot, CMD_UPDATE);
		return;
	}
	if (modifier->generator == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(modifier->estate->es_query_cxt);

		modifier->generator = makeNode(ResultRelInfo);
		InitResultRelInfo(modifier->generator, target->ri_RelationDesc, 0, NULL, 0);
		MemoryContextSwitchTo(caller);
	}
	ExecComputeStoredGenerated(modifier->generator, modifier->estate, slot, CMD_INSERT);
}

/* The executor holds no row of a foreign partition to its parent's WITH CHECK. */
static void
check_policies(const WideModifier *modifier, TupleTableSlot *slot)
{
	ExecWithCheckOptions(modifier->doing == CMD_UPDATE ? WCO_RLS_UPDATE_CHECK
													   : WCO_RLS_INSERT_CHECK,
						 modifier->target, slot, modifier->estate);
}

static void
complete_row(void *arg, TupleTableSlot *slot)
{
	WideModifier *modifier = arg;
	Relation rel = modifier->target->ri_RelationDesc;
	const TupleConstr *constraints = RelationGetDescr(rel)->constr;

	/* No row is in flight then, and nobody else resets the context between these. */
	if (modifier->ending)
		ResetPerTupleExprContext(modifier->estate);

	slot->tts_tableOid = RelationGetRelid(rel);
	if (constraints != NULL && constraints->has_generated_stored)
		compute_generated(modifier, slot);
	if (modifier->target->ri_WithCheckOptions != NIL && !modifier->ending)
		check_policies(modifier, slot);
	check_merged_row(modifier, slot);
}

WideModifier *
wide_modifier_begin(const WideWriteStatement *statement)
{
	Relation rel = statement->target->ri_RelationDesc;
	WideModifier *modifier = palloc(sizeof(WideModifier));
	WideWriteHooks hooks = {.complete = complete_row, .arg = modifier};

	wide_check_not_derived(rel);
	*modifier = (WideModifier){.statement = *statement,
							   .target = statement->target,
							   .estate = statement->estate,
							   .table = wide_table(rel)};
	modifier->writer =
		wide_observed_writer(rel, statement->snapshot, statement->cid, &statement->options, &hooks);
	modifier->security = wide_security_begin(statement, modifier->writer);
	return modifier;
}

void
wide_modifier_end(WideModifier *modifier)
{
	modifier->ending = true;
	wide_writer_end(modifier->writer);
}

WideWriter *
wide_modifier_writer(WideModifier *modifier)
{
	return modifier->writer;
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
needs_merged_row(const WideModifier *modifier)
{
	const ResultRelInfo *target = modifier->target;
	const WideMergeRules *rules = modifier->statement.options.rules;
	int attnum = -1;

	if (rules != NULL && rules->edited != NULL)
		return true;
	while ((attnum = bms_next_member(modifier->unlisted, attnum)) >= 0)
		if (modifier->table->columns[attnum - 1].constrained ||
			(target->ri_RelationDesc->rd_rel->relispartition &&
			 target->ri_RootResultRelInfo == NULL))
			return true;
	return modifier->statement.wants_row || modifier->statement.options.overrides ||
		   modifier->security != NULL || modifier->table->statics_bind_rows ||
		   target->ri_projectReturning != NULL || target->ri_WithCheckOptions != NIL ||
		   (target->ri_TrigDesc != NULL && target->ri_TrigDesc->trig_insert_after_row) ||
		   modifier->statement.options.statics_only;
}

/* A row that an UPDATE moves here from another partition is whole, and must be new. */
static void
plan_insert(WideModifier *modifier)
{
	MemoryContext caller = MemoryContextSwitchTo(modifier->estate->es_query_cxt);
	TupleDesc descriptor = RelationGetDescr(modifier->target->ri_RelationDesc);
	Bitmapset *named = ExecGetInsertedCols(modifier->target, modifier->estate);
	bool moved_here = modifier->statement.command != CMD_INSERT;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attisdropped || modifier->table->columns[i].key_index >= 0)
			continue;
		if (moved_here || names_column(named, attribute->attnum) ||
			has_default(modifier->target, attribute))
			modifier->listed = bms_add_member(modifier->listed, attribute->attnum);
		else
			modifier->unlisted = bms_add_member(modifier->unlisted, attribute->attnum);
	}

	if (modifier->statement.if_new || moved_here)
		modifier->mode = WIDE_INSERT_IF_NEW;
	else
		modifier->mode = needs_merged_row(modifier) ? WIDE_INSERT_NOW : WIDE_INSERT_DEFERRED;
	modifier->insert_planned = true;
	MemoryContextSwitchTo(caller);
}

/* A trigger, or a view's default, may have set a column that the statement does not list. */
static Bitmapset *
columns_to_insert(const WideModifier *modifier, TupleTableSlot *slot)
{
	Bitmapset *columns = modifier->listed;
	int attnum = -1;

	while ((attnum = bms_next_member(modifier->unlisted, attnum)) >= 0)
		if (!slot_attisnull(slot, attnum))
			columns =
				bms_add_member(columns == modifier->listed ? bms_copy(columns) : columns, attnum);
	return columns;
}

bool
wide_modifier_insert(WideModifier *modifier, TupleTableSlot *slot)
{
	const ResultRelInfo *target = modifier->target;

	if (unlikely(!modifier->insert_planned))
		plan_insert(modifier);

	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(modifier->estate));
	Bitmapset *columns = columns_to_insert(modifier, slot);
	WideInsertMode mode = modifier->mode;

	modifier->doing = modifier->statement.command;
	if (mode == WIDE_INSERT_DEFERRED && columns != modifier->listed)
		mode = WIDE_INSERT_NOW;
	if (mode == WIDE_INSERT_DEFERRED ||
		(mode == WIDE_INSERT_IF_NEW && !modifier->table->has_statics))
		check_constraints(modifier, slot,
						  target->ri_RootResultRelInfo == NULL || target->ri_TrigDesc != NULL);
	if (modifier->security != NULL)
		wide_security_check_insert(modifier->security, slot, mode != WIDE_INSERT_IF_NEW);

	bool inserted = wide_writer_insert(modifier->writer, slot, columns, mode);

	MemoryContextSwitchTo(caller);
	if (!inserted && !modifier->statement.if_new)
		wide_report_duplicate_key(target->ri_RelationDesc,
								  wide_row_key(target->ri_RelationDesc, modifier->table,
											   slot->tts_values, slot->tts_isnull,
											   makeStringInfo()));
	return inserted;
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
columns_to_update(const WideModifier *modifier, TupleTableSlot *old, TupleTableSlot *slot)
{
	ResultRelInfo *target = modifier->target;
	TupleDesc descriptor = RelationGetDescr(target->ri_RelationDesc);
	Bitmapset *named = modifier->statement.command == CMD_UPDATE
						   ? ExecGetAllUpdatedCols(target, modifier->estate)
						   : ExecGetUpdatedCols(target, modifier->estate);
	bool triggered = target->ri_TrigDesc != NULL && target->ri_TrigDesc->trig_update_before_row;
	Bitmapset *columns = NULL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (names_column(named, attribute->attnum) ||
			(triggered && !attribute->attisdropped && differs(old, slot, attribute)))
			columns = bms_add_member(columns, attribute->attnum);
	}
	return columns;
}

bool
wide_modifier_update(WideModifier *modifier, WideKey key, TupleTableSlot *old, TupleTableSlot *slot)
{
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(modifier->estate));

	modifier->doing = CMD_UPDATE;
	if (modifier->security != NULL)
		wide_security_check_move(modifier->security, key, slot);

	bool updated =
		wide_writer_update(modifier->writer, key, slot, columns_to_update(modifier, old, slot));

	MemoryContextSwitchTo(caller);
	return updated;
}

bool
wide_modifier_update_with_triggers(WideModifier *modifier, WideKey key, TupleTableSlot *old,
								   TupleTableSlot *slot)
{
	ResultRelInfo *target = modifier->target;

	if (target->ri_TrigDesc == NULL)
		return wide_modifier_update(modifier, key, old, slot);

	HeapTuple old_tuple = ExecCopySlotHeapTuple(old);
	bool updated = (!target->ri_TrigDesc->trig_update_before_row ||
					ExecBRUpdateTriggers(modifier->estate, NULL, target, NULL, old_tuple, slot,
										 NULL, NULL, false)) &&
				   wide_modifier_update(modifier, key, old, slot);

	if (updated)
		ExecARUpdateTriggers(modifier->estate, target, NULL, NULL, NULL, old_tuple, slot, NIL, NULL,
							 false);
	heap_freetuple(old_tuple);
	return updated;
}

const Bitmapset *
wide_modifier_inserted_columns(WideModifier *modifier, TupleTableSlot *slot)
{
	if (unlikely(!modifier->insert_planned))
		plan_insert(modifier);
	return columns_to_insert(modifier, slot);
}

static bool
lists_statics(const WideTable *table, const Bitmapset *attnums)
{
	for (int attnum = 0; table->has_statics && (attnum = bms_next_member(attnums, attnum)) > 0;)
		if (table->columns[attnum - 1].is_static)
			return true;
	return false;
}

const LsmRecord *
wide_modifier_lock_insert(WideModifier *modifier, WideKey key, TupleTableSlot *proposed,
						  TupleTableSlot *existing)
{
	bool lock_statics =
		modifier->security != NULL || wide_updates_statics(modifier->target, modifier->estate) ||
		lists_statics(modifier->table, wide_modifier_inserted_columns(modifier, proposed));

	return wide_writer_fetch(modifier->writer, key, lock_statics, existing);
}

bool
wide_modifier_find_conflict(WideModifier *modifier, WideKey key, TupleTableSlot *proposed,
							TupleTableSlot *existing)
{
	MemoryContext caller = MemoryContextSwitchTo(GetPerTupleMemoryContext(modifier->estate));

	/* As for an ordinary table, the proposed row must pass even if it is not the one stored. */
	modifier->doing = CMD_INSERT;
	check_policies(modifier, proposed);
	if (!modifier->table->has_statics)
		check_constraints(modifier, proposed, false);

	const LsmRecord *row = wide_modifier_lock_insert(modifier, key, proposed, existing);

	if (row != NULL && wide_writer_wrote_version(modifier->writer, row))
		ereport(ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
				errmsg("ON CONFLICT DO UPDATE command cannot affect row a second time"),
				errhint("Give each key to the command only once."));
	if (row != NULL && modifier->security != NULL)
		wide_security_check_insert(modifier->security, proposed, true);
	existing->tts_tableOid = modifier->table->relid;
	MemoryContextSwitchTo(caller);
	return row != NULL;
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
