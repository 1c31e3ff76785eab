/*
 * handler.c
 *	  The table access method of stores.
 *
 * A store's pages belong to the engine.  To SQL it is a table of one text column
 * with a row for each live record, which is how pg_dump carries a wide table.
 * Whatever needs tuple ids is refused.
 */
#include "postgres.h"

#include "fmgr.h"

#include "src/am/access.h"
#include "src/am/routines.h"

/* It never returns, so its signature does not matter. */
#define REFUSE(callback) routine->callback = (__typeof__(routine->callback)) wide_refuse_on_store

static const TupleTableSlotOps *
slot_callbacks(Relation rel)
{
	return &TTSOpsVirtual;
}

static void
fill_routine(TableAmRoutine *routine)
{
	routine->type = T_TableAmRoutine;
	routine->slot_callbacks = slot_callbacks;
	wide_add_dump_routines(routine);
	wide_add_restore_routines(routine);
	wide_add_file_routines(routine);
	wide_add_vacuum_routines(routine);

	REFUSE(index_fetch_begin);
	REFUSE(index_fetch_reset);
	REFUSE(index_fetch_end);
	REFUSE(index_fetch_tuple);
	REFUSE(index_delete_tuples);
	REFUSE(index_build_range_scan);
	REFUSE(index_validate_scan);
	REFUSE(tuple_fetch_row_version);
	REFUSE(tuple_tid_valid);
	REFUSE(tuple_get_latest_tid);
	REFUSE(tuple_satisfies_snapshot);
	REFUSE(tuple_insert_speculative);
	REFUSE(tuple_complete_speculative);
	REFUSE(tuple_delete);
	REFUSE(tuple_update);
	REFUSE(tuple_lock);
	REFUSE(scan_analyze_next_tuple);
	REFUSE(scan_sample_next_block);
	REFUSE(scan_sample_next_tuple);
}

PG_FUNCTION_INFO_V1(wide_store_handler);

Datum
wide_store_handler(PG_FUNCTION_ARGS)
{
	static TableAmRoutine routine;

	if (routine.type == T_Invalid)
		fill_routine(&routine);
	PG_RETURN_POINTER(&routine);
}
