/*
 * range.c
 *	  Comparing ranges, and a range tombstone as a record.
 *
 *	key:	the partition, then 00 and the upper bound, or 01 if it has none
 *	cells:	0 the lower bound, with the time; in a run, 1 the reach and 2 the order;
 *			in a gate, 3 the last transaction that it admits
 */
#include "storage/record/range.h"

#define BOUNDED 0
#define UNBOUNDED 1

enum
{
	CELL_LOWER,
	CELL_REACH,
	CELL_ORDER,
	CELL_ADMITS
};

void
lsm_advance_past_prefix(LsmBuffer *key)
{
	while (key->len > 0 && key->data[key->len - 1] == 0xff)
		key->len--;
	if (key->len > 0)
		key->data[key->len - 1]++;
}

void
lsm_bounds_set(LsmBounds *bounds, const LsmRange *range)
{
	lsm_buffer_set(&bounds->lower, range->partition);
	lsm_put_bytes(&bounds->lower, range->lower.data, range->lower.len);
	lsm_buffer_set(&bounds->upper, range->partition);
	if (range->upper.data != NULL)
		lsm_put_bytes(&bounds->upper, range->upper.data, range->upper.len);
	else
		lsm_advance_past_prefix(&bounds->upper);
}

static bool
ends_after(const LsmRange *range, LsmSlice clustering)
{
	return range->upper.data == NULL || lsm_compare(clustering, range->upper) < 0;
}

bool
lsm_range_holds(const LsmRange *range, const LsmRecord *key)
{
	return ends_after(range, lsm_clustering(key)) &&
		   lsm_compare(lsm_clustering(key), range->lower) >= 0 &&
		   lsm_equal(range->partition, lsm_partition(key));
}

bool
lsm_range_overlaps(const LsmRange *a, const LsmRange *b)
{
	return lsm_equal(a->partition, b->partition) && ends_after(a, b->lower) &&
		   ends_after(b, a->lower);
}

bool
lsm_range_contains(const LsmRange *outer, const LsmRange *inner)
{
	return lsm_equal(outer->partition, inner->partition) &&
		   lsm_compare(outer->lower, inner->lower) <= 0 &&
		   (outer->upper.data == NULL ||
			(inner->upper.data != NULL && lsm_compare(inner->upper, outer->upper) <= 0));
}

static void
set_key(LsmBuffer *key, LsmSlice partition, LsmSlice upper)
{
	lsm_buffer_set(key, partition);
	lsm_put_byte(key, upper.data != NULL ? BOUNDED : UNBOUNDED);
	lsm_put_bytes(key, upper.data, upper.len);
}

LsmSlice
lsm_cover_search_key(LsmSlice partition, LsmSlice clustering, LsmBuffer *key)
{
	set_key(key, partition, clustering);
	if (clustering.data != NULL)
		lsm_put_byte(key, 0);
	return lsm_buffer_slice(key);
}

static LsmCell *
add_cell(LsmRecord *record, uint16_t column, LsmCellKind kind)
{
	LsmCell *cell = &record->cells[record->ncells++];

	*cell = (LsmCell){.column = column, .kind = kind, .time = record->time, .expiry = LSM_NEVER};
	return cell;
}

static void
add_bytes(LsmRecord *record, uint16_t column, LsmSlice bytes)
{
	LsmCell *cell = add_cell(record, column, LSM_CELL_BYTES);

	cell->bytes = bytes.len > 0 ? bytes.data : record->key.data;
	cell->len = (uint32_t) bytes.len;
}

static LsmRecord
blank_tombstone(const LsmRangeDelete *deletion, LsmSlice key, LsmCell *cells)
{
	return (LsmRecord){.key = key,
					   .partition_len = (uint32_t) deletion->range.partition.len,
					   .kind = LSM_DELETE,
					   .xid = deletion->xid,
					   .cid = deletion->cid,
					   .time = deletion->time,
					   .expiry = LSM_NEVER,
					   .cells = cells};
}

LsmRecord
lsm_cover_record(const LsmCover *cover, bool for_run, LsmBuffer *key, LsmCell *cells)
{
	const LsmRange *range = &cover->deletion.range;

	set_key(key, range->partition, range->upper);

	LsmRecord record = blank_tombstone(&cover->deletion, lsm_buffer_slice(key), cells);

	add_bytes(&record, CELL_LOWER, range->lower);
	cells[0].dated = cover->deletion.dated;
	if (for_run)
	{
		add_bytes(&record, CELL_REACH, cover->reach);
		add_cell(&record, CELL_ORDER, LSM_CELL_INT)->word = (int64_t) cover->order;
	}
	if (cover->admits != 0)
		add_cell(&record, CELL_ADMITS, LSM_CELL_INT)->word = (int64_t) cover->admits;
	return record;
}

static bool
read_cell(const LsmCell *cell, LsmCover *cover)
{
	if (cell->column > CELL_ADMITS ||
		cell->kind != (cell->column <= CELL_REACH ? LSM_CELL_BYTES : LSM_CELL_INT) ||
		(cell->kind == LSM_CELL_BYTES && cell->len > LSM_MAX_KEY_SIZE))
		return false;
	if (cell->column == CELL_LOWER)
		cover->deletion.range.lower = lsm_slice(cell->bytes, cell->len);
	else if (cell->column == CELL_REACH)
		cover->reach = lsm_slice(cell->bytes, cell->len);
	else if (cell->column == CELL_ORDER)
		cover->order = (uint64_t) cell->word;
	else
		cover->admits = (LsmXid) cell->word;
	return true;
}

bool
lsm_cover_read(const LsmRecord *record, LsmCover *cover)
{
	LsmSlice end = lsm_clustering(record);

	if (record->ncells == 0 || record->cells[0].column != CELL_LOWER || end.len == 0 ||
		end.data[0] != (end.len == 1 ? UNBOUNDED : BOUNDED))
		return false;
	*cover = (LsmCover){.deletion = {.range = {.partition = lsm_partition(record)},
									 .xid = record->xid,
									 .cid = record->cid,
									 .time = record->time,
									 .dated = record->cells[0].dated}};
	if (end.len > 1)
		cover->deletion.range.upper = lsm_slice(end.data + 1, end.len - 1);
	for (int i = 0; i < record->ncells; i++)
		if (!read_cell(&record->cells[i], cover))
			return false;
	return true;
}

void
lsm_cover_keep(LsmCover *cover, LsmArena *arena)
{
	LsmRange *range = &cover->deletion.range;
	LsmSlice *parts[] = {&range->partition, &range->lower, &range->upper};
	uint8_t *to = lsm_env_alloc(arena, parts[0]->len + parts[1]->len + parts[2]->len);

	for (int i = 0; i < 3; i++)
		if (parts[i]->len > 0)
		{
			parts[i]->data = memcpy(to, parts[i]->data, parts[i]->len);
			to += parts[i]->len;
		}
	cover->reach = lsm_slice(NULL, 0);
}

LsmRecord
lsm_cover_tombstone(const LsmCover *cover, const LsmRecord *key, LsmCell *cell)
{
	LsmRecord record = blank_tombstone(&cover->deletion, key->key, cell);

	add_cell(&record, LSM_CELL_DELETED, LSM_CELL_NULL)->dated = cover->deletion.dated;
	return record;
}
