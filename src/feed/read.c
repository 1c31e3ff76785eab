/*
 * read.c
 *	  A page of changes: the rest of a transaction, the holes that have closed, then new tickets.
 *
 * The scan sees all that is stored, so that it learns of the transactions that are open.
 * It judges each by its first record, and leaps over those that the snapshot does not see.
 */
#include "postgres.h"

#include "access/transam.h"
#include "access/xlog.h"
#include "catalog/pg_class.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/feed/cursor.h"
#include "src/feed/read.h"
#include "src/host/visibility.h"
#include "src/types/clock.h"

enum
{
	OUT_CURSOR,
	OUT_OP,
	OUT_KEY,
	OUT_OLD,
	OUT_NEW,
	OUT_XID,
	OUT_AT,
	NOUT
};

typedef enum Fate
{
	COMMITTED, /* and the snapshot sees it */
	UNSEEN,	   /* open, or committed since */
	GONE	   /* aborted, purged, or never there */
} Fate;

typedef struct Reader
{
	WideFeed *feed;
	const WideFeedOptions *options;
	WideVisibility snapshot;
	LsmView view;
	LsmScan *scan;
	const LsmRecord *record; /* the one in hand, or NULL at the end */
	WideFeedPlace place;	 /* and its place */

	WideFeedCursor cursor;
	StringInfoData cursor_text;
	XLogRecPtr committed_by; /* all that has been given, if the commit was asynchronous */
	int room;
	Tuplestorestate *rows;
	TupleDesc descriptor;
	MemoryContext row_context;
} Reader;

/* ---- Moving ---- */

static bool
is_purged(const Reader *reader, TimestampTz ticket)
{
	return wide_expiry(ticket, reader->feed->kept) <= lsm_scan_now(reader->scan);
}

/* A purge during the scan makes it start again, and the caller sees what has become of its ticket.
 */
static void
fetch(Reader *reader, WideFeedPlace from)
{
	LsmStatus status;

	while ((status = lsm_scan_next(reader->scan, &reader->record)) == LSM_TOO_OLD)
		wide_feed_seek(reader->feed, reader->scan, from);
	wide_store_check(reader->feed->store, status);
	if (reader->record != NULL)
		reader->place = wide_feed_place(reader->feed, reader->record);
}

static void
seek(Reader *reader, WideFeedPlace from)
{
	wide_feed_seek(reader->feed, reader->scan, from);
	fetch(reader, from);
}

static void
step(Reader *reader)
{
	WideFeedPlace from = reader->place;

	from.n++;
	fetch(reader, from);
}

static void
leave_ticket(Reader *reader)
{
	lsm_scan_pass(reader->scan, wide_key_prefix(reader->feed->table,
												wide_record_key(reader->record), WIDE_FEED_AT));
	fetch(reader, wide_first_place(WIDE_CHANGES, reader->place.at + 1));
}

static bool
is_on(const Reader *reader, TimestampTz ticket)
{
	return reader->record != NULL && reader->place.at == ticket;
}

static Fate
fate_in_hand(const Reader *reader)
{
	LsmXid xid = reader->record->xid;

	if (xid == LSM_FROZEN || reader->snapshot.view.sees(&reader->snapshot.view, xid, 0))
		return COMMITTED;
	return lsm_env_xid_status(NULL, xid) == LSM_XID_ABORTED ? GONE : UNSEEN;
}

/* Goes to a ticket's first record, or else to the next ticket's. */
static Fate
find(Reader *reader, TimestampTz ticket)
{
	seek(reader, wide_first_place(WIDE_CHANGES, ticket));
	return is_on(reader, ticket) ? fate_in_hand(reader) : GONE;
}

/* ---- Refusing a cursor ---- */

static void
report_lost(const Reader *reader)
{
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("cursor is older than what feed \"%s\" retains", reader->options->name),
			errdetail("Changes that came after it are no longer retained."),
			errhint("Read the table afresh, and then the feed with no cursor."));
}

static void
check_kept(const Reader *reader, TimestampTz ticket)
{
	if (is_purged(reader, ticket))
		report_lost(reader);
}

/* Whether a reader with no cursor would be given just what this one has yet to be. */
static bool
has_missed_nothing(Reader *reader)
{
	const WideFeedCursor *cursor = &reader->cursor;
	const WideFeed *feed = reader->feed;

	seek(reader, wide_first_place(WIDE_CHANGES, cursor->highest + 1));
	return cursor->next == 0 && cursor->nholes == 0 && !is_purged(reader, cursor->highest + 1) &&
		   (reader->record == NULL ||
			wide_expiry(reader->place.at, feed->retain - (feed->kept - feed->retain)) > wide_now());
}

static void
check_age(Reader *reader)
{
	if (wide_expiry(reader->cursor.highest, reader->feed->kept) > wide_now())
		return;
	if (!has_missed_nothing(reader))
		report_lost(reader);
	ereport(ERROR, errcode(ERRCODE_INVALID_CURSOR_STATE),
			errmsg("cursor is older than what feed \"%s\" retains", reader->options->name),
			errdetail("The table was not changed for that long, so nothing has been missed."),
			errhint("Go on with no cursor."));
}

/* False if this snapshot, or this standby, has yet to see a ticket that the reader has. */
static bool
has_caught_up(Reader *reader, TimestampTz ticket)
{
	Fate fate = find(reader, ticket);

	if (fate != GONE || is_purged(reader, ticket))
		return fate != UNSEEN;
	if (reader->record == NULL && RecoveryInProgress())
		return false;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid cursor for feed \"%s\"", reader->options->name),
			errdetail("It has seen a transaction that this server does not have, as after a "
					  "failover or a recovery to an earlier time."),
			errhint("Read the table afresh, and then the feed with no cursor."));
}

/* ---- Giving changes ---- */

static bool
has_op(const LsmRecord *record, const char *op)
{
	const LsmCell *cell = wide_record_cell(record, WIDE_FEED_OP);

	return cell != NULL && cell->kind == LSM_CELL_BYTES && cell->len == strlen(op) &&
		   memcmp(cell->bytes, op, cell->len) == 0;
}

/* Passes the pieces of an image that come next.  False if there are none. */
static bool
join_pieces(Reader *reader, const char *op, Datum *image)
{
	TimestampTz ticket = reader->place.at;
	StringInfoData text;

	if (!has_op(reader->record, op))
		return false;
	initStringInfo(&text);
	while (has_op(reader->record, op))
	{
		const LsmCell *piece = wide_record_cell(reader->record, WIDE_FEED_BYTES);

		if (piece != NULL && piece->kind == LSM_CELL_BYTES)
			appendBinaryStringInfo(&text, (const char *) piece->bytes, (int) piece->len);
		step(reader);
		if (!is_on(reader, ticket))
			report_lost(reader);
	}
	pg_verifymbstr(text.data, text.len, false);
	*image = DirectFunctionCall1(jsonb_in, CStringGetDatum(text.data));
	return true;
}

static void
give_change(Reader *reader)
{
	WideFeedCursor *cursor = &reader->cursor;
	WideRowSpace space = {.context = CurrentMemoryContext};
	Datum values[NOUT] = {[OUT_XID] = Int64GetDatum(reader->place.xid),
						  [OUT_AT] = TimestampTzGetDatum(cursor->current)};
	bool nulls[NOUT] = {[OUT_OP] = true, [OUT_KEY] = true};

	nulls[OUT_OLD] = !join_pieces(reader, WIDE_OLD_PIECE, &values[OUT_OLD]);
	nulls[OUT_NEW] = !join_pieces(reader, WIDE_NEW_PIECE, &values[OUT_NEW]);
	for (int i = 0; i < reader->record->ncells; i++)
	{
		const LsmCell *cell = &reader->record->cells[i];
		int out = OUT_OP + cell->column - WIDE_FEED_OP;

		if (out < OUT_OP || out > OUT_NEW || cell->kind == LSM_CELL_NULL)
			continue;
		values[out] =
			wide_cell_get(cell, &reader->feed->table->columns[cell->column - 1].type, &space);
		nulls[out] = false;
	}

	step(reader);
	check_kept(reader, cursor->current);
	cursor->next = is_on(reader, cursor->current) ? reader->place.n : 0;
	cursor->steps++;
	wide_print_cursor(cursor, reader->options, &reader->cursor_text);
	values[OUT_CURSOR] = PointerGetDatum(
		cstring_to_text_with_len(reader->cursor_text.data, reader->cursor_text.len));
	tuplestore_putvalues(reader->rows, reader->descriptor, values, nulls);
	reader->room--;
}

/* Gives a transaction's changes from the one in hand, as far as there is room. */
static void
give_ticket(Reader *reader)
{
	MemoryContext caller = MemoryContextSwitchTo(reader->row_context);

	if (reader->record->xid != LSM_FROZEN)
	{
		XLogRecPtr commit = TransactionIdGetCommitLSN((TransactionId) reader->record->xid);

		reader->committed_by = Max(reader->committed_by, commit);
	}
	reader->cursor.current = reader->place.at;
	while (reader->room > 0 && is_on(reader, reader->cursor.current))
	{
		CHECK_FOR_INTERRUPTS();
		give_change(reader);
		MemoryContextReset(reader->row_context);
	}
	MemoryContextSwitchTo(caller);
}

static void
give_rest_of_current(Reader *reader)
{
	const WideFeedCursor *cursor = &reader->cursor;

	if (find(reader, cursor->current) == COMMITTED)
		seek(reader,
			 (WideFeedPlace){WIDE_CHANGES, cursor->current, reader->place.xid, cursor->next});
	check_kept(reader, cursor->current);
	if (is_on(reader, cursor->current))
		give_ticket(reader);
}

static void
give_closed_holes(Reader *reader)
{
	WideFeedCursor *cursor = &reader->cursor;

	for (int i = 0; i < cursor->nholes && reader->room > 0;)
	{
		Fate fate = find(reader, cursor->holes[i]);

		check_kept(reader, cursor->holes[i]);
		if (fate == UNSEEN)
			i++;
		else
			wide_remove_hole(cursor, i);
		if (fate == COMMITTED)
			give_ticket(reader);
	}
}

/* A reader with no cursor passes what is older than is retained, but may have to wait for some. */
static void
give_new_tickets(Reader *reader, bool has_cursor)
{
	WideFeedCursor *cursor = &reader->cursor;
	TimestampTz now = wide_now();

	seek(reader, wide_first_place(WIDE_CHANGES, has_cursor ? cursor->highest + 1 : DT_NOBEGIN));
	while (reader->room > 0)
	{
		if (has_cursor)
			check_kept(reader, cursor->highest + 1);
		if (reader->record == NULL)
			break;

		Fate fate = fate_in_hand(reader);
		TimestampTz ticket = reader->place.at;

		if (fate == UNSEEN)
			wide_add_hole(cursor, ticket);
		if (fate != COMMITTED ||
			(!has_cursor &&
			 (wide_expiry(ticket, reader->feed->retain) <= now || is_purged(reader, ticket))))
		{
			leave_ticket(reader);
			continue;
		}
		has_cursor = true;
		cursor->highest = ticket;
		cursor->steps = 0;
		give_ticket(reader);
	}
}

/* False if nothing can be given yet. */
static bool
resume(Reader *reader, const char *after)
{
	WideFeedCursor *cursor = &reader->cursor;

	*cursor = wide_parse_cursor(after, reader->options);
	check_age(reader);
	if (!has_caught_up(reader, cursor->highest) ||
		(cursor->current != cursor->highest && !has_caught_up(reader, cursor->current)))
		return false;
	if (cursor->next > 0)
		give_rest_of_current(reader);
	give_closed_holes(reader);
	return true;
}

void
wide_read_changes(WideFeed *feed, const char *after, int max_rows, Snapshot snapshot,
				  Tuplestorestate *rows, TupleDesc descriptor)
{
	Reader reader = {.feed = feed,
					 .options = &feed->table->feed,
					 .room = max_rows,
					 .rows = rows,
					 .descriptor = descriptor,
					 .row_context = AllocSetContextCreate(CurrentMemoryContext, "wide change",
														  ALLOCSET_DEFAULT_SIZES)};

	wide_see_snapshot(&reader.snapshot, snapshot, NULL);
	reader.view = wide_all_stored(reader.snapshot.view.xmin);
	reader.scan = lsm_scan_create(feed->store->db, wide_arena(CurrentMemoryContext),
								  &(LsmScanOptions){.view = &reader.view, .with_dead = true});
	initStringInfo(&reader.cursor_text);
	if (after == NULL || resume(&reader, after))
		give_new_tickets(&reader, after != NULL);

	/* A crash must not take back what has been given. */
	if (reader.committed_by != InvalidXLogRecPtr && !RecoveryInProgress())
		XLogFlush(reader.committed_by);
}
