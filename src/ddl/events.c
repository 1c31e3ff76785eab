/*
 * events.c
 *	  The event triggers' entry points.
 */
#include "postgres.h"

#include "commands/event_trigger.h"
#include "executor/spi.h"

#include "src/catalog/table.h"
#include "src/ddl/create.h"

/* The foreign tables that the command has created. */
static List *
created_tables(void)
{
	MemoryContext caller = CurrentMemoryContext;
	List *relids = NIL;
	bool isnull;

	SPI_connect();
	SPI_execute("SELECT objid FROM pg_catalog.pg_event_trigger_ddl_commands()"
				" WHERE command_tag OPERATOR(pg_catalog.=) 'CREATE FOREIGN TABLE'",
				false, 0);
	MemoryContextSwitchTo(caller);
	for (uint64 i = 0; i < SPI_processed; i++)
		relids =
			lappend_oid(relids, DatumGetObjectId(SPI_getbinval(SPI_tuptable->vals[i],
															   SPI_tuptable->tupdesc, 1, &isnull)));
	SPI_finish();
	return relids;
}

PG_FUNCTION_INFO_V1(wide_ddl_end);

Datum
wide_ddl_end(PG_FUNCTION_ARGS)
{
	ListCell *cell;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "not fired by the event trigger manager");
	foreach(cell, created_tables())
		if (wide_is_wide(lfirst_oid(cell)))
			wide_table_created(lfirst_oid(cell));
	PG_RETURN_VOID();
}
