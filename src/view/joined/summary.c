/*
 * summary.c
 *	  Keeping the grouped copies of a wide table, its summaries, in step with its writes.
 *
 * A writer shows each row before and after, under its lock, so the delta is exact with no
 * further lock.  It is applied when the last of the table's writers in this session ends.
 * Only then has the summary heard of all that reading a group again would find.
 *
 * Expiry writes nothing, so a summary takes no row that is yet to expire, even in part.
 * Whatever has an expiry has therefore expired, and counts for nothing by any clock.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/row/cells.h"
#include "src/row/reader.h"
#include "src/types/clock.h"
#include "src/view/joined/cache.h"
#include "src/view/joined/journal.h"
#include "src/view/joined/mend.h"
#include "src/view/joined/rights.h"
#include "src/view/joined/summary.h"

/* A writer that is at work on a summary's table.  This outlasts the memory of one that fails. */
typedef struct OpenShare
{
	Oid copy;
	SubTransactionId subxact;
	bool inherits; /* others have left their deltas in the journal */
} OpenShare;

/* What one writer has changed for one summary. */
typedef struct Share
{
	const WideCopyStatements *statements;
	WideCopy copy;
	WideProjecting projecting;
	WideDelta delta;
	OpenShare *open;
} Share;

typedef struct Summarizer
{
	WideObserver observer;
	const WideTable *table;
	Snapshot snapshot;
	List *shares;
} Summarizer;

/* Oldest first, in TopTransactionContext. */
static List *open_shares;

/* ---- Expiry ---- */

static bool
is_yet_to_come(int64 expiry)
{
	return expiry != LSM_NEVER && expiry > wide_now();
}

static void
check_lasting(const WideCopyStatements *statements, const WideTable *table, const LsmRecord *row)
{
	bool expires = is_yet_to_come(row->expiry);

	for (const LsmCell *cell = row->cells; cell < row->cells + row->ncells; cell++)
		if (cell->kind > LSM_CELL_NULL && cell->expiry > wide_now() &&
			bms_is_member(cell->column - FirstLowInvalidHeapAttributeNumber,
						  statements->tables[0].columns))
			expires |= is_yet_to_come(
				wide_cell_next_expiry(cell, &table->columns[cell->column - 1].type, wide_now()));
	if (expires)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("wide view \"%s\" cannot follow rows of \"%s\" that expire",
					   get_rel_name(statements->copy), get_rel_name(table->relid)),
				errdetail("No write would tell their groups when they do."),
				errhint("Write without a TTL, or make the view with refresh => 'manual'."));
}

void
wide_check_nothing_expires(const WideCopyStatements *statements, Snapshot snapshot)
{
	Relation base = table_open(statements->join->tables[0].relid, NoLock);
	WideReader *reader = wide_reader_begin(base, snapshot, &(WideReadOptions){.complete = true});
	const WideTable *table = wide_table(base);
	const LsmRecord *row;

	wide_reader_seek(reader, &(LsmRange){0});
	while ((row = wide_reader_next_record(reader)) != NULL)
	{
		if (!wide_is_statics(table, wide_record_key(row)))
			check_lasting(statements, table, row);
		CHECK_FOR_INTERRUPTS();
	}
	wide_reader_end(reader);
	table_close(base, NoLock);
}

/* ---- Hearing of rows ---- */

static void
add_row(Share *share, const WideTable *table, const LsmRecord *row, WideSide side)
{
	if (!wide_record_is_live(row, LSM_NEVER - 1))
		return;

	TupleTableSlot *slot = share->projecting.input;
	MemoryContext caller = MemoryContextSwitchTo(share->projecting.context->ecxt_per_tuple_memory);

	wide_record_to_slot_at(table, row, NULL, LSM_NEVER - 1, slot);
	for (const LsmCell *cell = row->cells; cell < row->cells + row->ncells; cell++)
		if (cell->expiry != LSM_NEVER && cell->column != WIDE_CELL_MARKER &&
			cell->column <= table->natts && table->columns[cell->column - 1].key_index < 0)
			slot->tts_isnull[cell->column - 1] = true;
	MemoryContextSwitchTo(caller);
	wide_projecting_row(&share->projecting, wide_copy_row,
						&(WideCopySink){&share->copy, wide_sorted_add, share->delta.sides[side]});
}

static bool
differ_in(const Bitmapset *columns, const LsmRecord *before, const LsmRecord *after)
{
	if (!wide_record_is_live(before, LSM_NEVER - 1) || !wide_record_is_live(after, LSM_NEVER - 1))
		return true;
	for (int member = -1; (member = bms_next_member(columns, member)) >= 0;)
	{
		const LsmCell *a = wide_record_cell(before, member + FirstLowInvalidHeapAttributeNumber);
		const LsmCell *b = wide_record_cell(after, member + FirstLowInvalidHeapAttributeNumber);

		if (!wide_same_value(a, b) || (a != NULL && b != NULL && a->expiry != b->expiry))
			return true;
	}
	return false;
}

static void
changed(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	const Summarizer *summarizer = (Summarizer *) observer;

	if (wide_is_statics(summarizer->table, wide_record_key(after)))
		return;
	foreach_ptr(Share, share, summarizer->shares)
	{
		const WideCopyStatements *statements = share->statements;
		WideSavedRole caller = {0};

		if (wide_record_is_live(after, wide_now()))
			check_lasting(statements, summarizer->table, after);
		if (!differ_in(statements->tables[0].columns, before, after))
			continue;
		if (statements->runs_user_code)
			caller = wide_become_copy_owner(statements);
		add_row(share, summarizer->table, before, WIDE_BEFORE);
		add_row(share, summarizer->table, after, WIDE_AFTER);
		if (statements->runs_user_code)
			wide_leave_owner(caller);
	}
}

/* ---- Beginning and ending ---- */

/* Tells the other writers of a summary to look in its journal.  False if there is none. */
static bool
leave_to_others(Oid copy)
{
	bool any = false;

	foreach_ptr(OpenShare, other, open_shares)
	{
		other->inherits |= other->copy == copy;
		any |= other->copy == copy;
	}
	return any;
}

static void
end_share(Share *share)
{
	WideSavedRole caller = wide_become_copy_owner(share->statements);
	bool inherits = share->open->inherits;

	open_shares = list_delete_ptr(open_shares, share->open);
	pfree(share->open);
	if (leave_to_others(share->statements->copy))
		wide_journal_add(share->copy.rel, &share->delta);
	else
	{
		if (inherits && share->statements->state == WIDE_VIEW_READY)
		{
			Snapshot snapshot = wide_latest_with_own_writes();

			wide_journal_take(share->copy.rel, snapshot, &share->delta);
			UnregisterSnapshot(snapshot);
		}
		wide_carry_delta(&share->copy, &share->delta);
	}
	wide_delta_end(&share->delta);
	wide_projecting_end(&share->projecting);
	wide_copy_close(&share->copy);
	wide_leave_owner(caller);
}

static void
end(WideObserver *observer, WideWriter *base_writer)
{
	const Summarizer *summarizer = (Summarizer *) observer;

	PushActiveSnapshot(summarizer->snapshot);
	foreach_ptr(Share, share, summarizer->shares)
		end_share(share);
	PopActiveSnapshot();
}

static Share *
begin_share(const WideCopyStatements *statements, Relation base)
{
	WideSavedRole caller = wide_become_copy_owner(statements);
	Share *share = palloc(sizeof(Share));

	*share = (Share){.statements = statements,
					 .copy = wide_copy_open(statements),
					 .projecting = wide_projecting_begin(
						 statements->tables[0].direct, base,
						 MakeSingleTupleTableSlot(RelationGetDescr(base), &TTSOpsVirtual), NULL),
					 .delta = wide_delta_begin()};
	wide_leave_owner(caller);

	MemoryContext context = MemoryContextSwitchTo(TopTransactionContext);

	share->open = palloc(sizeof(OpenShare));
	*share->open = (OpenShare){statements->copy, GetCurrentSubTransactionId(), false};
	open_shares = lappend(open_shares, share->open);
	MemoryContextSwitchTo(context);
	return share;
}

/* A summary may be dropped until it is locked. */
static WideObserver *
begin(Relation base, Snapshot snapshot, CommandId cid)
{
	List *shares = NIL;

	foreach_ptr(const WideSummaryView, summary, wide_summaries(base))
	{
		LockRelationOid(summary->relid, RowExclusiveLock);
		if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(summary->relid)))
			continue;

		const WideCopyStatements *statements = wide_copy_statements(summary->source, WIDE_ANY_ROOT);

		if (statements->state != WIDE_VIEW_FILLING)
			shares = lappend(shares, begin_share(statements, base));
	}
	if (shares == NIL)
		return NULL;

	Summarizer *summarizer = palloc(sizeof(Summarizer));

	*summarizer =
		(Summarizer){{.changed = changed, .end = end}, wide_table(base), snapshot, shares};
	return &summarizer->observer;
}

static void
end_subtransaction(SubXactEvent event, SubTransactionId subxact, SubTransactionId parent, void *arg)
{
	while (event == SUBXACT_EVENT_ABORT_SUB && open_shares != NIL &&
		   ((OpenShare *) llast(open_shares))->subxact >= subxact)
		open_shares = list_delete_last(open_shares);
}

static void
end_transaction(XactEvent event, void *arg)
{
	if (event != XACT_EVENT_PRE_COMMIT && event != XACT_EVENT_PRE_PREPARE)
		open_shares = NIL;
}

void
wide_register_summaries(void)
{
	static const WideObserverKind kind = {.begin = begin};

	wide_register_observer(&kind);
	RegisterXactCallback(end_transaction, NULL);
	RegisterSubXactCallback(end_subtransaction, NULL);
}
