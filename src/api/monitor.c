/*
 * monitor.c
 *	  What wide.stats and wide.progress show of shared memory.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "src/host/shared.h"

static int
count_workers(void)
{
	WideShared *shared = wide_shared();
	int count = 0;

	LWLockAcquire(&shared->lock, LW_SHARED);
	for (int i = 0; i < WIDE_MAX_WORKERS; i++)
		count += OidIsValid(shared->workers[i].table);
	LWLockRelease(&shared->lock);
	return count;
}

PG_FUNCTION_INFO_V1(wide_get_stats);

Datum
wide_get_stats(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	LsmPool *pool = lsm_env_pool();
	LsmPoolInfo info = {0};

	if (pool != NULL)
		lsm_pool_info(pool, &info);

	Datum values[] = {Int64GetDatum((int64) info.size), Int64GetDatum((int64) info.used),
					  Int32GetDatum(info.memtables), Int64GetDatum((int64) info.evictions),
					  Int32GetDatum(count_workers())};
	bool nulls[lengthof(values)] = {false};

	InitMaterializedSRF(fcinfo, 0);
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	return (Datum) 0;
}

/* A role sees its own work and that on tables it may read, or with pg_read_all_stats, all. */
static bool
may_see(const WideJob *job)
{
	bool missing = false;

	return has_privs_of_role(GetUserId(), job->user) ||
		   has_privs_of_role(GetUserId(), ROLE_PG_READ_ALL_STATS) ||
		   pg_class_aclcheck_ext(job->table, GetUserId(), ACL_SELECT, &missing) == ACLCHECK_OK;
}

PG_FUNCTION_INFO_V1(wide_get_progress);

Datum
wide_get_progress(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	WideShared *shared = wide_shared();
	WideJob *jobs = palloc(sizeof(shared->jobs));

	LWLockAcquire(&shared->lock, LW_SHARED);
	memcpy(jobs, shared->jobs, sizeof(shared->jobs));
	LWLockRelease(&shared->lock);

	InitMaterializedSRF(fcinfo, 0);
	for (WideJob *job = jobs; job < jobs + WIDE_MAX_JOBS; job++)
	{
		if (job->pid == 0 || job->database != MyDatabaseId || !may_see(job))
			continue;

		Datum values[] = {Int32GetDatum(job->pid),
						  ObjectIdGetDatum(job->table),
						  CStringGetTextDatum(job->name),
						  TimestampTzGetDatum(job->started),
						  Int64GetDatum((int64) pg_atomic_read_u64(&job->done)),
						  Int64GetDatum((int64) pg_atomic_read_u64(&job->total)),
						  CStringGetTextDatum(job->unit)};
		bool nulls[lengthof(values)] = {false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	return (Datum) 0;
}
