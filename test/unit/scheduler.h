/*
 * scheduler.h
 *	  Runs the fake's processes side by side, switching inside calls through the seam.
 *
 * Each has a thread, but only one runs at a time and the seed picks the next, so
 * every interleaving can be repeated.
 */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "fake_env.h"

#define MAX_TASKS 4

typedef struct Schedule
{
	int ntasks;
	void (*run)(int task);
	FakeProcess *processes[MAX_TASKS];
	int switch_one_in; /* of the calls through the seam */
	long crash_in;	   /* if positive, every call from this one on fails */
} Schedule;

/* Returns when every task has.  Of tasks that wait for each other's xids, one fails. */
extern void schedule_run(const Schedule *schedule);

/* Once this holds, tasks must return without doing anything more. */
extern bool schedule_has_crashed(void);

#endif /* SCHEDULER_H */
