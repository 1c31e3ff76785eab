/*
 * batch.h
 *	  When a batch of records spills, and when it is loaded past the log.
 */
#ifndef WIDE_ROW_BATCH_H
#define WIDE_ROW_BATCH_H

#include "lsm.h"
#include "src/settings.h"

/* A batch of this share of a log, or more, is loaded in bulk. */
#define WIDE_BULK_DIVISOR 8

static inline bool
wide_is_bulk(const LsmBatch *batch)
{
	return lsm_batch_size(batch) >= (Size) wide_log_size * 1024 / WIDE_BULK_DIVISOR;
}

/* The batch spills to a file once it takes more than so many kilobytes. */
static inline void
wide_batch_add(LsmBatch *batch, const LsmRecord *record, int kilobytes)
{
	lsm_batch_add(batch, record);
	if (unlikely(lsm_batch_memory(batch) > (Size) kilobytes * 1024))
		lsm_batch_spill(batch);
}

#endif /* WIDE_ROW_BATCH_H */
