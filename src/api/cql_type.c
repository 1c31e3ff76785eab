/*
 * cql_type.c
 *	  wide._fits_cql, the constraint by which a domain tells a CQL type.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/cql/types/value.h"

/* A value that does not fit is an error, which can say why. */
PG_FUNCTION_INFO_V1(wide_fits_cql);
Datum
wide_fits_cql(PG_FUNCTION_ARGS)
{
	Oid sql_type = getBaseType(get_fn_expr_argtype(fcinfo->flinfo, 0));
	const CqlType *type = cql_constrained_type(sql_type, text_to_cstring(PG_GETARG_TEXT_PP(1)),
											   PG_GETARG_ARRAYTYPE_P(2), NULL);

	PG_RETURN_BOOL(type != NULL &&
				   cql_from_datum(cql_frozen(type), sql_type, PG_GETARG_DATUM(0)) != NULL);
}
