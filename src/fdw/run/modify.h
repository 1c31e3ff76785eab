/*
 * modify.h
 *	  INSERT, COPY, UPDATE and DELETE on a wide table.
 */
#ifndef WIDE_FDW_RUN_MODIFY_H
#define WIDE_FDW_RUN_MODIFY_H

#include "foreign/fdwapi.h"

#include "src/exec/modifier.h"
#include "src/row/delete_many.h"

extern void wide_add_modify_routines(FdwRoutine *routine);

/* For the scan of a DELETE of whole partitions: deletes the statics of a row's partition. */
extern void wide_delete_statics(ResultRelInfo *target, WideKey key);

/* The same for the partition of each row that reaches the DELETE from now on. */
extern void wide_delete_statics_with_rows(ResultRelInfo *target);

/* For a DELETE: NULL unless every row of the scan is deleted, and nothing else looks at it. */
extern WideSweep *wide_begin_sweep(ResultRelInfo *target, const PlanState *scan);
extern void wide_count_swept(ResultRelInfo *target, uint64 count);

#endif /* WIDE_FDW_RUN_MODIFY_H */
