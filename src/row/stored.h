/*
 * stored.h
 *	  Reading whole records out of one store, to write them into another.
 */
#ifndef WIDE_ROW_STORED_H
#define WIDE_ROW_STORED_H

#include "src/host/store.h"
#include "src/host/visibility.h"
#include "src/row/missing.h"

/* Gives the live records in a snapshot, statics too, with their missing values supplied. */
typedef struct WideStored
{
	WideStore *store;
	const WideTable *table;
	WideVisibility visibility;
	LsmScan *scan;
	WideRecordRoom room;
} WideStored;

/* table says how the records were written.  Lives in the current memory context. */
extern WideStored *wide_stored_begin(WideStore *store, const WideTable *table, Snapshot snapshot);

/* A record is good until the next call.  NULL at the end, or if the key has none. */
extern const LsmRecord *wide_stored_next(WideStored *stored);
extern const LsmRecord *wide_stored_get(WideStored *stored, WideKey key);

/* When a record's cells stop keeping it alive, even those of dropped columns. */
extern int64 wide_stored_lifetime(const WideTable *table, const LsmRecord *record);

/* A copy with room for wide_set_cell() in every column.  It points into the original. */
extern LsmRecord *wide_stored_copy(const WideTable *table, const LsmRecord *record);

/* Finishes such a copy.  A row that its cells no longer keep alive for so long gets a marker. */
extern void wide_stored_finish(Relation rel, const WideTable *table, LsmRecord *record,
							   int64 lifetime);

#endif /* WIDE_ROW_STORED_H */
