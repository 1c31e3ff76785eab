/*
 * layout.h
 *	  A feed's hidden table: its columns, and the keys of its records.
 *
 * It has one partition, in two parts.  The alarms come first, by when they are due, and
 * then the changes, by ticket.  So the last key is always that of the latest change.
 */
#ifndef WIDE_FEED_LAYOUT_H
#define WIDE_FEED_LAYOUT_H

#include "src/row/row.h"

/* The attnums.  wide._define_feed() declares the columns. */
typedef enum WideFeedColumn
{
	WIDE_FEED_SHARD = 1,
	WIDE_FEED_PART,
	WIDE_FEED_AT,
	WIDE_FEED_XID,
	WIDE_FEED_N,
	WIDE_FEED_OP,
	WIDE_FEED_KEY,
	WIDE_FEED_OLD,
	WIDE_FEED_NEW,
	WIDE_FEED_BYTES,
	WIDE_FEED_NCOLUMNS = WIDE_FEED_BYTES
} WideFeedColumn;

typedef enum WideFeedPart
{
	WIDE_ALARMS,
	WIDE_CHANGES
} WideFeedPart;

/* An image too large for a record goes ahead of its change as text, in records with these ops. */
#define WIDE_OLD_PIECE "piece of old"
#define WIDE_NEW_PIECE "piece of new"

/* A clustering key.  An alarm has a hash of its row's key for xid and n. */
typedef struct WideFeedPlace
{
	WideFeedPart part;
	TimestampTz at;
	int64 xid;
	int64 n;
} WideFeedPlace;

/* The place before all others of that time. */
static inline WideFeedPlace
wide_first_place(WideFeedPart part, TimestampTz at)
{
	return (WideFeedPlace){part, at, PG_INT64_MIN, PG_INT64_MIN};
}

typedef struct WideFeed
{
	Relation rel;
	const WideTable *table;
	WideStore *store;
	int64 retain; /* in microseconds */
	int64 kept;	  /* a little longer: how long a change is stored, and a cursor good */
	StringInfoData key;
	uint32 partition_len;
} WideFeed;

/* NULL if it has been dropped.  Lives in the current memory context, and checks no privilege. */
extern WideFeed *wide_feed_open(Oid relid, LOCKMODE mode);
extern void wide_feed_close(WideFeed *feed);

/* Good until the next call. */
extern WideKey wide_feed_key(WideFeed *feed, WideFeedPlace place);
extern WideFeedPlace wide_feed_place(const WideFeed *feed, const LsmRecord *record);

/* Has a scan go over the rest of a place's part, from that place on. */
extern void wide_feed_seek(WideFeed *feed, LsmScan *scan, WideFeedPlace from);

/* A view of every record that is stored, even of transactions that are open or have aborted. */
extern LsmView wide_all_stored(LsmXid xmin);

#endif /* WIDE_FEED_LAYOUT_H */
