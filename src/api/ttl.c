/*
 * ttl.c
 *	  wide.ttl, wide.writetime and wide.using_ttl.
 *
 * A row's times are not among its values, so we look the row up again by the key
 * in the record that we are given.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "common/int.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/row/reader.h"
#include "src/row/rowlock.h"
#include "src/types/clock.h"
#include "src/view/keyed/view.h"

/* A row, or one column of it. */
typedef struct Subject
{
	Relation rel;
	AttrNumber attnum; /* InvalidAttrNumber for the row */
	bool is_static;
	WideKey key; /* bare if is_static */
} Subject;

typedef struct Times
{
	TimestampTz written;
	int64 expiry;
} Times;

static Relation
open_table_of(HeapTupleHeader row)
{
	Oid type = HeapTupleHeaderGetTypeId(row);
	Oid relid = get_typ_typrelid(type);

	if (!OidIsValid(relid) || !wide_is_wide(relid))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("a value of type %s is not a row of a wide table", format_type_be(type)),
				errhint("Pass the wide table's own name or alias, as in "
						"SELECT wide.ttl(m) FROM messages m."));
	return wide_open_table(relid, AccessShareLock);
}

/* False if the row has a NULL where its key should be. */
static bool
find_key(Subject *subject, HeapTupleHeader row)
{
	const WideTable *table = wide_table(subject->rel);
	int nkeys = subject->is_static ? table->npartition : table->nkeys;
	Datum *values = palloc(table->natts * sizeof(Datum));
	bool *nulls = palloc(table->natts * sizeof(bool));

	for (int i = 0; i < nkeys; i++)
	{
		AttrNumber attnum = table->keys[i].attnum;

		wide_require_privilege(subject->rel, attnum, ACL_SELECT);
		values[attnum - 1] = GetAttributeByNum(row, attnum, &nulls[attnum - 1]);
		if (nulls[attnum - 1])
			return false;
	}
	subject->key = wide_row_key_prefix(subject->rel, table, nkeys, values, nulls, makeStringInfo());
	return true;
}

/* False if the subject is NULL in the record. */
static bool
times_in(const Subject *subject, const LsmRecord *record, Times *times)
{
	if (!wide_record_is_live(record, wide_now()))
		return false;
	if (subject->attnum == InvalidAttrNumber)
	{
		*times = (Times){wide_record_writetime(wide_table(subject->rel), record, wide_now()),
						 record->expiry};
		return true;
	}

	const LsmCell *cell = wide_record_cell(record, subject->attnum);

	if (cell == NULL || cell->kind == LSM_CELL_NULL || cell->expiry <= wide_now())
		return false;
	*times = (Times){cell->time, Min(cell->expiry, record->expiry)};
	return true;
}

/* False if the snapshot shows no such row.  *present tells whether times are set. */
static bool
read_times(const Subject *subject, Snapshot snapshot, Times *times, bool *present)
{
	WideReadOptions options = {.complete = true, .lone_statics = subject->is_static};
	WideReader *reader = wide_reader_begin(subject->rel, snapshot, &options);
	TupleTableSlot *slot = MakeSingleTupleTableSlot(RelationGetDescr(subject->rel), &TTSOpsVirtual);
	bool found;

	if (subject->is_static)
	{
		wide_reader_seek(reader, &(LsmRange){.partition = subject->key.bytes});
		found = wide_reader_next(reader, slot);
		*present = found && times_in(subject, wide_reader_statics(reader), times);
	}
	else
	{
		found = wide_reader_get(reader, subject->key, slot);
		*present = found && times_in(subject, wide_reader_record(reader), times);
	}
	ExecDropSingleTupleTableSlot(slot);
	wide_reader_end(reader);
	return found;
}

/* The same under a copy of a snapshot that sees the commands before cid. */
static bool
read_times_before(const Subject *subject, Snapshot snapshot, CommandId cid, Times *times,
				  bool *present)
{
	PushCopiedSnapshot(snapshot);
	GetActiveSnapshot()->curcid = cid;

	bool found = read_times(subject, GetActiveSnapshot(), times, present);

	PopActiveSnapshot();
	return found;
}

/*
 * The times must be those of the version that the query has in hand, which its
 * snapshot hides in two cases.  A row that had changed when it was locked is
 * checked again as it now is.  And RETURNING asks about a row that its own
 * command has just written: so unless the query is a plain SELECT, as that of a
 * cursor is, we first look with the command's writes in view.
 */
static bool
look_up(const Subject *subject, Times *times)
{
	Snapshot snapshot = GetActiveSnapshot();
	CommandId cid = snapshot->curcid;
	bool is_select = ActivePortal != NULL && ActivePortal->queryDesc != NULL &&
					 ActivePortal->queryDesc->snapshot == snapshot;
	bool present = false;

	if (wide_was_refetched(subject->rel, subject->key, cid))
		snapshot = GetLatestSnapshot();
	if (is_select || !read_times_before(subject, snapshot, cid + 1, times, &present))
		read_times_before(subject, snapshot, cid, times, &present);
	return present;
}

/* The times that the arguments (rec, col) ask for, if there are any. */
static bool
times_of_arguments(FunctionCallInfo fcinfo, Times *times)
{
	if (PG_ARGISNULL(0))
		return false;

	HeapTupleHeader row = PG_GETARG_HEAPTUPLEHEADER(0);
	Subject subject = {.rel = open_table_of(row)};

	if (!PG_ARGISNULL(1))
		subject.attnum = wide_require_column(subject.rel, text_to_cstring(PG_GETARG_TEXT_PP(1)));
	wide_require_privilege(subject.rel, subject.attnum, ACL_SELECT);
	wide_check_readable(subject.rel, GetUserId(), GetActiveSnapshot());
	if (subject.attnum != InvalidAttrNumber)
	{
		const WideColumn *column = &wide_table(subject.rel)->columns[subject.attnum - 1];

		subject.is_static = column->is_static;
		if (column->key_index >= 0)
			subject.attnum = InvalidAttrNumber;
	}

	bool found = find_key(&subject, row) && look_up(&subject, times);

	table_close(subject.rel, NoLock);
	return found;
}

PG_FUNCTION_INFO_V1(wide_ttl);
Datum
wide_ttl(PG_FUNCTION_ARGS)
{
	Times times;
	int64 left;

	if (!times_of_arguments(fcinfo, &times) || times.expiry == LSM_NEVER ||
		pg_sub_s64_overflow(times.expiry, wide_now(), &left))
		PG_RETURN_NULL();

	Interval *result = palloc(sizeof(Interval));

	*result = (Interval){.day = (int32) (left / USECS_PER_DAY), .time = left % USECS_PER_DAY};
	PG_RETURN_INTERVAL_P(result);
}

PG_FUNCTION_INFO_V1(wide_writetime);
Datum
wide_writetime(PG_FUNCTION_ARGS)
{
	Times times;

	if (!times_of_arguments(fcinfo, &times))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(times.written);
}

/* Whether the client's own query made this call, rather than a function that it runs. */
static bool
called_at_top_level(FunctionCallInfo fcinfo)
{
	return ActivePortal != NULL &&
		   MemoryContextGetParent(fcinfo->flinfo->fn_mcxt) == ActivePortal->portalContext;
}

PG_FUNCTION_INFO_V1(wide_using_ttl);
Datum
wide_using_ttl(PG_FUNCTION_ARGS)
{
	Interval *ttl = DatumGetIntervalP(wide_required_arg(fcinfo, 0, "ttl"));

	wide_set_transaction_ttl(wide_ttl_from_interval(ttl));
	if (!IsTransactionBlock() && called_at_top_level(fcinfo))
		ereport(
			WARNING, errcode(ERRCODE_NO_ACTIVE_SQL_TRANSACTION),
			errmsg("wide.using_ttl has no effect on later statements outside a transaction block"),
			errhint("Call it after BEGIN, or pass ttl to wide.put or wide.batch."));
	PG_RETURN_VOID();
}
