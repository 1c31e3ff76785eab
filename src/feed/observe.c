/*
 * observe.c
 *	  The observer of a table that has feeds.
 *
 * To a feed, a row is just as its newest version is stored, however late it is.  What
 * has lapsed of that is told by whoever writes the next version, ahead of their own change.
 */
#include "postgres.h"

#include "access/table.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/feed/image.h"
#include "src/feed/lapse.h"
#include "src/feed/observe.h"
#include "src/feed/outbox.h"
#include "src/row/cells.h"
#include "src/row/keylock.h"
#include "src/types/clock.h"

typedef struct Observer
{
	WideObserver observer;
	MemoryContext context;
	MemoryContext row_context;
	Relation rel;
	const WideTable *table;
	Snapshot snapshot;
	int64 now; /* the writer's */
	WideImager *imager;
	List *with_old; /* the outboxes of the feeds that keep old rows */
	List *all;
	WideKeyAccess *timeless; /* NULL until needed */
} Observer;

/* Either record may be NULL. */
static void
tell(const Observer *observer, LsmXid xid, const char *op, const LsmRecord *old,
	 const LsmRecord *new)
{
	WideImager *imager = observer->imager;
	Jsonb *old_image =
		old != NULL && observer->with_old != NIL ? wide_image(imager, old, false) : NULL;
	WideFeedChange change = {.op = op,
							 .key = wide_image(imager, new != NULL ? new : old, true),
							 .new = new != NULL ? wide_image(imager, new, false) : NULL};

	foreach_ptr(WideOutbox, outbox, observer->all)
	{
		change.old = list_member_ptr(observer->with_old, outbox) ? old_image : NULL;
		wide_post_change(outbox, xid, change);
	}
}

/* Returns what is left of the row by now, or NULL. */
static const LsmRecord *
tell_lapses(const Observer *observer, LsmXid xid, const LsmRecord *row)
{
	int64 lapse;

	while ((lapse = wide_next_lapse(observer->table, row)) <= observer->now)
	{
		const LsmRecord *rest =
			lapse < row->expiry ? wide_record_after(observer->table, row, lapse) : NULL;

		tell(observer, xid, rest != NULL ? "update" : "expire", row, rest);
		row = rest;
	}
	return row;
}

/* The version that the writer read, with the values that had expired; NULL if it is no row. */
static const LsmRecord *
as_stored(Observer *observer, const LsmRecord *before)
{
	if (before == NULL || before->kind != LSM_PUT)
		return NULL;
	if (!wide_has_expired_cells(before, observer->now))
		return before;
	if (observer->timeless == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(observer->context);

		observer->timeless = wide_timeless_access(observer->rel, observer->snapshot);
		MemoryContextSwitchTo(caller);
	}
	return wide_replaced_row(observer->timeless, before);
}

/* So it is with a write that lost to later ones, and with the worker's. */
static bool
left_no_trace(const LsmRecord *old, const LsmRecord *new)
{
	for (const LsmCell *cell = new->cells; cell < new->cells + new->ncells; cell++)
		if (cell->column != WIDE_CELL_DELETED &&
			(cell->time == new->time ||
			 !wide_same_value(cell, wide_record_cell(old, cell->column))))
			return false;
	for (const LsmCell *cell = old->cells; cell < old->cells + old->ncells; cell++)
		if (!wide_same_value(cell, wide_record_cell(new, cell->column)))
			return false;
	return true;
}

static void
changed(WideObserver *base, const LsmRecord *before, const LsmRecord *after)
{
	Observer *observer = (Observer *) base;
	MemoryContext caller = MemoryContextSwitchTo(observer->row_context);
	const LsmRecord *stored = as_stored(observer, before);
	const LsmRecord *old = tell_lapses(observer, after->xid, stored);
	const LsmRecord *new = after->kind == LSM_PUT ? after : NULL;
	int64 lapse = wide_next_lapse(observer->table, new);

	if (old == NULL && new != NULL)
		tell(observer, after->xid, "insert", NULL, new);
	else if (old != NULL && new == NULL)
		tell(observer, after->xid, "delete", old, NULL);
	else if (old != NULL && !left_no_trace(old, new))
		tell(observer, after->xid, "update", old, new);

	/* An alarm that is too early is set again, so a row that is kept alive needs only one. */
	if (lapse < wide_next_lapse(observer->table, stored))
		foreach_ptr(WideOutbox, outbox, observer->all)
			wide_post_alarm(outbox, after->xid, wide_record_key(after), lapse);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(observer->row_context);
}

static void
end(WideObserver *base, WideWriter *writer)
{
	Observer *observer = (Observer *) base;

	if (observer->timeless != NULL)
		wide_access_end(observer->timeless);
}

static bool
keeps_old_rows(Oid feed)
{
	Relation rel = table_open(feed, NoLock);
	bool old_rows = wide_table(rel)->feed.old_rows;

	table_close(rel, NoLock);
	return old_rows;
}

static WideObserver *
begin(Relation rel, Snapshot snapshot, CommandId cid)
{
	const WideTable *table = wide_table(rel);

	if (table->feeds == NIL)
		return NULL;

	Observer *observer = palloc(sizeof(Observer));

	*observer = (Observer){.observer = {.changed = changed, .end = end},
						   .context = CurrentMemoryContext,
						   .row_context = AllocSetContextCreate(CurrentMemoryContext, "wide change",
																ALLOCSET_DEFAULT_SIZES),
						   .rel = rel,
						   .table = table,
						   .snapshot = snapshot,
						   .now = wide_now(),
						   .imager = wide_imager_begin(rel)};
	foreach_oid(feed, table->feeds)
	{
		WideOutbox *outbox = wide_outbox(feed);

		if (outbox == NULL)
			continue;
		observer->all = lappend(observer->all, outbox);
		if (keeps_old_rows(feed))
			observer->with_old = lappend(observer->with_old, outbox);
	}
	return &observer->observer;
}

void
wide_register_feed_observer(void)
{
	static const WideObserverKind kind = {.begin = begin};

	wide_register_observer(&kind);
}

void
wide_feeds_truncated(Relation rel)
{
	foreach_oid(feed, wide_table(rel)->feeds)
	{
		WideOutbox *outbox = wide_outbox(feed);

		if (outbox != NULL)
			wide_post_change(outbox, wide_current_xid(), (WideFeedChange){.op = "truncate"});
	}
}
