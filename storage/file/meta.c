/*
 * meta.c
 *	  Reading and replacing the manifest, which page 0 holds or points to.
 *
 *	 0	magic (8)			24	version (8)
 *	 8	format version (4)	32	length of the body (4)
 *	12	CRC of 16..44 (4)	36	CRC of the body (4)
 *	16	incarnation (8)		40	first overflow page, or 0 (4)
 *	44	the body, if it fits
 *
 * A longer body is written to free pages first, so that one write to page 0
 * still makes the whole change.
 */
#include <inttypes.h>

#include "storage/file/page.h"
#include "storage/file/space.h"

#define META_MAGIC "wide_fdw"
#define META_FORMAT 8
#define META_CRC 12
#define META_INCARNATION 16
#define META_VERSION 24
#define META_BODY_LEN 32
#define META_BODY_CRC 36
#define META_OVERFLOW 40
#define META_SIZE 44
#define META_INLINE (LSM_PAGE_SIZE - META_SIZE)

/* The owner of overflow pages, apart from the ids of layers. */
static uint64_t
overflow_owner(uint64_t version)
{
	return version | UINT64_C(1) << 63;
}

static LsmLayer
overflow_layer(LsmManifest *manifest)
{
	return (LsmLayer){
		.id = overflow_owner(manifest->version), .nextents = 1, .extents = &manifest->overflow};
}

static void
clear_draft(Lsm *db)
{
	LsmArena *arena = db->draft.arena;

	lsm_env_arena_reset(arena);
	db->draft = (LsmManifest){.arena = arena, .next_id = 1, .purged_time = INT64_MIN};
}

static void
adopt_draft(Lsm *db)
{
	LsmManifest old = db->manifest;

	db->manifest = db->draft;
	db->draft = old;
	db->epoch++;
}

/* Copies the start of a page, or zeros, and tells whether it was ever written. */
static bool
copy_page(Lsm *db, uint32_t page, uint8_t *to, size_t len)
{
	static const uint8_t zeros[META_SIZE];
	const uint8_t *data = lsm_env_pin(db->env, page);

	if (data == NULL)
	{
		memset(to, 0, len);
		return false;
	}
	memcpy(to, data, len);
	lsm_env_unpin(db->env);
	return memcmp(to, zeros, META_SIZE) != 0;
}

static LsmStatus
check_header(Lsm *db, const uint8_t *meta)
{
	uint32_t format = lsm_load32(meta + META_FORMAT);

	if (memcmp(meta, META_MAGIC, META_FORMAT) != 0)
		return lsm_fail(db, LSM_CORRUPT, "page 0 is not a metapage");
	if (format != LSM_PLAIN_FORMAT && format != LSM_FEATURES_FORMAT)
		return lsm_fail(db, LSM_WRONG_FORMAT,
						"page 0 has format version %" PRIu32
						", and this release reads versions %d and %d",
						format, LSM_PLAIN_FORMAT, LSM_FEATURES_FORMAT);
	if (lsm_load32(meta + META_CRC) !=
		lsm_env_crc(meta + META_INCARNATION, META_SIZE - META_INCARNATION))
		return lsm_fail(db, LSM_CORRUPT, "page 0 has a wrong checksum in its header");
	return LSM_OK;
}

static LsmStatus
read_body(Lsm *db, const uint8_t *meta, LsmSlice *body)
{
	LsmManifest *draft = &db->draft;

	*body = lsm_slice(meta + META_SIZE, lsm_load32(meta + META_BODY_LEN));
	if (body->len <= META_INLINE)
		return LSM_OK;

	draft->overflow = (LsmExtent){lsm_load32(meta + META_OVERFLOW), lsm_pages_for(body->len)};
	if ((uint64_t) draft->overflow.start + draft->overflow.count > lsm_env_page_count(db->env))
		return lsm_fail(db, LSM_STALE, "page 0 puts the manifest past the end of the file");

	LsmLayer layer = overflow_layer(draft);
	uint8_t *data = lsm_env_alloc(draft->arena, body->len);

	body->data = data;
	return lsm_stream_read(db, &layer, 0, body->len, data);
}

static LsmStatus
decode_body(Lsm *db, const uint8_t *meta, LsmSlice body)
{
	LsmUnknownFeature unknown = {0};
	LsmStatus status = LSM_CORRUPT;

	if (lsm_load32(meta + META_BODY_CRC) == lsm_env_crc(body.data, body.len))
		status = lsm_manifest_decode(body, lsm_load32(meta + META_FORMAT), &db->draft, &unknown);
	if (status == LSM_WRONG_FORMAT)
		return lsm_fail(db, status, "page 0 requires feature %d, \"%s\", which this release lacks",
						unknown.bit, unknown.name);
	if (status != LSM_OK)
		return lsm_fail(db, status, "the manifest at page %" PRIu32 " is damaged",
						db->draft.overflow.start);
	return LSM_OK;
}

static LsmStatus
read_draft(Lsm *db)
{
	clear_draft(db);

	uint8_t *meta = lsm_env_alloc(db->draft.arena, LSM_PAGE_SIZE);
	LsmSlice body;

	/*
	 * Page 0 is the first to be written, though a crash may leave the file with
	 * blank pages.  Looking at page 1 first tells a new store from a wiped page.
	 */
	bool has_data = copy_page(db, 1, meta, META_SIZE);

	if (!copy_page(db, 0, meta, LSM_PAGE_SIZE) && !has_data)
		return LSM_OK;

	LSM_TRY(check_header(db, meta));
	db->draft.incarnation = lsm_load64(meta + META_INCARNATION);
	db->draft.version = lsm_load64(meta + META_VERSION);
	LSM_TRY(read_body(db, meta, &body));
	return decode_body(db, meta, body);
}

LsmStatus
lsm_reload(Lsm *db)
{
	uint64_t tried = 0;
	LsmStatus status;

	while ((status = read_draft(db)) == LSM_STALE && db->draft.version != tried)
		tried = db->draft.version;
	if (status == LSM_OK)
		adopt_draft(db);
	return lsm_never_stale(status);
}

LsmStatus
lsm_refresh(Lsm *db)
{
	uint8_t meta[META_SIZE];

	copy_page(db, 0, meta, META_SIZE);
	if (db->epoch > 0 && lsm_load64(meta + META_VERSION) == db->manifest.version &&
		lsm_load64(meta + META_INCARNATION) == db->manifest.incarnation)
		return LSM_OK;
	return lsm_reload(db);
}

LsmStatus
lsm_recover(Lsm *db, uint64_t epoch)
{
	LSM_TRY(lsm_refresh(db));
	return db->epoch == epoch ? LSM_CORRUPT : LSM_OK;
}

LsmStatus
lsm_edit_commit(Lsm *db)
{
	LsmManifest *draft = &db->draft;
	LsmBuffer page = {.arena = draft->arena};

	lsm_buffer_reserve(&page, LSM_PAGE_SIZE);
	page.len = META_SIZE;

	uint32_t format = lsm_manifest_encode(draft, &page);
	LsmSlice body = lsm_slice(page.data + META_SIZE, page.len - META_SIZE);

	draft->version++;
	draft->overflow = (LsmExtent){0, 0};
	if (body.len > META_INLINE)
	{
		uint32_t npages = lsm_pages_for(body.len);

		draft->overflow = lsm_space_find(db, npages, npages);

		LsmLayer layer = overflow_layer(draft);

		for (size_t at = 0; at < body.len; at += LSM_PAYLOAD)
			lsm_page_write(db, &layer, (uint32_t) (at / LSM_PAYLOAD),
						   lsm_slice(body.data + at, LSM_MIN(body.len - at, LSM_PAYLOAD)));
		page.len = META_SIZE;
	}

	memcpy(page.data, META_MAGIC, META_FORMAT);
	lsm_store32(page.data + META_FORMAT, format);
	lsm_store64(page.data + META_INCARNATION, draft->incarnation);
	lsm_store64(page.data + META_VERSION, draft->version);
	lsm_store32(page.data + META_BODY_LEN, (uint32_t) body.len);
	lsm_store32(page.data + META_BODY_CRC, lsm_env_crc(body.data, body.len));
	lsm_store32(page.data + META_OVERFLOW, draft->overflow.start);
	lsm_store32(page.data + META_CRC,
				lsm_env_crc(page.data + META_INCARNATION, META_SIZE - META_INCARNATION));
	lsm_env_write(db->env, 0, page.data, page.len);
	adopt_draft(db);
	return LSM_OK;
}

static void
copy_to_draft(Lsm *db)
{
	clear_draft(db);
	lsm_manifest_copy(&db->manifest, &db->draft);
}

LsmStatus
lsm_edit_begin(Lsm *db)
{
	LsmManifest *draft = &db->draft;

	LSM_TRY(lsm_refresh(db));
	copy_to_draft(db);

	if (draft->version == 0)
	{
		draft->incarnation = lsm_env_random();
		LSM_TRY(lsm_edit_commit(db));
		copy_to_draft(db);
	}

	/* Whoever failed while building a run left a reservation, but no claim. */
	for (int i = draft->nlayers - 1; i >= 0 && draft->layers[i].kind == LSM_RESERVATION; i--)
		if (!lsm_env_is_claimed(db->env, draft->layers[i].id))
			lsm_manifest_remove(draft, &draft->layers[i]);
	return LSM_OK;
}

LsmStatus
lsm_edit(Lsm *db, LsmChange change, void *arg)
{
	lsm_env_lock(db->env, LSM_LOCK_WRITE, true);

	LsmStatus status = lsm_edit_begin(db);

	if (status == LSM_OK)
		status = change(db, &db->draft, arg);
	if (status == LSM_OK)
		status = lsm_edit_commit(db);
	lsm_env_unlock(db->env, LSM_LOCK_WRITE);
	return status;
}

LsmStatus
lsm_use_feature_locked(Lsm *db, LsmFeature feature)
{
	if (lsm_has_feature(db, feature))
		return LSM_OK;
	LSM_TRY(lsm_edit_begin(db));
	lsm_features_add(&db->draft.features, feature);
	return lsm_edit_commit(db);
}

LsmStatus
lsm_use_feature(Lsm *db, LsmFeature feature)
{
	LSM_TRY(lsm_refresh(db));
	if (lsm_has_feature(db, feature))
		return LSM_OK;
	lsm_env_lock(db->env, LSM_LOCK_WRITE, true);

	LsmStatus status = lsm_use_feature_locked(db, feature);

	lsm_env_unlock(db->env, LSM_LOCK_WRITE);
	return status;
}

bool
lsm_has_feature(const Lsm *db, LsmFeature feature)
{
	return lsm_features_have(db->manifest.features, feature);
}
