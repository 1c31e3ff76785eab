/*
 * worker.h
 *	  Background workers that flush and compact one table each.
 */
#ifndef WIDE_HOST_WORKER_H
#define WIDE_HOST_WORKER_H

#include "postmaster/bgworker.h"

/* Describes a worker of this library that may connect, runs on a standby too, and is not restarted.
 */
extern BackgroundWorker wide_worker_entry(const char *job, const char *function, Datum argument);

/* Sees to it that a worker will do what is due.  False if none can be had. */
extern bool wide_request_worker(Oid table, bool flush_due);

/* Connects a background worker as a superuser, with none of the database's limits for clients. */
extern void wide_connect_worker(Oid database);

extern PGDLLEXPORT void wide_worker_main(Datum slot);

#endif /* WIDE_HOST_WORKER_H */
