/*
 * delta.c
 *	  Rows that have left a copy's join and rows that have entered it.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "src/view/joined/delta.h"

WideCopy
wide_copy_open(const WideCopyStatements *statements)
{
	Relation rel = table_open(statements->copy, NoLock);

	return (WideCopy){statements, rel,
					  statements->totals ? wide_totals_begin(statements->totals, rel) : NULL};
}

void
wide_copy_close(WideCopy *copy)
{
	if (copy->totals != NULL)
		wide_totals_end(copy->totals);
	table_close(copy->rel, NoLock);
}

void
wide_copy_row(void *copy_sink, TupleTableSlot *slot)
{
	const WideCopySink *to = copy_sink;
	const WideCopy *copy = to->copy;

	if (copy->totals != NULL)
		wide_totals_contribute(copy->totals, slot, to->sink, to->arg);
	else
		wide_derive_from_row(&(WideRowSink){copy->rel, wide_table(copy->rel), to->sink, to->arg},
							 slot);
}

WideDelta
wide_delta_begin(void)
{
	return (WideDelta){{wide_sorted_begin(work_mem), wide_sorted_begin(work_mem)}};
}

void
wide_delta_end(WideDelta *delta)
{
	for (int side = 0; side < WIDE_NSIDES; side++)
		wide_sorted_end(delta->sides[side]);
}

Snapshot
wide_snapshot_at(Snapshot snapshot, CommandId command)
{
	PushCopiedSnapshot(snapshot);
	GetActiveSnapshot()->curcid = command;
	snapshot = RegisterSnapshot(GetActiveSnapshot());
	PopActiveSnapshot();
	return snapshot;
}

Snapshot
wide_latest_with_own_writes(void)
{
	return wide_snapshot_at(GetLatestSnapshot(), GetCurrentCommandId(false) + 1);
}
