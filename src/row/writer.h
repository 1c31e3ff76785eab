/*
 * writer.h
 *	  Writing the rows of a wide table.  Checks no privilege and fires no trigger.
 */
#ifndef WIDE_ROW_WRITER_H
#define WIDE_ROW_WRITER_H

#include "nodes/bitmapset.h"
#include "utils/snapshot.h"

#include "src/row/write_options.h"

typedef struct WideWriter WideWriter;

/* Something that hears of a writer's records.  Embed it in a struct that knows more. */
typedef struct WideObserver WideObserver;
struct WideObserver
{
	/*
	 * Given each record that was written, under its lock, and the one that it
	 * replaces or NULL.  Either may be dead, or hold statics.
	 */
	void (*changed)(WideObserver *observer, const LsmRecord *before, const LsmRecord *after);

	/* Nothing is pending then.  What it writes, the observers after it hear of.  May be NULL. */
	void (*end)(WideObserver *observer, WideWriter *writer);

	/* No row is then read for its sake, and a record may replace one though before is NULL. */
	bool ignores_before;
};

/* Gives one more or NULL, before the first write but once the transaction has an xid. */
typedef WideObserver *(*WideLateBegin)(Relation rel, Snapshot snapshot);

/* Lets the caller see a row before it is written, and others hear of it afterwards. */
typedef struct WideWriteHooks
{
	/* Given the merged row: computes generated columns and checks constraints. */
	void (*complete)(void *arg, TupleTableSlot *slot);
	void *arg;

	List *observers;		  /* of WideObserver */
	bool statics_first;		  /* a row is written only under the lock of its partition's statics */
	WideLateBegin begin_late; /* or NULL */
} WideWriteHooks;

/* The writer lives in the current memory context.  hooks may be NULL. */
extern WideWriter *wide_writer_begin(Relation rel, Snapshot snapshot, CommandId cid,
									 const WideWriteOptions *options, const WideWriteHooks *hooks);

/* Writes what is pending, and asks for maintenance if some is due. */
extern void wide_writer_end(WideWriter *writer);

typedef enum WideInsertMode
{
	WIDE_INSERT_DEFERRED, /* the row may wait in a batch, and the slot is not merged */
	WIDE_INSERT_NOW,	  /* on return the slot holds the merged row */
	WIDE_INSERT_IF_NEW	  /* the same, unless the row exists */
} WideInsertMode;

/*
 * Upserts the columns whose attnums are listed, which are the same for all of
 * a writer's deferred rows.  False if it did nothing.  In a strict table, a row
 * that exists is 23505 unless the mode leaves it alone.
 */
extern bool wide_writer_insert(WideWriter *writer, TupleTableSlot *slot, const Bitmapset *listed,
							   WideInsertMode mode);

/*
 * Updates the assigned columns of a row that the caller has locked, and moves
 * it if the slot has another key.  False if this command already changed it.
 */
extern bool wide_writer_update(WideWriter *writer, WideKey key, TupleTableSlot *slot,
							   const Bitmapset *assigned);

/*
 * Deletes a row, or under a bare key the statics.  A tombstone is left even if
 * there was nothing.  False if there was no row, or it is newer than the delete.
 */
extern bool wide_writer_delete(WideWriter *writer, WideKey key);

/*
 * Locks a key and gives its newest record, live or not, or NULL; good until the
 * next call on the writer.  Above READ COMMITTED, a change is 40001.
 */
extern const LsmRecord *wide_writer_lock(WideWriter *writer, WideKey key);

/*
 * Locks a key, and with lock_statics its partition's before it.  If it has a row,
 * the slot gets that, and its record is returned, good until the next call on the
 * writer.  Under a bare key the statics are the row.
 */
extern const LsmRecord *wide_writer_fetch(WideWriter *writer, WideKey key, bool lock_statics,
										  TupleTableSlot *slot);

/* Whether a version is the work of the writer's own command. */
extern bool wide_writer_wrote_version(const WideWriter *writer, const LsmRecord *version);

/* Visits the newest rows of a key's partition, while that returns true.  statics may be NULL. */
typedef bool (*WideRowVisitor)(void *arg, const LsmRecord *row, const LsmRecord *statics);
extern void wide_writer_visit_rows(WideWriter *writer, WideKey key, WideRowVisitor visit,
								   void *arg);

/* For a visitor: has the hook complete a row again, and writes it if that changes a value. */
extern void wide_writer_recheck(WideWriter *writer, const LsmRecord *row, const LsmRecord *statics);

/*
 * Makes a record its key's newest version as it is, times and all, but for its
 * xid and cid.  It may wait in a batch.  For views, restores and rewrites.
 */
extern void wide_writer_put(WideWriter *writer, const LsmRecord *record);

/*
 * The same at once, unless another transaction holds the key or has written it
 * since the snapshot.  With observers, who need the old record, it is always LSM_IN_USE.
 */
extern LsmVerdict wide_writer_try_put(WideWriter *writer, const LsmRecord *record);

/*
 * What wide_writer_lock() and wide_writer_put() do, in two calls on end that write no lock.
 * The second gives up as wide_writer_try_put() does, and then the first may have been wrong.
 */
extern const LsmRecord *wide_writer_peek(WideWriter *writer, WideKey key);
extern LsmVerdict wide_writer_try_replace(WideWriter *writer, const LsmRecord *newest,
										  const LsmRecord *record);

/* The 23505 of a row whose key is in use. */
extern void wide_report_duplicate_key(Relation rel, WideKey key);

/* Writes the pending rows of every writer, and those that this gives rise to. */
extern void wide_drain(void);

/* The same, but only for writers of commands before cid. */
extern void wide_drain_before(CommandId cid);

/* Discards the pending rows of a (sub)transaction that has failed. */
extern void wide_pending_at_abort(SubTransactionId id);

#endif /* WIDE_ROW_WRITER_H */
