/*
 * group.c
 *	  Finding where each stretch of a grouped scan ends.
 *
 * If two keys are in a stretch, so are all between them, and a slab is searched rather
 * than read.  Buckets are computed by the query's own expression, and only for rows that
 * have passed the filters, so they and their errors are those of the executor.
 */
#include "postgres.h"

#include "optimizer/optimizer.h"
#include "pgtime.h"
#include "utils/datum.h"
#include "utils/timestamp.h"

#include "src/compat.h"
#include "src/fdw/run/group.h"

/* A value of the bucketed column, and its bucket.  Both are passed by value. */
typedef struct Place
{
	Datum value;
	NullableDatum bucket;
} Place;

struct WideGroup
{
	const WideTable *table;
	const WideScanSpec *spec;
	Bitmapset *columns; /* attnums that the query groups by */
	TupleTableSlot *tuple;
	MemoryContext context;

	ExprState *bucket; /* or NULL */
	ExprContext *econtext;
	TupleTableSlot *probe; /* a row for it to read */
	Place latest;		   /* that was computed */
	bool has_latest;

	StringInfoData prefix;
	Place start;
	int length; /* of the last stretch that ended within a slab */
};

WideGroup *
wide_group_create(WideScan *scan, MemoryContext context)
{
	ScanState *node = &scan->node->ss;
	List *exprs = wide_plan_exprs(scan->plan, WIDE_EXPRS_GROUPS);
	WideGroup *group = palloc0(sizeof(WideGroup));

	group->table = wide_table(node->ss_currentRelation);
	group->spec = scan->spec;
	group->tuple = node->ss_ScanTupleSlot;
	group->context = context;
	initStringInfo(&group->prefix);
	foreach_node(Var, column, pull_var_clause((Node *) exprs, 0))
		group->columns = bms_add_member(group->columns, column->varattno);
	if (scan->spec->bucket != WIDE_BUCKET_NONE)
	{
		group->bucket = ExecInitExpr(linitial(exprs), &node->ps);
		group->econtext = node->ps.ps_ExprContext;
		group->probe = ExecStoreAllNullTuple(ExecInitExtraTupleSlot(
			node->ps.state, RelationGetDescr(node->ss_currentRelation), &TTSOpsVirtual));
	}
	return group;
}

bool
wide_group_takes_slabs(const WideGroup *group)
{
	for (int i = 0; i < group->table->nkeys; i++)
		if (bms_is_member(group->table->keys[i].attnum, group->columns) &&
			wide_key_may_be_lossy(&group->table->keys[i]))
			return false;
	return true;
}

/* Of a key that has the stretch's prefix. */
static Place
place_of(WideGroup *group, LsmSlice key)
{
	const WideKeyColumn *column = &group->table->keys[group->spec->group_keys];
	const uint8 *at = key.data + group->prefix.len;
	Datum value = wide_key_read(column, &at, key.data + key.len);
	Place *place = &group->latest;

	if (!group->has_latest || place->value != value)
	{
		group->probe->tts_values[column->attnum - 1] = place->value = value;
		group->probe->tts_isnull[column->attnum - 1] = false;
		group->econtext->ecxt_scantuple = group->probe;
		place->bucket.value = ExecEvalExpr(group->bucket, group->econtext, &place->bucket.isnull);
		group->has_latest = true;
	}
	return *place;
}

static void
store_columns(WideGroup *group, WideKey key, const TupleTableSlot *row)
{
	const WideTable *table = group->table;
	TupleTableSlot *tuple = group->tuple;
	int attnum = -1;

	while ((attnum = bms_next_member(group->columns, attnum)) >= 0)
	{
		Form_pg_attribute attribute = TupleDescAttr(row->tts_tupleDescriptor, attnum - 1);
		int index = table->columns[attnum - 1].key_index;

		tuple->tts_isnull[attnum - 1] = row->tts_isnull[attnum - 1];
		if (index >= table->npartition && !wide_key_may_be_lossy(&table->keys[index]))
		{
			const uint8 *at = key.bytes.data + wide_key_prefix(table, key, index).len;

			tuple->tts_values[attnum - 1] =
				wide_key_read(&table->keys[index], &at, key.bytes.data + key.bytes.len);
		}
		else if (!row->tts_isnull[attnum - 1])
			tuple->tts_values[attnum - 1] =
				datumCopy(row->tts_values[attnum - 1], attribute->attbyval, attribute->attlen);
	}
}

void
wide_group_open(WideGroup *group, WideKey key, const TupleTableSlot *row)
{
	LsmSlice prefix = wide_key_prefix(group->table, key, group->spec->group_keys);
	MemoryContext caller = MemoryContextSwitchTo(group->context);

	store_columns(group, key, row);
	MemoryContextSwitchTo(caller);
	resetStringInfo(&group->prefix);
	appendBinaryStringInfo(&group->prefix, (const char *) prefix.data, (int) prefix.len);
	if (group->bucket != NULL)
		group->start = place_of(group, key.bytes);
}

void
wide_group_rescan(WideGroup *group)
{
	group->has_latest = false;
}

static pg_time_t
whole_seconds(TimestampTz time)
{
	return timestamptz_to_time_t(time) - (time % USECS_PER_SEC < 0);
}

/* Where clocks have gone back over midnight, a day may be left and then entered again. */
static bool
clocks_change_between(TimestampTz one, TimestampTz other)
{
	pg_time_t from = whole_seconds(Min(one, other));
	pg_time_t change;
	long offsets[2];
	int summers[2];

	if (one == other)
		return false;

	int found = pg_next_dst_boundary(&from, &offsets[0], &summers[0], &change, &offsets[1],
									 &summers[1], session_timezone);

	return found < 0 || (found > 0 && change <= whole_seconds(Max(one, other)));
}

bool
wide_group_has(WideGroup *group, LsmSlice key)
{
	if (key.len < (size_t) group->prefix.len ||
		memcmp(key.data, group->prefix.data, group->prefix.len) != 0)
		return false;
	if (group->bucket == NULL)
		return true;

	Place place = place_of(group, key);

	if (place.bucket.isnull || group->start.bucket.isnull)
		return place.bucket.isnull == group->start.bucket.isnull;
	return place.bucket.value == group->start.bucket.value &&
		   !(group->spec->bucket == WIDE_BUCKET_LOCAL &&
			 clocks_change_between(DatumGetTimestampTz(place.value),
								   DatumGetTimestampTz(group->start.value)));
}

/* Stretches tend to be as long as the last, so the two rows around that end are tried first. */
int
wide_group_end(WideGroup *group, const WideSlab *slab, const LsmMask *rows, int first)
{
	int inside = first;
	int end = slab->rows.count;

	if (group->spec->group_keys == group->table->npartition && group->bucket == NULL)
		return end;
	for (int guess = first + group->length - 1; inside + 1 < end; guess++)
	{
		int middle = inside + (end - inside) / 2;

		if (guess <= first + group->length && guess > inside)
			middle = Min(guess, end - 1);

		int row = lsm_mask_find(rows, middle, true);

		if (row < end && wide_group_has(group, wide_slab_key(slab, row)))
			inside = row;
		else
			end = middle;
	}
	if (end < slab->rows.count)
		group->length = end - first;
	return end;
}
