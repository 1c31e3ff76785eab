/*
 * space.h
 *	  Free space, which is whatever the manifest does not name.
 */
#ifndef LSM_FILE_SPACE_H
#define LSM_FILE_SPACE_H

#include "storage/file/handle.h"

/* Every extent of a manifest, the metapage's too, appended as LsmExtents. */
extern void lsm_space_list(const LsmManifest *manifest, LsmBuffer *extents);
extern int lsm_space_sort(LsmBuffer *extents);

/* The number of pages in use, and the page after the last of them. */
extern uint32_t lsm_space_used(const LsmManifest *manifest);
extern uint32_t lsm_space_end(const LsmManifest *manifest);

/* The same but for the manifest's own pages, which every edit moves. */
extern uint32_t lsm_space_layers_end(const LsmManifest *manifest);

/*
 * During an edit: the lowest stretch of least to most pages that is free both
 * before and after it, so that a crash may leave either manifest.
 */
extern LsmExtent lsm_space_find(Lsm *db, uint32_t least, uint32_t most);

/* Adds pages to the end of a layer of the draft. */
extern void lsm_space_grow(Lsm *db, LsmLayer *layer, uint32_t npages);

/* Gives up all but the pages from first to before end of a layer's stream. */
extern void lsm_space_keep(LsmLayer *layer, uint32_t first, uint32_t end);

/* Puts an extent in a layer's list, before the one at position. */
extern void lsm_space_insert(LsmArena *arena, LsmLayer *layer, int position, LsmExtent extent);

#endif /* LSM_FILE_SPACE_H */
