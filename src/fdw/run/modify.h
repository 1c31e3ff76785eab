/*
 * modify.h
 *	  INSERT, COPY, UPDATE and DELETE on a wide table.
 */
#ifndef WIDE_FDW_RUN_MODIFY_H
#define WIDE_FDW_RUN_MODIFY_H

#include "foreign/fdwapi.h"

#include "src/exec/modifier.h"

extern void wide_add_modify_routines(FdwRoutine *routine);

/* For the scan of a DELETE of whole partitions: deletes the statics of a row's partition. */
extern void wide_delete_statics(ResultRelInfo *target, WideKey key);

/* The same for the partition of each row that reaches the DELETE from now on. */
extern void wide_delete_statics_with_rows(ResultRelInfo *target);

#endif /* WIDE_FDW_RUN_MODIFY_H */
