/*
 * groups.c
 *	  Working out the records of a grouped copy from contributions.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/compat.h"
#include "src/types/clock.h"
#include "src/view/joined/groups.h"
#include "src/view/keyed/message.h"
#include "src/view/keyed/record.h"

/* So many groups are not looked for, but picked from all. */
#define MAX_SOUGHT_GROUPS 100000

/* Sorted records, at the first that has not been taken. */
typedef struct Stream
{
	WideSorted *sorted;
	const LsmRecord *next;
} Stream;

static Stream
stream_of(WideSorted *sorted)
{
	return (Stream){sorted, wide_sorted_first(sorted)};
}

/* A tombstone for a record's key, which is copied into the buffer. */
static LsmRecord
tombstone_for(const LsmRecord *record, StringInfo buffer)
{
	LsmRecord tombstone = wide_view_tombstone(record, wide_now());

	resetStringInfo(buffer);
	appendBinaryStringInfo(buffer, (const char *) record->key.data, (int) record->key.len);
	tombstone.key.data = (const uint8 *) buffer->data;
	return tombstone;
}

/* Counts the contributions to one key, and passes over those before it. */
static void
count_key(WideTotals *totals, Stream *stream, LsmSlice key, int sign)
{
	for (int order; stream->next && (order = wide_bytes_compare(stream->next->key, key)) <= 0;
		 stream->next = wide_sorted_next(stream->sorted))
		if (order == 0)
			wide_totals_count(totals, stream->next, sign);
}

/* The record of the group that has a key, from all its rows; or NULL. */
static const LsmRecord *
whole_group(const WideCopy *copy, Stream *rows, LsmSlice key)
{
	wide_totals_load(copy->totals, NULL);
	count_key(copy->totals, rows, key, 1);
	if (!wide_totals_is_known(copy->totals))
		wide_refuse_duplicate(copy->rel, key, false);
	return wide_totals_record(copy->totals);
}

/* With no rows at all, there may still be a group. */
void
wide_groups_from(const WideCopy *copy, WideSorted *contributions, WideRecordSink sink, void *arg)
{
	Stream rows = stream_of(contributions);
	StringInfo buffer = makeStringInfo();

	do
	{
		const LsmRecord *record = whole_group(
			copy, &rows, rows.next ? tombstone_for(rows.next, buffer).key : (LsmSlice){0});

		if (record != NULL)
			sink(arg, record);
	} while (rows.next != NULL);
}

/* ---- Reading groups again ---- */

/* For each parameter of the plan, the values that the groups' keys have there. */
static Datum *
sought_values(const WideCopy *copy, WideSorted *groups)
{
	const WideTable *table = wide_table(copy->rel);
	List *places = copy->statements->regroup_by;
	ArrayBuildState **arrays = palloc0(list_length(places) * sizeof(ArrayBuildState *));
	Datum *values = palloc(list_length(places) * sizeof(Datum));

	for (const LsmRecord *group = wide_sorted_first(groups); group;
		 group = wide_sorted_next(groups))
	{
		const uint8 *at = group->key.data + LSM_TOKEN_SIZE;

		for (int i = 0, next = 0; next < list_length(places); i++)
		{
			Datum value = wide_key_read(&table->keys[i], &at, group->key.data + group->key.len);

			if (i != list_nth_int(places, next))
				continue;
			arrays[next] = accumArrayResult(arrays[next], value, false, table->keys[i].base_type,
											CurrentMemoryContext);
			next++;
		}
	}
	for (int i = 0; i < list_length(places); i++)
		values[i] = makeArrayResult(arrays[i], CurrentMemoryContext);
	return values;
}

/* One query serves them all, since it may have to read a whole table. */
static void
regroup(const WideCopy *copy, WideSorted *groups, Snapshot snapshot, WideRecordSink sink, void *arg)
{
	WideSorted *contributions = wide_sorted_begin(work_mem);
	WideCopySink to = {copy, wide_sorted_add, contributions};

	snapshot = snapshot != NULL ? RegisterSnapshot(snapshot) : wide_latest_with_own_writes();
	if (groups->count > MAX_SOUGHT_GROUPS)
		wide_plan_run(copy->statements->wanted, NULL, 0, snapshot, wide_copy_row, &to);
	else
		wide_plan_run(copy->statements->regroup, sought_values(copy, groups), (int) groups->count,
					  snapshot, wide_copy_row, &to);
	UnregisterSnapshot(snapshot);

	Stream rows = stream_of(contributions);

	for (const LsmRecord *group = wide_sorted_first(groups); group;
		 group = wide_sorted_next(groups))
	{
		const LsmRecord *record = whole_group(copy, &rows, group->key);

		sink(arg, record != NULL ? record : group);
	}
	wide_sorted_end(contributions);
}

/* ---- Amending them ---- */

static const LsmRecord *
first_of(const LsmRecord *a, const LsmRecord *b)
{
	return a == NULL || (b != NULL && wide_bytes_compare(b->key, a->key) < 0) ? b : a;
}

/* A delta, at the first group that has not been taken. */
typedef struct Amendment
{
	WideTotals *totals;
	Stream gone;
	Stream come;
} Amendment;

static Amendment
amendment_of(const WideCopy *copy, const WideDelta *delta)
{
	return (Amendment){copy->totals, stream_of(delta->sides[WIDE_BEFORE]),
					   stream_of(delta->sides[WIDE_AFTER])};
}

/* What becomes of the stored group with the tombstone's key; or NULL if it must be read again. */
static const LsmRecord *
amended(Amendment *amendment, const LsmRecord *stored, const LsmRecord *tombstone)
{
	wide_totals_load(amendment->totals, stored);
	count_key(amendment->totals, &amendment->come, tombstone->key, 1);
	count_key(amendment->totals, &amendment->gone, tombstone->key, -1);
	if (!wide_totals_is_known(amendment->totals))
		return NULL;

	const LsmRecord *record = wide_totals_record(amendment->totals);

	return record != NULL ? record : tombstone;
}

static bool
next_group(const Amendment *amendment, StringInfo buffer, LsmRecord *tombstone)
{
	const LsmRecord *next = first_of(amendment->gone.next, amendment->come.next);

	if (next != NULL)
		*tombstone = tombstone_for(next, buffer);
	return next != NULL;
}

/* Most groups have no other writer, and need no lock.  False at the first that does. */
static bool
amend_unlocked(Amendment amendment, WideWriter *writer, StringInfo buffer, LsmRecord *tombstone)
{
	while (next_group(&amendment, buffer, tombstone))
	{
		const LsmRecord *stored = wide_writer_peek(writer, wide_record_key(tombstone));
		const LsmRecord *record = amended(&amendment, stored, tombstone);

		if (record == NULL || wide_writer_try_replace(writer, stored, record) != LSM_WRITTEN)
			return false;
	}
	return true;
}

/*
 * A group is written even if it comes out the same.  So if a snapshot sees its newest
 * record, it sees all of its rows, and the next extreme is the same in that snapshot.
 */
void
wide_groups_amend(const WideCopy *copy, const WideDelta *delta, WideWriter *writer,
				  Snapshot snapshot, WideRecordSink sink, void *arg)
{
	StringInfo buffer = makeStringInfo();
	LsmRecord tombstone;

	if (amend_unlocked(amendment_of(copy, delta), writer, buffer, &tombstone))
		return;

	Amendment amendment = amendment_of(copy, delta);
	WideSorted *unknown = wide_sorted_begin(work_mem);

	do
	{
		const LsmRecord *record =
			amended(&amendment, wide_writer_lock(writer, wide_record_key(&tombstone)), &tombstone);

		if (record != NULL)
			sink(arg, record);
		else
			wide_sorted_add(unknown, &tombstone);
	} while (next_group(&amendment, buffer, &tombstone));
	if (unknown->count > 0)
		regroup(copy, unknown, snapshot, sink, arg);
	wide_sorted_end(unknown);
}
