/*
 * wrapper.c
 *	  The wrapper's table of callbacks.
 */
#include "postgres.h"

#include "src/ddl/truncate.h"
#include "src/fdw/plan/aggregate_path.h"
#include "src/fdw/plan/path.h"
#include "src/fdw/plan/plan.h"
#include "src/fdw/run/analyze.h"
#include "src/fdw/run/explain.h"
#include "src/fdw/run/modify.h"
#include "src/fdw/run/scan.h"

PG_FUNCTION_INFO_V1(wide_fdw_handler);
Datum
wide_fdw_handler(PG_FUNCTION_ARGS)
{
	FdwRoutine *routine = makeNode(FdwRoutine);

	routine->GetForeignRelSize = wide_get_rel_size;
	routine->GetForeignPaths = wide_get_paths;
	routine->GetForeignUpperPaths = wide_get_upper_paths;
	routine->GetForeignPlan = wide_get_plan;
	routine->ReparameterizeForeignPathByChild = wide_reparameterize;
	routine->IsForeignScanParallelSafe = wide_is_parallel_safe;
	routine->ExplainForeignScan = wide_explain_scan;
	routine->AnalyzeForeignTable = wide_analyze;
	routine->ExecForeignTruncate = wide_truncate;
	wide_add_scan_routines(routine);
	wide_add_modify_routines(routine);
	PG_RETURN_POINTER(routine);
}
