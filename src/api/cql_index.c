/*
 * cql_index.c
 *	  wide._index_terms, by which the views of CQL's indexes are keyed.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/cql/bind/terms.h"

typedef struct Indexer
{
	const CqlIndex *index;
	const CqlType *type;
	Oid sql_type;
} Indexer;

/* A view gives constants, which are read once. */
static const Indexer *
indexer_of(FunctionCallInfo fcinfo)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (function->fn_extra != NULL)
		return function->fn_extra;

	bool keep = get_fn_expr_arg_stable(function, 1) && get_fn_expr_arg_stable(function, 2) &&
				get_fn_expr_arg_stable(function, 3);
	MemoryContext caller = MemoryContextSwitchTo(keep ? function->fn_mcxt : CurrentMemoryContext);
	Oid type = get_fn_expr_argtype(function, 0);
	Indexer *indexer = palloc(sizeof(Indexer));

	*indexer =
		(Indexer){cql_index_from_recipe(text_to_cstring(PG_GETARG_TEXT_PP(3))),
				  cql_column_type_in(PG_GETARG_OID(2), type, text_to_cstring(PG_GETARG_TEXT_PP(1))),
				  getBaseType(type)};
	cql_check_analyzer(&indexer->index->analyzer);
	MemoryContextSwitchTo(caller);
	function->fn_extra = keep ? indexer : NULL;
	return indexer;
}

PG_FUNCTION_INFO_V1(wide_index_terms);
Datum
wide_index_terms(PG_FUNCTION_ARGS)
{
	const Indexer *indexer = indexer_of(fcinfo);

	return cql_index_terms(indexer->index, indexer->type,
						   cql_from_datum(indexer->type, indexer->sql_type, PG_GETARG_DATUM(0)));
}
