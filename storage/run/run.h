/*
 * run.h
 *	  Runs: immutable sorted records, laid out by column, in a stream of bytes.
 *
 * A run knows nothing of pages.  It is written front to back, and whatever a
 * cursor needs for keys at or after K lies at or after lsm_run_offset(K), so
 * that the front of a run can be given away while its rest is in use.
 */
#ifndef LSM_RUN_RUN_H
#define LSM_RUN_RUN_H

#include "storage/record/cursor.h"

typedef struct LsmSink LsmSink;
struct LsmSink
{
	LsmStatus (*write)(LsmSink *sink, const uint8_t *data, size_t len);
};

/* Tells a run from every other that a process may meet. */
typedef struct LsmRunName
{
	uint64_t file[2];
	uint64_t incarnation;
	uint64_t id;
} LsmRunName;

typedef struct LsmSource LsmSource;
struct LsmSource
{
	LsmStatus (*read)(LsmSource *source, uint64_t offset, size_t len, uint8_t *to);

	/* Notes what is wrong with the bytes at offset, and returns LSM_CORRUPT. */
	LsmStatus (*damaged)(LsmSource *source, uint64_t offset, const char *what);

	LsmCache *cache; /* NULL to read and check everything anew */
	LsmRunName name;
};

/* Where to start reading a run.  The manifest keeps it. */
typedef struct LsmRunRoot
{
	uint64_t size; /* of the stream */
	uint64_t index_offset;
	uint64_t index_len;
	uint64_t index_depth;
	uint64_t filter_offset;
	uint64_t filter_len;
} LsmRunRoot;

/* ---- Writing ---- */

typedef struct LsmRunWriter LsmRunWriter;

extern LsmRunWriter *lsm_run_writer(LsmArena *arena, LsmSink *sink, const LsmShape *shape);

/* Records come in key order, and the versions of a key newest first. */
extern LsmStatus lsm_run_add(LsmRunWriter *writer, const LsmRecord *record);

/* At least one record must have been added. */
extern LsmStatus lsm_run_finish(LsmRunWriter *writer, LsmRunRoot *root);

/* ---- Reading ---- */

/* Reads nothing until it is started.  The root is copied. */
extern LsmCursor *lsm_run_cursor(LsmArena *arena, LsmSource *source, const LsmRunRoot *root,
								 const LsmCursorOptions *options);

/* Asks the run's Bloom filter about a token. */
extern LsmStatus lsm_run_may_hold(LsmSource *source, const LsmRunRoot *root, uint64_t token,
								  bool *maybe);

/* The offset before which no cursor reads whose lower bound is at least key. */
extern LsmStatus lsm_run_offset(LsmArena *arena, LsmSource *source, const LsmRunRoot *root,
								LsmSlice key, uint64_t *offset);

/* Checks every byte of the filter; a cursor checks the blocks and the index. */
extern LsmStatus lsm_run_check_filter(LsmSource *source, const LsmRunRoot *root);

#endif /* LSM_RUN_RUN_H */
