/*
 * writer_state.h
 *	  What the parts of the writer share.
 *
 * insert.c and update.c write one row at a time under its lock, by the steps of
 * change.c.  pending.c holds rows back to write them many at a time, and returns
 * to change.c for those that turn out to need more than appending.
 */
#ifndef WIDE_ROW_WRITER_STATE_H
#define WIDE_ROW_WRITER_STATE_H

#include "lib/ilist.h"
#include "utils/resowner.h"

#include "src/row/cells.h"
#include "src/row/keylock.h"
#include "src/row/writer.h"

/* What is in a batch, and so what its records ask of the keys that they go to. */
typedef enum WidePendingKind
{
	WIDE_PENDING_WHOLE,	  /* rows that replace all that is not dated later */
	WIDE_PENDING_PARTIAL, /* rows to be merged with any that is there */
	WIDE_PENDING_NEW,	  /* rows whose keys must have none */
	WIDE_PENDING_RAW,	  /* records that replace whatever is there */
	WIDE_PENDING_MOVED	  /* rows that need a free key; a serial number follows each key */
} WidePendingKind;

typedef struct WidePending
{
	LsmBatch *batch; /* NULL unless the writer is in the list of those with pending rows */
	WidePendingKind kind;
	uint64 count;
	uint64 nrows; /* of those, the ones that are neither statics nor tombstones */
	Size memory;
	bool draining; /* still set if that failed */
	dlist_node link;
	MemoryContextCallback on_reset;
	SubTransactionId subxact; /* whose failure discards the batch */
} WidePending;

struct WideWriter
{
	Relation rel;
	const WideTable *table;
	WideKeyAccess access;
	WideWriteOptions options;
	bool merges_attributes;
	WideWriteHooks hooks;
	WideStamp stamp; /* its xid is assigned at the first write */
	MemoryContext context;
	MemoryContext row_context;
	ResourceOwner owner;
	WidePending pending;
	bool wrote_expiring;
	uint64 nmerged; /* inserted rows that met another of the same command */
	uint64 nlost;	/* records in which a write that the clock timed lost to a dated one */
	int64 lost_to;	/* the latest such date */

	StringInfoData updated; /* the last partition whose statics an update set */
	WideVisibility statics_view;
	LsmScan *statics_scan; /* by that view; made when first needed */

	/* The columns of the last write. */
	bool has_lists;
	Bitmapset *listed;
	WideCellList row_list;
	WideCellList static_list;
	bool whole;

	StringInfoData key;
	WideRecordRoom padded;
	LsmCell *cells;		  /* room for a row and for its statics */
	TupleTableSlot *slot; /* made when first needed */
};

/* One key's part in a write.  Either record may be NULL. */
typedef struct WideVersions
{
	const LsmRecord *before;
	LsmRecord *after;
} WideVersions;

/* ---- writer.c ---- */

/* Starts the work on one row, and returns the memory context to go back to. */
extern MemoryContext wide_writer_enter_row(WideWriter *writer);

extern void wide_writer_use_columns(WideWriter *writer, const Bitmapset *attnums, bool marker);

/* A slot of the writer's own, for a merged row that is not in the caller's. */
extern TupleTableSlot *wide_writer_slot(WideWriter *writer);

/* The statics that a slot sets, in *record; NULL if it sets none. */
extern LsmRecord *wide_writer_form_statics(WideWriter *writer, WideKey key,
										   const TupleTableSlot *slot, const WideStamp *stamp,
										   LsmRecord *record);

/* ---- change.c ---- */

extern LsmRecord wide_lock_record(const WideWriter *writer, WideKey key);

extern LsmVerdict wide_append(WideWriter *writer, const LsmRecord *record, const LsmGuard *guard);

/* Takes the lock of the statics that must come before a row's, if any must. */
extern void wide_lock_statics_first(WideWriter *writer, WideKey key);

extern const LsmRecord *wide_lock_and_read(WideWriter *writer, WideKey key);

/* Locks a key, whatever has become of it since the snapshot.  If it has a row, that is 23505. */
extern const LsmRecord *wide_lock_free_key(WideWriter *writer, WideKey key);

extern WideVersions wide_merge_change(WideWriter *writer, const LsmRecord *before,
									  const LsmRecord *fresh, bool overrides);

extern WideVersions wide_lock_and_merge(WideWriter *writer, const LsmRecord *fresh, bool overrides);

/*
 * Puts a merged row and its statics, or NULL, in the slot, which owns them from
 * then on, and has it checked.
 */
extern void wide_complete_row(WideWriter *writer, LsmRecord *row, const LsmRecord *statics,
							  TupleTableSlot *slot);

/* The same for a change, whose statics are read unless they change too. */
extern void wide_complete_change(WideWriter *writer, WideVersions row, WideVersions statics,
								 TupleTableSlot *slot);

/* Counts a delete that loses to something dated after it. */
extern void wide_note_loss(WideWriter *writer, const LsmRecord *before);

/* The key is held. */
extern void wide_apply_change(WideWriter *writer, WideVersions change);

/* Counts a record that is in the store, and tells those who must know. */
extern void wide_writer_wrote(WideWriter *writer, const LsmRecord *before, const LsmRecord *after);

/* Writes a pending record the slow way. */
extern void wide_writer_resolve(WideWriter *writer, WidePendingKind kind, const LsmRecord *record);

/* ---- partition.c ---- */

/*
 * The live statics that go with a key's row, whose version was before; or NULL.
 * They are the snapshot's, unless they are locked or the row is itself newer.
 */
extern const LsmRecord *wide_statics_beside(WideWriter *writer, WideKey key,
											const LsmRecord *before);

/* ---- pending.c ---- */

extern void wide_pending_add(WideWriter *writer, WidePendingKind kind, const LsmRecord *record);
extern void wide_pending_drain(WideWriter *writer);

/* Drains what a write that cannot wait must come after, but for the writer's own moves. */
extern void wide_pending_make_way(WideWriter *writer);

/* Before a writer's first record: sets the (sub)transaction that it writes as. */
extern void wide_pending_join_transaction(WideWriter *writer);

#endif /* WIDE_ROW_WRITER_STATE_H */
