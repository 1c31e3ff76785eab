/*
 * cells.c
 *	  Forming, merging and deleting the cells of a row.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/jsonb.h"

#include "src/compat.h"
#include "src/row/cells.h"

static const WideColumn *
column_of(const WideTable *table, const LsmCell *cell)
{
	return cell->column >= 1 && cell->column <= table->natts ? &table->columns[cell->column - 1]
															 : NULL;
}

static bool
is_key_cell(const WideTable *table, const LsmCell *cell)
{
	const WideColumn *column = column_of(table, cell);

	return column != NULL && column->key_index >= 0;
}

/* Such a value stays for as long as its row does. */
static bool
is_bound_to_row(const WideTable *table, const LsmCell *cell)
{
	const WideColumn *column = column_of(table, cell);

	return column != NULL && cell->kind != LSM_CELL_NULL &&
		   (column->constrained || column->key_index >= 0 || cell->column == table->ttl_column);
}

WideCellList
wide_cell_list(const WideTable *table, const Bitmapset *attnums, bool statics, bool marker)
{
	WideCellList list = {.marker = marker, .columns = palloc(table->natts * sizeof(AttrNumber))};

	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];
		int key = column->key_index;

		if (key >= 0
				? !statics && wide_key_may_be_lossy(&table->keys[key])
				: !column->dropped && column->is_static == statics && bms_is_member(i + 1, attnums))
			list.columns[list.ncolumns++] = (AttrNumber) (i + 1);
	}
	return list;
}

void
wide_form_record(const WideTable *table, WideKey key, const TupleTableSlot *slot,
				 const WideCellList *list, const WideStamp *stamp, LsmCell *cells,
				 LsmRecord *record)
{
	LsmCell blank = {.column = WIDE_CELL_MARKER,
					 .kind = LSM_CELL_NULL,
					 .dated = stamp->dated,
					 .time = stamp->time,
					 .expiry = stamp->expiry};
	int ncells = 0;

	if (list->marker)
		cells[ncells++] = blank;
	for (int i = 0; i < list->ncolumns; i++)
	{
		int index = list->columns[i] - 1;
		const WideColumn *column = &table->columns[index];
		Datum value = slot->tts_values[index];

		if (column->key_index >= 0 && !wide_key_is_lossy(&table->keys[column->key_index], value))
			continue;
		cells[ncells] = blank;
		cells[ncells].column = list->columns[i];
		if (!slot->tts_isnull[index])
			wide_cell_set(&cells[ncells], &column->type, value);
		ncells++;
	}
	*record = (LsmRecord){.key = key.bytes,
						  .partition_len = key.partition_len,
						  .kind = LSM_PUT,
						  .xid = stamp->xid,
						  .cid = stamp->cid,
						  .time = stamp->time,
						  .expiry = stamp->expiry,
						  .ncells = ncells,
						  .cells = cells};
}

void
wide_finish_record(Relation rel, const WideTable *table, LsmRecord *record)
{
	int64 lifetime = wide_record_lifetime(table, record);
	Size size = 0;

	for (int i = 0; i < record->ncells; i++)
	{
		LsmCell *cell = &record->cells[i];

		if (cell->kind == LSM_CELL_BYTES)
			size += cell->len;
		if (cell->expiry < lifetime && is_bound_to_row(table, cell))
			cell->expiry = lifetime;
	}
	if (unlikely(size > WIDE_MAX_ROW_SIZE))
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("row is too big for wide table \"%s\"", RelationGetRelationName(rel)),
			errdetail("It has %zu bytes, and a row may have at most %d.", size, WIDE_MAX_ROW_SIZE),
			errtable(rel));

	int64 deadline = wide_record_deadline(table, record);

	record->kind = lifetime == PG_INT64_MIN ? LSM_DELETE : LSM_PUT;
	record->expiry = record->kind == LSM_DELETE ? LSM_NEVER : Min(lifetime, deadline);
}

/* The later write wins a tie, and any other between two that the clock timed. */
static bool
beats(const LsmCell *later, const LsmCell *earlier)
{
	return earlier == NULL || later->time >= earlier->time || (!later->dated && !earlier->dated);
}

/* A record with the head of another and room for cells, and for the special ones. */
static LsmRecord *
blank_record(const LsmRecord *head, const WideTable *table)
{
	LsmRecord *record = palloc(sizeof(LsmRecord) + (table->natts + 4) * sizeof(LsmCell));

	*record = *head;
	record->cells = (LsmCell *) (record + 1);
	record->ncells = 0;
	return record;
}

void
wide_set_cell(LsmRecord *record, LsmCell cell)
{
	int at = record->ncells;

	while (at > 0 && record->cells[at - 1].column >= cell.column)
		at--;
	if (at == record->ncells || record->cells[at].column != cell.column)
		memmove(record->cells + at + 1, record->cells + at,
				(record->ncells++ - at) * sizeof(LsmCell));
	record->cells[at] = cell;
}

/* Carries a cell of the old version over.  Those of a dead row keep only their times. */
static void
inherit(const WideTable *table, LsmRecord *record, LsmCell cell, bool live)
{
	const WideColumn *column = column_of(table, &cell);

	if (column != NULL ? column->dropped || (column->key_index >= 0 && !live)
					   : cell.column != WIDE_CELL_MARKER && cell.column != WIDE_CELL_DELETED)
		return;
	if (!live)
	{
		cell.kind = LSM_CELL_NULL;
		cell.expiry = cell.column == WIDE_CELL_MARKER ? PG_INT64_MIN : LSM_NEVER;
	}
	record->cells[record->ncells++] = cell;
}

LsmRecord *
wide_merge_records(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh, int64 now)
{
	LsmRecord *merged = blank_record(fresh, table);
	const LsmCell *deleted = old != NULL ? wide_record_cell(old, WIDE_CELL_DELETED) : NULL;
	bool live = wide_record_is_live(old, now);
	int nold = old != NULL ? old->ncells : 0;
	int next = 0;

	for (int i = 0; i <= fresh->ncells; i++)
	{
		const LsmCell *cell = i < fresh->ncells ? &fresh->cells[i] : NULL;

		/* How the key is spelt is up to the latest write. */
		for (; next < nold && (cell == NULL || old->cells[next].column < cell->column); next++)
			if (!is_key_cell(table, &old->cells[next]))
				inherit(table, merged, old->cells[next], live);
		if (cell == NULL)
			break;

		const LsmCell *rival =
			next < nold && old->cells[next].column == cell->column ? &old->cells[next] : NULL;

		if (!is_key_cell(table, cell) && !(beats(cell, rival) && beats(cell, deleted)))
			continue;
		merged->cells[merged->ncells] = *cell;
		if (rival != NULL)
		{
			merged->cells[merged->ncells].time = Max(cell->time, rival->time);
			next++;
		}
		merged->ncells++;
	}
	return merged;
}

int64
wide_latest_rival(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh,
				  bool only_dated)
{
	int64 latest = PG_INT64_MIN;

	for (int i = 0; old != NULL && i < old->ncells; i++)
	{
		const LsmCell *cell = &old->cells[i];

		if ((cell->dated || !only_dated) && !is_key_cell(table, cell) &&
			(fresh == NULL || cell->column == WIDE_CELL_DELETED ||
			 wide_record_cell(fresh, cell->column) != NULL))
			latest = Max(latest, cell->time);
	}
	return latest;
}

/* A delete that the clock's write has overridden must not beat the clock's later ones. */
LsmRecord *
wide_override_record(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh,
					 int64 now)
{
	LsmRecord *raised = wide_merge_records(table, NULL, fresh, now);
	int64 rival = wide_latest_rival(table, old, fresh, false);
	bool dated = false;

	for (int i = 0; i < raised->ncells; i++)
	{
		raised->cells[i].time = Max(raised->cells[i].time, rival);
		dated |= raised->cells[i].dated;
	}

	LsmRecord *merged = wide_merge_records(table, old, raised, now);

	for (int i = 0; i < merged->ncells && !dated; i++)
	{
		if (merged->cells[i].column == WIDE_CELL_DELETED || !wide_record_is_live(old, now))
			merged->cells[i].dated = false;
	}
	return merged;
}

bool
wide_same_value(const LsmCell *a, const LsmCell *b)
{
	LsmCellKind kind = a != NULL ? a->kind : LSM_CELL_NULL;

	if (kind != (b != NULL ? b->kind : LSM_CELL_NULL))
		return false;
	if (kind == LSM_CELL_BYTES)
		return a->len == b->len && memcmp(a->bytes, b->bytes, a->len) == 0;
	return kind == LSM_CELL_NULL || a->word == b->word;
}

/* NULL unless the record's attributes are a JSON object. */
static Jsonb *
attributes_of(const WideTable *table, const LsmRecord *record)
{
	const LsmCell *cell = wide_record_cell(record, table->attributes_column);
	WideRowSpace space = {.context = CurrentMemoryContext};

	if (cell == NULL || cell->kind == LSM_CELL_NULL)
		return NULL;

	Jsonb *value = DatumGetJsonbP(wide_cell_get(cell, &column_of(table, cell)->type, &space));

	return JB_ROOT_IS_OBJECT(value) ? value : NULL;
}

const LsmRecord *
wide_merge_attributes(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh)
{
	Jsonb *stored = attributes_of(table, old);
	Jsonb *added = attributes_of(table, fresh);

	if (stored == NULL || added == NULL)
		return fresh;

	LsmRecord *merged = blank_record(fresh, table);
	LsmCell cell = *wide_record_cell(fresh, table->attributes_column);

	merged->ncells = fresh->ncells;
	memcpy(merged->cells, fresh->cells, fresh->ncells * sizeof(LsmCell));
	wide_cell_set(&cell, &column_of(table, &cell)->type,
				  DirectFunctionCall2(jsonb_concat, JsonbPGetDatum(stored), JsonbPGetDatum(added)));
	wide_set_cell(merged, cell);
	return merged;
}

LsmRecord *
wide_delete_cells(const WideTable *table, WideKey key, const LsmRecord *old, const WideStamp *stamp)
{
	LsmRecord head = {.key = key.bytes,
					  .partition_len = key.partition_len,
					  .xid = stamp->xid,
					  .cid = stamp->cid,
					  .time = stamp->time};
	LsmCell deleted = {.column = WIDE_CELL_DELETED,
					   .kind = LSM_CELL_NULL,
					   .dated = stamp->dated,
					   .time = stamp->time,
					   .expiry = LSM_NEVER};
	LsmRecord *rest = blank_record(&head, table);
	bool live = wide_record_is_live(old, stamp->now);
	int nold = old != NULL ? old->ncells : 0;
	bool survives = false;

	for (int i = 0; i < nold && live; i++)
		survives |= !beats(&deleted, &old->cells[i]) &&
					wide_cell_gives_life(table, &old->cells[i]) &&
					old->cells[i].expiry > stamp->now;
	for (int i = 0; i < nold; i++)
		if (!beats(&deleted, &old->cells[i]) ||
			(survives && is_bound_to_row(table, &old->cells[i])))
			inherit(table, rest, old->cells[i], survives);

	if (wide_record_cell(rest, WIDE_CELL_DELETED) == NULL)
		wide_set_cell(rest, deleted);
	return rest;
}
