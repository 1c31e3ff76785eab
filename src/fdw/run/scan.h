/*
 * scan.h
 *	  Executing a scan of a wide table.
 */
#ifndef WIDE_FDW_RUN_SCAN_H
#define WIDE_FDW_RUN_SCAN_H

#include "foreign/fdwapi.h"

#include "lsm.h"

extern void wide_add_scan_routines(FdwRoutine *routine);

/* What a scan has read so far, in this process and in workers that have finished. */
extern LsmScanStats wide_scan_stats(const ForeignScanState *node);

#endif /* WIDE_FDW_RUN_SCAN_H */
