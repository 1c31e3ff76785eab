/*
 * explain.h
 *	  What EXPLAIN says of a scan.
 */
#ifndef WIDE_FDW_RUN_EXPLAIN_H
#define WIDE_FDW_RUN_EXPLAIN_H

#include "foreign/fdwapi.h"

extern void wide_explain_scan(ForeignScanState *node, struct ExplainState *es);

#endif /* WIDE_FDW_RUN_EXPLAIN_H */
