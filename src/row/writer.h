/*
 * writer.h
 *	  Writing the rows of a wide table.  Checks no privilege and fires no trigger.
 */
#ifndef WIDE_ROW_WRITER_H
#define WIDE_ROW_WRITER_H

#include "nodes/bitmapset.h"
#include "utils/snapshot.h"

#include "src/row/row.h"

/* What a function or a CQL statement asks of the writes that it runs. */
typedef struct WideWriteOptions
{
	bool has_ttl; /* beats wide.using_ttl and default_ttl */
	int64 ttl;	  /* microseconds; 0 for no expiry */
	bool has_time;
	TimestampTz time;
	bool no_marker;		   /* an INSERT acts as CQL's UPDATE: the row lives by its cells */
	bool statics_only;	   /* an INSERT has no clustering key, and writes only statics */
	bool merge_attributes; /* an INSERT adds to the attributes that the row has */
	int trigger_level;	   /* leave it 0 for wide_set_write_options() */
} WideWriteOptions;

/*
 * The options that the next statements take, or NULL.  Whoever sets it restores
 * it, in PG_FINALLY.  Statements run by triggers do not take them.
 */
extern WideWriteOptions *wide_set_write_options(WideWriteOptions *options);

/* The TTL for the rest of the transaction; undone with its subtransaction. */
extern void wide_set_transaction_ttl(int64 ttl);

/* Undoes or keeps that TTL as a (sub)transaction ends. */
extern void wide_transaction_ttl_at_end_of(int nest_level, bool commit);

/* The options for a statement that starts now. */
extern WideWriteOptions wide_write_options(void);

/* Lets the caller see a row before it is written, and hear of it afterwards. */
typedef struct WideWriteHooks
{
	/* Given the merged row: computes generated columns and checks constraints. */
	void (*complete)(void *arg, TupleTableSlot *slot);

	/*
	 * Given each record that was written, under its lock, and the one that it
	 * replaces or NULL.  Either may be dead, or hold statics.
	 */
	void (*changed)(void *arg, const LsmRecord *before, const LsmRecord *after);

	void *arg;
} WideWriteHooks;

typedef struct WideWriter WideWriter;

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
 * a writer's deferred rows.  False if it did nothing.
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
 * Makes a record its key's newest version as it is, times and all, but for its
 * xid and cid.  It may wait in a batch.  For views, restores and rewrites.
 */
extern void wide_writer_put(WideWriter *writer, const LsmRecord *record);

/*
 * The same at once, unless another transaction holds the key or has written it
 * since the snapshot.  For a writer with no hooks.
 */
extern LsmVerdict wide_writer_try_put(WideWriter *writer, const LsmRecord *record);

/* The 23505 of a row that moves onto another. */
extern void wide_report_duplicate_key(Relation rel);

/* Writes the pending rows of every writer, and those that this gives rise to. */
extern void wide_drain(void);

/* The same, but only for writers of commands before cid. */
extern void wide_drain_before(CommandId cid);

/* Discards the pending rows of a (sub)transaction that has failed. */
extern void wide_pending_at_abort(SubTransactionId id);

#endif /* WIDE_ROW_WRITER_H */
