/*
 * manifest.h
 *	  The manifest: which layers a store has, in which order, on which pages.
 *
 * Every page that the manifest does not name is free, so a crash leaks nothing.
 */
#ifndef LSM_FILE_MANIFEST_H
#define LSM_FILE_MANIFEST_H

#include "storage/file/features.h"
#include "storage/run/run.h"
#include "storage/run/summary.h"

#define LSM_PLAIN_FORMAT 1
#define LSM_FEATURES_FORMAT 2

typedef struct LsmExtent
{
	uint32_t start;
	uint32_t count;
} LsmExtent;

typedef enum LsmLayerKind
{
	LSM_OPEN_LOG, /* takes the appends; if there is one, it is the first layer */
	LSM_SEALED_LOG,
	LSM_RUN,
	LSM_RESERVATION /* pages of a run being built; these come last */
} LsmLayerKind;

/* A stream of bytes with an id that is never used again. */
typedef struct LsmLayer
{
	uint64_t id;
	LsmLayerKind kind;
	uint64_t tier;
	uint32_t first_page; /* of the stream; those before it were given back */
	int nextents;
	LsmExtent *extents;
	LsmRunRoot root;	/* of a sealed log, only the size */
	LsmSummary summary; /* only of a run */
	LsmXid writer;		/* of a loaded run, whose records name none themselves */
	uint32_t writer_cid;
	uint64_t ranges; /* 1 in a log that may have range tombstones, or a run that has only those */
} LsmLayer;

/*
 * Of two versions of a key, the one in the earlier layer is the newer.  Both
 * incarnation and version are 0 in the manifest of a store not yet written to.
 */
typedef struct LsmManifest
{
	LsmArena *arena;
	uint64_t incarnation;
	uint64_t version;
	LsmExtent overflow; /* where it lies if the metapage is too small */
	LsmFeatures features;
	uint64_t next_id;
	int64_t purged_time; /* what expired by then may be gone */
	uint64_t flushes;
	uint64_t compactions;
	uint64_t written_bytes;
	LsmSlice label;
	int nlayers;
	LsmLayer *layers;
} LsmManifest;

static inline bool
lsm_is_log(const LsmLayer *layer)
{
	return layer->kind == LSM_OPEN_LOG || layer->kind == LSM_SEALED_LOG;
}

static inline bool
lsm_has_rows(const LsmLayer *layer)
{
	return lsm_is_log(layer) || !layer->ranges;
}

/*
 * The body holds all but the incarnation, the version and the overflow.  Encoding
 * takes the features of the fields that are set, and returns the body's format.
 */
extern uint32_t lsm_manifest_encode(LsmManifest *manifest, LsmBuffer *body);

/* Fills in a cleared manifest; or, with LSM_WRONG_FORMAT, *unknown. */
extern LsmStatus lsm_manifest_decode(LsmSlice body, uint32_t format, LsmManifest *manifest,
									 LsmUnknownFeature *unknown);

/* Copies a manifest into the arena of another. */
extern void lsm_manifest_copy(const LsmManifest *from, LsmManifest *to);

/* Inserting and removing move the layers, and so spoil pointers to them. */
extern LsmLayer *lsm_manifest_find(const LsmManifest *manifest, uint64_t id);
extern LsmLayer *lsm_manifest_insert(LsmManifest *manifest, int position, LsmLayer layer);
extern void lsm_manifest_remove(LsmManifest *manifest, LsmLayer *layer);

/* The number of layers that hold records: all but the reservations. */
extern int lsm_manifest_depth(const LsmManifest *manifest);

#endif /* LSM_FILE_MANIFEST_H */
