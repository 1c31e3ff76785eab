/*
 * modifier.h
 *	  One statement's changes to the rows of one wide table.
 *
 * This is what every write passes through, from SQL's executor or from change.h.
 * It computes generated columns, keeps constraints and row security, and tells the
 * table's observers.  Privileges and triggers are the caller's.
 */
#ifndef WIDE_EXEC_MODIFIER_H
#define WIDE_EXEC_MODIFIER_H

#include "nodes/execnodes.h"

#include "src/row/writer.h"

typedef struct WideWriteStatement
{
	CmdType command; /* as it was given: an UPDATE may insert a row that moves here */
	EState *estate;	 /* its range table names the columns that are set */
	ResultRelInfo *target;
	Snapshot snapshot;
	CommandId cid;
	WideWriteOptions options;
	bool if_new;	/* an INSERT leaves an existing row alone */
	bool wants_row; /* the caller reads the slot after an INSERT */
} WideWriteStatement;

typedef struct WideModifier WideModifier;

/* Lives in the current memory context. */
extern WideModifier *wide_modifier_begin(const WideWriteStatement *statement);
extern void wide_modifier_end(WideModifier *modifier);

/* These return whether the row was changed, and leave in the slot what was stored. */
extern bool wide_modifier_insert(WideModifier *modifier, TupleTableSlot *slot);

/* The caller has locked the old row, and the slot holds all of the new one. */
extern bool wide_modifier_update(WideModifier *modifier, WideKey key, TupleTableSlot *old,
								 TupleTableSlot *slot);

/* The same between the table's row triggers, for where the executor does not fire them. */
extern bool wide_modifier_update_with_triggers(WideModifier *modifier, WideKey key,
											   TupleTableSlot *old, TupleTableSlot *slot);

/* The attnums outside the key that inserting a row would set. */
extern const Bitmapset *wide_modifier_inserted_columns(WideModifier *modifier,
													   TupleTableSlot *slot);

/* Takes the locks that inserting a row would, and fetches any that its key has. */
extern const LsmRecord *wide_modifier_lock_insert(WideModifier *modifier, WideKey key,
												  TupleTableSlot *proposed,
												  TupleTableSlot *existing);

/* The same for ON CONFLICT DO UPDATE, to which a row that the statement wrote is 21000. */
extern bool wide_modifier_find_conflict(WideModifier *modifier, WideKey key,
										TupleTableSlot *proposed, TupleTableSlot *existing);

/* For locks and deletes, to which there is nothing to add. */
extern WideWriter *wide_modifier_writer(WideModifier *modifier);

/* Whether a statement assigns a static column. */
extern bool wide_updates_statics(ResultRelInfo *target, EState *estate);

#endif /* WIDE_EXEC_MODIFIER_H */
