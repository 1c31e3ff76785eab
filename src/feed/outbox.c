/*
 * outbox.c
 *	  Gathering a transaction's changes, and giving them their ticket.
 *
 * An outbox is a batch, so it spills to a file.  Its keys are serial numbers, each
 * followed for an alarm by its place.  A change gets its place when it is written.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/feed/outbox.h"
#include "src/feed/worker.h"
#include "src/host/maintain.h"
#include "src/host/revisit.h"
#include "src/host/visibility.h"
#include "src/row/batch.h"
#include "src/settings.h"
#include "src/types/clock.h"

#define PIECE_SIZE (4 * 1024 * 1024)

/* The most that is offered to the log at once. */
#define GROUP_RECORDS 256
#define GROUP_MEMORY ((Size) 1024 * 1024)

struct WideOutbox
{
	Oid feed;
	LsmBatch *batch;
	uint64 count;
	int64 first_alarm; /* of those that were written, or LSM_NEVER */
};

typedef struct OutboxKey
{
	uint64 token;
	uint64 serial; /* big-endian */
	WideFeedPlace alarm;
} OutboxKey;

#define CHANGE_KEY_SIZE offsetof(OutboxKey, alarm)

/* The transaction's, in its memory. */
static List *outboxes = NIL;

WideOutbox *
wide_outbox(Oid feed)
{
	Relation rel = try_table_open(feed, RowExclusiveLock);

	if (rel == NULL)
		return NULL;
	table_close(rel, NoLock);
	foreach_ptr(WideOutbox, outbox, outboxes)
		if (outbox->feed == feed)
			return outbox;

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	WideOutbox *outbox = palloc(sizeof(WideOutbox));

	*outbox = (WideOutbox){feed, lsm_batch_create(wide_arena(TopTransactionContext)), 0, LSM_NEVER};
	outboxes = lappend(outboxes, outbox);
	MemoryContextSwitchTo(caller);
	return outbox;
}

/* ---- Posting ---- */

/* With no cells, it is a tombstone. */
static void
post(WideOutbox *outbox, LsmXid xid, const WideFeedPlace *alarm, LsmCell *cells, int ncells)
{
	OutboxKey key = {.serial = pg_hton64(outbox->count++)};

	if (alarm != NULL)
		key.alarm = *alarm;
	wide_batch_add(
		outbox->batch,
		&(LsmRecord){.key = {(const uint8 *) &key, alarm ? sizeof(key) : CHANGE_KEY_SIZE},
					 .partition_len = LSM_TOKEN_SIZE,
					 .kind = ncells > 0 ? LSM_PUT : LSM_DELETE,
					 .xid = xid,
					 .expiry = LSM_NEVER,
					 .ncells = ncells,
					 .cells = cells},
		work_mem);
}

static LsmCell
bytes_cell(WideFeedColumn column, const void *bytes, Size len)
{
	return (LsmCell){.column = column,
					 .kind = LSM_CELL_BYTES,
					 .len = (uint32) len,
					 .bytes = bytes,
					 .expiry = LSM_NEVER};
}

static LsmCell
op_cell(const char *op)
{
	return bytes_cell(WIDE_FEED_OP, op, strlen(op));
}

/* Returns the image, or NULL if it is too large and has been posted in pieces. */
static Jsonb *
post_if_large(WideOutbox *outbox, LsmXid xid, Jsonb *image, const char *op)
{
	if (image == NULL || VARSIZE(image) <= PIECE_SIZE)
		return image;

	StringInfo text = makeStringInfo();

	JsonbToCString(text, &image->root, (int) VARSIZE(image));
	for (int at = 0; at < text->len; at += PIECE_SIZE)
	{
		LsmCell cells[] = {op_cell(op), bytes_cell(WIDE_FEED_BYTES, text->data + at,
												   Min(text->len - at, PIECE_SIZE))};

		post(outbox, xid, NULL, cells, lengthof(cells));
	}
	return NULL;
}

void
wide_post_change(WideOutbox *outbox, LsmXid xid, WideFeedChange change)
{
	Jsonb *old = post_if_large(outbox, xid, change.old, WIDE_OLD_PIECE);
	Jsonb *new = post_if_large(outbox, xid, change.new, WIDE_NEW_PIECE);
	Jsonb *images[] = {change.key, old, new};
	LsmCell cells[1 + lengthof(images)] = {op_cell(change.op)};
	int ncells = 1;

	for (size_t i = 0; i < lengthof(images); i++)
		if (images[i] != NULL)
			cells[ncells++] =
				bytes_cell(WIDE_FEED_KEY + i, VARDATA(images[i]), VARSIZE(images[i]) - VARHDRSZ);
	post(outbox, xid, NULL, cells, ncells);
}

void
wide_post_alarm(WideOutbox *outbox, LsmXid xid, WideKey row, int64 due)
{
	WideFeedPlace alarm = {WIDE_ALARMS, due < MIN_TIMESTAMP ? DT_NOBEGIN : due,
						   (int64) hash_bytes_extended(row.bytes.data, (int) row.bytes.len, 1),
						   (int64) hash_bytes_extended(row.bytes.data, (int) row.bytes.len, 2)};
	LsmCell cell = wide_moved_cell(row);

	cell.column = WIDE_FEED_BYTES;
	post(outbox, xid, &alarm, &cell, 1);
}

void
wide_cancel_alarm(WideOutbox *outbox, LsmXid xid, WideFeedPlace alarm)
{
	post(outbox, xid, &alarm, NULL, 0);
}

/* ---- Delivering ---- */

typedef struct Delivery
{
	WideOutbox *outbox;
	WideFeed *feed;
	LsmView view;
	WideFeedPlace next; /* of a change; it has no time until there is a ticket */
	bool holds_writes;	/* from taking the ticket until a record with it is in the log */
	MemoryContext group_context;
	LsmRecord *group;
	int ngrouped;
	LsmBatch *bulk; /* or NULL */
} Delivery;

/* Later than every other, even if the clock has stepped back and they have been purged. */
static TimestampTz
take_ticket(Delivery *delivery)
{
	static const uint16 no_columns = 0;
	WideFeed *feed = delivery->feed;
	LsmScanOptions options = {.view = &delivery->view,
							  .projection = {&no_columns, 0},
							  .reverse = true,
							  .with_dead = true};
	LsmScan *scan = lsm_scan_create(feed->store->db, wide_arena(CurrentMemoryContext), &options);
	const LsmRecord *last;

	wide_store_hold_writes(feed->store);
	delivery->holds_writes = true;

	TimestampTz now = GetCurrentTimestamp();

	wide_feed_seek(feed, scan, wide_first_place(WIDE_CHANGES, now));
	wide_store_check(feed->store, lsm_scan_next(scan, &last));
	return Max(last != NULL ? wide_feed_place(feed, last).at + 1 : now, lsm_scan_now(scan));
}

static void
write_group(Delivery *delivery)
{
	WideStore *store = delivery->feed->store;
	LsmVerdict verdict;
	int written;

	wide_store_check(store, lsm_write(store->db, delivery->group, delivery->ngrouped,
									  &(LsmGuard){.view = &delivery->view}, &written, &verdict));
	if (delivery->holds_writes)
		wide_store_release_writes(store);
	delivery->holds_writes = false;
	delivery->ngrouped = 0;
	wide_request_maintenance(delivery->feed->rel, store);
	MemoryContextReset(delivery->group_context);
}

static void
add_to_group(Delivery *delivery, const LsmRecord *record)
{
	delivery->group[delivery->ngrouped++] =
		*lsm_record_copy(wide_arena(delivery->group_context), record);
	if (delivery->ngrouped == GROUP_RECORDS ||
		MemoryContextMemAllocated(delivery->group_context, false) > GROUP_MEMORY)
		write_group(delivery);
}

/* Gives a posted record its key and times.  The cells are the caller's room. */
static LsmRecord
address(Delivery *delivery, const LsmRecord *posted, LsmCell *cells)
{
	bool is_change = posted->key.len == CHANGE_KEY_SIZE;
	LsmRecord record = {.kind = posted->kind,
						.xid = (LsmXid) delivery->next.xid,
						.time = wide_statement_time(),
						.expiry = LSM_NEVER,
						.ncells = posted->ncells,
						.cells = cells};
	WideFeedPlace place;

	if (is_change)
	{
		if (delivery->next.n++ == 0)
			delivery->next.at = take_ticket(delivery);
		place = delivery->next;
		record.time = place.at;
		record.expiry = wide_expiry(place.at, delivery->feed->kept);
	}
	else
		memcpy(&place, posted->key.data + CHANGE_KEY_SIZE, sizeof(place));
	if (!is_change && posted->kind == LSM_PUT)
		delivery->outbox->first_alarm = Min(delivery->outbox->first_alarm, place.at);

	for (int i = 0; i < posted->ncells; i++)
	{
		cells[i] = posted->cells[i];
		cells[i].time = record.time;
		cells[i].expiry = record.expiry;
	}
	record.key = wide_feed_key(delivery->feed, place).bytes;
	record.partition_len = delivery->feed->partition_len;
	return record;
}

/* The keys are this transaction's alone: by its ticket, or by the rows that it holds. */
static void
load_bulk(Delivery *delivery)
{
	WideStore *store = delivery->feed->store;
	LsmVerdict verdict;

	wide_store_check(
		store, lsm_load(store->db, delivery->bulk, &(LsmGuard){.view = &delivery->view}, &verdict));
	if (verdict != LSM_WRITTEN)
		elog(ERROR, "another transaction holds a key of feed \"%s\"",
			 delivery->feed->table->feed.name);
	lsm_batch_destroy(delivery->bulk);
	wide_request_maintenance(delivery->feed->rel, store);
}

static void
deliver(WideOutbox *outbox, WideFeed *feed)
{
	Delivery delivery = {.outbox = outbox,
						 .feed = feed,
						 .view = wide_all_stored(wide_full_xid(GetActiveSnapshot()->xmin)),
						 .next = {WIDE_CHANGES, .xid = (int64) wide_current_xid()},
						 .group_context = AllocSetContextCreate(
							 CurrentMemoryContext, "wide feed group", ALLOCSET_DEFAULT_SIZES),
						 .group = palloc(Min(outbox->count, GROUP_RECORDS) * sizeof(LsmRecord))};
	bool large = wide_is_bulk(outbox->batch);
	const LsmRecord *posted;

	lsm_batch_rewind(outbox->batch);
	while ((posted = lsm_batch_next(outbox->batch)) != NULL)
	{
		LsmCell cells[WIDE_FEED_NCOLUMNS];

		CHECK_FOR_INTERRUPTS();
		if (!wide_is_own_xid(posted->xid))
			continue;

		LsmRecord record = address(&delivery, posted, cells);

		if (!large || delivery.holds_writes)
		{
			add_to_group(&delivery, &record);
			if (large && delivery.ngrouped > 0)
				write_group(&delivery);
			continue;
		}
		if (delivery.bulk == NULL)
			delivery.bulk = lsm_batch_create(wide_arena(CurrentMemoryContext));
		wide_batch_add(delivery.bulk, &record, wide_batch_memory);
	}
	if (delivery.ngrouped > 0)
		write_group(&delivery);
	if (delivery.bulk != NULL)
		load_bulk(&delivery);
	wide_announce_expiry(feed->store);
}

/* Until it commits the worker cannot find such a feed, and afterwards nobody would call it. */
static void
check_preparable(const WideOutbox *outbox, const WideFeed *feed)
{
	if (outbox->first_alarm != LSM_NEVER && feed->rel->rd_createSubid != InvalidSubTransactionId)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot PREPARE a transaction that has made a feed of rows that expire"));
}

static void
deliver_all(bool preparing)
{
	if (outboxes == NIL || !TransactionIdIsValid(GetTopTransactionIdIfAny()))
		return;

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	PushActiveSnapshot(GetTransactionSnapshot());
	foreach_ptr(WideOutbox, outbox, outboxes)
	{
		WideFeed *feed = outbox->count > 0 ? wide_feed_open(outbox->feed, RowExclusiveLock) : NULL;

		if (feed == NULL)
			continue;
		deliver(outbox, feed);
		if (preparing)
			check_preparable(outbox, feed);
		wide_feed_close(feed);
	}
	PopActiveSnapshot();
	MemoryContextSwitchTo(caller);
}

static void
at_end_of_transaction(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE)
	{
		deliver_all(event == XACT_EVENT_PRE_PREPARE);
		return;
	}
	if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE)
		foreach_ptr(const WideOutbox, outbox, outboxes)
			if (outbox->first_alarm != LSM_NEVER)
				wide_wake_feed_worker(outbox->first_alarm);
	outboxes = NIL;
}

void
wide_register_outboxes(void)
{
	RegisterXactCallback(at_end_of_transaction, NULL);
}
