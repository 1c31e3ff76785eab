/*
 * progress.c
 *	  This process's slot among the jobs in shared memory.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/timestamp.h"

#include "src/host/progress.h"
#include "src/host/shared.h"

static WideJob *my_job = NULL; /* NULL too if there was no slot */
static int depth = 0;
static int begun_at_level = 0;

void
wide_progress_begin(Oid table, const char *job, const char *unit)
{
	WideShared *shared = wide_shared();

	if (depth++ > 0)
		return;
	begun_at_level = GetCurrentTransactionNestLevel();

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	for (int i = 0; i < WIDE_MAX_JOBS && my_job == NULL; i++)
		if (shared->jobs[i].pid == 0)
			my_job = &shared->jobs[i];
	if (my_job != NULL)
	{
		my_job->pid = MyProcPid;
		my_job->user = GetUserId();
		my_job->database = MyDatabaseId;
		my_job->table = table;
		my_job->started = GetCurrentTimestamp();
		strlcpy(my_job->name, job, sizeof(my_job->name));
		strlcpy(my_job->unit, unit, sizeof(my_job->unit));
		wide_progress_update(0, 0);
	}
	LWLockRelease(&shared->lock);
}

void
wide_progress_update(uint64 done, uint64 total)
{
	if (my_job == NULL || depth != 1)
		return;
	pg_atomic_write_u64(&my_job->done, done);
	pg_atomic_write_u64(&my_job->total, total);
}

void
lsm_env_progress(LsmEnv *env, uint64_t done, uint64_t total)
{
	wide_progress_update(done, total);
}

void
wide_progress_end(void)
{
	if (depth == 0 || --depth > 0 || my_job == NULL)
		return;
	LWLockAcquire(&wide_shared()->lock, LW_EXCLUSIVE);
	my_job->pid = 0;
	LWLockRelease(&wide_shared()->lock);
	my_job = NULL;
}

bool
wide_progress_is_of(const char *job)
{
	return my_job != NULL && strcmp(my_job->name, job) == 0;
}

void
wide_progress_at_end_of(int nest_level)
{
	while (depth > 0 && begun_at_level >= nest_level)
		wide_progress_end();
}
