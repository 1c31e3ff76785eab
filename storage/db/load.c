/*
 * load.c
 *	  Bulk loading: a sorted batch becomes the newest tier, bypassing the log.
 *
 * The runs are built first, holding nothing.  Then every key that they share
 * with a layer that the guard cares about is checked as a single write would
 * be.  Layers do not change once sealed, so most of that needs no lock either:
 * writers are kept out only while the latest layers are checked and the runs
 * are published.  From then on they find the load's keys held by its writer.
 *
 * That takes an instant at which all the keys are free, and short writers who
 * overlap each other never leave one.  So a load waits only a few times.
 */
#include "storage/db/builder.h"
#include "storage/db/guard.h"
#include "storage/file/space.h"
#include "storage/log/log.h"

/* Roughly how much smaller a run is than its batch. */
#define COMPRESSION 4

#define MAX_WAITS 3

typedef struct Load
{
	Lsm *db;
	const LsmGuard *guard;
	LsmArena *arena;
	LsmArena *work;
	LsmBuffer runs;	   /* of LsmBuilt */
	LsmBuffer checked; /* ids of the layers that raise no objection */
	LsmXid xid;
	uint32_t cid;
	int64_t time; /* the earliest of any record */
	LsmRuling ruling;
} Load;

static int
count_runs(const Load *load)
{
	return (int) (load->runs.len / sizeof(LsmBuilt));
}

static const LsmBuilt *
run_at(const Load *load, int index)
{
	return (const LsmBuilt *) load->runs.data + index;
}

/* A run is published only with the last, and the next must not start after a gap. */
static LsmStatus
return_spare_pages(Lsm *db, LsmManifest *draft, void *arg)
{
	const LsmBuilt *built = arg;

	lsm_space_keep(lsm_manifest_find(draft, built->id), 0, lsm_pages_for(built->root.size));
	return LSM_OK;
}

/* Builds one run, from *record on, and leaves there the first that is not in it. */
static LsmStatus
build_run(Load *load, LsmBatch *batch, const LsmRecord **record)
{
	LsmBuilder *builder = lsm_builder_create(load->db, load->arena);
	uint64_t size =
		LSM_MAX(load->db->options->piece_size, lsm_batch_size(batch) / COMPRESSION / LSM_PIECES);
	LsmBuilt built;

	for (; *record != NULL && !lsm_builder_is_full(builder, size, lsm_token(*record));
		 *record = lsm_batch_next(batch))
	{
		LsmRecord unowned = **record;

		load->xid = unowned.xid;
		load->cid = unowned.cid;
		load->time = LSM_MIN(load->time, unowned.time);
		unowned.xid = LSM_FROZEN;
		unowned.cid = 0;

		LsmStatus status = lsm_builder_add(builder, &unowned);

		if (status != LSM_OK)
		{
			lsm_builder_abandon(builder);
			return status;
		}
	}
	LSM_TRY(lsm_builder_finish(builder, &built));
	lsm_put_bytes(&load->runs, &built, sizeof(built));
	return *record != NULL ? lsm_edit(load->db, return_spare_pages, &built) : LSM_OK;
}

/* Each cursor in turn seeks to the other's key, so the sparser one sets the cost. */
static LsmStatus
check_shared_keys(Load *load, LsmProbe *probe, LsmCursor *ours, LsmCursor *theirs)
{
	LSM_TRY(ours->ops->start(ours));
	if (ours->valid)
		LSM_TRY(theirs->ops->seek(theirs, ours->record.key));

	while (ours->valid && theirs->valid && load->ruling.verdict == LSM_WRITTEN)
	{
		int order = lsm_compare(ours->record.key, theirs->record.key);

		if (order < 0)
			LSM_TRY(ours->ops->seek(ours, theirs->record.key));
		else if (order > 0)
			LSM_TRY(theirs->ops->seek(theirs, ours->record.key));
		else
		{
			LSM_TRY(ours->ops->load(ours));
			LSM_TRY(lsm_guard_check(probe, load->guard, &ours->record, &load->ruling));
			LSM_TRY(ours->ops->step(ours));
		}
		lsm_env_check();
	}
	return LSM_OK;
}

/* Checks our keys that lie in the ranges of the other input, which ascend by their ends. */
static LsmStatus
check_covered_keys(Load *load, LsmProbe *probe, LsmCursor *ours, LsmInput *ranges)
{
	LsmCursor *theirs = ranges->cursor;
	LsmBuffer key = {.arena = ranges->arena};
	LsmCover cover;

	LSM_TRY(ours->ops->start(ours));
	while (ours->valid && load->ruling.verdict == LSM_WRITTEN)
	{
		const LsmRecord *record = &ours->record;

		LSM_TRY(theirs->ops->seek(
			theirs, lsm_cover_search_key(lsm_partition(record), lsm_clustering(record), &key)));
		if (!theirs->valid)
			break;
		LSM_TRY(lsm_input_cover(ranges, &cover));
		lsm_buffer_set(&key, cover.deletion.range.partition);
		lsm_put_bytes(&key, cover.reach.data, cover.reach.len);
		if (lsm_compare(record->key, lsm_buffer_slice(&key)) < 0)
			LSM_TRY(ours->ops->seek(ours, lsm_buffer_slice(&key)));
		else
		{
			LSM_TRY(ours->ops->load(ours));
			LSM_TRY(lsm_guard_check(probe, load->guard, record, &load->ruling));
			LSM_TRY(ours->ops->step(ours));
		}
		lsm_env_check();
	}
	return LSM_OK;
}

static LsmStatus
check_run(Load *load, LsmProbe *probe, const LsmBuilt *run, LsmInput theirs)
{
	static const uint16_t no_column;
	LsmCursorOptions keys = {.projection = {&no_column, 0}, .stats = probe->options.stats};
	LsmCursorOptions cells = {.stats = keys.stats};
	LsmInput ours = lsm_input(load->db, lsm_manifest_find(&load->db->manifest, run->id));

	ours.root = run->root;
	lsm_input_open(&ours, load->work, &keys);
	lsm_input_open(&theirs, load->work, theirs.on_ranges ? &cells : &keys);
	LSM_TRY(theirs.on_ranges ? check_covered_keys(load, probe, ours.cursor, &theirs)
							 : check_shared_keys(load, probe, ours.cursor, theirs.cursor));
	lsm_input_close(&ours);
	lsm_input_close(&theirs);
	return LSM_OK;
}

static LsmStatus
check_layer(Load *load, LsmProbe *probe, const LsmLayer *layer)
{
	for (int i = 0; i < count_runs(load) && load->ruling.verdict == LSM_WRITTEN; i++)
	{
		const LsmBuilt *run = run_at(load, i);

		if (layer->ranges)
			LSM_TRY(check_run(load, probe, run, lsm_input_on_ranges(load->db, layer)));
		if (load->ruling.verdict == LSM_WRITTEN && lsm_has_rows(layer) &&
			(lsm_is_log(layer) || lsm_summary_overlaps(&run->summary, &layer->summary)))
			LSM_TRY(check_run(load, probe, run, lsm_input(load->db, layer)));
	}
	return LSM_OK;
}

/* Checks the sealed layers that have not been, and stops at the first objection. */
static LsmStatus
check_layers(Load *load)
{
	const LsmManifest *manifest = &load->db->manifest;
	LsmProbe probe;

	lsm_env_arena_reset(load->work);
	lsm_guard_probe(&probe, load->db, load->work, load->guard, load->xid, load->time);
	load->ruling.verdict = LSM_WRITTEN;
	for (int i = 0; i < probe.ninputs; i++)
	{
		const LsmLayer *layer = &manifest->layers[i];

		if (layer->kind == LSM_OPEN_LOG || !lsm_probe_concerns(&probe, layer) ||
			lsm_has64(&load->checked, layer->id))
			continue;
		LSM_TRY(check_layer(load, &probe, layer));
		if (load->ruling.verdict != LSM_WRITTEN)
			break;
		lsm_put64(&load->checked, layer->id);
	}
	return LSM_OK;
}

/* Under LSM_LOCK_WRITE. */
static LsmStatus
publish(Load *load)
{
	Lsm *db = load->db;

	LSM_TRY(lsm_refresh(db));
	LSM_TRY(lsm_log_seal(db));
	LSM_TRY(check_layers(load));
	if (load->ruling.verdict != LSM_WRITTEN)
		return LSM_OK;

	LSM_TRY(lsm_edit_begin(db));
	for (int i = 0; i < count_runs(load); i++)
	{
		LsmLayer *run = lsm_publish(&db->draft, run_at(load, i), i, run_at(load, 0)->id);

		run->writer = run->summary.min_xid = run->summary.max_xid = load->xid;
		run->writer_cid = load->cid;
	}
	return lsm_edit_commit(db);
}

static LsmStatus
try_to_publish(Load *load)
{
	Lsm *db = load->db;
	LsmStatus status;

	LSM_TRY(lsm_log_rotate(db));
	for (uint64_t epoch = db->epoch; (status = check_layers(load)) == LSM_STALE; epoch = db->epoch)
		LSM_TRY(lsm_recover(db, epoch));
	if (status != LSM_OK || load->ruling.verdict != LSM_WRITTEN)
		return status;

	lsm_env_lock(db->env, LSM_LOCK_WRITE, true);
	status = publish(load);
	lsm_env_unlock(db->env, LSM_LOCK_WRITE);
	return status;
}

static LsmStatus
run_load(Load *load, LsmBatch *batch)
{
	lsm_batch_rewind(batch);
	for (const LsmRecord *record = lsm_batch_next(batch); record != NULL;)
		LSM_TRY(build_run(load, batch, &record));

	for (int waits = 0; count_runs(load) > 0; waits++)
	{
		LSM_TRY(try_to_publish(load));
		if (load->ruling.verdict != LSM_BUSY || load->guard->nowait || waits == MAX_WAITS)
			break;
		lsm_env_wait(load->db->env, load->ruling.holder, load->ruling.key_hash, false);
		lsm_env_wait_done(load->db->env);
	}
	return LSM_OK;
}

LsmStatus
lsm_load(Lsm *db, LsmBatch *batch, const LsmGuard *guard, LsmVerdict *verdict)
{
	LsmArena *arena = lsm_env_scratch();
	Load load = {.db = db,
				 .guard = guard,
				 .arena = arena,
				 .work = lsm_env_arena(arena),
				 .runs = {.arena = arena},
				 .checked = {.arena = arena},
				 .time = INT64_MAX};
	LsmStatus status = run_load(&load, batch);

	for (int i = 0; i < count_runs(&load); i++)
		lsm_env_unclaim(db->env, run_at(&load, i)->id);
	lsm_env_arena_destroy(arena);
	*verdict = load.ruling.verdict;
	return lsm_never_stale(status);
}
