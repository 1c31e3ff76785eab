/*
 * settings.h
 *	  The wide.* settings.
 */
#ifndef WIDE_SETTINGS_H
#define WIDE_SETTINGS_H

typedef enum WideJoins
{
	WIDE_JOINS_NONE,
	WIDE_JOINS_KEYED,
	WIDE_JOINS_ANY
} WideJoins;

extern bool wide_allow_filtering;
extern int wide_joins; /* a WideJoins */
extern int wide_tombstone_warn_threshold;

extern int wide_shared_memory; /* these three in kB */
extern int wide_log_size;
extern int wide_batch_memory;
extern int wide_read_cache;
extern int wide_max_workers;
extern int wide_freeze_delay;	 /* seconds, or -1 to go by the standbys */
extern int64 wide_clock_offset;	 /* microseconds */
extern char *wide_snapshot_time; /* internal; see types/clock.c */

#define WIDE_MAX_WORKERS 16

extern void wide_define_settings(void);

#endif /* WIDE_SETTINGS_H */
