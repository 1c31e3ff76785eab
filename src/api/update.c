/*
 * update.c
 *	  What the update script does to the tables of an earlier release.
 */
#include "postgres.h"

#include "fmgr.h"

#include "src/catalog/table.h"
#include "src/ddl/grants.h"
#include "src/ddl/portability.h"

PG_FUNCTION_INFO_V1(wide_update_table);

/* Only the script declares it, for as long as it runs. */
Datum
wide_update_table(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);

	if (wide_is_wide(relid))
	{
		wide_follow_grants(relid);
		wide_check_portable(relid, NULL, WARNING);
	}
	PG_RETURN_VOID();
}
