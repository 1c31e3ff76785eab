/*
 * log_writer.c
 *	  Starting, growing and sealing the open log.
 */
#include "storage/file/space.h"
#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/record/record.h"

/* A log doubles its pages until it gains this many at a time. */
#define MAX_GROWTH 128

/* A flush writes borrowed values out, so each so many of their bytes count as one of the log's. */
#define BORROWED_DIVISOR 32

void
lsm_log_frame(LsmBuffer *frames, const LsmRecord *record)
{
	uint8_t *frame = lsm_buffer_reserve(frames, LSM_FRAME_HEADER + lsm_record_bound(record));
	uint8_t *encoded = frame + LSM_FRAME_HEADER;
	size_t len = (size_t) (lsm_record_encode(encoded, record) - encoded);

	lsm_store32(frame, (uint32_t) len);
	lsm_store32(frame + 4, lsm_env_crc(encoded, len));
	frames->len += LSM_FRAME_HEADER + len;
}

static const LsmLayer *
open_log(const Lsm *db)
{
	const LsmLayer *first = db->manifest.layers;

	return db->manifest.nlayers > 0 && first->kind == LSM_OPEN_LOG ? first : NULL;
}

static LsmStatus
start_log(Lsm *db)
{
	LSM_TRY(lsm_edit_begin(db));

	uint64_t id = db->draft.next_id++;
	LsmLayer *log =
		lsm_manifest_insert(&db->draft, 0, (LsmLayer){.id = id, .tier = id, .kind = LSM_OPEN_LOG});

	lsm_space_grow(db, log, 1 + LSM_MIN(lsm_space_used(&db->manifest) / 64, MAX_GROWTH));
	lsm_page_write(db, log, 0, lsm_slice(NULL, 0));
	return lsm_edit_commit(db);
}

LsmStatus
lsm_log_admit_ranges(Lsm *db)
{
	if (open_log(db) == NULL)
		LSM_TRY(start_log(db));
	if (open_log(db)->ranges)
		return LSM_OK;
	LSM_TRY(lsm_edit_begin(db));
	db->draft.layers->ranges = 1;
	return lsm_edit_commit(db);
}

static LsmStatus
ensure_pages(Lsm *db, uint32_t npages)
{
	uint32_t has = lsm_layer_pages(open_log(db));

	if (has >= npages)
		return LSM_OK;
	LSM_TRY(lsm_edit_begin(db));
	lsm_space_grow(db, db->draft.layers, LSM_MAX(npages - has, LSM_MIN(has, MAX_GROWTH)));
	return lsm_edit_commit(db);
}

/* Catches the memtable up, since it is what knows where the log ends. */
static LsmStatus
measure(Lsm *db, LsmMemtableInfo *info)
{
	return lsm_never_stale(lsm_memtable_info(db, open_log(db), info));
}

LsmStatus
lsm_log_append(Lsm *db, LsmSlice frames)
{
	LsmMemtableInfo info;

	if (open_log(db) == NULL)
		LSM_TRY(start_log(db));
	LSM_TRY(measure(db, &info));

	uint64_t end = info.position + frames.len;
	uint32_t first = (uint32_t) (info.position / LSM_PAYLOAD);
	uint32_t last = (uint32_t) (end / LSM_PAYLOAD);
	size_t used = info.position % LSM_PAYLOAD;
	size_t head = LSM_MIN(frames.len, LSM_PAYLOAD - used);
	size_t at = head;

	LSM_TRY(ensure_pages(db, last + 1));
	for (uint32_t index = first + 1; index <= last; index++)
	{
		size_t part = LSM_MIN(frames.len - at, LSM_PAYLOAD);

		lsm_page_write(db, open_log(db), index, lsm_slice(frames.data + at, part));
		at += part;
	}
	lsm_page_append(db, open_log(db), first, used, lsm_slice(frames.data, head));

	return end + info.borrowed / BORROWED_DIVISOR >= db->options->log_size || info.crowding
			   ? lsm_log_seal(db)
			   : LSM_OK;
}

LsmStatus
lsm_log_seal(Lsm *db)
{
	LsmMemtableInfo info;

	if (open_log(db) == NULL)
		return LSM_OK;
	LSM_TRY(measure(db, &info));
	LSM_TRY(lsm_edit_begin(db));

	LsmLayer *log = db->draft.layers;

	log->kind = LSM_SEALED_LOG;
	log->root.size = info.position;
	lsm_space_keep(log, 0, (uint32_t) (info.position / LSM_PAYLOAD) + 1);
	return lsm_edit_commit(db);
}

LsmStatus
lsm_log_rotate(Lsm *db)
{
	lsm_env_lock(db->env, LSM_LOCK_WRITE, true);

	LsmStatus status = lsm_refresh(db);

	if (status == LSM_OK)
		status = lsm_log_seal(db);
	lsm_env_unlock(db->env, LSM_LOCK_WRITE);
	return status;
}
