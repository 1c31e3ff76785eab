/*
 * sql.c
 *	  Running the SQL that defines things, as the caller.
 */
#include "postgres.h"

#include "executor/spi.h"
#include "utils/builtins.h"

#include "src/cql/schema/schema.h"

/* An error shows the CQL that the user wrote, and not the SQL that it became. */
static void
execute(const char *command)
{
	MemoryContext context = CurrentMemoryContext;

	PG_TRY();
	{
		int status = SPI_execute(command, false, 0);

		if (status < 0)
			elog(ERROR, "could not run \"%s\": %s", command, SPI_result_code_string(status));
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		error->context = error->internalquery = NULL;
		error->internalpos = 0;
		ThrowErrorData(error);
	}
	PG_END_TRY();
}

void
cql_run_ddl(const char *command)
{
	SPI_connect();
	execute(command);
	SPI_finish();
}

List *
cql_list_oids(const char *query)
{
	MemoryContext caller = CurrentMemoryContext;
	List *oids = NIL;
	bool is_null;

	SPI_connect();
	execute(query);
	MemoryContextSwitchTo(caller);
	for (uint64 i = 0; i < SPI_processed; i++)
		oids = lappend_oid(oids, DatumGetObjectId(SPI_getbinval(
									 SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 1, &is_null)));
	SPI_finish();
	return oids;
}

void
cql_set_search_path(const char *keyspace, GucAction action)
{
	set_config_option("search_path", quote_identifier(keyspace), PGC_USERSET, PGC_S_SESSION, action,
					  true, 0, false);
}
