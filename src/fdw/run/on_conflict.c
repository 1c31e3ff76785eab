/*
 * on_conflict.c
 *	  INSERT ... ON CONFLICT DO UPDATE.
 *
 * The executor prepares the SET and the WHERE, but runs them only for a table with
 * indexes.  Here the key is locked whether or not it has a row, so unlike there, what
 * is found cannot change and nothing is tried twice.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "executor/executor.h"

#include "src/compat.h"
#include "src/fdw/run/on_conflict.h"

struct WideOnConflict
{
	ModifyTableState *state;
	ResultRelInfo *target;
	WideModifier *modifier;
	bool fires_after_insert;
	StringInfoData key;
};

WideOnConflict *
wide_on_conflict_begin(ModifyTableState *state, ResultRelInfo *target, WideModifier *modifier)
{
	WideOnConflict *self = palloc(sizeof(WideOnConflict));

	*self = (WideOnConflict){.state = state,
							 .target = target,
							 .modifier = modifier,
							 .fires_after_insert = target->ri_TrigDesc != NULL &&
												   target->ri_TrigDesc->trig_insert_after_row};
	initStringInfo(&self->key);
	return self;
}

static TupleTableSlot *
update(WideOnConflict *self, WideKey key, TupleTableSlot *proposed)
{
	const OnConflictSetState *clause = self->target->ri_onConflict;
	ExprContext *econtext = self->state->ps.ps_ExprContext;

	econtext->ecxt_scantuple = clause->oc_Existing;
	econtext->ecxt_innertuple = proposed;
	econtext->ecxt_outertuple = NULL;
	if (!ExecQual(clause->oc_WhereClause, econtext))
	{
		InstrCountFiltered1(&self->state->ps, 1);
		return NULL;
	}

	TupleTableSlot *slot = ExecProject(clause->oc_ProjInfo);

	ExecMaterializeSlot(slot);
	return wide_modifier_update_with_triggers(self->modifier, key, clause->oc_Existing, slot)
			   ? slot
			   : NULL;
}

TupleTableSlot *
wide_insert_or_update(WideOnConflict *self, TupleTableSlot *proposed)
{
	ResultRelInfo *target = self->target;
	Relation rel = target->ri_RelationDesc;

	slot_getallattrs(proposed);

	WideKey key =
		wide_row_key(rel, wide_table(rel), proposed->tts_values, proposed->tts_isnull, &self->key);
	bool conflicts = wide_modifier_find_conflict(self->modifier, key, proposed,
												 target->ri_onConflict->oc_Existing);

	/* The executor takes whatever is returned for an inserted row.  The description is its copy. */
	if (self->fires_after_insert)
		target->ri_TrigDesc->trig_insert_after_row = !conflicts;
	if (!conflicts)
		return wide_modifier_insert(self->modifier, proposed) ? proposed : NULL;
	InstrCountTuples2(&self->state->ps, 1);
	return update(self, key, proposed);
}
