/*
 * progress.h
 *	  Telling wide.progress how far along a long job is.
 */
#ifndef WIDE_HOST_PROGRESS_H
#define WIDE_HOST_PROGRESS_H

/*
 * A process shows one job at a time: one begun within another is not shown.  A
 * job ends by itself when its (sub)transaction does.
 */
extern void wide_progress_begin(Oid table, const char *job, const char *unit);
extern void wide_progress_update(uint64 done, uint64 total);
extern void wide_progress_end(void);

/* Whether this process shows that job.  A signal handler may ask. */
extern bool wide_progress_is_of(const char *job);

/* Forgets the job if it began at this nesting level or deeper. */
extern void wide_progress_at_end_of(int nest_level);

#endif /* WIDE_HOST_PROGRESS_H */
