/*
 * difference.c
 *	  Turning one set of a copy's rows into another, by writing what differs.
 *
 * Old and new rows are sorted together by their stored key, so that each key's
 * old row comes just before its new one.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "src/compat.h"
#include "src/row/writer.h"
#include "src/view/joined/difference.h"

/* A sorted tuple has the copy's columns, and then these. */
enum
{
	EXTRA_KEY,
	EXTRA_IS_NEW,
	EXTRA_COUNT
};

struct WideDifference
{
	Relation copy;
	const WideTable *table;
	int ncolumns;
	TupleDesc sorted_desc;
	Tuplesortstate *sort;
	TupleTableSlot *input;
	StringInfoData key;
	uint64 digest;

	/* While it is applied. */
	WideWriter *writer;
	TupleTableSlot *output;
	Bitmapset *all_columns;
};

WideDifference *
wide_difference_begin(Relation copy)
{
	WideDifference *difference = palloc0(sizeof(WideDifference));
	int ncolumns = RelationGetNumberOfAttributes(copy);
	TupleDesc desc = CreateTemplateTupleDesc(ncolumns + EXTRA_COUNT);
	AttrNumber sort_by[] = {(AttrNumber) (ncolumns + EXTRA_KEY + 1),
							(AttrNumber) (ncolumns + EXTRA_IS_NEW + 1)};

	for (int attnum = 1; attnum <= ncolumns; attnum++)
		TupleDescCopyEntry(desc, (AttrNumber) attnum, RelationGetDescr(copy), (AttrNumber) attnum);
	TupleDescInitEntry(desc, sort_by[0], NULL, BYTEAOID, -1, 0);
	TupleDescInitEntry(desc, sort_by[1], NULL, INT4OID, -1, 0);

	difference->copy = copy;
	difference->table = wide_table(copy);
	difference->ncolumns = ncolumns;
	difference->sorted_desc = desc;
	difference->sort = tuplesort_begin_heap(
		desc, 2, sort_by, (Oid[]){ByteaLessOperator, Int4LessOperator},
		(Oid[]){InvalidOid, InvalidOid}, (bool[]){false, false}, work_mem, NULL, TUPLESORT_NONE);
	difference->input = MakeSingleTupleTableSlot(desc, &TTSOpsVirtual);
	initStringInfo(&difference->key);
	return difference;
}

static uint64
hash_row(const WideDifference *difference, const TupleTableSlot *slot)
{
	uint64 hash = 0;

	for (int i = 0; i < difference->ncolumns; i++)
	{
		Form_pg_attribute column = TupleDescAttr(difference->sorted_desc, i);
		uint32 value = slot->tts_isnull[i] ? 0
										   : datum_image_hash(slot->tts_values[i], column->attbyval,
															  column->attlen);

		hash = hash_bytes_uint32_extended(value, hash);
	}
	return hash;
}

/* The row's key as a bytea: its bytes, then the length of its partition's part. */
static Datum
sort_key(WideDifference *difference, const TupleTableSlot *slot)
{
	WideKey key = wide_row_key(difference->copy, difference->table, slot->tts_values,
							   slot->tts_isnull, &difference->key);
	Size size = VARHDRSZ + key.bytes.len + sizeof(key.partition_len);
	bytea *datum = palloc(size);

	SET_VARSIZE(datum, size);
	memcpy(VARDATA(datum), key.bytes.data, key.bytes.len);
	memcpy(VARDATA(datum) + key.bytes.len, &key.partition_len, sizeof(key.partition_len));
	return PointerGetDatum(datum);
}

static WideKey
key_of(const WideDifference *difference, const TupleTableSlot *sorted)
{
	const char *datum = DatumGetPointer(sorted->tts_values[difference->ncolumns + EXTRA_KEY]);
	WideKey key;

	key.bytes.data = (const uint8 *) VARDATA_ANY(datum);
	key.bytes.len = VARSIZE_ANY_EXHDR(datum) - sizeof(key.partition_len);
	memcpy(&key.partition_len, key.bytes.data + key.bytes.len, sizeof(key.partition_len));
	return key;
}

static void
copy_columns(const WideDifference *difference, TupleTableSlot *to, const TupleTableSlot *from)
{
	ExecClearTuple(to);
	memcpy(to->tts_values, from->tts_values, difference->ncolumns * sizeof(Datum));
	memcpy(to->tts_isnull, from->tts_isnull, difference->ncolumns * sizeof(bool));
	ExecStoreVirtualTuple(to);
}

static void
add_row(WideDifference *difference, TupleTableSlot *slot, bool is_new)
{
	TupleTableSlot *input = difference->input;

	for (int i = 0; i < difference->table->nkeys; i++)
		if (slot->tts_isnull[difference->table->keys[i].attnum - 1])
			return;

	copy_columns(difference, input, slot);
	input->tts_values[difference->ncolumns + EXTRA_KEY] = sort_key(difference, slot);
	input->tts_values[difference->ncolumns + EXTRA_IS_NEW] = Int32GetDatum(is_new);
	memset(&input->tts_isnull[difference->ncolumns], false, EXTRA_COUNT * sizeof(bool));
	tuplesort_puttupleslot(difference->sort, input);
	if (IsolationUsesXactSnapshot())
		difference->digest += is_new ? hash_row(difference, slot) : -hash_row(difference, slot);
}

void
wide_difference_old_row(void *difference, TupleTableSlot *slot)
{
	add_row(difference, slot, false);
}

void
wide_difference_new_row(void *difference, TupleTableSlot *slot)
{
	add_row(difference, slot, true);
}

uint64
wide_difference_digest(const WideDifference *difference)
{
	return difference->digest;
}

static bool
same_column(const WideDifference *difference, const TupleTableSlot *a, const TupleTableSlot *b,
			int i)
{
	Form_pg_attribute column = TupleDescAttr(difference->sorted_desc, i);

	if (a->tts_isnull[i] || b->tts_isnull[i])
		return a->tts_isnull[i] == b->tts_isnull[i];
	return datum_image_eq(a->tts_values[i], b->tts_values[i], column->attbyval, column->attlen);
}

static bool
same_row(const WideDifference *difference, const TupleTableSlot *a, const TupleTableSlot *b)
{
	for (int i = 0; i < difference->ncolumns; i++)
		if (!same_column(difference, a, b, i))
			return false;
	return true;
}

/* The writer may have no right to read the other tables, so the key's values are not shown. */
static void
refuse_duplicate(const WideDifference *difference)
{
	StringInfo columns = makeStringInfo();

	for (int i = 0; i < difference->table->nkeys; i++)
		appendStringInfo(columns, "%s%s", i > 0 ? ", " : "",
						 get_attname(RelationGetRelid(difference->copy),
									 difference->table->keys[i].attnum, false));
	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in view \"%s\"", RelationGetRelationName(difference->copy)),
			errdetail("Two rows of its query would have the same (%s).", columns->data),
			errhint("Make the view again with a tiebreaker in its clustering key; wide.advise "
					"proposes one."),
			errtable(difference->copy));
}

/* One of the two slots may be empty. */
static void
write_key(WideDifference *difference, const TupleTableSlot *old, const TupleTableSlot *new)
{
	if (TTS_EMPTY(new))
		wide_writer_delete(difference->writer, key_of(difference, old));
	else if (TTS_EMPTY(old) || !same_row(difference, old, new))
	{
		/*
		 * An insert may take a key that another transaction has freed.  But an
		 * older snapshot would have both rows in the query, and one in the copy.
		 */
		if (TTS_EMPTY(old) && IsolationUsesXactSnapshot())
			wide_writer_lock(difference->writer, key_of(difference, new));
		copy_columns(difference, difference->output, new);
		if (!wide_writer_insert(difference->writer, difference->output, difference->all_columns,
								TTS_EMPTY(old) ? WIDE_INSERT_IF_NEW : WIDE_INSERT_DEFERRED))
			refuse_duplicate(difference);
	}
}

static bool
fetch_sorted(WideDifference *difference, TupleTableSlot *slot)
{
	if (!tuplesort_gettupleslot(difference->sort, true, false, slot, NULL))
		return false;
	slot_getallattrs(slot);
	return true;
}

void
wide_difference_apply(WideDifference *difference, Snapshot snapshot)
{
	TupleTableSlot *next = MakeSingleTupleTableSlot(difference->sorted_desc, &TTSOpsMinimalTuple);
	TupleTableSlot *old = MakeSingleTupleTableSlot(difference->sorted_desc, &TTSOpsMinimalTuple);
	TupleTableSlot *new = MakeSingleTupleTableSlot(difference->sorted_desc, &TTSOpsMinimalTuple);
	MemoryContext row_context = AllocSetContextCreate(
		CurrentMemoryContext, "wide_fdw difference row", ALLOCSET_SMALL_SIZES);

	difference->output =
		MakeSingleTupleTableSlot(RelationGetDescr(difference->copy), &TTSOpsVirtual);
	difference->all_columns = bms_add_range(NULL, 1, difference->ncolumns);
	difference->writer = wide_writer_begin(difference->copy, snapshot, GetCurrentCommandId(true),
										   &(WideWriteOptions){.has_ttl = true}, NULL);
	tuplesort_performsort(difference->sort);

	MemoryContext caller = MemoryContextSwitchTo(row_context);

	for (bool more = fetch_sorted(difference, next); more;)
	{
		TupleTableSlot *last;

		CHECK_FOR_INTERRUPTS();
		do
		{
			last = DatumGetInt32(next->tts_values[difference->ncolumns + EXTRA_IS_NEW]) ? new : old;
			if (!TTS_EMPTY(last))
				refuse_duplicate(difference);
			slot_getallattrs(ExecCopySlot(last, next));
			more = fetch_sorted(difference, next);
		} while (more && same_column(difference, last, next, difference->ncolumns + EXTRA_KEY));

		write_key(difference, old, new);
		ExecClearTuple(old);
		ExecClearTuple(new);
		MemoryContextReset(row_context);
	}

	MemoryContextSwitchTo(caller);
	wide_writer_end(difference->writer);
	ExecDropSingleTupleTableSlot(difference->output);
	wide_difference_discard(difference);
}

void
wide_difference_discard(WideDifference *difference)
{
	tuplesort_end(difference->sort);
}
