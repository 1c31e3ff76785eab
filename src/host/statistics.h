/*
 * statistics.h
 *	  What PostgreSQL's cumulative statistics say of a wide table.
 *
 * Its views list only ordinary tables, so rows and scans are counted on the store.
 */
#ifndef WIDE_HOST_STATISTICS_H
#define WIDE_HOST_STATISTICS_H

#include "src/host/store.h"

/* The rows that a store is taken to have, and its changes since it was last analyzed. */
typedef struct WideRowCounts
{
	int64 live;
	int64 changes;
} WideRowCounts;

extern WideRowCounts wide_row_counts(Oid store_relid);

extern void wide_count_rows_read(WideStore *store, int64 count);

/* Replaces the number of live rows, as an ANALYZE that counted them would. */
extern void wide_report_live_rows(WideStore *store, int64 live);

/* Adds to the changes since a table itself was last analyzed, and returns them all. */
extern int64 wide_add_unanalyzed(Oid relid, int64 changes);

/* Adds to the detours of a table's reads since it was last compacted, and returns them all. */
extern int64 wide_add_detours(Oid relid, int64 detours);

/* Notes the time, if this process has flushed or compacted the store since it last asked. */
extern void wide_report_maintenance(Oid relid, WideStore *store);

#endif /* WIDE_HOST_STATISTICS_H */
