/*
 * worker.h
 *	  The background workers that run a listener's requests.
 */
#ifndef WIDE_WIRE_EXECUTE_WORKER_H
#define WIDE_WIRE_EXECUTE_WORKER_H

extern PGDLLEXPORT void wire_worker_main(Datum handle);

#endif /* WIDE_WIRE_EXECUTE_WORKER_H */
