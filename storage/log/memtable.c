/*
 * memtable.c
 *	  Finding a log's memtable and catching it up.
 *
 * The log is read with no latch held, and each record is added whole under the
 * latch by code that cannot fail.  So an error never leaves a memtable broken,
 * and any number of processes may catch the same one up at once.
 */
#include "storage/log/memtable.h"

#include "storage/log/log.h"
#include "storage/log/skiplist.h"
#include "storage/record/record.h"

/* A handle that loses its memtable this often in one attempt builds its own. */
#define MAX_SHARED_TRIES 3

typedef enum Progress
{
	CAUGHT_UP,
	EVICTED,
	NO_ROOM
} Progress;

static void
detach(LsmMemtableRef *ref)
{
	if (ref->private_size > 0)
		lsm_env_free(ref->pool);
	ref->private_size = 0;
	ref->memtable = NULL;
	ref->serial++;
}

void
lsm_memtable_sweep(Lsm *db)
{
	for (LsmMemtableRef *ref = db->memtables; ref != NULL; ref = ref->next)
	{
		if (ref->log == 0 || (ref->incarnation == db->manifest.incarnation &&
							  lsm_manifest_find(&db->manifest, ref->log) != NULL))
			continue;
		if (ref->memtable != NULL)
			lsm_pool_release(ref->pool, ref->memtable, ref->generation);
		detach(ref);
		ref->log = 0;
	}
}

size_t
lsm_private_memory(const Lsm *db)
{
	size_t size = 0;

	for (const LsmMemtableRef *ref = db->memtables; ref != NULL; ref = ref->next)
		size += ref->private_size;
	return size;
}

void
lsm_free_private_memory(Lsm *db)
{
	for (LsmMemtableRef *ref = db->memtables; ref != NULL; ref = ref->next)
		if (ref->private_size > 0)
			detach(ref);
}

static LsmMemtableRef *
find_ref(const Lsm *db, uint64_t log)
{
	LsmMemtableRef *ref = db->memtables;

	while (ref != NULL && ref->log != log)
		ref = ref->next;
	return ref;
}

static LsmMemtableRef *
ref_for(Lsm *db, uint64_t log)
{
	LsmMemtableRef *ref = find_ref(db, log);

	if (ref != NULL && ref->incarnation == db->manifest.incarnation)
		return ref;
	lsm_memtable_sweep(db);
	ref = find_ref(db, 0);
	if (ref == NULL)
	{
		ref = lsm_env_alloc(db->arena, sizeof(*ref));
		*ref = (LsmMemtableRef){.next = db->memtables, .buffer = {.arena = db->arena}};
		db->memtables = ref;
	}
	ref->log = log;
	ref->incarnation = db->manifest.incarnation;
	return ref;
}

static void
attach(const Lsm *db, LsmMemtableRef *ref, LsmPool *pool)
{
	LsmLogName name = {
		{db->options->identity[0], db->options->identity[1]}, db->manifest.incarnation, ref->log};

	ref->pool = pool;
	ref->serial++;
	do
		ref->memtable = lsm_pool_attach(pool, &name, &ref->generation);
	while (ref->memtable == NULL && lsm_pool_evict(pool, NULL));
}

/* Each private pool that proves too small is followed by one twice its size. */
static void
attach_private(Lsm *db, LsmMemtableRef *ref, const LsmLayer *log)
{
	size_t size =
		LSM_MAX(2 * ref->private_size, 2 * LSM_PAYLOAD * lsm_layer_pages(log) + 2 * LSM_CHUNK_SIZE);

	detach(ref);
	attach(db, ref, lsm_pool_private(db->arena, size));
	ref->private_size = size;
}

/* Takes the memtable's latch, unless it has been evicted. */
static bool
latch(LsmMemtableRef *ref, bool exclusive)
{
	lsm_pool_latch(ref->pool, ref->memtable, exclusive);
	if (ref->memtable->generation == ref->generation)
		return true;
	lsm_pool_unlatch(ref->pool, ref->memtable);
	return false;
}

/* Adds the record at position, unless somebody else has. */
static Progress
add_record(LsmMemtableRef *ref, uint64_t position, const LsmEntry *entry)
{
	LsmMemtable *memtable = ref->memtable;

	do
	{
		if (!latch(ref, true))
			return EVICTED;
		if (memtable->info.position == position && lsm_skiplist_add(ref->pool, memtable, entry))
			memtable->info.position += LSM_FRAME_HEADER + entry->len;

		bool added = memtable->info.position > position;

		lsm_pool_unlatch(ref->pool, memtable);
		if (added)
			return CAUGHT_UP;
	} while (lsm_pool_evict(ref->pool, memtable));
	return NO_ROOM;
}

static LsmStatus
replay(LsmLogReader *reader, LsmMemtableRef *ref, Progress *progress)
{
	LsmSource *source = &reader->source->source;

	while (*progress == CAUGHT_UP)
	{
		uint64_t position = reader->position;
		LsmSlice encoded;
		LsmEntry entry;

		LSM_TRY(lsm_log_next(reader, &encoded));
		if (encoded.data == NULL)
			break;
		entry.len = encoded.len;
		if (!lsm_record_decode_head(encoded, &entry.head, &entry.body) ||
			!lsm_record_survey(&entry.head, entry.body, &entry.survey))
			return source->damaged(source, position, "a record is malformed");
		*progress = add_record(ref, position, &entry);
		lsm_env_check();
	}
	return LSM_OK;
}

static LsmStatus
catch_up(LsmLayerSource *source, LsmMemtableRef *ref, Progress *progress)
{
	*progress = EVICTED;
	if (!latch(ref, false))
		return LSM_OK;

	LsmLogReader reader = {.source = source, .position = ref->memtable->info.position};

	lsm_pool_touch(ref->pool, ref->memtable);
	lsm_pool_unlatch(ref->pool, ref->memtable);

	*progress = CAUGHT_UP;
	if (source->layer->kind == LSM_SEALED_LOG && reader.position == source->layer->root.size)
		return LSM_OK;

	reader.buffer = &ref->buffer;
	reader.buffer->len = 0;

	LsmStatus status = replay(&reader, ref, progress);

	if (ref->buffer.capacity > LSM_CHUNK_SIZE)
	{
		lsm_env_free(ref->buffer.data);
		ref->buffer = (LsmBuffer){.arena = ref->buffer.arena};
	}
	return status;
}

LsmStatus
lsm_memtable_acquire(LsmLayerSource *source, LsmMemtableRef **acquired)
{
	Lsm *db = source->db;

	LSM_TRY(lsm_layer_source_find(source));

	LsmMemtableRef *ref = ref_for(db, source->id);
	Progress progress = ref->memtable == NULL ? EVICTED : CAUGHT_UP;

	for (int tries = 0;; tries++)
	{
		LsmPool *pool = progress == EVICTED && tries < MAX_SHARED_TRIES ? lsm_env_pool() : NULL;

		if (pool != NULL)
			attach(db, ref, pool);
		if (progress != CAUGHT_UP && (pool == NULL || ref->memtable == NULL))
			attach_private(db, ref, source->layer);

		LSM_TRY(catch_up(source, ref, &progress));
		if (progress == CAUGHT_UP && latch(ref, false))
			break;
		if (progress == CAUGHT_UP)
			progress = EVICTED;
	}
	*acquired = ref;
	return LSM_OK;
}

LsmStatus
lsm_memtable_info(Lsm *db, const LsmLayer *log, LsmMemtableInfo *info)
{
	LsmLayerSource source = lsm_layer_source(db, log);
	LsmMemtableRef *ref;

	LSM_TRY(lsm_memtable_acquire(&source, &ref));

	LsmMemtable *memtable = ref->memtable;

	if (memtable->info.position == 0)
		lsm_pool_note_new_log(ref->pool, memtable);
	*info = memtable->info;
	lsm_pool_unlatch(ref->pool, memtable);
	return LSM_OK;
}

void
lsm_memtable_warm(Lsm *db, const LsmRecord *records, int count)
{
	for (int i = 0; i < db->manifest.nlayers; i++)
	{
		if (!lsm_is_log(&db->manifest.layers[i]))
			continue;

		LsmLayerSource source = lsm_layer_source(db, &db->manifest.layers[i]);
		LsmMemtableRef *ref;

		if (lsm_memtable_acquire(&source, &ref) != LSM_OK)
			return;
		lsm_skiplist_prefetch(ref->pool, ref->memtable, records, count);
		lsm_pool_unlatch(ref->pool, ref->memtable);
	}
}

LsmStatus
lsm_memtable_tail(Lsm *db, const LsmLayer *log, LsmXid xid, int64_t time, LsmLogTail *tail)
{
	LsmLayerSource source = lsm_layer_source(db, log);
	LsmMemtableRef *ref;

	LSM_TRY(lsm_memtable_acquire(&source, &ref));

	const LsmMark *mark = &ref->memtable->end;

	*tail = (LsmLogTail){ref->memtable->info.position, ref->memtable->info.position, mark->max_xid};
	while (tail->start > 0 && (mark->max_xid >= xid || mark->max_time > time))
	{
		mark = mark->earlier != 0 ? lsm_pool_at(ref->pool, mark->earlier) : NULL;
		tail->start = mark != NULL ? mark->position : 0;
	}
	lsm_pool_unlatch(ref->pool, ref->memtable);
	return LSM_OK;
}
