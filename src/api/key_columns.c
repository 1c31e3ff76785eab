/*
 * key_columns.c
 *	  What wide.diagram and wide.partitions need to know of a table's key.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/api/call.h"

PG_FUNCTION_INFO_V1(wide_key_columns);

/* It needs no privilege, since the options that it reads are public. */
Datum
wide_key_columns(PG_FUNCTION_ARGS)
{
	Relation rel = wide_open_table(PG_GETARG_OID(0), AccessShareLock);
	const WideTable *table = wide_table(rel);
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < table->nkeys; i++)
		tuplestore_putvalues(
			result->setResult, result->setDesc,
			(Datum[]){CStringGetTextDatum(get_attname(table->relid, table->keys[i].attnum, false)),
					  BoolGetDatum(i < table->npartition), BoolGetDatum(table->keys[i].descending)},
			(bool[3]){0});
	relation_close(rel, AccessShareLock);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(wide_partition_columns);

Datum
wide_partition_columns(PG_FUNCTION_ARGS)
{
	Relation rel = relation_open(PG_GETARG_OID(0), AccessShareLock);
	const WideTable *table = wide_table(rel);
	Datum *names = palloc(table->npartition * sizeof(Datum));

	for (int i = 0; i < table->npartition; i++)
		names[i] =
			NameGetDatum(&TupleDescAttr(RelationGetDescr(rel), table->keys[i].attnum - 1)->attname);

	ArrayType *array =
		construct_array(names, table->npartition, NAMEOID, NAMEDATALEN, false, TYPALIGN_CHAR);

	relation_close(rel, NoLock);
	PG_RETURN_ARRAYTYPE_P(array);
}
