/*
 * analyze.h
 *	  Sampling a wide table's rows for ANALYZE.
 */
#ifndef WIDE_FDW_RUN_ANALYZE_H
#define WIDE_FDW_RUN_ANALYZE_H

#include "foreign/fdwapi.h"

extern bool wide_analyze(Relation rel, AcquireSampleRowsFunc *sample, BlockNumber *pages);

#endif /* WIDE_FDW_RUN_ANALYZE_H */
