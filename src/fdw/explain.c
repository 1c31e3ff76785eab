/*
 * explain.c
 *	  What EXPLAIN says of a scan.
 */
#include "postgres.h"

#include "commands/explain.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "src/compat.h"
#include "src/fdw/explain.h"
#include "src/fdw/scan.h"
#include "src/fdw/spec.h"

void
wide_explain_scan(ForeignScanState *node, ExplainState *es)
{
}
