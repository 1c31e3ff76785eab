/*
 * shared.h
 *	  The extension's shared memory, which needs no preloading.
 */
#ifndef WIDE_HOST_SHARED_H
#define WIDE_HOST_SHARED_H

#include "datatype/timestamp.h"
#include "storage/dsm.h"
#include "storage/lwlock.h"

#include "lsm.h"
#include "src/settings.h"

#define WIDE_MAX_JOBS 64
#define WIDE_MAX_MARKS 32
#define WIDE_MAX_DATABASES 128

typedef struct WideWorkerSlot
{
	Oid database;
	Oid table; /* InvalidOid if the slot is free */
	pid_t pid; /* 0 until the worker has started */
	TimestampTz requested;
	bool compacting;
} WideWorkerSlot;

typedef struct WideJob
{
	pid_t pid; /* 0 if the slot is free */
	Oid user;
	Oid database;
	Oid table;
	char name[24];
	char unit[8];
	TimestampTz started;
	pg_atomic_uint64 done;
	pg_atomic_uint64 total;
} WideJob;

/* Every snapshot taken before the time has an xmin no greater than the xid. */
typedef struct WideTimeMark
{
	TimestampTz time;
	LsmXid xid;
} WideTimeMark;

/* A few kilobytes of the slack in the server's main segment.  The lock guards all. */
typedef struct WideShared
{
	LWLock lock;
	int tranche;
	dsm_handle pool;
	WideWorkerSlot workers[WIDE_MAX_WORKERS];
	WideJob jobs[WIDE_MAX_JOBS];
	WideTimeMark marks[WIDE_MAX_MARKS];		/* newest first */
	Oid used_databases[WIDE_MAX_DATABASES]; /* since the server started; see revisit.c */
} WideShared;

extern WideShared *wide_shared(void);

#endif /* WIDE_HOST_SHARED_H */
