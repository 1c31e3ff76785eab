/*
 * key_sort.c
 *	  Sorting stored keys into Cassandra's order, where the store has another.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/tuplesort.h"

#include "src/cql/run/key_sort.h"

struct CqlKeySort
{
	const CqlTable *table;
	int ranked;
	Tuplesortstate *entries;
	StringInfoData latest; /* the entry of the key last ranked */
	bytea *given;		   /* the entry last returned; NULL until they are sorted */
};

/* An entry is a bytea: the place's key, the stored key, and then this. */
typedef struct Lengths
{
	uint32 key;
	uint32 partition;
	uint32 stored;
} Lengths;

CqlKeySort *
cql_begin_key_sort(const CqlTable *table, int ranked, bool reverse)
{
	CqlKeySort *sort = palloc(sizeof(CqlKeySort));
	Oid operator= reverse ? get_commutator(ByteaLessOperator) : ByteaLessOperator;

	*sort = (CqlKeySort){.table = table,
						 .ranked = ranked,
						 .entries = tuplesort_begin_datum(BYTEAOID, operator, InvalidOid, false,
														  work_mem, NULL, TUPLESORT_NONE)};
	initStringInfo(&sort->latest);
	return sort;
}

void
cql_reset_key_sort(CqlKeySort *sort)
{
	if (sort->given != NULL)
		pfree(sort->given);
	sort->given = NULL;
	tuplesort_reset(sort->entries);
}

void
cql_end_key_sort(CqlKeySort *sort)
{
	tuplesort_end(sort->entries);
}

CqlPlace
cql_rank_key(CqlKeySort *sort, WideKey key)
{
	const CqlTable *table = sort->table;
	const uint8 *at = key.bytes.data + key.partition_len;
	const uint8 *end = key.bytes.data + key.bytes.len;
	StringInfo entry = &sort->latest;

	for (int i = table->npartition; i < sort->ranked && at < end; i++)
		wide_key_skip(&table->keys[i], &at, end);

	Lengths lengths = {.partition = key.partition_len, .stored = at - key.bytes.data};

	resetStringInfo(entry);
	appendStringInfoSpaces(entry, VARHDRSZ);
	appendBinaryStringInfo(entry, (const char *) key.bytes.data, (int) lengths.stored);
	for (int i = sort->ranked; i < table->nkeys && at < end; i++)
		cql_append_sort_field(entry, table, i, wide_key_read(&table->keys[i], &at, end));
	lengths.key = entry->len - VARHDRSZ;
	appendBinaryStringInfo(entry, (const char *) key.bytes.data, (int) key.bytes.len);
	appendBinaryStringInfo(entry, (const char *) &lengths, sizeof(Lengths));
	SET_VARSIZE(entry->data, entry->len);
	return (CqlPlace){
		0, {(const uint8 *) VARDATA(entry->data), lengths.key}, lengths.partition, lengths.stored};
}

void
cql_sort_ranked_key(CqlKeySort *sort)
{
	tuplesort_putdatum(sort->entries, PointerGetDatum(sort->latest.data), false);
}

bool
cql_next_sorted(CqlKeySort *sort, WideKey *key, CqlPlace *place)
{
	Datum datum;
	bool is_null;
	Lengths lengths;

	if (sort->given == NULL)
		tuplesort_performsort(sort->entries);
	if (!tuplesort_getdatum(sort->entries, true, true, &datum, &is_null, NULL))
		return false;
	if (sort->given != NULL)
		pfree(sort->given);
	sort->given = (bytea *) DatumGetPointer(datum);

	const uint8 *entry = (const uint8 *) VARDATA_ANY(sort->given);
	Size size = VARSIZE_ANY_EXHDR(sort->given) - sizeof(Lengths);

	memcpy(&lengths, entry + size, sizeof(Lengths));
	*place =
		(CqlPlace){place->combination, {entry, lengths.key}, lengths.partition, lengths.stored};
	*key = (WideKey){{entry + lengths.key, size - lengths.key}, lengths.partition};
	return true;
}
