/*
 * partitions.c
 *	  What wide.partitions needs to know of a table.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/array.h"

#include "src/catalog/table.h"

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
