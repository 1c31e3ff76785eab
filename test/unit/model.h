/*
 * model.h
 *	  What a store should hold: for each of a fixed set of keys, all that was ever written.
 */
#ifndef MODEL_H
#define MODEL_H

#include "records.h"

#define MODEL_COLUMNS 6

/* Horizons may say that nobody reads this one, so it is never compared. */
#define DROPPED_COLUMN 3

typedef struct Version
{
	struct Version *older;
	LsmRecord *record;
	bool ranged; /* a tombstone that stands for a range's */
} Version;

typedef struct ModelKey
{
	LsmSlice bytes;
	uint32_t partition_len;
	Version *newest; /* locks and aborted writes too */
} ModelKey;

typedef struct Model
{
	LsmArena *arena;
	LsmShape shape;
	int nkeys;
	ModelKey *keys; /* ascending */
	Series values[MODEL_COLUMNS];
	int lifetime; /* of most rows that expire; 0 if none do */
	bool all_expire;
	int padding; /* the longest that column 5 gets */
	int64_t clock;

	/* The furthest that any horizon has gone. */
	LsmXid purged_xmin;
	int64_t purged_time;
} Model;

typedef struct View
{
	LsmView base;
	uint64_t commits;
	LsmXid own; /* transaction */
	uint32_t cid;
} View;

extern void model_init(Model *model, int most_keys, int most_padding);

/* A snapshot, for the current process. */
extern View model_view(const Model *model, uint32_t cid);

/* With no xid or cid yet. */
extern LsmRecord model_record(Model *model, LsmArena *arena, int key, LsmKind kind);
extern void model_add(Model *model, int key, const LsmRecord *record);

/* Checks that a range delete was right to pass one of its keys, and adds it. */
extern void model_delete_in_range(Model *model, int key, const LsmRangeDelete *deletion,
								  const LsmGuard *guard, bool outlived);

/* The newest version that did not abort, or NULL. */
extern const Version *model_newest(const ModelKey *key);

/* The newest version that a view sees, or NULL. */
extern const LsmRecord *model_visible(const ModelKey *key, const View *view);

/* Whether a transaction other than the current one keeps out a record of that kind. */
extern bool model_is_held(const ModelKey *key, LsmKind kind);

/* Checks that a guard was right to let a record pass, or to give some other verdict on it. */
extern void model_check_passed(const Model *model, const ModelKey *key, const LsmGuard *guard,
							   const LsmRecord *record);
extern bool model_may_refuse(const ModelKey *key, const LsmGuard *guard, const LsmRecord *record,
							 LsmVerdict verdict);

/* Checks what a read gave for a key: a record, or NULL. */
extern void model_check_read(const Model *model, const ModelKey *key, const LsmScanOptions *options,
							 const LsmRecord *found);

/* The same for a scan of a range. */
extern void model_check_scanned(const Model *model, const ModelKey *key,
								const LsmScanOptions *options, const LsmRecord *found);

#endif /* MODEL_H */
