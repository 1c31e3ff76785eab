/*
 * table.c
 *	  The backend's cache of table descriptions.
 *
 * Every change to a foreign table or its options invalidates its relcache entry.
 * A description that goes out of date is freed when the transaction ends.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_foreign_table.h"
#include "foreign/foreign.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/catalog/describe.h"

typedef struct Entry
{
	Oid relid;
	bool valid;
	WideTable *table;
} Entry;

static HTAB *entries = NULL;
static uint64 invalidations = 0;

static void
on_relation_change(Datum arg, Oid relid)
{
	HASH_SEQ_STATUS scan;
	Entry *entry;

	invalidations++;
	hash_seq_init(&scan, entries);
	while ((entry = hash_seq_search(&scan)) != NULL)
		if (relid == InvalidOid || relid == entry->relid || relid == entry->table->store_relid ||
			list_member_oid(entry->table->feeds, relid))
			entry->valid = false;
}

/* A table that lacked its store is looked at afresh each time. */
static const WideTable *
find_valid(Oid relid)
{
	if (unlikely(entries == NULL))
	{
		HASHCTL control = {.keysize = sizeof(Oid), .entrysize = sizeof(Entry)};

		entries = hash_create("wide tables", 16, &control, HASH_ELEM | HASH_BLOBS);
		CacheRegisterRelcacheCallback(on_relation_change, (Datum) 0);
	}

	const Entry *entry = hash_search(entries, &relid, HASH_FIND, NULL);

	return entry != NULL && entry->valid && OidIsValid(entry->table->store_relid) ? entry->table
																				  : NULL;
}

static void
retire_invalid(void)
{
	HASH_SEQ_STATUS scan;
	Entry *entry;

	hash_seq_init(&scan, entries);
	while ((entry = hash_seq_search(&scan)) != NULL)
		if (!entry->valid || !OidIsValid(entry->table->store_relid))
		{
			MemoryContextSetParent(GetMemoryChunkContext(entry->table), TopTransactionContext);
			hash_search(entries, &entry->relid, HASH_REMOVE, NULL);
		}
}

bool
wide_is_wide(Oid relid)
{
	if (find_valid(relid) != NULL)
		return true;

	HeapTuple tuple = SearchSysCache1(FOREIGNTABLEREL, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return false;

	Oid server = ((Form_pg_foreign_table) GETSTRUCT(tuple))->ftserver;

	ReleaseSysCache(tuple);
	return GetForeignServer(server)->fdwid == get_foreign_data_wrapper_oid("wide_fdw", true);
}

const WideTable *
wide_table(Relation rel)
{
	Oid relid = RelationGetRelid(rel);
	const WideTable *cached = find_valid(relid);

	if (likely(cached != NULL))
		return cached;
	if (!wide_is_wide(relid))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a wide table", RelationGetRelationName(rel)));

	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide table", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	uint64 before = invalidations;
	WideTable *table = wide_describe_table(rel);

	MemoryContextSwitchTo(caller);
	retire_invalid();
	*(Entry *) hash_search(entries, &relid, HASH_ENTER, NULL) =
		(Entry){relid, invalidations == before, table};
	MemoryContextSetParent(context, CacheMemoryContext);
	return table;
}
