/*
 * cql.c
 *	  wide.cql, wide.describe and wide.uuid_rank.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/uuid.h"

#include "src/cql/run/script.h"

PG_FUNCTION_INFO_V1(wide_cql);
Datum
wide_cql(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the CQL script must not be null"));

	const text *script = PG_GETARG_TEXT_PP(0);

	if (VARSIZE_ANY_EXHDR(script) > CQL_MAX_SCRIPT_SIZE)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("CQL script is longer than 16 MB"),
				errhint("Split it, and run the parts in one transaction."));

	cql_run_script(VARDATA_ANY(script), VARSIZE_ANY_EXHDR(script),
				   PG_ARGISNULL(1) ? NULL : PG_GETARG_JSONB_P(1),
				   cql_json_sink((ReturnSetInfo *) fcinfo->resultinfo));
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(wide_describe);
Datum
wide_describe(PG_FUNCTION_ARGS)
{
	const CqlTable *table = cql_table(PG_GETARG_OID(0));
	List *indexes = cql_all_indexes(table);
	StringInfo statements = makeStringInfo();
	ListCell *cell;

	cql_check_may_describe(table);
	appendStringInfoString(statements, cql_table_definition(table, false));
	foreach(cell, indexes)
		appendStringInfo(statements, "\n%s", cql_index_definition(table, lfirst(cell)));
	PG_RETURN_TEXT_P(cstring_to_text(statements->data));
}

PG_FUNCTION_INFO_V1(wide_uuid_rank);
Datum
wide_uuid_rank(PG_FUNCTION_ARGS)
{
	char rank[CQL_UUID_RANK_SIZE];

	cql_uuid_rank((const char *) PG_GETARG_UUID_P(0)->data, rank);
	PG_RETURN_BYTEA_P(cstring_to_text_with_len(rank, sizeof(rank)));
}
