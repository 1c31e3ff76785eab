/*
 * builder.h
 *	  Writing a run to pages that a reservation in the manifest sets aside.
 *
 * The reservation lives by the builder's claim.  If the builder fails, the
 * claim goes, and the next edit of the manifest frees the pages.
 */
#ifndef LSM_DB_BUILDER_H
#define LSM_DB_BUILDER_H

#include "storage/file/page.h"

/* A tier is cut into about this many runs, if they come to piece_size. */
#define LSM_PIECES 16

/* A run that is written, but is still a reservation. */
typedef struct LsmBuilt
{
	uint64_t id;
	LsmRunRoot root;
	LsmSummary summary;
} LsmBuilt;

typedef struct LsmBuilder LsmBuilder;

/* Under LSM_LOCK_WRITE: adds an empty reservation to the draft, and claims it. */
extern LsmLayer *lsm_reserve(Lsm *db);

extern LsmBuilder *lsm_builder_create(Lsm *db, LsmArena *parent);
extern LsmStatus lsm_builder_add(LsmBuilder *builder, const LsmRecord *record);

/* Whether the run has reached size and a record of this token may start another. */
extern bool lsm_builder_is_full(const LsmBuilder *builder, uint64_t size, uint64_t token);

/* Frees the builder.  The id is 0 if no record was added, and else stays claimed. */
extern LsmStatus lsm_builder_finish(LsmBuilder *builder, LsmBuilt *built);

/* Frees a builder after a failure, and gives up its claim. */
extern void lsm_builder_abandon(LsmBuilder *builder);

/* Turns a reservation of the draft into the run at position. */
extern LsmLayer *lsm_publish(LsmManifest *draft, const LsmBuilt *built, int position,
							 uint64_t tier);

#endif /* LSM_DB_BUILDER_H */
