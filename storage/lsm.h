/*
 * lsm.h
 *	  The log-structured engine, as its host sees it.
 *
 * A store maps keys to versions of rows.  Every version is a whole row, so a
 * read takes the newest version that it may see and never merges cells.  The
 * engine knows nothing of SQL types: keys are bytes in memcmp order and cells
 * describe themselves.  All that it needs from outside is in lsm_env.h.
 */
#ifndef LSM_H
#define LSM_H

#include "lsm_env.h"
#include "lsm_features.h"

#define LSM_TOKEN_SIZE 8
#define LSM_MAX_KEY_SIZE (32 * 1024)
#define LSM_MAX_RECORD_SIZE (48 * 1024 * 1024)
#define LSM_MAX_CELLS 2048
#define LSM_MAX_LANES 8

#define LSM_NEVER INT64_MAX		/* the expiry of what does not expire */
#define LSM_FROZEN ((LsmXid) 0) /* the writer of what every reader sees */

typedef enum LsmStatus
{
	LSM_OK,
	LSM_STALE,		  /* the pages changed hands; never leaves the engine */
	LSM_CORRUPT,	  /* lsm_last_error() says where */
	LSM_WRONG_FORMAT, /* has a format version or a required feature that we do not know */
	LSM_TOO_OLD		  /* rows that the reader's clock calls live were purged */
} LsmStatus;

typedef struct LsmSlice
{
	const uint8_t *data;
	size_t len;
} LsmSlice;

/* ---- Records ---- */

typedef enum LsmCellKind
{
	LSM_CELL_ABSENT, /* never written; only in a projection */
	LSM_CELL_NULL,
	LSM_CELL_INT,	  /* word */
	LSM_CELL_FLOAT,	  /* word holds the bits of a double */
	LSM_CELL_BYTES,	  /* bytes, len */
	LSM_CELL_BORROWED /* only in a log; never leaves the engine */
} LsmCellKind;

typedef struct LsmCell
{
	uint16_t column;
	uint8_t kind; /* an LsmCellKind */
	bool dated;	  /* the writer chose the time, rather than the clock */
	uint32_t len;
	union
	{
		int64_t word;
		const uint8_t *bytes;
	};
	int64_t time;
	int64_t expiry; /* from then on the cell reads as null */
} LsmCell;

typedef enum LsmKind
{
	LSM_PUT,
	LSM_DELETE,		 /* a tombstone; it may have cells */
	LSM_LOCK,		 /* an exclusive row lock, which readers pass over */
	LSM_SHARE,		 /* the same, shared */
	LSM_DELETE_RANGE /* only in a log; never leaves the engine */
} LsmKind;

/*
 * A key is an 8-byte token, the partition key and the clustering key.  The
 * token is a hash of the partition key, and no partition key is a prefix of
 * another.  A key with no clustering part is "bare".
 */
typedef struct LsmRecord
{
	LsmSlice key;
	uint32_t partition_len; /* of the token and the partition key */
	LsmKind kind;
	LsmXid xid;
	uint32_t cid;
	int64_t time;	/* what most cells have as theirs, so it is stored once */
	int64_t expiry; /* from then on the record reads as a tombstone */
	int ncells;
	LsmCell *cells; /* in ascending order of column */
} LsmRecord;

/* Copies a record, with all that it points to, into one allocation. */
extern LsmRecord *lsm_record_copy(LsmArena *arena, const LsmRecord *record);

/* ---- Opening a store ---- */

/*
 * The widths (1, 2, 4 or 8) of the big-endian integers that every clustering
 * key starts with.  Only a hint for compression: runs describe themselves.
 */
typedef struct LsmShape
{
	int nlanes;
	uint8_t widths[LSM_MAX_LANES];
} LsmShape;

typedef struct LsmOptions
{
	uint64_t identity[2]; /* tells this file from copies of it in the pool */
	LsmShape shape;
	size_t log_size;	  /* a log is sealed once it is this long */
	size_t piece_size;	  /* compaction cuts runs no smaller than this */
	int64_t release_time; /* no run that release 1.0.0 wrote has a clock's time after this */
} LsmOptions;

/* One process's handle on a store.  An empty file is an empty store. */
typedef struct Lsm Lsm;

/* Reads nothing.  The options stay the caller's, who may change them. */
extern Lsm *lsm_open(LsmEnv *env, LsmArena *arena, const LsmOptions *options);

/* What the last status other than LSM_OK was about. */
extern const char *lsm_last_error(const Lsm *db);

/* Memory in memtables that found no room in the pool.  They are rebuilt on demand. */
extern size_t lsm_private_memory(const Lsm *db);
extern void lsm_free_private_memory(Lsm *db);

/* Bytes that the host keeps with the store, outside of any transaction. */
extern LsmStatus lsm_get_label(Lsm *db, LsmArena *arena, LsmSlice *label);
extern LsmStatus lsm_set_label(Lsm *db, LsmSlice label);

/*
 * Marks the store as having a feature, unless it is marked.  Call it before
 * writing what needs the feature.  The mark stays if the transaction aborts.
 */
extern LsmStatus lsm_use_feature(Lsm *db, LsmFeature feature);

/* Judges from the manifest as this handle last saw it. */
extern bool lsm_has_feature(const Lsm *db, LsmFeature feature);

/* ---- Reading ---- */

/* What a reader may see.  Embed it in a struct that knows more. */
typedef struct LsmView LsmView;
struct LsmView
{
	bool (*sees)(const LsmView *view, LsmXid xid, uint32_t cid);
	LsmXid xmin; /* every transaction before this one has ended */
	int64_t now;
};

/*
 * With a partition, the bounds are on its clustering keys; without, on whole
 * keys.  lower is inclusive and upper exclusive.  NULL data means no bound.
 */
typedef struct LsmRange
{
	LsmSlice partition; /* token and partition key */
	LsmSlice lower;
	LsmSlice upper;
} LsmRange;

/*
 * Which cells to read.  With columns, cells[i] is that of columns[i], perhaps
 * absent, and its time and dated are not filled in.  With NULL, a record comes
 * with every cell that it has, complete.
 */
typedef struct LsmProjection
{
	const uint16_t *columns; /* ascending */
	int ncolumns;
} LsmProjection;

typedef struct LsmScanOptions
{
	const LsmView *view;
	LsmProjection projection;
	bool reverse;
	bool with_dead; /* also return tombstones and expired rows */
	bool skip_bare; /* pass over keys with no clustering part */
	bool keyless;	/* the caller never looks at a row's key */
} LsmScanOptions;

typedef struct LsmScanStats
{
	uint64_t runs_opened;
	uint64_t runs_skipped;
	uint64_t blocks_read;
	uint64_t blocks_skipped; /* of those, the ones whose bounds ruled out their rows */
	uint64_t tombstones;
} LsmScanStats;

/* What so many seeks would have been spared by a compacted store, in runs opened. */
extern uint64_t lsm_detours(const LsmScanStats *stats, uint64_t seeks);

/* A scan holds no pin or lock between calls, and ends with its arena. */
typedef struct LsmScan LsmScan;

extern LsmScan *lsm_scan_create(Lsm *db, LsmArena *arena, const LsmScanOptions *options);
extern LsmStatus lsm_scan_seek(LsmScan *scan, const LsmRange *range);

/*
 * Gives the next row, or NULL at the end.  The record is good until the next
 * call on the scan.  Its expired cells read as null.
 */
extern LsmStatus lsm_scan_next(LsmScan *scan, const LsmRecord **record);

/*
 * Takes the rows that were decoded along with the last one, and lie after it in
 * memory.  Returns how many there are.  They are good for as long as it is.
 */
extern int lsm_scan_take_rest(LsmScan *scan);

/*
 * Leaps over the keys that come next and start with a prefix, which takes in at least a
 * partition key.  It holds until the next seek.  The scan must not be keyless.
 */
extern void lsm_scan_pass(LsmScan *scan, LsmSlice prefix);

/* Seeks to one key and gives its row, or NULL. */
extern LsmStatus lsm_scan_get(LsmScan *scan, LsmSlice key, size_t partition_len,
							  const LsmRecord **record);

/*
 * After lsm_scan_get() with with_dead: the next older version that the view
 * sees, or NULL.  The caller holds the key, so that it gains no version meanwhile.
 */
extern LsmStatus lsm_scan_get_older(LsmScan *scan, const LsmRecord **record);

/* The time by which the scan judges expiry: its view's, unless later rows were purged. */
extern int64_t lsm_scan_now(const LsmScan *scan);

extern const LsmScanStats *lsm_scan_stats(const LsmScan *scan);

/* ---- Writing ---- */

/*
 * What must hold of a key for a write to go ahead.  Whatever it says, a write
 * first waits for other transactions that hold the key.
 */
typedef struct LsmGuard
{
	const LsmView *view;
	bool unchanged; /* the view sees the key's newest version */
	bool undated;	/* that version has no cell dated after the write */
	bool unused;	/* the key has no version at all */
	bool nowait;	/* give up rather than wait */
	bool dated;		/* so is the write: for undated, any cell as late as it counts */

	/*
	 * The write is of one key, which is held or must be unchanged.  Large values that
	 * stay the same are not logged again.
	 */
	bool updates;
} LsmGuard;

typedef enum LsmVerdict
{
	LSM_WRITTEN,
	LSM_BUSY,	 /* nowait, and the key is held */
	LSM_CHANGED, /* unchanged does not hold */
	LSM_IN_USE	 /* undated or unused does not hold */
} LsmVerdict;

/*
 * Appends records to the log, in order, as far as the guard allows.  On return
 * the first *written are in, and the verdict is about the one after them.  A
 * lock that the transaction already holds is not written again.
 */
extern LsmStatus lsm_write(Lsm *db, const LsmRecord *records, int count, const LsmGuard *guard,
						   int *written, LsmVerdict *verdict);

/* In a tombstone, a null cell with the time of the delete. */
#define LSM_CELL_DELETED 2000

typedef struct LsmRangeDelete
{
	LsmRange range; /* within one partition */
	LsmXid xid;
	uint32_t cid;
	int64_t time;
	bool dated;
} LsmRangeDelete;

/*
 * Appends one record that is a tombstone for every key in a range, used or not.  To
 * lsm_scan_get() each has the one cell LSM_CELL_DELETED; a scan of a range passes
 * over them, even with with_dead.  Of the guard, only unchanged and nowait count.
 * The bounds may have any length, if keys stay 2 bytes under LSM_MAX_KEY_SIZE.
 *
 * *outlived is set if the range may have held a cell that is later than the delete,
 * and one of the two is dated.  It is for the caller to put such cells back.
 */
extern LsmStatus lsm_delete_range(Lsm *db, const LsmRangeDelete *deletion, const LsmGuard *guard,
								  LsmVerdict *verdict, bool *outlived);

/*
 * Records on their way to a store, any number of them, all by one command.
 * Reading gives them in key order, and of equal keys only the last one added.
 */
typedef struct LsmBatch LsmBatch;

extern LsmBatch *lsm_batch_create(LsmArena *parent);
extern void lsm_batch_add(LsmBatch *batch, const LsmRecord *record);
extern size_t lsm_batch_size(const LsmBatch *batch);   /* bytes added */
extern size_t lsm_batch_memory(const LsmBatch *batch); /* bytes that a spill frees */
extern void lsm_batch_spill(LsmBatch *batch);
extern void lsm_batch_rewind(LsmBatch *batch);
extern void lsm_batch_destroy(LsmBatch *batch);

/* The record is good until the next call on the batch; NULL at the end. */
extern const LsmRecord *lsm_batch_next(LsmBatch *batch);

/* The records that another of their key has replaced. */
typedef struct LsmRepeats
{
	uint64_t count;
	LsmSlice key; /* of one of them */
	uint32_t partition_len;
} LsmRepeats;

/* After the batch has been read to its end: of those with bare keys, or of the others. */
extern LsmRepeats lsm_batch_repeats(const LsmBatch *batch, bool bare);

/*
 * Writes a batch, which holds no locks, straight into runs: all of it, or none.
 * Even without nowait the verdict is LSM_BUSY if others keep taking its keys.
 */
extern LsmStatus lsm_load(Lsm *db, LsmBatch *batch, const LsmGuard *guard, LsmVerdict *verdict);

/* ---- Maintenance ---- */

/* What no reader can need any more. */
typedef struct LsmHorizon
{
	LsmXid xmin;  /* every reader sees what committed before this */
	int64_t time; /* every reader's clock has passed this */
	const uint16_t *dropped;
	int ndropped;	  /* columns that nobody will read again */
	bool thorough;	  /* a user has asked, so less garbage is worth merging everything */
	uint64_t detours; /* of all readers since the last compaction, by lsm_detours() */

	/* For the sake of readers on replicas, whom the above may not account for. */
	uint64_t freeze_age; /* freezing stays this many transactions behind xmin */
	bool keep_length;	 /* the file is not shrunk */
} LsmHorizon;

static inline bool
lsm_may_freeze(const LsmHorizon *horizon, LsmXid xid)
{
	return xid + horizon->freeze_age < horizon->xmin;
}

typedef enum LsmUrgency
{
	LSM_IDLE,
	LSM_DUE,	   /* somebody should call lsm_maintain() */
	LSM_FLUSH_DUE, /* the same, even if somebody is compacting */
	LSM_OVERDUE	   /* the writer should call lsm_flush() itself */
} LsmUrgency;

/* Judges from the manifest as this handle last saw it, and reads nothing. */
extern LsmUrgency lsm_urgency(const Lsm *db, const LsmHorizon *horizon);

/* Changes whenever the handle sees another manifest, and so may lsm_urgency(). */
extern uint64_t lsm_epoch(const Lsm *db);

/* What this handle has done since it was last asked. */
typedef struct LsmWork
{
	bool flushed;
	bool compacted;
} LsmWork;

extern LsmWork lsm_take_work(Lsm *db);

/* Turns the sealed logs into runs; with everything, the open log too. */
extern LsmStatus lsm_flush(Lsm *db, const LsmHorizon *horizon, bool everything);

/* Turns the sealed logs into runs, unless somebody else is at it. */
extern LsmStatus lsm_try_flush(Lsm *db, const LsmHorizon *horizon);

/* Does one flush or compaction, if any is due and nobody else is at it. */
extern LsmStatus lsm_maintain(Lsm *db, const LsmHorizon *horizon, bool *worked);

/* Flushes, merges every run into one tier and gives the free pages back. */
extern LsmStatus lsm_compact(Lsm *db, const LsmHorizon *horizon);

/*
 * Flushes, does what is due, rewrites what names a transaction before limit,
 * which is at most xmin, and gives the free pages back if they are many.
 */
extern LsmStatus lsm_freeze(Lsm *db, const LsmHorizon *horizon, LsmXid limit);

/* ---- Inspection ---- */

typedef struct LsmLayerInfo
{
	uint64_t id;
	uint64_t tier; /* the runs of a tier share no token */
	bool is_log;
	uint64_t bytes;
	uint32_t pages;
	uint64_t records;
	uint64_t tombstones;
	uint64_t superseded; /* locks, and versions under another of their key */
	uint64_t partitions;
	uint64_t min_token; /* as in a key, read big-endian */
	uint64_t max_token;
	LsmXid min_xid;		/* LSM_FROZEN if it names no transaction */
	int64_t min_expiry; /* of any record or cell */
	int64_t max_expiry; /* of any record */
} LsmLayerInfo;

typedef struct LsmInfo
{
	int nlayers;
	LsmLayerInfo *layers; /* newest first */
	uint32_t used_pages;
} LsmInfo;

extern LsmStatus lsm_info(Lsm *db, LsmArena *arena, LsmInfo *info);

/* Reads the whole store and reports each fault that it finds, with its place. */
typedef void (*LsmReport)(void *arg, const char *fault);
extern void lsm_verify(Lsm *db, LsmReport report, void *arg);

/* ---- The pool of memtables, which all stores and processes share ---- */

typedef struct LsmPoolInfo
{
	size_t size;
	size_t used;
	int memtables;
	uint64_t evictions;
} LsmPoolInfo;

extern LsmPool *lsm_pool_init(void *memory, size_t size);
extern void lsm_pool_info(LsmPool *pool, LsmPoolInfo *info);

/* Frees the memtables of the stores whose identities pass a test. */
typedef bool (*LsmIdentityTest)(const uint64_t *identity, void *arg);
extern void lsm_pool_forget(LsmPool *pool, LsmIdentityTest is_gone, void *arg);

#endif /* LSM_H */
