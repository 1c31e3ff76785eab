/*
 * expire.c
 *	  Answering alarms, and setting them for rows that are already stored.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/feed/expire.h"
#include "src/feed/lapse.h"
#include "src/feed/outbox.h"
#include "src/host/maintain.h"
#include "src/host/revisit.h"
#include "src/row/cells.h"
#include "src/row/keylock.h"
#include "src/types/clock.h"

/* Their rows are held until it commits. */
#define ALARMS_PER_TRANSACTION 1000

typedef struct Settler
{
	Relation rel;
	const WideTable *table;
	Snapshot snapshot;
	int64 now;
	WideKeyAccess *stored;
	WideWriter *writer; /* NULL until there is something to write */
	MemoryContext context;
	MemoryContext row_context;
} Settler;

static Settler
begin_settler(Relation rel)
{
	wide_drain();

	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());

	return (Settler){.rel = rel,
					 .table = wide_table(rel),
					 .snapshot = snapshot,
					 .now = wide_now(),
					 .stored = wide_timeless_access(rel, snapshot),
					 .context = CurrentMemoryContext,
					 .row_context = AllocSetContextCreate(CurrentMemoryContext, "wide settled row",
														  ALLOCSET_DEFAULT_SIZES)};
}

static void
end_settler(const Settler *settler)
{
	if (settler->writer != NULL)
		wide_writer_end(settler->writer);
	wide_access_end(settler->stored);
	UnregisterSnapshot(settler->snapshot);
	MemoryContextDelete(settler->row_context);
	CommandCounterIncrement();
}

/* Every cell keeps its time, and so beats the writes that it did.  Returns the next lapse. */
static int64
settle(Settler *settler, const LsmRecord *row)
{
	int64 lapse = wide_next_lapse(settler->table, row);

	if (lapse > settler->now)
		return lapse;

	LsmRecord *settled = wide_record_after(settler->table, row, settler->now);

	settled->time = settler->now;
	if (row->expiry <= settler->now)
	{
		settled->ncells = 0;
		settled = wide_merge_records(settler->table, row, settled, settler->now);
		wide_finish_record(settler->rel, settler->table, settled);
	}
	if (settler->writer == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(settler->context);

		settler->writer = wide_observed_writer(settler->rel, settler->snapshot,
											   GetCurrentCommandId(true), NULL, NULL);
		MemoryContextSwitchTo(caller);
	}
	wide_writer_put(settler->writer, settled);
	return wide_next_lapse(settler->table, settled);
}

/* ---- By alarms ---- */

static bool
try_to_hold(const Settler *settler, WideKey key)
{
	LsmRecord lock = wide_lock_of(key, LSM_LOCK, wide_current_xid(), GetCurrentCommandId(true));

	return wide_hold_key(settler->stored, &lock, true) != WIDE_HOLD_BUSY;
}

/* False if the row is held, and the alarm stays. */
static bool
answer(Settler *settler, WideOutbox *outbox, const LsmRecord *alarm, WideFeedPlace place)
{
	const LsmCell *cell = wide_record_cell(alarm, WIDE_FEED_BYTES);
	int64 lapse = LSM_NEVER;
	WideKey key;

	if (cell != NULL && wide_moved_key(cell, &key))
	{
		if ((wide_rows_depend_on_statics(settler->rel) &&
			 !try_to_hold(settler, wide_bare_key(key))) ||
			!try_to_hold(settler, key))
			return false;
		lapse = settle(settler, wide_newest_version(settler->stored, key));
	}
	wide_cancel_alarm(outbox, wide_current_xid(), place);
	if (lapse != LSM_NEVER)
		wide_post_alarm(outbox, wide_current_xid(), key, lapse);
	return true;
}

static bool
has_not_aborted(const LsmView *view, LsmXid xid, uint32_t cid)
{
	return lsm_env_xid_status(NULL, xid) != LSM_XID_ABORTED;
}

/* The alarms of a prepared transaction count too, as nobody tells the worker when it commits. */
static bool
answer_some(Settler *settler, WideFeed *feed, WideAlarmRound *round)
{
	LsmView view = {has_not_aborted, settler->stored->snapshot.view.xmin, settler->now};
	LsmScan *scan = lsm_scan_create(feed->store->db, wide_arena(CurrentMemoryContext),
									&(LsmScanOptions){.view = &view});
	WideOutbox *outbox = wide_outbox(round->feed);

	wide_feed_seek(feed, scan, round->from);
	for (int count = 0;; count++)
	{
		const LsmRecord *alarm;

		wide_store_check(feed->store, lsm_scan_next(scan, &alarm));
		if (alarm == NULL)
			return false;
		round->from = wide_feed_place(feed, alarm);
		if (count == ALARMS_PER_TRANSACTION)
			return true;

		MemoryContext caller = MemoryContextSwitchTo(settler->row_context);
		bool due = round->from.at <= settler->now;

		if (!due || !answer(settler, outbox, alarm, round->from))
			round->first_left = Min(round->first_left, round->from.at);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(settler->row_context);
		if (!due)
			return false;
	}
}

bool
wide_answer_alarms(WideAlarmRound *round)
{
	Oid base = wide_feed_options(round->feed).base;
	Relation rel = OidIsValid(base) ? wide_open_to_maintain(base) : NULL;
	Relation hidden = rel != NULL ? wide_open_to_maintain(round->feed) : NULL;
	bool more = false;

	if (hidden != NULL)
	{
		WideFeed *feed = wide_feed_open(round->feed, RowExclusiveLock);
		Settler settler = begin_settler(rel);

		more = answer_some(&settler, feed, round);
		end_settler(&settler);
		wide_feed_close(feed);
		table_close(hidden, NoLock);
	}
	else if (OidIsValid(base))
		round->first_left = Min(round->first_left, round->from.at);
	if (rel != NULL)
		table_close(rel, NoLock);
	return more;
}

/* ---- The whole table ---- */

/* With no outboxes it settles the rows, and otherwise sets alarms for them as they are. */
static void
pass_over_table(Relation rel, List *outboxes)
{
	Settler settler = begin_settler(rel);
	WideStore *store = settler.stored->store;
	WideVisibility visibility = settler.stored->latest;
	LsmScan *scan = lsm_scan_create(store->db, wide_arena(CurrentMemoryContext),
									&(LsmScanOptions){.view = &visibility.view, .with_dead = true});
	WideRecordRoom room = {.context = CurrentMemoryContext};
	bool more = wide_holds_expiring(store);

	wide_store_check(store, lsm_scan_seek(scan, &(LsmRange){0}));
	while (more)
	{
		MemoryContext caller = MemoryContextSwitchTo(settler.row_context);
		const LsmRecord *row;

		CHECK_FOR_INTERRUPTS();
		wide_store_check(store, lsm_scan_next(scan, &row));
		more = row != NULL;
		row = wide_supply_missing(settler.table, settler.table->natts, row, &room);

		int64 lapse = wide_next_lapse(settler.table, row);

		if (outboxes == NIL)
			settle(&settler, row);
		else if (lapse != LSM_NEVER)
			foreach_ptr(WideOutbox, outbox, outboxes)
				wide_post_alarm(outbox, wide_current_xid(), wide_record_key(row), lapse);
		MemoryContextSwitchTo(caller);
		MemoryContextReset(settler.row_context);
	}
	end_settler(&settler);
}

void
wide_settle_all(Relation rel)
{
	pass_over_table(rel, NIL);
}

void
wide_set_all_alarms(Relation rel, List *feeds)
{
	List *outboxes = NIL;

	foreach_oid(feed, feeds)
	{
		WideOutbox *outbox = wide_outbox(feed);

		if (outbox != NULL)
			outboxes = lappend(outboxes, outbox);
	}
	if (outboxes != NIL)
		pass_over_table(rel, outboxes);
}
