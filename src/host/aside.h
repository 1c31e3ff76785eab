/*
 * aside.h
 *	  Doing maintenance without leaving its locks to the caller's transaction.
 */
#ifndef WIDE_HOST_ASIDE_H
#define WIDE_HOST_ASIDE_H

/* Runs work in a subtransaction and rolls that back, which undoes no write of a page. */
extern void wide_run_aside(void (*work)(void *), void *arg);

#endif /* WIDE_HOST_ASIDE_H */
