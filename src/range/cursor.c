/*
 * cursor.c
 *	  Reading a set of ranges, one after another or merged.
 *
 * A merge keeps the next clustering key of every partition in a heap, but only
 * as many readers as work_mem allows.  Partitions take turns at those: one that
 * has lost its reader seeks back to its key when that comes to the top.
 */
#include "postgres.h"

#include "lib/binaryheap.h"
#include "miscadmin.h"

#include "src/compat.h"
#include "src/range/cursor.h"

/* Roughly what a reader holds, with a block open in each of a few runs. */
#define READER_KILOBYTES 64
#define MIN_MERGE_WIDTH 4

/* Where a partition has got to. */
typedef struct Head
{
	int span;
	LsmSlice key; /* of its next row: in its reader, or else in saved */
	uint8 *saved;
	Size saved_size;
} Head;

struct WideMerge
{
	MemoryContext context;
	int width;
	Head *heads;	  /* by part */
	binaryheap *heap; /* of the parts that have a next row */
	bool given;		  /* the row at the top has been returned */
};

int
wide_merge_width(void)
{
	return Max(work_mem / READER_KILOBYTES, MIN_MERGE_WIDTH);
}

void
wide_cursor_begin(WideCursor *cursor, Relation rel, Snapshot snapshot,
				  const WideReadOptions *options, TupleTableSlot *slot)
{
	*cursor = (WideCursor){.rel = rel,
						   .snapshot = snapshot,
						   .options = *options,
						   .context = CurrentMemoryContext,
						   .first = {wide_reader_begin(rel, snapshot, options), slot, -1}};
}

void
wide_cursor_end(WideCursor *cursor)
{
	wide_reader_end(cursor->first.reader);
	foreach_ptr(WideLane, lane, cursor->lanes)
	{
		wide_reader_end(lane->reader);
		ExecDropSingleTupleTableSlot(lane->slot);
	}
}

void
wide_add_stats(LsmScanStats *sum, const LsmScanStats *stats)
{
	sum->runs_opened += stats->runs_opened;
	sum->runs_skipped += stats->runs_skipped;
	sum->blocks_read += stats->blocks_read;
	sum->blocks_skipped += stats->blocks_skipped;
	sum->tombstones += stats->tombstones;
}

void
wide_cursor_add_stats(const WideCursor *cursor, LsmScanStats *sum)
{
	wide_add_stats(sum, wide_reader_stats(cursor->first.reader));
	foreach_ptr(WideLane, lane, cursor->lanes)
		wide_add_stats(sum, wide_reader_stats(lane->reader));
}

/* Most cursors need neither of their buffers. */
static StringInfo
empty_buffer(WideCursor *cursor, StringInfo buffer)
{
	if (buffer->data == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(cursor->context);

		initStringInfo(buffer);
		MemoryContextSwitchTo(caller);
	}
	resetStringInfo(buffer);
	return buffer;
}

/* A part's spans, counted in the direction of reading. */
static LsmRange
nth_range(const WideCursor *cursor, int part_index, int n)
{
	const WidePart *part = &cursor->ranges.parts[part_index];
	const WideSpan *span = &part->spans[cursor->options.reverse ? part->nspans - 1 - n : n];

	return (LsmRange){part->partition, span->lower, span->upper};
}

/* This stops at the newest layer that has the key, where a seek would open them all. */
static bool
get_one_key(WideCursor *cursor, const WidePart *part)
{
	StringInfo key = empty_buffer(cursor, &cursor->key);

	appendBinaryStringInfo(key, (const char *) part->partition.data, (int) part->partition.len);
	if (part->spans->lower.len > 0)
		appendBinaryStringInfo(key, (const char *) part->spans->lower.data,
							   (int) part->spans->lower.len);
	return wide_reader_get(cursor->first.reader,
						   (WideKey){{(uint8 *) key->data, key->len}, part->partition.len},
						   cursor->first.slot);
}

static TupleTableSlot *
next_in_turn(WideCursor *cursor)
{
	cursor->reading = false;
	while (cursor->part < cursor->ranges.nparts)
	{
		const WidePart *part = &cursor->ranges.parts[cursor->part];
		LsmRange range = nth_range(cursor, cursor->part, cursor->span);

		if (cursor->span == 0)
			cursor->passed.len = 0;
		if (++cursor->span == part->nspans)
		{
			cursor->part++;
			cursor->span = 0;
		}
		CHECK_FOR_INTERRUPTS();
		if (part->one_key)
		{
			if (get_one_key(cursor, part))
				return cursor->first.slot;
			continue;
		}
		wide_reader_seek(cursor->first.reader, &range);
		if (cursor->passed.len > 0)
			wide_reader_pass(cursor->first.reader,
							 (LsmSlice){(uint8 *) cursor->passed.data, cursor->passed.len});
		cursor->reading = wide_reader_next(cursor->first.reader, cursor->first.slot);
		if (cursor->reading)
			return cursor->first.slot;
	}
	return NULL;
}

/* ---- Merging ---- */

static WideLane *
lane_of(WideCursor *cursor, int part)
{
	int index = part % cursor->merge->width;

	return index == 0 ? &cursor->first : list_nth(cursor->lanes, index - 1);
}

/* Takes a part's lane from the part that has it, which keeps a copy of its key. */
static WideLane *
claim_lane(WideCursor *cursor, int part)
{
	WideLane *lane = lane_of(cursor, part);

	if (lane->part >= 0)
	{
		Head *head = &cursor->merge->heads[lane->part];

		if (head->saved_size <= head->key.len)
		{
			head->saved_size = Max(head->key.len + 1, 2 * head->saved_size);
			head->saved = MemoryContextAlloc(cursor->merge->context, head->saved_size);
		}
		head->key.data = memcpy(head->saved, head->key.data, head->key.len);
		head->saved[head->key.len] = 0;
	}
	lane->part = part;
	return lane;
}

/* Reads a part's next row into its lane, moving on through its spans. */
static bool
read_head(WideCursor *cursor, WideLane *lane)
{
	Head *head = &cursor->merge->heads[lane->part];

	while (!wide_reader_next(lane->reader, lane->slot))
	{
		if (++head->span == cursor->ranges.parts[lane->part].nspans)
		{
			lane->part = -1;
			return false;
		}

		LsmRange range = nth_range(cursor, lane->part, head->span);

		CHECK_FOR_INTERRUPTS();
		wide_reader_seek(lane->reader, &range);
	}

	const LsmRecord *record = wide_reader_record(lane->reader);

	head->key = (LsmSlice){record->key.data + record->partition_len,
						   record->key.len - record->partition_len};
	return true;
}

/* Gives a part a reader, from its start or from the key that it saved. */
static bool
seek_head(WideCursor *cursor, int part)
{
	const Head *head = &cursor->merge->heads[part];
	LsmRange range = nth_range(cursor, part, head->span);
	WideLane *lane = claim_lane(cursor, part);

	/* The zero after a saved key makes the least string that is greater. */
	if (head->key.len > 0 && cursor->options.reverse)
		range.upper = (LsmSlice){head->key.data, head->key.len + 1};
	else if (head->key.len > 0)
		range.lower = head->key;
	CHECK_FOR_INTERRUPTS();
	wide_reader_seek(lane->reader, &range);
	return read_head(cursor, lane);
}

/* The heap puts the greatest first. */
static int
compare_heads(Datum a, Datum b, void *arg)
{
	const WideCursor *cursor = arg;
	const Head *heads = cursor->merge->heads;
	int order = wide_bytes_compare(heads[DatumGetInt32(a)].key, heads[DatumGetInt32(b)].key);

	if (order == 0)
		return DatumGetInt32(b) - DatumGetInt32(a);
	return (order > 0) == cursor->options.reverse ? 1 : -1;
}

static void
add_lanes(WideCursor *cursor, int width)
{
	MemoryContext caller = MemoryContextSwitchTo(cursor->context);

	while (1 + list_length(cursor->lanes) < width)
	{
		WideLane *lane = palloc(sizeof(WideLane));

		lane->reader = wide_reader_begin(cursor->rel, cursor->snapshot, &cursor->options);
		lane->slot = MakeSingleTupleTableSlot(RelationGetDescr(cursor->rel), &TTSOpsVirtual);
		cursor->lanes = lappend(cursor->lanes, lane);
	}
	MemoryContextSwitchTo(caller);
}

static void
start_merge(WideCursor *cursor)
{
	int nparts = cursor->ranges.nparts;
	WideMerge *merge = palloc0(sizeof(WideMerge));

	cursor->merge = merge;
	merge->context = CurrentMemoryContext;
	merge->width = Min(nparts, wide_merge_width());
	merge->heads = palloc_extended(nparts * sizeof(Head), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	merge->heap = binaryheap_allocate(nparts, compare_heads, cursor);

	add_lanes(cursor, merge->width);
	for (int i = 0; i < merge->width; i++)
		lane_of(cursor, i)->part = -1;
	for (int part = 0; part < nparts; part++)
		if (seek_head(cursor, part))
			binaryheap_add_unordered(merge->heap, Int32GetDatum(part));
	binaryheap_build(merge->heap);
}

static TupleTableSlot *
next_merged(WideCursor *cursor)
{
	WideMerge *merge = cursor->merge;

	while (!binaryheap_empty(merge->heap))
	{
		int part = DatumGetInt32(binaryheap_first(merge->heap));
		WideLane *lane = lane_of(cursor, part);

		if (lane->part == part && !merge->given)
		{
			merge->given = true;
			cursor->giver = lane;
			return lane->slot;
		}
		if (merge->given ? read_head(cursor, lane) : seek_head(cursor, part))
			binaryheap_replace_first(merge->heap, Int32GetDatum(part));
		else
			binaryheap_remove_first(merge->heap);
		merge->given = false;
	}
	return NULL;
}

void
wide_cursor_start(WideCursor *cursor, WideRanges ranges, bool merged)
{
	cursor->ranges = ranges;
	cursor->part = 0;
	cursor->span = 0;
	cursor->reading = false;
	cursor->merge = NULL;
	cursor->giver = &cursor->first;
	if (merged && ranges.nparts > 1)
		start_merge(cursor);
}

TupleTableSlot *
wide_cursor_advance(WideCursor *cursor)
{
	return cursor->merge != NULL ? next_merged(cursor) : next_in_turn(cursor);
}

/* ---- Passing over rows ---- */

/* Sees to it that the later spans of the last row's part give none with a prefix. */
static void
pass_in_later_spans(WideCursor *cursor, LsmSlice prefix)
{
	const WidePart *part = &cursor->ranges.parts[cursor->part];

	if (cursor->span == 0 || part->partition.len == 0)
		return;
	if (prefix.len == part->partition.len)
	{
		cursor->part++;
		cursor->span = 0;
	}
	else
		appendBinaryStringInfo(empty_buffer(cursor, &cursor->passed), (const char *) prefix.data,
							   (int) prefix.len);
}

void
wide_cursor_pass(WideCursor *cursor, int nkeys)
{
	WideReader *reader = cursor->first.reader;
	LsmSlice prefix = wide_key_prefix(wide_table(cursor->rel),
									  wide_record_key(wide_reader_record(reader)), nkeys);

	Assert(cursor->merge == NULL);
	pass_in_later_spans(cursor, prefix);
	wide_reader_pass(reader, prefix);
}
