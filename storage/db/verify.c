/*
 * verify.c
 *	  Checking every byte of a store, and what the manifest says of it.
 *
 * It takes no lock.  When a layer goes from under it, it carries on with those
 * of the new manifest that it has not yet checked.
 */
#include <inttypes.h>

#include "storage/db/input.h"
#include "storage/file/space.h"
#include "storage/log/log.h"
#include "storage/record/range.h"
#include "storage/record/record.h"

typedef struct Verifier
{
	Lsm *db;
	LsmArena *work;
	LsmReport report;
	void *arg;
	LsmBuffer checked; /* ids */
} Verifier;

static void
check_space(Verifier *verifier)
{
	LsmBuffer list = {.arena = verifier->work};

	lsm_space_list(&verifier->db->manifest, &list);

	int count = lsm_space_sort(&list);
	const LsmExtent *extents = (const LsmExtent *) list.data;

	for (int i = 1; i < count; i++)
		if (extents[i].start < extents[i - 1].start + extents[i - 1].count)
		{
			lsm_fail(verifier->db, LSM_CORRUPT, "page %" PRIu32 " has two owners",
					 extents[i].start);
			verifier->report(verifier->arg, verifier->db->error);
		}
}

static bool
is_range(const LsmRecord *record)
{
	LsmCover cover;

	return lsm_cover_read(record, &cover);
}

static LsmStatus
check_log(Verifier *verifier, const LsmLayer *log)
{
	LsmLayerSource source = lsm_layer_source(verifier->db, log);
	LsmBuffer buffer = {.arena = verifier->work};
	LsmBuffer cells = {.arena = verifier->work};
	LsmLogReader reader = {.source = &source, .buffer = &buffer};

	for (;;)
	{
		uint64_t position = reader.position;
		LsmSlice encoded;
		LsmSlice body;
		LsmRecord record;

		LSM_TRY(lsm_log_next(&reader, &encoded));
		if (encoded.data == NULL)
			break;
		if (!lsm_record_decode_head(encoded, &record, &body) ||
			!lsm_record_decode_body(body, &lsm_all_cells, &cells, &record) ||
			(record.kind == LSM_DELETE_RANGE && !(log->ranges && is_range(&record))))
			return lsm_stream_damaged(verifier->db, log, position, "a record is malformed");
		lsm_env_check();
	}
	if (log->kind == LSM_SEALED_LOG && reader.position != log->root.size)
		return lsm_stream_damaged(verifier->db, log, reader.position,
								  "the log is not as long as the manifest says");
	return LSM_OK;
}

/* What is wrong with a record of a run, given the key before its own; or NULL. */
static const char *
find_fault(const LsmSummary *summary, const LsmRecord *record, LsmSlice previous)
{
	if (lsm_compare(previous, record->key) >= 0)
		return "keys are out of order";
	if (!lsm_summary_may_hold(summary, record))
		return "a key is outside the bounds in the manifest";
	if (record->xid != LSM_FROZEN &&
		(record->xid < summary->min_xid || record->xid > summary->max_xid))
		return "a transaction is outside the bounds in the manifest";
	if (record->kind == LSM_PUT && record->expiry > summary->end_of_life)
		return "a row outlives the bound in the manifest";
	return NULL;
}

static LsmStatus
check_key(Verifier *verifier, const LsmLayer *run, LsmInput *input, LsmSlice previous)
{
	LsmCursor *cursor = input->cursor;
	uint64_t token = lsm_token(&cursor->record);
	const char *fault = NULL;
	bool found = true;

	if (previous.len == 0 || lsm_load_be64(previous.data) != token)
		LSM_TRY(lsm_input_may_hold(input, token, &found));
	if (!found)
		fault = "the Bloom filter lacks a partition";

	while (fault == NULL)
	{
		LSM_TRY(lsm_input_load(input));
		fault = find_fault(&run->summary, lsm_input_record(input), previous);
		if (fault == NULL && run->ranges && !is_range(&cursor->record))
			fault = "a range tombstone is malformed";
		if (!cursor->has_older)
			break;
		LSM_TRY(cursor->ops->older(cursor));
	}
	if (fault == NULL)
		return LSM_OK;
	return lsm_fail(verifier->db, LSM_CORRUPT, "run %" PRIu64 ", token %" PRId64 ": %s", run->id,
					(int64_t) (token ^ UINT64_C(1) << 63), fault);
}

static LsmStatus
check_run(Verifier *verifier, const LsmLayer *run)
{
	LsmScanStats stats = {0};
	LsmCursorOptions options = {.stats = &stats};
	LsmInput input = lsm_input(verifier->db, run);
	LsmBuffer previous = {.arena = verifier->work};

	if (run->first_page + lsm_layer_pages(run) != lsm_pages_for(run->root.size))
		return lsm_stream_damaged(verifier->db, run, 0, "the run has the wrong number of pages");
	input.source.source.cache = NULL;
	LSM_TRY(lsm_run_check_filter(&input.source.source, &run->root));

	lsm_input_open(&input, verifier->work, &options);
	LSM_TRY(input.cursor->ops->start(input.cursor));
	while (input.cursor->valid)
	{
		LSM_TRY(check_key(verifier, run, &input, lsm_buffer_slice(&previous)));
		lsm_buffer_set(&previous, input.cursor->record.key);
		LSM_TRY(input.cursor->ops->step(input.cursor));
		lsm_env_check();
	}
	return LSM_OK;
}

static LsmStatus
check_layers(Verifier *verifier)
{
	Lsm *db = verifier->db;

	for (int i = 0; i < lsm_manifest_depth(&db->manifest); i++)
	{
		const LsmLayer *layer = &db->manifest.layers[i];
		uint64_t id = layer->id;
		uint64_t epoch = db->epoch;

		if (lsm_has64(&verifier->checked, id))
			continue;
		lsm_env_arena_reset(verifier->work);

		LsmStatus status =
			lsm_is_log(layer) ? check_log(verifier, layer) : check_run(verifier, layer);

		if (status == LSM_STALE)
			LSM_TRY(lsm_refresh(db));
		if (db->epoch != epoch)
		{
			i = -1;
			continue;
		}
		if (status != LSM_OK)
			verifier->report(verifier->arg, db->error);
		lsm_put64(&verifier->checked, id);
	}
	return LSM_OK;
}

void
lsm_verify(Lsm *db, LsmReport report, void *arg)
{
	LsmArena *arena = lsm_env_scratch();
	Verifier verifier = {db, lsm_env_arena(arena), report, arg, {.arena = arena}};
	LsmStatus status = lsm_reload(db);

	if (status == LSM_OK)
	{
		check_space(&verifier);
		status = check_layers(&verifier);
	}
	if (status != LSM_OK)
		report(arg, db->error);
	lsm_env_arena_destroy(arena);
}
