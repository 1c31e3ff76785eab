/*
 * follow.c
 *	  Keeping a table's immediate views in step with its writes.
 *
 * A view's key includes its base's, so each record of a view stems from one row
 * of the base, and is written only under that row's lock.  No write needs
 * to read the view: what it holds for a row follows from the row's previous version.
 *
 * That version is taken as it was stored, expired values and all.  A statement
 * that began before they expired may yet see this write, and must then not find
 * them in the view.
 *
 * Where a view reads static columns, its records are written under the lock of
 * the partition's statics as well, which the writer takes first, and a change of
 * those rewrites them all.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "optimizer/optimizer.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/row/keylock.h"
#include "src/types/clock.h"
#include "src/view/keyed/follow.h"
#include "src/view/keyed/project.h"
#include "src/view/keyed/unique.h"

typedef struct FollowedView
{
	const WideView *definition;
	Relation rel;
	WideProjector *projector;
	WideWriter *writer;	   /* NULL until there is something to write */
	WideSorted *unchecked; /* from then on, if the view is unique: keys to check at the end */
} FollowedView;

typedef struct Follower
{
	WideObserver observer;
	MemoryContext context;
	Relation base;
	const WideTable *table;
	Snapshot snapshot;
	CommandId cid;
	List *plain_views;		 /* of FollowedView */
	List *static_views;		 /* those that read static columns */
	WideKeyAccess *access;	 /* to the base, if there are such views */
	WideKeyAccess *timeless; /* the same, but nothing has expired; NULL until needed */
} Follower;

static bool
follows(const WideView *view)
{
	return !view->manual && view->state != WIDE_VIEW_FILLING;
}

List *
wide_following_views(Relation base)
{
	List *relids = NIL;
	ListCell *cell;

	foreach(cell, wide_views(base))
		if (follows(lfirst(cell)))
			relids = lappend_oid(relids, ((const WideView *) lfirst(cell))->relid);
	foreach_ptr(const WideSummaryView, summary, wide_summaries(base))
	{
		Relation rel = try_table_open(summary->relid, AccessShareLock);

		if (rel == NULL)
			continue;
		relids = list_concat(lappend_oid(relids, summary->relid), wide_following_views(rel));
		table_close(rel, NoLock);
	}
	return relids;
}

/* One of the records, which have the same key, may be NULL. */
static void
change(Follower *follower, FollowedView *view, const LsmRecord *old, const LsmRecord *new)
{
	if (view->writer == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(follower->context);

		view->writer = wide_writer_begin(view->rel, follower->snapshot, follower->cid, NULL, NULL);
		if (view->definition->nunique > 0 && view->definition->state >= WIDE_VIEW_CHECKING)
			view->unchecked = wide_sorted_begin(work_mem);
		MemoryContextSwitchTo(caller);
	}

	LsmRecord record = new ? *new : wide_view_tombstone(old, old->time);

	wide_writer_put(view->writer, &record);
	if (view->unchecked)
		wide_unique_note(view->unchecked, old, new);
}

static bool
same_key(const LsmRecord *a, const LsmRecord *b)
{
	return a != NULL && b != NULL && wide_bytes_compare(a->key, b->key) == 0;
}

/* Takes the view from the records that a row had to those that it has. */
static void
replace(Follower *follower, FollowedView *view, const WideViewRow *old, const WideViewRow *new)
{
	const Bitmapset *timed = wide_projector_timed_columns(view->projector);

	while (old || new)
	{
		int order = !new ? -1 : !old ? 1 : wide_bytes_compare(old->record.key, new->record.key);

		if (order != 0 || !wide_same_row(&old->record, &new->record, PG_INT64_MIN, timed))
			change(follower, view, order <= 0 ? &old->record : NULL,
				   order >= 0 ? &new->record : NULL);
		if (order <= 0)
			old = old->next;
		if (order >= 0)
			new = new->next;
	}
	wide_projector_reset(view->projector);
}

static void
row_changed(Follower *follower, List *views, const LsmRecord *before, const LsmRecord *after,
			const LsmRecord *statics)
{
	ListCell *cell;

	foreach(cell, views)
	{
		FollowedView *view = lfirst(cell);

		replace(follower, view, wide_project(view->projector, before, statics),
				wide_project(view->projector, after, statics));
	}
}

static WideKeyAccess *
timeless_access(Follower *follower)
{
	if (follower->timeless == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(follower->context);

		follower->timeless = wide_timeless_access(follower->base, follower->snapshot);
		MemoryContextSwitchTo(caller);
	}
	return follower->timeless;
}

/* The version under the one just written, given as the writer read it. */
static const LsmRecord *
as_stored(Follower *follower, const LsmRecord *before)
{
	if (before == NULL || before->kind != LSM_PUT || !wide_has_expired_cells(before, wide_now()))
		return before;
	return wide_replaced_row(timeless_access(follower), before);
}

/* A scan of the rows under some statics, in the current memory context. */
static LsmScan *
scan_rows(const Follower *follower, const WideVisibility *visibility, const LsmRecord *statics)
{
	WideStore *store = follower->access->store;
	LsmScan *scan = lsm_scan_create(store->db, wide_arena(CurrentMemoryContext),
									&(LsmScanOptions){.view = &visibility->view});
	LsmRange rows = wide_rows_of(statics->key);

	wide_store_check(store, lsm_scan_seek(scan, &rows));
	return scan;
}

static const LsmRecord *
next_row(const Follower *follower, LsmScan *scan, WideRecordRoom *room)
{
	const LsmRecord *row;

	CHECK_FOR_INTERRUPTS();
	wide_store_check(follower->access->store, lsm_scan_next(scan, &row));
	return wide_supply_missing(follower->access->table, follower->access->table->natts, row, room);
}

/*
 * The view is rewritten for the newest rows.  A transaction that goes on to see
 * older ones in the base would find the two at odds.
 */
static void
check_rows_unchanged(const Follower *follower, const LsmRecord *statics)
{
	LsmScan *seen = scan_rows(follower, &follower->access->snapshot, statics);
	LsmScan *newest = scan_rows(follower, &follower->access->latest, statics);
	WideRecordRoom rooms[] = {{.context = CurrentMemoryContext}, {.context = CurrentMemoryContext}};

	for (;;)
	{
		const LsmRecord *a = next_row(follower, seen, &rooms[0]);
		const LsmRecord *b = next_row(follower, newest, &rooms[1]);

		if (a == NULL && b == NULL)
			return;
		if (!same_key(a, b) || !wide_same_row(a, b, wide_now(), NULL))
			wide_report_concurrent_update();
	}
}

/*
 * The partition may hold rows of a batch that we have yet to hear of.  Those
 * replaced nothing, so writing them early does no harm.
 */
static void
statics_changed(Follower *follower, const LsmRecord *before, const LsmRecord *after)
{
	if (before != NULL && before->kind == after->kind &&
		wide_same_row(before, after, PG_INT64_MIN, NULL))
		return;

	MemoryContext scratch =
		AllocSetContextCreate(follower->context, "wide view statics", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	if (IsolationUsesXactSnapshot())
		check_rows_unchanged(follower, after);

	LsmScan *scan = scan_rows(follower, &follower->access->latest, after);
	WideRecordRoom room = {.context = scratch};
	const LsmRecord *row;
	ListCell *cell;

	while ((row = next_row(follower, scan, &room)) != NULL)
		foreach(cell, follower->static_views)
		{
			FollowedView *view = lfirst(cell);

			replace(follower, view, wide_project(view->projector, row, before),
					wide_project(view->projector, row, after));
		}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static void
changed(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	Follower *follower = (Follower *) observer;

	before = as_stored(follower, before);
	if (wide_is_statics(follower->table, wide_record_key(after)))
	{
		if (follower->static_views)
			statics_changed(follower, before, after);
		return;
	}
	row_changed(follower, follower->plain_views, before, after, NULL);
	if (follower->static_views)
		row_changed(
			follower, follower->static_views, before, after,
			wide_newest_version(timeless_access(follower), wide_bare_key(wide_record_key(after))));
}

static void
end(WideObserver *observer, WideWriter *base_writer)
{
	Follower *follower = (Follower *) observer;
	ListCell *cell;

	if (follower->access)
		wide_access_end(follower->access);
	if (follower->timeless)
		wide_access_end(follower->timeless);
	foreach(cell, list_concat(follower->plain_views, follower->static_views))
	{
		FollowedView *view = lfirst(cell);

		if (view->unchecked)
		{
			wide_unique_check_keys(view->definition, view->rel, follower->snapshot, view->writer,
								   view->unchecked);
			wide_sorted_end(view->unchecked);
		}
		if (view->writer)
			wide_writer_end(view->writer);
		wide_projector_end(view->projector);
		table_close(view->rel, NoLock);
	}
}

static WideObserver *
begin(Relation base, Snapshot snapshot, CommandId cid)
{
	Follower *follower = NULL;
	ListCell *cell;

	foreach(cell, wide_views(base))
	{
		const WideView *view = lfirst(cell);
		Relation rel = follows(view) ? try_table_open(view->relid, RowExclusiveLock) : NULL;

		if (rel == NULL)
			continue;
		if (follower == NULL)
		{
			follower = palloc(sizeof(Follower));
			*follower = (Follower){.observer = {changed, end},
								   .context = CurrentMemoryContext,
								   .base = base,
								   .table = wide_table(base),
								   .snapshot = snapshot,
								   .cid = cid};
		}

		FollowedView *followed = palloc0(sizeof(FollowedView));

		followed->definition = view;
		followed->rel = rel;
		followed->projector = wide_projector_begin(view, rel, base);
		if (wide_projector_reads_statics(followed->projector))
			follower->static_views = lappend(follower->static_views, followed);
		else
			follower->plain_views = lappend(follower->plain_views, followed);
	}
	if (follower && follower->static_views)
	{
		follower->access = palloc(sizeof(WideKeyAccess));
		wide_access_begin(follower->access, base, snapshot);
	}
	return (WideObserver *) follower;
}

static bool
reads_statics(Relation base)
{
	const WideTable *table = wide_table(base);
	Bitmapset *read = NULL;

	foreach_ptr(const WideView, view, wide_views(base))
	{
		if (!follows(view))
			continue;
		pull_varattnos((Node *) view->filter, 1, &read);
		for (int i = 0; i < view->natts; i++)
			pull_varattnos((Node *) view->exprs[i], 1, &read);
	}
	for (int i = 0; i < table->natts; i++)
		if (table->columns[i].is_static &&
			bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber, read))
			return true;
	return false;
}

void
wide_register_view_follower(void)
{
	static const WideObserverKind kind = {begin, reads_statics};

	wide_register_observer(&kind);
}
