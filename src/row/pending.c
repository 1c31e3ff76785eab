/*
 * pending.c
 *	  Rows that wait to be written together.
 *
 * A statement's rows gather in a batch until it ends, or until something else
 * could see the difference.  Few go to the log, many straight into runs.  All
 * the batches of a backend share wide.batch_memory, and the largest spills.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "port/pg_bswap.h"

#include "src/compat.h"
#include "src/host/maintain.h"
#include "src/row/batch.h"
#include "src/row/writer_state.h"
#include "src/settings.h"

/* The most records that are offered to the log at once. */
#define GROUP_RECORDS 256

static dlist_head writers = DLIST_STATIC_INIT(writers);
static Size total_memory = 0;

static WideWriter *
writer_at(dlist_iter iter)
{
	return dlist_container(WideWriter, pending.link, iter.cur);
}

static void
forget_batch(void *arg)
{
	WidePending *pending = arg;

	if (pending->batch == NULL)
		return;
	dlist_delete(&pending->link);
	total_memory -= pending->memory;
	pending->memory = 0;
	pending->batch = NULL;
}

/* A failed statement's memory may outlast it, as that of a portal does. */
void
wide_pending_at_abort(SubTransactionId id)
{
	dlist_mutable_iter iter;

	dlist_foreach_modify(iter, &writers)
	{
		WidePending *pending = dlist_container(WidePending, link, iter.cur);

		if (pending->subxact >= id)
			forget_batch(pending);
	}
}

static void
account(WidePending *pending)
{
	total_memory -= pending->memory;
	pending->memory = lsm_batch_memory(pending->batch);
	total_memory += pending->memory;
}

/* A batch that is being read cannot spill, and is not held against the others. */
static void
keep_within_budget(void)
{
	WidePending *largest = NULL;
	Size total = 0;
	dlist_iter iter;

	dlist_foreach(iter, &writers)
	{
		WidePending *pending = &writer_at(iter)->pending;

		if (pending->draining)
			continue;
		total += pending->memory;
		if (largest == NULL || pending->memory > largest->memory)
			largest = pending;
	}
	if (largest != NULL && total > (Size) wide_batch_memory * 1024)
	{
		lsm_batch_spill(largest->batch);
		account(largest);
	}
}

static void
start_batch(WideWriter *writer, WidePendingKind kind)
{
	WidePending *pending = &writer->pending;

	if (pending->on_reset.func == NULL)
	{
		pending->on_reset = (MemoryContextCallback){.func = forget_batch, .arg = pending};
		MemoryContextRegisterResetCallback(writer->context, &pending->on_reset);
	}
	pending->batch = lsm_batch_create(wide_arena(writer->context));
	pending->kind = kind;
	pending->count = pending->nrows = 0;
	dlist_push_tail(&writers, &pending->link);
}

/* A batch keeps one record of a key, but two rows that move to one key must meet. */
static void
add_moved(WidePending *pending, const LsmRecord *record)
{
	LsmRecord numbered = *record;
	uint8 *key = palloc(record->key.len + sizeof(uint64));
	uint64 serial = pg_hton64(pending->count);

	memcpy(key, record->key.data, record->key.len);
	memcpy(key + record->key.len, &serial, sizeof(serial));
	numbered.key = (LsmSlice){key, record->key.len + sizeof(serial)};
	lsm_batch_add(pending->batch, &numbered);
}

static void
check_not_interrupted(const WideWriter *writer)
{
	if (unlikely(writer->pending.draining))
		ereport(
			ERROR, errcode(ERRCODE_IN_FAILED_SQL_TRANSACTION),
			errmsg("could not finish writing to wide table \"%s\"",
				   RelationGetRelationName(writer->rel)),
			errdetail("A function or trigger caught an error in writing this statement's rows."));
}

void
wide_pending_add(WideWriter *writer, WidePendingKind kind, const LsmRecord *record)
{
	WidePending *pending = &writer->pending;

	check_not_interrupted(writer);
	if (pending->batch != NULL && pending->kind != kind)
		wide_pending_drain(writer);
	if (pending->batch == NULL)
		start_batch(writer, kind);

	record = wide_pad_record(writer->table, record, &writer->padded);
	if (kind == WIDE_PENDING_MOVED)
		add_moved(pending, record);
	else
		lsm_batch_add(pending->batch, record);
	pending->count++;
	pending->nrows +=
		record->kind == LSM_PUT && !wide_is_statics(writer->table, wide_record_key(record));
	writer->wrote_expiring |= record->expiry != LSM_NEVER || writer->stamp.expiry != LSM_NEVER;

	account(pending);
	if (unlikely(total_memory > (Size) wide_batch_memory * 1024))
		keep_within_budget();
}

static bool
needs_replaced_rows(const WideWriter *writer)
{
	foreach_ptr(const WideObserver, observer, writer->hooks.observers)
		if (!observer->ignores_before)
			return true;
	return false;
}

static LsmGuard
guard_for(const WideWriter *writer)
{
	WidePendingKind kind = writer->pending.kind;

	return (LsmGuard){.view = &writer->access.snapshot.view,
					  .unchanged = kind != WIDE_PENDING_RAW && kind != WIDE_PENDING_NEW &&
								   IsolationUsesXactSnapshot(),
					  .undated = kind == WIDE_PENDING_WHOLE,
					  .dated = writer->stamp.dated,
					  .unused = kind == WIDE_PENDING_PARTIAL || kind == WIDE_PENDING_NEW ||
								needs_replaced_rows(writer)};
}

static void
write_group(WideWriter *writer, const LsmRecord *records, int count)
{
	WideStore *store = writer->access.store;
	LsmGuard guard = guard_for(writer);

	for (int next = 0; next < count;)
	{
		LsmVerdict verdict;
		int written;

		wide_store_check(
			store, lsm_write(store->db, records + next, count - next, &guard, &written, &verdict));
		while (written-- > 0)
			wide_writer_wrote(writer, NULL, &records[next++]);
		if (verdict == LSM_CHANGED)
			wide_report_concurrent_update();
		if (verdict == LSM_IN_USE)
			wide_writer_resolve(writer, writer->pending.kind, &records[next++]);
	}
}

static void
write_to_log(WideWriter *writer)
{
	LsmBatch *batch = writer->pending.batch;
	bool more = true;

	lsm_batch_rewind(batch);
	while (more)
	{
		int room = (int) Min(writer->pending.count, GROUP_RECORDS);
		LsmRecord *group = palloc(room * sizeof(LsmRecord));
		const LsmRecord *record;
		int count = 0;

		while (count < room && (more = (record = lsm_batch_next(batch)) != NULL))
		{
			group[count++] = *wide_copy_record(record);
			if (MemoryContextMemAllocated(CurrentMemoryContext, false) > (Size) 1024 * 1024)
				break;
		}
		write_group(writer, group, count);
		wide_request_maintenance(writer->rel, writer->access.store);
		MemoryContextReset(CurrentMemoryContext);
		CHECK_FOR_INTERRUPTS();
	}
}

static void
report_loaded(WideWriter *writer, const LsmRecord *record)
{
	wide_writer_wrote(writer, NULL, record);
}

static void
lock_statics(WideWriter *writer, const LsmRecord *record)
{
	wide_lock_statics_first(writer, wide_record_key(record));
}

static void
place_moved(WideWriter *writer, const LsmRecord *numbered)
{
	LsmRecord record = *numbered;

	record.key.len -= sizeof(uint64);
	wide_writer_resolve(writer, WIDE_PENDING_MOVED, &record);
}

static void
for_each_record(WideWriter *writer, void (*visit)(WideWriter *, const LsmRecord *))
{
	const LsmRecord *record;

	lsm_batch_rewind(writer->pending.batch);
	while ((record = lsm_batch_next(writer->pending.batch)) != NULL)
	{
		visit(writer, record);
		MemoryContextReset(CurrentMemoryContext);
		CHECK_FOR_INTERRUPTS();
	}
}

/* False, with nothing written, if some row must be merged with one that is there. */
static bool
load_in_bulk(WideWriter *writer)
{
	WideStore *store = writer->access.store;
	LsmGuard guard = guard_for(writer);
	LsmVerdict verdict;

	wide_store_check(store, lsm_load(store->db, writer->pending.batch, &guard, &verdict));
	if (verdict == LSM_CHANGED)
		wide_report_concurrent_update();
	if (verdict != LSM_WRITTEN)
		return false;

	if (writer->hooks.observers != NIL || IsolationIsSerializable())
		for_each_record(writer, report_loaded);
	else
		pgstat_count_heap_insert(store->rel, (PgStat_Counter) writer->pending.nrows);
	return true;
}

/* Of rows that share a key, the batch has kept the last. */
static void
count_repeats(WideWriter *writer)
{
	const WideTable *table = writer->table;
	LsmRepeats repeats =
		lsm_batch_repeats(writer->pending.batch, table->nkeys == table->npartition);

	if (repeats.count > 0 && writer->pending.kind == WIDE_PENDING_NEW)
		wide_report_duplicate_key(writer->rel, (WideKey){repeats.key, repeats.partition_len});
	if (writer->pending.kind != WIDE_PENDING_RAW)
		writer->nmerged += repeats.count;
}

/*
 * The caller may be a statement nested in the writer's, in a subtransaction that
 * will roll back.  So what the hooks open, and the transaction that they write
 * as, must be the writer's.
 */
void
wide_pending_drain(WideWriter *writer)
{
	WidePending *pending = &writer->pending;
	LsmBatch *batch = pending->batch;
	ResourceOwner caller_owner = CurrentResourceOwner;

	if (batch == NULL)
		return;
	check_not_interrupted(writer);

	/* WAL must name a transaction no older than the writer's, or a crash could reuse its id. */
	wide_current_xid();

	MemoryContext work =
		AllocSetContextCreate(writer->context, "wide drain", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(work);

	pending->draining = true;
	CurrentResourceOwner = writer->owner;
	if (writer->hooks.statics_first)
		for_each_record(writer, lock_statics);
	if (pending->kind == WIDE_PENDING_MOVED)
		for_each_record(writer, place_moved);
	else if (!wide_is_bulk(batch) || !load_in_bulk(writer))
		write_to_log(writer);
	count_repeats(writer);
	CurrentResourceOwner = caller_owner;
	pending->draining = false;

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(work);
	forget_batch(pending);
	lsm_batch_destroy(batch);
}

static void
choose_transaction(WideWriter *writer)
{
	dlist_iter iter;

	dlist_foreach(iter, &writers)
	{
		const WideWriter *leader = writer_at(iter);

		if (leader->pending.draining && leader->owner == CurrentResourceOwner)
		{
			writer->stamp.xid = leader->stamp.xid;
			writer->pending.subxact = leader->pending.subxact;
			return;
		}
	}
	writer->stamp.xid = wide_current_xid();
	writer->pending.subxact = GetCurrentSubTransactionId();
}

void
wide_pending_join_transaction(WideWriter *writer)
{
	choose_transaction(writer);
	if (writer->hooks.begin_late == NULL)
		return;

	MemoryContext caller = MemoryContextSwitchTo(writer->context);
	WideObserver *late = writer->hooks.begin_late(writer->rel, writer->access.snapshot.snapshot);

	if (late != NULL)
		writer->hooks.observers = lappend(writer->hooks.observers, late);
	MemoryContextSwitchTo(caller);
}

/* Draining one writer may give another rows, so the search starts over each time. */
static void
drain_where(CommandId before, const WideWriter *rival)
{
	for (bool again = !dlist_is_empty(&writers); again;)
	{
		WideWriter *found = NULL;
		dlist_iter iter;

		dlist_foreach(iter, &writers)
		{
			WideWriter *writer = writer_at(iter);

			if (found == NULL && !writer->pending.draining &&
				(writer->stamp.cid < before ||
				 (rival != NULL && writer->access.store == rival->access.store &&
				  writer->pending.kind != WIDE_PENDING_MOVED)))
				found = writer;
		}
		again = found != NULL;
		if (again)
			wide_pending_drain(found);
	}
}

void
wide_drain_before(CommandId cid)
{
	drain_where(cid, NULL);
}

void
wide_drain(void)
{
	drain_where(InvalidCommandId, NULL);
}

void
wide_pending_make_way(WideWriter *writer)
{
	drain_where(writer->stamp.cid, writer);
}
