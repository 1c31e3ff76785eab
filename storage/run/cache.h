/*
 * cache.h
 *	  A process's copies of what every read of a run needs: index nodes, symbol
 *	  tables and small filters, already checked.
 *
 * A run never changes and its name is never used again, so no entry is ever
 * wrong.  Cursors point into the cache, so it only grows while any is open; when
 * it is full, they read for themselves.
 */
#ifndef LSM_RUN_CACHE_H
#define LSM_RUN_CACHE_H

#include "storage/run/run.h"

/* What an entry holds, and what its place then is. */
typedef enum LsmCached
{
	LSM_CACHED_LEAF,	/* its offset */
	LSM_CACHED_BRANCH,	/* its offset */
	LSM_CACHED_SYMBOLS, /* their column */
	LSM_CACHED_FILTER	/* 0 */
} LsmCached;

/* NULL data if the cache lacks it.  LSM_SLACK readable bytes follow. */
extern LsmSlice lsm_cache_find(const LsmSource *source, LsmCached kind, uint64_t place);

/* Whether lsm_cache_keep() would keep so many bytes. */
extern bool lsm_cache_admits(const LsmSource *source, LsmCached kind, size_t len);
extern void lsm_cache_keep(const LsmSource *source, LsmCached kind, uint64_t place, LsmSlice bytes);

#endif /* LSM_RUN_CACHE_H */
