/*
 * layout.c
 *	  Opening a feed's hidden table, and finding places in it.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_type.h"
#include "common/int.h"
#include "utils/timestamp.h"

#include "src/feed/layout.h"

/* A reader who starts at the oldest change has this long, at most, to ask for the next. */
#define MAX_GRACE (30 * USECS_PER_SEC)
#define GRACE_DIVISOR 10

static const Oid column_types[WIDE_FEED_NCOLUMNS] = {INT2OID,  INT2OID, TIMESTAMPTZOID, INT8OID,
													 INT8OID,  TEXTOID, JSONBOID,		JSONBOID,
													 JSONBOID, BYTEAOID};

/* Refuses, with 42P16, a table whose columns and key are not those of a feed. */
static void
check_layout(Relation rel)
{
	const WideTable *table = wide_table(rel);
	bool fits = table->natts == WIDE_FEED_NCOLUMNS && table->npartition == 1 &&
				table->nkeys == WIDE_FEED_N && table->default_ttl > 0 && !table->has_statics &&
				!table->has_filled && !table->is_view && table->ttl_column == InvalidAttrNumber;

	for (int i = 0; fits && i < WIDE_FEED_NCOLUMNS; i++)
		fits =
			TupleDescAttr(RelationGetDescr(rel), i)->atttypid == column_types[i] &&
			(i >= table->nkeys || (table->keys[i].attnum == i + 1 && !table->keys[i].descending));
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("wide table \"%s\" cannot hold a feed", RelationGetRelationName(rel)),
				errdetail("It is not as wide.create_feed() makes them."));
}

WideFeed *
wide_feed_open(Oid relid, LOCKMODE mode)
{
	Relation rel = try_table_open(relid, mode);

	if (rel == NULL)
		return NULL;
	check_layout(rel);

	WideFeed *feed = palloc(sizeof(WideFeed));
	const WideTable *table = wide_table(rel);
	Datum shard = Int16GetDatum(0);

	*feed = (WideFeed){.rel = rel,
					   .table = table,
					   .store = wide_store_open(rel, mode),
					   .retain = table->default_ttl};
	if (pg_add_s64_overflow(feed->retain, Min(feed->retain / GRACE_DIVISOR, MAX_GRACE),
							&feed->kept))
		feed->kept = PG_INT64_MAX;
	initStringInfo(&feed->key);
	wide_key_partition(&feed->key, table->keys, 1, &shard);
	feed->partition_len = feed->key.len;
	return feed;
}

void
wide_feed_close(WideFeed *feed)
{
	wide_store_close(feed->store);
	table_close(feed->rel, NoLock);
}

WideKey
wide_feed_key(WideFeed *feed, WideFeedPlace place)
{
	Datum fields[] = {Int16GetDatum(place.part), TimestampTzGetDatum(place.at),
					  Int64GetDatum(place.xid), Int64GetDatum(place.n)};

	feed->key.len = (int) feed->partition_len;
	for (size_t i = 0; i < lengthof(fields); i++)
		wide_key_append(&feed->key, &feed->table->keys[i + 1], fields[i]);
	return (WideKey){{(const uint8 *) feed->key.data, feed->key.len}, feed->partition_len};
}

WideFeedPlace
wide_feed_place(const WideFeed *feed, const LsmRecord *record)
{
	const uint8 *at = record->key.data + record->partition_len;
	const uint8 *end = record->key.data + record->key.len;
	Datum fields[4];

	for (size_t i = 0; i < lengthof(fields); i++)
		fields[i] = wide_key_read(&feed->table->keys[i + 1], &at, end);
	return (WideFeedPlace){DatumGetInt16(fields[0]), DatumGetTimestampTz(fields[1]),
						   DatumGetInt64(fields[2]), DatumGetInt64(fields[3])};
}

static LsmSlice
copy_clustering_key(WideFeed *feed, WideFeedPlace place, uint8 *room)
{
	WideKey key = wide_feed_key(feed, place);
	size_t len = key.bytes.len - key.partition_len;

	return (LsmSlice){memcpy(room, key.bytes.data + key.partition_len, len), len};
}

void
wide_feed_seek(WideFeed *feed, LsmScan *scan, WideFeedPlace from)
{
	uint8 room[2][sizeof(WideFeedPlace)];
	LsmRange range = {
		.lower = copy_clustering_key(feed, from, room[0]),
		.upper = copy_clustering_key(feed, wide_first_place(from.part + 1, DT_NOBEGIN), room[1])};

	range.partition = (LsmSlice){(const uint8 *) feed->key.data, feed->partition_len};
	wide_store_check(feed->store, lsm_scan_seek(scan, &range));
}

static bool
sees_all(const LsmView *view, LsmXid xid, uint32_t cid)
{
	return true;
}

LsmView
wide_all_stored(LsmXid xmin)
{
	return (LsmView){sees_all, xmin, PG_INT64_MIN};
}
