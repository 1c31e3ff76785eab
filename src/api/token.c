/*
 * token.c
 *	  wide.token: where a partition key lies on Cassandra's ring.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "src/types/key.h"

/* Kept from call to call, since a scan may ask for the token of every row. */
typedef struct TokenCall
{
	int ncolumns;
	WideKeyColumn *columns;
	StringInfoData scratch;
} TokenCall;

static const WideKeyType *
require_key_type(Oid type)
{
	const WideKeyType *key_type = wide_key_type(type);

	if (key_type == NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("type %s cannot be in a partition key", format_type_be(type)),
				errhint("Cast each argument to the type of its key column."));
	return key_type;
}

static TokenCall *
prepare_call(FmgrInfo *flinfo, const Oid *types, int count)
{
	TokenCall *call = flinfo->fn_extra;

	if (call == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(flinfo->fn_mcxt);

		call = palloc0(sizeof(TokenCall));
		call->columns = palloc(0);
		initStringInfo(&call->scratch);
		flinfo->fn_extra = call;
		MemoryContextSwitchTo(caller);
	}

	/* Only the length of a VARIADIC array can differ between calls. */
	if (call->ncolumns < count)
	{
		call->columns = repalloc(call->columns, count * sizeof(WideKeyColumn));
		for (int i = 0; i < count; i++)
			call->columns[i] = (WideKeyColumn){.type = require_key_type(types[i])};
		call->ncolumns = count;
	}
	return call;
}

PG_FUNCTION_INFO_V1(wide_token);
Datum
wide_token(PG_FUNCTION_ARGS)
{
	Datum *values;
	Oid *types;
	bool *nulls;
	int count = extract_variadic_args(fcinfo, 0, true, &values, &types, &nulls);

	if (count <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a partition key has at least one value"));

	TokenCall *call = prepare_call(fcinfo->flinfo, types, count);

	for (int i = 0; i < count; i++)
		if (nulls[i])
			PG_RETURN_NULL();
	PG_RETURN_INT64(wide_key_token(&call->scratch, call->columns, count, values));
}
