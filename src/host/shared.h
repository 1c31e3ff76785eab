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
#define WIDE_MAX_LISTENERS 16
#define WIDE_MAX_FEED_WORKERS 64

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

typedef struct WideListenerSlot
{
	Oid database;
	pid_t pid; /* 0 if the slot is free */
	dsm_handle segment;
	int port;
	bool ready;			/* it has answered a request of its own */
	bool lacks_workers; /* it is not, for want of slots for them */
} WideListenerSlot;

typedef struct WideFeedSlot
{
	Oid database; /* InvalidOid if the slot is free */
	pid_t pid;	  /* 0 until the worker has started */
	TimestampTz requested;
	TimestampTz due; /* no alarm of the database's feeds is due before this */
	TimestampTz resting_until;
} WideFeedSlot;

typedef struct WideTimeMark
{
	TimestampTz time;
	LsmXid xid;
} WideTimeMark;

/* Starts as zeros, and holds no pointer, since its address may differ.  The lock guards all. */
typedef struct WideShared
{
	LWLock lock;
	TimestampTz created; /* never changes; release 1.0.0 has written nothing since */
	int tranche;
	bool is_private; /* no shared memory could be had, and no other process sees this */
	dsm_handle pool;
	TimestampTz pool_refused; /* when its segment last could not be created */
	WideWorkerSlot workers[WIDE_MAX_WORKERS];
	WideJob jobs[WIDE_MAX_JOBS];
	WideListenerSlot listeners[WIDE_MAX_LISTENERS];
	WideFeedSlot feed_workers[WIDE_MAX_FEED_WORKERS];
	Oid used_databases[WIDE_MAX_DATABASES]; /* since the server started; see revisit.c */

	/* What these transactions were at some past times, newest first. */
	WideTimeMark next_xid[WIDE_MAX_MARKS];
	WideTimeMark oldest_running[WIDE_MAX_MARKS];
} WideShared;

/* Never fails for want of shared memory.  Call it with no lightweight lock held. */
extern WideShared *wide_shared(void);

/* The pool of memtables, if some process has made it. */
extern LsmPool *wide_existing_pool(void);

static inline void
wide_add_mark(WideTimeMark *marks, WideTimeMark mark)
{
	memmove(marks + 1, marks, (WIDE_MAX_MARKS - 1) * sizeof(WideTimeMark));
	marks[0] = mark;
}

#endif /* WIDE_HOST_SHARED_H */
