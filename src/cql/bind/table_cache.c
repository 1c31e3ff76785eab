/*
 * table_cache.c
 *	  The backend's cache of what tables are to CQL.
 *
 * Plans outlive transactions, and point into descriptions.  So each memory
 * context that asks for one holds it until that context is reset, and one that
 * has gone out of date is freed when its last holder lets go.
 */
#include "postgres.h"

#include "storage/lmgr.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/cql/bind/table.h"

typedef struct Description
{
	CqlTable table;
	int holders; /* the cache is one, for as long as it is current */
	bool current;
} Description;

typedef struct Entry
{
	Oid relid;
	Description *description;
} Entry;

static HTAB *entries = NULL;
static uint64 invalidations = 0;

static void
let_go(void *arg)
{
	Description *description = arg;

	if (--description->holders == 0)
		MemoryContextDelete(GetMemoryChunkContext(description));
}

/* A view's columns have the types of its base's. */
static void
relation_changed(Datum arg, Oid relid)
{
	HASH_SEQ_STATUS scan;
	Entry *entry;

	invalidations++;
	hash_seq_init(&scan, entries);
	while ((entry = hash_seq_search(&scan)) != NULL)
	{
		Description *description = entry->description;

		if (!OidIsValid(relid) || relid == entry->relid || relid == description->table.base_relid)
		{
			hash_search(entries, &entry->relid, HASH_REMOVE, NULL);
			description->current = false;
			let_go(description);
		}
	}
}

/* Types include the row types of views, so this hears of indexes that come, go or are renamed. */
static void
catalog_changed(Datum arg, int cache_id, uint32 hash)
{
	relation_changed(arg, InvalidOid);
}

static void
create_cache(void)
{
	HASHCTL control = {.keysize = sizeof(Oid), .entrysize = sizeof(Entry)};

	entries = hash_create("CQL tables", 16, &control, HASH_ELEM | HASH_BLOBS);
	CacheRegisterRelcacheCallback(relation_changed, 0);
	CacheRegisterSyscacheCallback(TYPEOID, catalog_changed, 0);
	CacheRegisterSyscacheCallback(ATTNUM, catalog_changed, 0); /* the fields of types */
	CacheRegisterSyscacheCallback(NAMESPACEOID, catalog_changed, 0);
}

/* One that a change may have overtaken serves its caller, who has the lock, but is not kept. */
static Description *
describe(Oid relid)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "CQL table", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	uint64 before = invalidations;
	Description *description = palloc0(sizeof(Description));

	cql_describe_table(&description->table, relid);
	MemoryContextSwitchTo(caller);
	if (invalidations == before)
	{
		((Entry *) hash_search(entries, &relid, HASH_ENTER, NULL))->description = description;
		description->current = true;
		description->holders = 1;
	}
	MemoryContextSetParent(context, CacheMemoryContext);
	return description;
}

const CqlTable *
cql_table(Oid relid)
{
	if (unlikely(entries == NULL))
		create_cache();
	LockRelationOid(relid, AccessShareLock);

	MemoryContextCallback *hold = palloc(sizeof(MemoryContextCallback));
	const Entry *entry = hash_search(entries, &relid, HASH_FIND, NULL);
	Description *description = entry ? entry->description : describe(relid);

	description->holders++;
	*hold = (MemoryContextCallback){.func = let_go, .arg = description};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, hold);
	return &description->table;
}

bool
cql_table_is_current(const CqlTable *table)
{
	return ((const Description *) table)->current;
}
