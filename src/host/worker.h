/*
 * worker.h
 *	  Background workers that flush and compact one table each.
 */
#ifndef WIDE_HOST_WORKER_H
#define WIDE_HOST_WORKER_H

/* Sees to it that a worker will do what is due.  False if none can be had. */
extern bool wide_request_worker(Oid table, bool flush_due);

/* Connects a background worker as a superuser, with none of the database's limits for clients. */
extern void wide_connect_worker(Oid database);

extern PGDLLEXPORT void wide_worker_main(Datum slot);

#endif /* WIDE_HOST_WORKER_H */
