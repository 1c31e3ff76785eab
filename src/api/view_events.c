/*
 * view_events.c
 *	  The event triggers that keep views whole through DDL.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "executor/spi.h"
#include "utils/lsyscache.h"

#include "src/ddl/events.h"
#include "src/view/joined/alter.h"
#include "src/view/keyed/alter.h"

PG_FUNCTION_INFO_V1(wide_sql_view_event);

static const char *const dropped_views = "SELECT address_names[1], address_names[2], original "
										 "FROM pg_catalog.pg_event_trigger_dropped_objects() "
										 "WHERE object_type OPERATOR(pg_catalog.=) 'view'";

static void
after_drop_of(HeapTuple object, TupleDesc desc)
{
	const char *schema_name = SPI_getvalue(object, desc, 1);
	const char *name = SPI_getvalue(object, desc, 2);
	Oid schema = get_namespace_oid(schema_name, true);
	Oid temp_toast_schema;
	bool isnull;

	if (strcmp(schema_name, "pg_temp") == 0)
		GetTempNamespaceState(&schema, &temp_toast_schema);
	wide_views_source_dropped(schema, name, !DatumGetBool(SPI_getbinval(object, desc, 3, &isnull)));
}

static void
after_drop(void)
{
	SPI_connect();
	if (SPI_execute(dropped_views, false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not list the dropped objects");

	const SPITupleTable *objects = SPI_tuptable;

	for (uint64 i = 0; i < objects->numvals; i++)
		after_drop_of(objects->vals[i], objects->tupdesc);
	SPI_finish();
}

Datum
wide_sql_view_event(PG_FUNCTION_ARGS)
{
	const EventTriggerData *data = wide_event_of(fcinfo);

	if (strcmp(data->event, "ddl_command_start") == 0)
	{
		wide_views_before(data->parsetree);
		wide_copies_before(data->parsetree);
	}
	else if (strcmp(data->event, "ddl_command_end") == 0)
	{
		wide_views_after(data->parsetree);
		wide_copies_after(data->parsetree);
	}
	else
		after_drop();
	PG_RETURN_VOID();
}
