/*
 * maintain.c
 *	  Flushing and compacting, on request or as the policy says.
 *
 * A flush replaces logs and a compaction replaces runs, under different locks,
 * so a long compaction never holds up the flush that writers depend on.
 */
#include "storage/db/policy.h"
#include "storage/db/rewrite.h"
#include "storage/db/shrink.h"
#include "storage/file/space.h"
#include "storage/log/log.h"
#include "storage/log/memtable.h"

/* With this many logs waiting, writers flush for themselves. */
#define MAX_SEALED_LOGS 3

/* The share of the pages in use that may lie free without the file being shrunk. */
#define SLACK_DIVISOR 4

typedef LsmStatus (*Work)(Lsm *db, const LsmHorizon *horizon, void *arg);

/* Does work on a fresh manifest under a lock, if that can be had. */
static LsmStatus
with_lock(Lsm *db, LsmLock lock, bool wait, Work work, const LsmHorizon *horizon, void *arg)
{
	if (!lsm_env_lock(db->env, lock, wait))
		return LSM_OK;

	LsmStatus status = lsm_refresh(db);

	if (status == LSM_OK)
		status = work(db, horizon, arg);
	lsm_env_unlock(db->env, lock);
	return status;
}

/* The oldest stretch of layers of a kind whose ids are below a limit. */
static LsmJob
oldest_stretch(const LsmManifest *manifest, LsmLayerKind kind, uint64_t id_limit)
{
	LsmJob job = {LSM_JOB_NONE, 0, 0};

	for (int i = manifest->nlayers - 1; i >= 0; i--)
		if (manifest->layers[i].kind == kind && manifest->layers[i].id < id_limit)
			job = (LsmJob){LSM_JOB_REWRITE, i, job.count + 1};
		else if (job.count > 0)
			break;
	return job;
}

/* Flushes the logs that are sealed now, a few at a time since each needs its memtable. */
static LsmStatus
flush_logs(Lsm *db, const LsmHorizon *horizon, void *worked)
{
	uint64_t id_limit = db->manifest.next_id;
	LsmJob job;

	while ((job = oldest_stretch(&db->manifest, LSM_SEALED_LOG, id_limit)).count > 0)
	{
		int count = LSM_MIN(job.count, MAX_SEALED_LOGS);

		LSM_TRY(lsm_rewrite(db, horizon, job.first + job.count - count, count));
		lsm_memtable_sweep(db);
		*(bool *) worked = true;
	}
	return LSM_OK;
}

LsmStatus
lsm_flush(Lsm *db, const LsmHorizon *horizon, bool everything)
{
	bool worked;

	if (everything)
		LSM_TRY(lsm_log_rotate(db));
	return with_lock(db, LSM_LOCK_FLUSH, true, flush_logs, horizon, &worked);
}

LsmStatus
lsm_try_flush(Lsm *db, const LsmHorizon *horizon)
{
	bool worked;

	return with_lock(db, LSM_LOCK_FLUSH, false, flush_logs, horizon, &worked);
}

static LsmStatus
settle_load(Lsm *db, LsmManifest *draft, void *arg)
{
	LsmXid writer = *(const LsmXid *) arg;
	bool committed = lsm_env_xid_status(db->env, writer) == LSM_XID_COMMITTED;

	for (int i = draft->nlayers - 1; i >= 0; i--)
	{
		LsmLayer *run = &draft->layers[i];

		if (run->writer == writer && committed)
			run->writer = run->summary.min_xid = run->summary.max_xid = LSM_FROZEN;
		else if (run->writer == writer)
			lsm_manifest_remove(draft, run);
	}
	return LSM_OK;
}

static LsmStatus
drop_run(Lsm *db, LsmManifest *draft, void *id)
{
	LsmLayer *run = lsm_manifest_find(draft, *(const uint64_t *) id);

	draft->purged_time = LSM_MAX(draft->purged_time, run->summary.end_of_life);
	lsm_manifest_remove(draft, run);
	return LSM_OK;
}

static LsmStatus
do_job(Lsm *db, const LsmHorizon *horizon, LsmJob job)
{
	LsmLayer run = db->manifest.layers[job.first];

	if (job.kind == LSM_JOB_REWRITE)
		return lsm_rewrite(db, horizon, job.first, job.count);

	/* No reader anywhere sees a load that was rolled back. */
	if (run.summary.max_xid != LSM_FROZEN &&
		(job.kind != LSM_JOB_SETTLE || lsm_env_xid_status(db->env, run.writer) != LSM_XID_ABORTED))
		lsm_env_fence(db->env, run.summary.max_xid);
	if (job.kind == LSM_JOB_SETTLE)
		return lsm_edit(db, settle_load, &run.writer);
	return lsm_edit(db, drop_run, &run.id);
}

/* Does the next job; with none left, shrinks the file if more than a few logs would fit. */
static LsmStatus
compact_once(Lsm *db, const LsmHorizon *horizon, void *worked)
{
	LsmJob job = lsm_choose_job(&db->manifest, horizon);

	if (job.kind == LSM_JOB_NONE)
		return lsm_shrink(db, horizon,
						  lsm_space_used(&db->manifest) / SLACK_DIVISOR +
							  MAX_SEALED_LOGS * lsm_pages_for(db->options->log_size));
	*(bool *) worked = true;
	return do_job(db, horizon, job);
}

LsmStatus
lsm_maintain(Lsm *db, const LsmHorizon *horizon, bool *worked)
{
	*worked = false;
	LSM_TRY(with_lock(db, LSM_LOCK_FLUSH, false, flush_logs, horizon, worked));
	return with_lock(db, LSM_LOCK_COMPACT, false, compact_once, horizon, worked);
}

LsmUrgency
lsm_urgency(const Lsm *db, const LsmHorizon *horizon)
{
	int sealed = 0;

	for (int i = 0; i < db->manifest.nlayers; i++)
		sealed += db->manifest.layers[i].kind == LSM_SEALED_LOG;
	if (sealed > 0)
		return sealed >= MAX_SEALED_LOGS ? LSM_OVERDUE : LSM_FLUSH_DUE;
	return lsm_choose_job(&db->manifest, horizon).kind != LSM_JOB_NONE ? LSM_DUE : LSM_IDLE;
}

static LsmStatus
compact_all(Lsm *db, const LsmHorizon *horizon, void *arg)
{
	LsmJob job = oldest_stretch(&db->manifest, LSM_RUN, UINT64_MAX);

	if (job.count > 0)
		LSM_TRY(do_job(db, horizon, job));
	return lsm_shrink(db, horizon, 0);
}

LsmStatus
lsm_compact(Lsm *db, const LsmHorizon *horizon)
{
	LSM_TRY(lsm_flush(db, horizon, true));
	return with_lock(db, LSM_LOCK_COMPACT, true, compact_all, horizon, NULL);
}

/* Under a delay every new run is left unfrozen, and is made good once it wholly can be. */
static LsmJob
choose_freeze(const LsmManifest *manifest, const LsmHorizon *horizon, LsmXid limit)
{
	for (int i = 0; i < manifest->nlayers; i++)
	{
		const LsmLayer *layer = &manifest->layers[i];
		bool ripe = horizon->freeze_age > 0 && lsm_may_freeze(horizon, layer->summary.max_xid);

		if (layer->kind == LSM_RUN && layer->summary.min_xid != LSM_FROZEN &&
			(layer->summary.min_xid < limit || ripe))
			return (LsmJob){LSM_JOB_REWRITE, i, 1};
	}
	return (LsmJob){LSM_JOB_NONE, 0, 0};
}

static LsmStatus
freeze_runs(Lsm *db, const LsmHorizon *horizon, void *limit)
{
	for (;;)
	{
		LsmJob job = lsm_choose_job(&db->manifest, horizon);

		if (job.kind == LSM_JOB_NONE)
			job = choose_freeze(&db->manifest, horizon, *(const LsmXid *) limit);
		if (job.kind == LSM_JOB_NONE)
			return lsm_shrink(db, horizon, lsm_space_used(&db->manifest) / SLACK_DIVISOR);
		LSM_TRY(do_job(db, horizon, job));
	}
}

/* Logs begun after the flush hold only transactions that the horizon saw running. */
LsmStatus
lsm_freeze(Lsm *db, const LsmHorizon *horizon, LsmXid limit)
{
	LsmHorizon pressed = *horizon;

	pressed.freeze_age = LSM_MIN(horizon->freeze_age, horizon->xmin - limit);
	LSM_TRY(lsm_flush(db, &pressed, true));
	return with_lock(db, LSM_LOCK_COMPACT, true, freeze_runs, &pressed, &limit);
}
