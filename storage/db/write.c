/*
 * write.c
 *	  Writing records through the log.
 *
 * Checking the keys and appending happen under one hold of the write lock,
 * which is never held while waiting for a transaction.
 */
#include "storage/db/borrow.h"
#include "storage/db/guard.h"
#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/record/record.h"

/* How much one hold of the lock appends, give or take a record. */
#define GROUP_SIZE ((size_t) 64 * 1024)

/*
 * A write of so many records prepares the memtable before it takes the lock, and
 * adds them to it afterwards, while their places are in the processor's cache.
 */
#define MANY_RECORDS 8

static bool
is_redundant(const LsmRecord *record, const LsmRuling *ruling)
{
	return lsm_is_lock(record->kind) &&
		   (ruling->exclusive || (ruling->sharing && record->kind == LSM_SHARE));
}

static int64_t
earliest_time(const LsmRecord *records, int count)
{
	int64_t time = INT64_MAX;

	for (int i = 0; i < count; i++)
		time = LSM_MIN(time, records[i].time);
	return time;
}

/* Appends some of the records from *written on; the ruling is on the last one tried. */
static LsmStatus
write_group(Lsm *db, LsmArena *arena, const LsmRecord *records, int count, const LsmGuard *guard,
			const LsmRecord *lender, int *written, LsmRuling *ruling)
{
	LsmBuffer frames = {.arena = arena};
	LsmProbe probe;
	int next = *written;

	LSM_TRY(lsm_refresh(db));
	if (lender != NULL)
		LSM_TRY(lsm_use_feature_locked(db, LSM_FEATURE_BORROWING));
	lsm_guard_probe(&probe, db, arena, guard, records->xid,
					earliest_time(records + next, count - next));
	for (; next < count && frames.len < GROUP_SIZE; next++)
	{
		LsmRecord record = records[next];

		LSM_TRY(lsm_guard_check(&probe, guard, &record, ruling));
		if (ruling->verdict != LSM_WRITTEN)
			break;
		if (lender != NULL)
			LSM_TRY(lsm_borrow(db, arena, probe.current, lender, &record));
		if (!is_redundant(&record, ruling))
			lsm_log_frame(&frames, &record);
	}
	if (frames.len > 0)
		LSM_TRY(lsm_log_append(db, lsm_buffer_slice(&frames)));
	*written = next;
	return LSM_OK;
}

LsmStatus
lsm_write(Lsm *db, const LsmRecord *records, int count, const LsmGuard *guard, int *written,
		  LsmVerdict *verdict)
{
	LsmArena *arena = lsm_env_scratch();
	LsmStatus status = LSM_OK;
	LsmRuling ruling = {.verdict = LSM_WRITTEN};
	int queued_for = -1;
	const LsmRecord *lender = NULL;

	*written = 0;
	if (count >= MANY_RECORDS && lsm_refresh(db) == LSM_OK)
		lsm_memtable_warm(db, records, count);
	if (guard->updates)
		status = lsm_find_lender(db, arena, records, &lender);
	while (*written < count && status == LSM_OK)
	{
		lsm_env_lock(db->env, LSM_LOCK_WRITE, true);
		status = write_group(db, arena, records, count, guard, lender, written, &ruling);
		lsm_env_unlock(db->env, LSM_LOCK_WRITE);

		bool wait = status == LSM_OK && ruling.verdict == LSM_BUSY && !guard->nowait;

		if (queued_for >= 0 && (!wait || queued_for != *written))
		{
			lsm_env_wait_done(db->env);
			queued_for = -1;
		}
		if (wait)
		{
			lsm_env_wait(db->env, ruling.holder, ruling.key_hash,
						 !ruling.sharing && queued_for < 0);
			queued_for = *written;
		}
		else if (status != LSM_OK || ruling.verdict != LSM_WRITTEN)
			break;
		if (*written < count && lender == NULL)
			lsm_env_arena_reset(arena);
	}
	if (status == LSM_OK && *written >= MANY_RECORDS)
		lsm_memtable_warm(db, NULL, 0);
	lsm_env_arena_destroy(arena);
	*verdict = ruling.verdict;
	return lsm_never_stale(status);
}
