/*
 * patch.c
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
#include "src/design/patch.h"
#include "src/store/writer.h"

/* A sorted tuple has the copy's columns, and then these. */
enum
{
	EXTRA_KEY,
	EXTRA_IS_NEW,
	EXTRA_COUNT
};

struct WidePatch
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

WidePatch *
wide_patch_begin(Relation copy)
{
	WidePatch *patch = palloc0(sizeof(WidePatch));
	int ncolumns = RelationGetNumberOfAttributes(copy);
	TupleDesc desc = CreateTemplateTupleDesc(ncolumns + EXTRA_COUNT);
	AttrNumber sort_by[] = {(AttrNumber) (ncolumns + EXTRA_KEY + 1),
							(AttrNumber) (ncolumns + EXTRA_IS_NEW + 1)};

	for (int attnum = 1; attnum <= ncolumns; attnum++)
		TupleDescCopyEntry(desc, (AttrNumber) attnum, RelationGetDescr(copy), (AttrNumber) attnum);
	TupleDescInitEntry(desc, sort_by[0], NULL, BYTEAOID, -1, 0);
	TupleDescInitEntry(desc, sort_by[1], NULL, INT4OID, -1, 0);

	patch->copy = copy;
	patch->table = wide_table(copy);
	patch->ncolumns = ncolumns;
	patch->sorted_desc = desc;
	patch->sort = tuplesort_begin_heap(
		desc, 2, sort_by, (Oid[]){ByteaLessOperator, Int4LessOperator},
		(Oid[]){InvalidOid, InvalidOid}, (bool[]){false, false}, work_mem, NULL, TUPLESORT_NONE);
	patch->input = MakeSingleTupleTableSlot(desc, &TTSOpsVirtual);
	initStringInfo(&patch->key);
	return patch;
}

static uint64
hash_row(const WidePatch *patch, const TupleTableSlot *slot)
{
	uint64 hash = 0;

	for (int i = 0; i < patch->ncolumns; i++)
	{
		Form_pg_attribute column = TupleDescAttr(patch->sorted_desc, i);
		uint32 value = slot->tts_isnull[i] ? 0
										   : datum_image_hash(slot->tts_values[i], column->attbyval,
															  column->attlen);

		hash = hash_bytes_uint32_extended(value, hash);
	}
	return hash;
}

/* The row's key as a bytea: its bytes, then the length of its partition's part. */
static Datum
sort_key(WidePatch *patch, const TupleTableSlot *slot)
{
	WideKey key =
		wide_row_key(patch->copy, patch->table, slot->tts_values, slot->tts_isnull, &patch->key);
	Size size = VARHDRSZ + key.bytes.len + sizeof(key.partition_len);
	bytea *datum = palloc(size);

	SET_VARSIZE(datum, size);
	memcpy(VARDATA(datum), key.bytes.data, key.bytes.len);
	memcpy(VARDATA(datum) + key.bytes.len, &key.partition_len, sizeof(key.partition_len));
	return PointerGetDatum(datum);
}

static WideKey
key_of(const WidePatch *patch, const TupleTableSlot *sorted)
{
	const char *datum = DatumGetPointer(sorted->tts_values[patch->ncolumns + EXTRA_KEY]);
	WideKey key;

	key.bytes.data = (const uint8 *) VARDATA_ANY(datum);
	key.bytes.len = VARSIZE_ANY_EXHDR(datum) - sizeof(key.partition_len);
	memcpy(&key.partition_len, key.bytes.data + key.bytes.len, sizeof(key.partition_len));
	return key;
}

static void
copy_columns(const WidePatch *patch, TupleTableSlot *to, const TupleTableSlot *from)
{
	ExecClearTuple(to);
	memcpy(to->tts_values, from->tts_values, patch->ncolumns * sizeof(Datum));
	memcpy(to->tts_isnull, from->tts_isnull, patch->ncolumns * sizeof(bool));
	ExecStoreVirtualTuple(to);
}

static void
add_row(WidePatch *patch, TupleTableSlot *slot, bool is_new)
{
	TupleTableSlot *input = patch->input;

	for (int i = 0; i < patch->table->nkeys; i++)
		if (slot->tts_isnull[patch->table->keys[i].attnum - 1])
			return;

	copy_columns(patch, input, slot);
	input->tts_values[patch->ncolumns + EXTRA_KEY] = sort_key(patch, slot);
	input->tts_values[patch->ncolumns + EXTRA_IS_NEW] = Int32GetDatum(is_new);
	memset(&input->tts_isnull[patch->ncolumns], false, EXTRA_COUNT * sizeof(bool));
	tuplesort_puttupleslot(patch->sort, input);
	if (IsolationUsesXactSnapshot())
		patch->digest += is_new ? hash_row(patch, slot) : -hash_row(patch, slot);
}

void
wide_patch_old_row(void *patch, TupleTableSlot *slot)
{
	add_row(patch, slot, false);
}

void
wide_patch_new_row(void *patch, TupleTableSlot *slot)
{
	add_row(patch, slot, true);
}

uint64
wide_patch_digest(const WidePatch *patch)
{
	return patch->digest;
}

static bool
same_column(const WidePatch *patch, const TupleTableSlot *a, const TupleTableSlot *b, int i)
{
	Form_pg_attribute column = TupleDescAttr(patch->sorted_desc, i);

	if (a->tts_isnull[i] || b->tts_isnull[i])
		return a->tts_isnull[i] == b->tts_isnull[i];
	return datum_image_eq(a->tts_values[i], b->tts_values[i], column->attbyval, column->attlen);
}

static bool
same_row(const WidePatch *patch, const TupleTableSlot *a, const TupleTableSlot *b)
{
	for (int i = 0; i < patch->ncolumns; i++)
		if (!same_column(patch, a, b, i))
			return false;
	return true;
}

/* The writer may have no right to read the other tables, so the key's values are not shown. */
static void
refuse_duplicate(const WidePatch *patch)
{
	StringInfo columns = makeStringInfo();

	for (int i = 0; i < patch->table->nkeys; i++)
		appendStringInfo(
			columns, "%s%s", i > 0 ? ", " : "",
			get_attname(RelationGetRelid(patch->copy), patch->table->keys[i].attnum, false));
	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value in view \"%s\"", RelationGetRelationName(patch->copy)),
			errdetail("Two rows of its query would have the same (%s).", columns->data),
			errhint("Make the view again with a tiebreaker in its clustering key; wide.advise "
					"proposes one."),
			errtable(patch->copy));
}

/* One of the two slots may be empty. */
static void
write_key(WidePatch *patch, const TupleTableSlot *old, const TupleTableSlot *new)
{
	if (TTS_EMPTY(new))
		wide_writer_delete(patch->writer, key_of(patch, old));
	else if (TTS_EMPTY(old) || !same_row(patch, old, new))
	{
		/*
		 * An insert may take a key that another transaction has freed.  But an
		 * older snapshot would have both rows in the query, and one in the copy.
		 */
		if (TTS_EMPTY(old) && IsolationUsesXactSnapshot())
			wide_writer_lock(patch->writer, key_of(patch, new));
		copy_columns(patch, patch->output, new);
		if (!wide_writer_insert(patch->writer, patch->output, patch->all_columns,
								TTS_EMPTY(old) ? WIDE_INSERT_IF_NEW : WIDE_INSERT_DEFERRED))
			refuse_duplicate(patch);
	}
}

static bool
fetch_sorted(WidePatch *patch, TupleTableSlot *slot)
{
	if (!tuplesort_gettupleslot(patch->sort, true, false, slot, NULL))
		return false;
	slot_getallattrs(slot);
	return true;
}

void
wide_patch_apply(WidePatch *patch, Snapshot snapshot)
{
	TupleTableSlot *next = MakeSingleTupleTableSlot(patch->sorted_desc, &TTSOpsMinimalTuple);
	TupleTableSlot *old = MakeSingleTupleTableSlot(patch->sorted_desc, &TTSOpsMinimalTuple);
	TupleTableSlot *new = MakeSingleTupleTableSlot(patch->sorted_desc, &TTSOpsMinimalTuple);
	MemoryContext row_context =
		AllocSetContextCreate(CurrentMemoryContext, "wide_fdw patch row", ALLOCSET_SMALL_SIZES);

	patch->output = MakeSingleTupleTableSlot(RelationGetDescr(patch->copy), &TTSOpsVirtual);
	patch->all_columns = bms_add_range(NULL, 1, patch->ncolumns);
	patch->writer = wide_writer_begin(patch->copy, snapshot, GetCurrentCommandId(true),
									  &(WideWriteOptions){.has_ttl = true}, NULL);
	tuplesort_performsort(patch->sort);

	MemoryContext caller = MemoryContextSwitchTo(row_context);

	for (bool more = fetch_sorted(patch, next); more;)
	{
		TupleTableSlot *last;

		CHECK_FOR_INTERRUPTS();
		do
		{
			last = DatumGetInt32(next->tts_values[patch->ncolumns + EXTRA_IS_NEW]) ? new : old;
			if (!TTS_EMPTY(last))
				refuse_duplicate(patch);
			slot_getallattrs(ExecCopySlot(last, next));
			more = fetch_sorted(patch, next);
		} while (more && same_column(patch, last, next, patch->ncolumns + EXTRA_KEY));

		write_key(patch, old, new);
		ExecClearTuple(old);
		ExecClearTuple(new);
		MemoryContextReset(row_context);
	}

	MemoryContextSwitchTo(caller);
	wide_writer_end(patch->writer);
	ExecDropSingleTupleTableSlot(patch->output);
	wide_patch_discard(patch);
}

void
wide_patch_discard(WidePatch *patch)
{
	tuplesort_end(patch->sort);
}
