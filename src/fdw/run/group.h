/*
 * group.h
 *	  Finding where each stretch of a grouped scan ends.  See plan/grouping.h.
 */
#ifndef WIDE_FDW_RUN_GROUP_H
#define WIDE_FDW_RUN_GROUP_H

#include "src/fdw/run/scan_state.h"
#include "src/row/slab.h"

typedef struct WideGroup WideGroup;

/* The values of each stretch are kept in context, which the caller resets between them. */
extern WideGroup *wide_group_create(WideScan *scan, MemoryContext context);

/* Whether the key of a slab's row tells all that wide_group_open() needs of it. */
extern bool wide_group_takes_slabs(const WideGroup *group);

/*
 * Begins a stretch at a key, and gives the scan tuple the columns that the query groups
 * by.  The row is that key's, or an earlier one of its partition.
 */
extern void wide_group_open(WideGroup *group, WideKey key, const TupleTableSlot *row);

/* The values of parameters may have changed. */
extern void wide_group_rescan(WideGroup *group);

/* Whether a later key is in the stretch. */
extern bool wide_group_has(WideGroup *group, LsmSlice key);

/* Given that the first of some rows of a slab is in the stretch, finds where those end that are. */
extern int wide_group_end(WideGroup *group, const WideSlab *slab, const LsmMask *rows, int first);

#endif /* WIDE_FDW_RUN_GROUP_H */
