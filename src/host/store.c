/*
 * store.c
 *	  The backend's handles on stores.
 *
 * A handle keeps a manifest and the whereabouts of memtables from one statement
 * to the next.  It serves one file: a store that gets another, as by TRUNCATE
 * or its rollback, gets a new handle.  Handles are freed only between
 * transactions, so no scan outlives its own.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/storage.h"
#include "miscadmin.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "src/catalog/fingerprint.h"
#include "src/compat.h"
#include "src/host/env.h"
#include "src/host/revisit.h"
#include "src/host/shared.h"
#include "src/host/store.h"
#include "src/settings.h"

#define MAX_HANDLES 256

typedef struct Handle
{
	WideStore store;
	MemoryContext context;
	LsmEnv env;
	LsmOptions options;
	Oid table; /* whose types were last found to match the label */
	bool labelled;
} Handle;

typedef struct HandleEntry
{
	Oid relid;
	Handle *handle;
} HandleEntry;

static HTAB *handles = NULL;

static void
on_relation_change(Datum arg, Oid relid)
{
	HASH_SEQ_STATUS scan;
	HandleEntry *entry;

	hash_seq_init(&scan, handles);
	while ((entry = hash_seq_search(&scan)) != NULL)
		if (relid == InvalidOid || relid == entry->handle->table || relid == entry->relid)
			entry->handle->table = InvalidOid;
}

void
wide_store_at_end_of_transaction(void)
{
	HASH_SEQ_STATUS scan;
	HandleEntry *entry;

	if (handles == NULL || hash_get_num_entries(handles) <= MAX_HANDLES)
		return;
	hash_seq_init(&scan, handles);
	while ((entry = hash_seq_search(&scan)) != NULL)
	{
		MemoryContextDelete(entry->handle->context);
		hash_search(handles, &entry->relid, HASH_REMOVE, NULL);
	}
}

static Handle *
create_handle(Relation rel, const uint64 *identity)
{
	MemoryContext context =
		AllocSetContextCreate(TopTransactionContext, "wide store", ALLOCSET_SMALL_SIZES);
	Handle *handle = MemoryContextAllocZero(context, sizeof(Handle));
	Oid relid = RelationGetRelid(rel);
	bool found;

	handle->context = context;
	memcpy(handle->options.identity, identity, sizeof(handle->options.identity));
	handle->options.release_time = wide_shared()->created;
	handle->store.db = lsm_open(&handle->env, wide_arena(context), &handle->options);

	HandleEntry *entry = hash_search(handles, &relid, HASH_ENTER, &found);

	if (found)
		MemoryContextSetParent(entry->handle->context, TopTransactionContext);
	MemoryContextSetParent(context, CacheMemoryContext);
	entry->handle = handle;
	return handle;
}

static Handle *
handle_for(Relation rel)
{
	Oid relid = RelationGetRelid(rel);
	uint64 identity[2] = {(uint64) MyDatabaseId << 32 | relid,
						  (uint64) rel->rd_rel->reltablespace << 32 | rel->rd_rel->relfilenode};

	if (unlikely(handles == NULL))
	{
		HASHCTL control = {.keysize = sizeof(Oid), .entrysize = sizeof(HandleEntry)};

		handles = hash_create("wide stores", 16, &control, HASH_ELEM | HASH_BLOBS);
		CacheRegisterRelcacheCallback(on_relation_change, (Datum) 0);
	}

	HandleEntry *entry = hash_search(handles, &relid, HASH_FIND, NULL);
	Handle *handle = entry != NULL && entry->handle->options.identity[1] == identity[1]
						 ? entry->handle
						 : create_handle(rel, identity);

	handle->store.rel = handle->env.rel = rel;
	handle->env.queued = false;
	handle->options.log_size = (size_t) wide_log_size * 1024;
	handle->options.piece_size = handle->options.log_size;
	return handle;
}

typedef struct Files
{
	RelFileLocator *locators;
	int count;
} Files;

/* Tablespaces are not told apart: a memtable that is freed by mistake is rebuilt. */
static bool
is_among(const uint64_t *identity, void *arg)
{
	const Files *files = arg;

	for (int i = 0; i < files->count; i++)
		if (wide_file_database(files->locators[i]) == identity[0] >> 32 &&
			wide_file_number(files->locators[i]) == (uint32) identity[1])
			return true;
	return false;
}

void
wide_store_before_commit(void)
{
	Files doomed;

	doomed.count = smgrGetPendingDeletes(true, &doomed.locators);

	LsmPool *pool = doomed.count > 0 ? wide_existing_pool() : NULL;

	if (pool != NULL)
		lsm_pool_forget(pool, is_among, &doomed);
}

WideStore *
wide_store_open_alone(Oid store_relid, LOCKMODE mode)
{
	Relation rel = relation_open(store_relid, mode);

	if (RELATION_IS_OTHER_TEMP(rel))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot access temporary tables of other sessions"));
	return &handle_for(rel)->store;
}

WideStore *
wide_store_open_unchecked(Relation table, LOCKMODE mode)
{
	const WideTable *description = wide_table(table);

	if (!OidIsValid(description->store_relid))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("wide table \"%s\" has no store", RelationGetRelationName(table)),
				errhint("Restore the relation that its \"store\" option names."));

	WideStore *store = wide_store_open_alone(description->store_relid, mode);

	((Handle *) store)->options.shape = description->shape;
	return store;
}

static void
write_label(Handle *handle, Relation table)
{
	const WideTable *description = wide_table(table);

	for (int i = 0; i < description->nkeys; i++)
		if (wide_key_is_compound(description->keys[i].type))
			wide_store_check(&handle->store,
							 lsm_use_feature(handle->store.db, LSM_FEATURE_COMPOUND_KEYS));
	wide_store_check(&handle->store,
					 lsm_set_label(handle->store.db, wide_table_fingerprint(table)));
	handle->labelled = true;
}

WideStore *
wide_store_open(Relation table, LOCKMODE mode)
{
	WideStore *store = wide_store_open_unchecked(table, mode);
	Handle *handle = (Handle *) store;
	bool writing = mode >= RowExclusiveLock;

	/* Even for a store that it knows, since a session may outlast a promotion. */
	wide_announce_after_start(store->rel->rd_rel->relam);
	if (handle->table == RelationGetRelid(table) && (handle->labelled || !writing))
		return store;

	LsmSlice label;

	wide_store_check(store, lsm_get_label(store->db, wide_arena(CurrentMemoryContext), &label));
	handle->labelled = label.len > 0;
	if (handle->labelled)
		wide_table_check_fingerprint(table, label);
	else if (writing)
		write_label(handle, table);
	handle->table = RelationGetRelid(table);
	return store;
}

void
wide_store_relabel(Relation table)
{
	WideStore *store = wide_store_open_unchecked(table, RowExclusiveLock);

	write_label((Handle *) store, table);
	wide_store_close(store);
}

void
wide_store_hold_writes(WideStore *store)
{
	lsm_env_lock(&((Handle *) store)->env, LSM_LOCK_WRITE, true);
}

void
wide_store_release_writes(WideStore *store)
{
	lsm_env_unlock(&((Handle *) store)->env, LSM_LOCK_WRITE);
}

/* Private memtables are kept for the next statement, up to a batch's worth in all. */
static void
limit_private_memory(const WideStore *latest)
{
	Size total = lsm_private_memory(latest->db);
	HASH_SEQ_STATUS scan;
	HandleEntry *entry;

	if (total == 0)
		return;
	hash_seq_init(&scan, handles);
	while ((entry = hash_seq_search(&scan)) != NULL)
	{
		Lsm *db = entry->handle->store.db;

		if (db != latest->db && (total += lsm_private_memory(db)) > (Size) wide_batch_memory * 1024)
			lsm_free_private_memory(db);
	}
}

void
wide_store_close(WideStore *store)
{
	limit_private_memory(store);
	relation_close(store->rel, NoLock);
}

void
wide_store_fail(const WideStore *store, LsmStatus status)
{
	const char *name = RelationGetRelationName(store->rel);
	char *reason = pstrdup(lsm_last_error(store->db));

	reason[0] = (char) pg_ascii_toupper((unsigned char) reason[0]);
	if (status == LSM_WRONG_FORMAT)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("store \"%s\" is in a format that this release cannot read", name),
				errdetail("%s.", reason),
				errhint("Install the release of wide_fdw that wrote it, or a later one."));
	if (status == LSM_TOO_OLD)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not finish reading store \"%s\"", name), errdetail("%s.", reason),
				errhint("The statement might succeed if retried."));
	ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED), errmsg("store \"%s\" is damaged", name),
			errdetail("%s.", reason), errhint("wide.verify() lists the damage."));
}

LsmInfo
wide_store_info(WideStore *store)
{
	LsmInfo info;

	wide_store_check(store, lsm_info(store->db, wide_arena(CurrentMemoryContext), &info));
	return info;
}

uint64
wide_store_records(WideStore *store)
{
	LsmInfo info = wide_store_info(store);
	uint64 records = 0;

	for (int i = 0; i < info.nlayers; i++)
		records += info.layers[i].records;
	return records;
}

void
wide_store_estimate(Relation table, WideEstimate *estimate)
{
	WideStore *store = wide_store_open(table, AccessShareLock);
	double tier_partitions = 0;
	LsmInfo info = wide_store_info(store);

	*estimate = (WideEstimate){.pages = info.used_pages};
	for (int i = 0; i < info.nlayers; i++)
	{
		const LsmLayerInfo *layer = &info.layers[i];

		if (i == 0 || layer->tier != layer[-1].tier)
		{
			estimate->tiers++;
			tier_partitions = 0;
		}
		tier_partitions += (double) layer->partitions;
		estimate->partitions = Max(estimate->partitions, tier_partitions);
		estimate->records +=
			Max(0, (double) layer->records - (double) (layer->tombstones + layer->superseded));
	}

	/* Rows that are alone in their partitions are seldom in several tiers. */
	if (wide_table(table)->nkeys == wide_table(table)->npartition)
		estimate->partitions = estimate->records;
	pfree(info.layers);
	wide_store_close(store);
}
