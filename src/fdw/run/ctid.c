/*
 * ctid.c
 *	  Giving rows ctids, and finding them by those.
 *
 * postgres_fdw reads the ctids of the rows that it will change, and then sends a
 * statement for each.  A row has no place that six bytes could name, so the
 * transaction spools the name of each row whose ctid is read, and the ctid is its
 * offset.  A name is the row's key and a Version.
 *
 * Offsets count from a random number, and on through the session.  So a ctid that
 * is kept past its transaction is refused, and not taken for another row's.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "common/pg_prng.h"
#include "miscadmin.h"
#include "utils/array.h"

#include "src/fdw/run/ctid.h"
#include "src/fdw/run/spool.h"
#include "src/host/visibility.h"
#include "src/row/reader.h"

/* Lower ctids are left to heaps, which may be partitions of the same table. */
#define FIRST_NUMBER ((UINT64CONST(1) << 31) * WIDE_IDS_PER_BLOCK)
#define LAST_START (FIRST_NUMBER + FIRST_NUMBER / 2)

/*
 * As in a heap, a row that this transaction changes gets another ctid, so that a
 * join which matches it twice changes it once.  Others' versions cannot be told
 * apart, since freezing forgets their writers.
 */
typedef struct Version
{
	Oid relid;
	TransactionId xid; /* zeros unless this transaction wrote it */
	CommandId cid;
} Version;

typedef struct Known
{
	uint64 offset;
	uint32 hash;
	char status;
} Known;

typedef struct Ctids
{
	WideSpool *spool;
	struct known_hash *known; /* the spool's entries, by the hash of their names */
	StringInfoData name;	  /* that is being looked for */
	uint32 hash;			  /* of that */
} Ctids;

static Ctids *ctids = NULL; /* in TopTransactionContext */
static uint64 start = 0;	/* the number of the spool's first entry */

static bool
has_wanted_name(uint64 offset)
{
	WideKey name;

	return wide_spool_get(ctids->spool, offset, &name) &&
		   name.bytes.len == (Size) ctids->name.len &&
		   memcmp(name.bytes.data, ctids->name.data, name.bytes.len) == 0;
}

#define SH_PREFIX known
#define SH_ELEMENT_TYPE Known
#define SH_KEY_TYPE uint64
#define SH_KEY offset
#define SH_HASH_KEY(table, key) (ctids->hash)
#define SH_EQUAL(table, stored, key) has_wanted_name(stored)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

/* An abort closes the file by itself. */
static void
at_end_of_transaction(XactEvent event, void *arg)
{
	if (ctids == NULL)
		return;
	start += wide_spool_size(ctids->spool);
	if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE)
		wide_spool_end(ctids->spool);
	ctids = NULL;
}

static void
begin_ctids(void)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	Ctids *made = palloc(sizeof(Ctids));

	made->spool = wide_spool_begin(TopTransactionResourceOwner);
	made->known = known_create(TopTransactionContext, 64, NULL);
	initStringInfo(&made->name);
	MemoryContextSwitchTo(caller);

	if (start == 0)
		RegisterXactCallback(at_end_of_transaction, NULL);
	if (start == 0 || start > LAST_START)
		start = pg_prng_uint64_range(&pg_global_prng_state, FIRST_NUMBER, LAST_START);
	ctids = made;
}

/* Looks for the name in ctids->name. */
static const Known *
find_name(void)
{
	ctids->hash = hash_bytes((const unsigned char *) ctids->name.data, ctids->name.len);
	return known_lookup(ctids->known, 0);
}

void
wide_ctid(Relation rel, const LsmRecord *row, ItemPointer ctid)
{
	Version version = {.relid = RelationGetRelid(rel)};

	if (row->xid != LSM_FROZEN && wide_is_own_xid(row->xid))
	{
		version.xid = (TransactionId) row->xid;
		version.cid = row->cid;
	}
	if (ctids == NULL)
		begin_ctids();

	StringInfo name = &ctids->name;

	resetStringInfo(name);
	appendBinaryStringInfo(name, (const char *) row->key.data, (int) row->key.len);
	appendBinaryStringInfo(name, (const char *) &version, sizeof(version));

	const Known *known = find_name();

	if (known == NULL)
	{
		WideKey entry = {{(const uint8 *) name->data, name->len}, row->partition_len};
		bool found;

		known = known_insert(ctids->known, wide_spool_add(ctids->spool, entry), &found);
	}
	wide_number_to_ctid(start + known->offset, ctid);
}

void
wide_find_ctid(Relation rel, Snapshot snapshot, TupleTableSlot *row)
{
	WideReader *reader = wide_reader_begin(rel, snapshot, &(WideReadOptions){0});
	TupleTableSlot *found = MakeSingleTupleTableSlot(RelationGetDescr(rel), &TTSOpsVirtual);

	slot_getallattrs(row);

	WideKey key =
		wide_row_key(rel, wide_table(rel), row->tts_values, row->tts_isnull, makeStringInfo());

	if (wide_reader_get(reader, key, found))
		wide_ctid(rel, wide_reader_record(reader), &row->tts_tid);
	ExecDropSingleTupleTableSlot(found);
	wide_reader_end(reader);
}

/* Puts in ctids->name the name to which this transaction gave a number, if it did. */
static bool
read_name(uint64 number, uint32 *partition_len)
{
	WideKey entry;

	if (ctids == NULL || number < start || !wide_spool_get(ctids->spool, number - start, &entry))
		return false;
	*partition_len = entry.partition_len;
	resetStringInfo(&ctids->name);
	appendBinaryStringInfo(&ctids->name, (const char *) entry.bytes.data, (int) entry.bytes.len);

	const Known *known = find_name();

	return known != NULL && known->offset == number - start;
}

bool
wide_ctid_key(Relation rel, ItemPointer ctid, WideKey *key)
{
	if (!ItemPointerIsValid(ctid) || wide_ctid_to_number(ctid) < FIRST_NUMBER)
		return false;
	if (!read_name(wide_ctid_to_number(ctid), &key->partition_len))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("ctid was not read from wide table \"%s\" in this transaction",
					   RelationGetRelationName(rel)),
				errdetail("The ctid of a wide table's row lasts until the transaction ends."),
				errhint("Find the row by its key columns."));

	Version version;
	Size len = ctids->name.len - sizeof(version);

	memcpy(&version, ctids->name.data + len, sizeof(version));
	key->bytes = (LsmSlice){(const uint8 *) ctids->name.data, len};
	return version.relid == RelationGetRelid(rel);
}

static int
compare_keys(const void *a, const void *b)
{
	return wide_bytes_compare(((const WideKey *) a)->bytes, ((const WideKey *) b)->bytes);
}

/* Several ctids may stand for one key, which is to be read once. */
static WideRanges
ranges_of_keys(WideKey *keys, int count)
{
	WideRanges ranges = {.parts = palloc(count * sizeof(WidePart)), .exact = true};
	WideSpan *spans = palloc(count * sizeof(WideSpan));
	WidePart *part = NULL;

	qsort(keys, count, sizeof(WideKey), compare_keys);
	for (int i = 0; i < count; i++)
	{
		LsmSlice partition = wide_bare_key(keys[i]).bytes;
		LsmSlice rest = {partition.data + partition.len, keys[i].bytes.len - partition.len};

		if (i > 0 && compare_keys(&keys[i - 1], &keys[i]) == 0)
			continue;
		if (part == NULL || wide_bytes_compare(part->partition, partition) != 0)
		{
			part = &ranges.parts[ranges.nparts++];
			*part = (WidePart){.partition = partition, .spans = spans};
		}
		*spans++ = wide_span_of_prefix(rest);
		part->nspans++;
	}
	return ranges;
}

WideRanges
wide_ctid_ranges(Relation rel, NullableDatum value, bool is_array)
{
	Datum *values = &value.value;
	bool *nulls = &value.isnull;
	int count = 1;
	int nkeys = 0;

	if (is_array && !value.isnull)
		deconstruct_array(DatumGetArrayTypeP(value.value), TIDOID, sizeof(ItemPointerData), false,
						  TYPALIGN_SHORT, &values, &nulls, &count);

	WideKey *keys = palloc(count * sizeof(WideKey));

	for (int i = 0; i < count; i++)
	{
		WideKey key;

		if (!nulls[i] && wide_ctid_key(rel, (ItemPointer) DatumGetPointer(values[i]), &key))
		{
			key.bytes.data = memcpy(palloc(key.bytes.len), key.bytes.data, key.bytes.len);
			keys[nkeys++] = key;
		}
		CHECK_FOR_INTERRUPTS();
	}
	return ranges_of_keys(keys, nkeys);
}
