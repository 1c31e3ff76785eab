/*
 * capture.c
 *	  Noting which rows of a table change while it is being converted.
 *
 * Writers put the place of each row that they touch into an ordinary table, the
 * log, and so a snapshot sees an entry exactly if it sees that write.  A heap's
 * writers do it by a trigger, and a wide table's by an observer.
 *
 * The log outlives a conversion that is cancelled or crashes.  It then stops
 * growing, because writers fill it only while the converter holds its lock.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_am.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/compat.h"
#include "src/convert/capture.h"
#include "src/exec/observer.h"
#include "src/view/keyed/record.h"
#include "src/view/keyed/sorted.h"

typedef struct Recorder
{
	WideObserver observer;
	Relation log;
	WideSorted *keys;
} Recorder;

/* The name of a table's log, which is in its schema. */
static char *
change_log_name(Oid relid)
{
	return psprintf("wide_convert_%u", relid);
}

static LOCKTAG
converter_tag(Oid relid)
{
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, MyDatabaseId, RelationRelationId, relid, 0);
	return tag;
}

void
wide_begin_capture(Oid relid)
{
	LOCKTAG tag = converter_tag(relid);

	LockRelationIdForSession(&(LockRelId){relid, MyDatabaseId}, ShareUpdateExclusiveLock);
	LockAcquire(&tag, ExclusiveLock, true, false);
}

void
wide_end_capture(Oid relid)
{
	LOCKTAG tag = converter_tag(relid);

	LockRelease(&tag, ExclusiveLock, true);
	UnlockRelationIdForSession(&(LockRelId){relid, MyDatabaseId}, ShareUpdateExclusiveLock);
}

static bool
has_converter(Oid relid)
{
	LOCKTAG tag = converter_tag(relid);

	if (LockAcquire(&tag, ShareLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return true;
	LockRelease(&tag, ShareLock, false);
	return false;
}

static Oid
find_log(Relation rel)
{
	return get_relname_relid(change_log_name(RelationGetRelid(rel)), RelationGetNamespace(rel));
}

static Relation
open_log(Relation rel, LOCKMODE mode)
{
	Relation log = try_table_open(find_log(rel), mode);

	if (log == NULL || log->rd_rel->relkind != RELKIND_RELATION ||
		log->rd_rel->relam != HEAP_TABLE_AM_OID || log->rd_rel->relowner != rel->rd_rel->relowner ||
		RelationGetNumberOfAttributes(log) != 1 ||
		TupleDescAttr(RelationGetDescr(log), 0)->atttypid != BYTEAOID)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the conversion of \"%s\" has lost its log", RelationGetRelationName(rel)));
	return log;
}

/* NULL unless the table is being converted. */
static Relation
log_to_fill(Relation rel)
{
	return OidIsValid(find_log(rel)) && has_converter(RelationGetRelid(rel))
			   ? open_log(rel, RowExclusiveLock)
			   : NULL;
}

static void
append_place(Relation log, LsmSlice head, LsmSlice tail)
{
	bytea *place = palloc(VARHDRSZ + head.len + tail.len);

	SET_VARSIZE(place, VARHDRSZ + head.len + tail.len);
	memcpy(VARDATA(place), head.data, head.len);
	if (tail.len > 0)
		memcpy(VARDATA(place) + head.len, tail.data, tail.len);

	HeapTuple tuple =
		heap_form_tuple(RelationGetDescr(log), &(Datum){PointerGetDatum(place)}, &(bool){false});

	simple_heap_insert(log, tuple);
	heap_freetuple(tuple);
	pfree(place);
}

/* ---- A heap's writers ---- */

static void
append_tid(Relation log, HeapTuple tuple)
{
	if (tuple != NULL)
		append_place(log, (LsmSlice){(const uint8 *) &tuple->t_self, sizeof(ItemPointerData)},
					 (LsmSlice){0});
}

PG_FUNCTION_INFO_V1(wide_log_change);

Datum
wide_log_change(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_AFTER(trigger->tg_event) ||
		!TRIGGER_FIRED_FOR_ROW(trigger->tg_event))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("function must be fired AFTER and FOR EACH ROW"));

	Relation log = log_to_fill(trigger->tg_relation);

	if (log != NULL)
	{
		append_tid(log, trigger->tg_trigtuple);
		append_tid(log, trigger->tg_newtuple);
		table_close(log, NoLock);
	}
	return PointerGetDatum(NULL);
}

/* ---- A wide table's writers ---- */

/* This may run in an inner subtransaction, whose rollback would undo an entry but not the write. */
static void
note_key(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	LsmRecord key = wide_view_tombstone(after, 0);

	wide_sorted_add(((Recorder *) observer)->keys, &key);
}

static void
append_keys(WideObserver *observer, WideWriter *writer)
{
	Recorder *recorder = (Recorder *) observer;

	for (const LsmRecord *key = wide_sorted_first(recorder->keys); key != NULL;
		 key = wide_sorted_next(recorder->keys))
	{
		uint32 partition_len = key->partition_len;

		append_place(recorder->log, (LsmSlice){(const uint8 *) &partition_len, sizeof(uint32)},
					 key->key);
	}
	wide_sorted_end(recorder->keys);
	table_close(recorder->log, NoLock);
}

bool
wide_place_key(LsmSlice place, WideKey *key)
{
	if (place.len < sizeof(uint32))
		return false;
	memcpy(&key->partition_len, place.data, sizeof(uint32));
	key->bytes = (LsmSlice){place.data + sizeof(uint32), place.len - sizeof(uint32)};
	return key->partition_len >= LSM_TOKEN_SIZE && key->partition_len <= key->bytes.len;
}

static WideObserver *
begin_recorder(Relation rel, Snapshot snapshot, CommandId cid)
{
	Relation log = log_to_fill(rel);

	if (log == NULL)
		return NULL;

	Recorder *recorder = palloc(sizeof(Recorder));

	*recorder =
		(Recorder){{.changed = note_key, .end = append_keys}, log, wide_sorted_begin(work_mem)};
	return &recorder->observer;
}

void
wide_register_capture(void)
{
	static const WideObserverKind kind = {.begin = begin_recorder};

	wide_register_observer(&kind);
}

/* ---- The converter ---- */

Tuplesortstate *
wide_changed_places(Relation rel, Snapshot before, Snapshot after)
{
	Relation log = open_log(rel, AccessShareLock);
	TupleTableSlot *slot = table_slot_create(log, NULL);
	TableScanDesc scan = table_beginscan(log, after, 0, NULL);
	Tuplesortstate *places = tuplesort_begin_datum(
		BYTEAOID, lookup_type_cache(BYTEAOID, TYPECACHE_LT_OPR)->lt_opr, InvalidOid, false,
		maintenance_work_mem, NULL, TUPLESORT_RANDOMACCESS);

	while (table_scan_getnextslot(scan, ForwardScanDirection, slot))
	{
		bool isnull;
		Datum place = slot_getattr(slot, 1, &isnull);

		CHECK_FOR_INTERRUPTS();
		if (!isnull && !table_tuple_satisfies_snapshot(log, slot, before))
			tuplesort_putdatum(places, place, false);
	}
	table_endscan(scan);
	ExecDropSingleTupleTableSlot(slot);
	table_close(log, NoLock);
	tuplesort_performsort(places);
	return places;
}
