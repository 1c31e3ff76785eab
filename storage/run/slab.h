/*
 * slab.h
 *	  What a block's bounds say of its rows.  lsm_slab.h has the rest of slab.c.
 */
#ifndef LSM_RUN_SLAB_H
#define LSM_RUN_SLAB_H

#include "storage/run/block.h"

/* Finds whether some demand is met by no row.  Reads no column but those of the demands. */
extern LsmStatus lsm_block_fails(LsmBlock *block, const LsmDemand *demands, int count, bool *fails);

#endif /* LSM_RUN_SLAB_H */
