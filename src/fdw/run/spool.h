/*
 * spool.h
 *	  Keys, each known by its offset, which fits in a ctid.
 */
#ifndef WIDE_FDW_RUN_SPOOL_H
#define WIDE_FDW_RUN_SPOOL_H

#include "storage/itemptr.h"
#include "utils/resowner.h"

#include "src/row/row.h"

typedef struct WideSpool WideSpool;

/* The spool lives in the current memory context, and its file under the owner. */
extern WideSpool *wide_spool_begin(ResourceOwner owner);
extern void wide_spool_end(WideSpool *spool);

/* The offset that the next entry will have. */
extern uint64 wide_spool_size(const WideSpool *spool);

/* Appends a key, and returns its offset. */
extern uint64 wide_spool_add(WideSpool *spool, WideKey key);

/*
 * The key at an offset, good until the next call.  Where no entry starts, it
 * gives either false or some of the spool's bytes.
 */
extern bool wide_spool_get(WideSpool *spool, uint64 offset, WideKey *key);

/* An offset number is from 1 to this, and a block number takes the rest. */
#define WIDE_IDS_PER_BLOCK 2048

static inline void
wide_number_to_ctid(uint64 number, ItemPointer ctid)
{
	ItemPointerSet(ctid, number / WIDE_IDS_PER_BLOCK, number % WIDE_IDS_PER_BLOCK + 1);
}

static inline uint64
wide_ctid_to_number(ItemPointer ctid)
{
	return (uint64) ItemPointerGetBlockNumberNoCheck(ctid) * WIDE_IDS_PER_BLOCK +
		   ItemPointerGetOffsetNumberNoCheck(ctid) - 1;
}

#endif /* WIDE_FDW_RUN_SPOOL_H */
