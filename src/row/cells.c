/*
 * cells.c
 *	  Forming, merging and deleting the cells of a row.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/jsonb.h"

#include "src/compat.h"
#include "src/row/cells.h"
#include "src/types/clock.h"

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
		if (lifetime > PG_INT64_MIN && is_bound_to_row(table, cell))
		{
			cell->expiry = Max(cell->expiry, lifetime);
			if (unlikely(wide_cell_is_stamped(cell, &column_of(table, cell)->type)))
				wide_cell_level_expiries(cell, &column_of(table, cell)->type, wide_now());
		}
		if (table->feeds != NIL && cell->kind == LSM_CELL_BYTES && column_of(table, cell) != NULL)
			wide_cell_spend_elements(cell, &column_of(table, cell)->type, wide_now());
	}
	if (unlikely(record->ncells > LSM_MAX_CELLS))
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("row of wide table \"%s\" has too many collections that were changed in part",
				   RelationGetRelationName(rel)),
			errdetail("Each counts as two cells, and a row may have at most %d.", LSM_MAX_CELLS),
			errtable(rel));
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

/* A delete wins a tie by either rule. */
static bool
is_deleted_by(const LsmCell *cell, const LsmCell *deleted)
{
	return wide_precedence(deleted, cell, false, 0) > 0;
}

/* A record with the head of another and room for cells, their histories and the special ones. */
static LsmRecord *
blank_record(const LsmRecord *head, const WideTable *table)
{
	LsmRecord *record = palloc(sizeof(LsmRecord) + (2 * table->natts + 4) * sizeof(LsmCell));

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

	int replaced = at < record->ncells && record->cells[at].column == cell.column;
	int added = cell.kind != LSM_CELL_ABSENT;

	memmove(record->cells + at + added, record->cells + at + replaced,
			(record->ncells - at - replaced) * sizeof(LsmCell));
	record->ncells += added - replaced;
	if (added)
		record->cells[at] = cell;
}

/* A cell of a dead row keeps only its time. */
static LsmCell
as_inherited(LsmCell cell, bool live)
{
	if (!live && cell.column < WIDE_CELL_HISTORY)
	{
		cell.kind = LSM_CELL_NULL;
		cell.expiry = cell.column == WIDE_CELL_MARKER ? PG_INT64_MIN : LSM_NEVER;
	}
	return cell;
}

/* Carries a cell of the old version over. */
static void
inherit(const WideTable *table, LsmRecord *record, LsmCell cell, bool live)
{
	int attnum = cell.column > WIDE_CELL_HISTORY ? cell.column - WIDE_CELL_HISTORY : cell.column;
	const WideColumn *column = column_of(table, &(LsmCell){.column = attnum});

	if (column != NULL ? !column->dropped && (column->key_index < 0 || live)
					   : cell.column == WIDE_CELL_MARKER || cell.column == WIDE_CELL_DELETED)
		record->cells[record->ncells++] = as_inherited(cell, live);
}

typedef struct Merge
{
	const WideTable *table;
	const WideMergeRules *rules;	 /* or NULL */
	const WideMergeRules *tie_rules; /* the same, unless the write overrides */
	int64 now;
	int64 lost_to;

	const LsmRecord *old;
	const LsmCell *deleted;
	bool live;
	LsmRecord *histories; /* those that change, or NULL */
} Merge;

static void
change_history(Merge *merge, int attnum, LsmCell history)
{
	if (merge->histories == NULL)
		merge->histories = blank_record(&(LsmRecord){0}, merge->table);
	history.column = WIDE_CELL_HISTORY + attnum;
	merge->histories->cells[merge->histories->ncells++] = history;
}

static bool
is_merged_by_element(const Merge *merge, const LsmCell *cell, const LsmCell *rival)
{
	const WideMergeRules *rules = merge->rules;

	if (rules == NULL || !bms_is_member(cell->column, rules->collections))
		return false;
	return bms_is_member(cell->column, rules->edited) ||
		   (rival != NULL && rival->time >= cell->time && (rival->dated || cell->dated));
}

static LsmCell
merge_elements(Merge *merge, const LsmCell *cell, const LsmCell *rival)
{
	const LsmCell *history =
		rival != NULL ? wide_record_cell(merge->old, WIDE_CELL_HISTORY + cell->column) : NULL;
	WideElementMerge elements = {
		.type = &column_of(merge->table, cell)->type,
		.write = *cell,
		.deleted = merge->deleted,
		.breaks_ties = merge->tie_rules != NULL && merge->tie_rules->compare != NULL,
		.now = merge->now,
		.cell = rival != NULL ? as_inherited(*rival, merge->live) : (LsmCell){0},
		.history = history != NULL ? *history : (LsmCell){0},
		.lost_to = merge->lost_to};

	merge->rules->merge(merge->rules, &elements);
	merge->lost_to = elements.lost_to;
	change_history(merge, cell->column, elements.history);
	elements.cell.column = cell->column;
	return elements.cell;
}

static bool
wins(Merge *merge, const LsmCell *cell, const LsmCell *rival)
{
	if (rival == NULL || wide_cell_wins(merge->table, merge->tie_rules, cell, rival, merge->now))
		return true;
	merge->lost_to = Max(merge->lost_to, rival->time);
	return false;
}

/* What a fresh cell makes of its column, or an absent cell if the old one stays. */
static LsmCell
merge_cell(Merge *merge, const LsmCell *cell, const LsmCell *rival)
{
	if (is_merged_by_element(merge, cell, rival))
		return merge_elements(merge, cell, rival);
	if (!is_key_cell(merge->table, cell) &&
		!(wins(merge, cell, rival) && wins(merge, cell, merge->deleted)))
		return (LsmCell){0};

	LsmCell winner = *cell;

	if (rival == NULL)
		return winner;
	winner.time = Max(cell->time, rival->time);
	if (merge->old->cells[merge->old->ncells - 1].column > WIDE_CELL_HISTORY &&
		column_of(merge->table, cell) != NULL)
		change_history(merge, cell->column, (LsmCell){0});
	return winner;
}

static LsmRecord *
merge_records(Merge *merge, const LsmRecord *old, const LsmRecord *fresh)
{
	const WideTable *table = merge->table;
	LsmRecord *merged = blank_record(fresh, table);
	int nold = old != NULL ? old->ncells : 0;
	int next = 0;

	merge->old = old;
	merge->deleted = old != NULL ? wide_record_cell(old, WIDE_CELL_DELETED) : NULL;
	merge->live = wide_record_is_live(old, merge->now);
	for (int i = 0; i <= fresh->ncells; i++)
	{
		const LsmCell *cell = i < fresh->ncells ? &fresh->cells[i] : NULL;

		/* How the key is spelt is up to the latest write. */
		for (; next < nold && (cell == NULL || old->cells[next].column < cell->column); next++)
			if (!is_key_cell(table, &old->cells[next]))
				inherit(table, merged, old->cells[next], merge->live);
		if (cell == NULL)
			break;

		bool has_rival = next < nold && old->cells[next].column == cell->column;
		LsmCell result = merge_cell(merge, cell, has_rival ? &old->cells[next] : NULL);

		if (result.kind == LSM_CELL_ABSENT)
			continue;
		merged->cells[merged->ncells++] = result;
		next += has_rival;
	}
	for (int i = 0; merge->histories != NULL && i < merge->histories->ncells; i++)
		wide_set_cell(merged, merge->histories->cells[i]);
	return merged;
}

LsmRecord *
wide_merge_records(const WideTable *table, const LsmRecord *old, const LsmRecord *fresh, int64 now)
{
	return merge_records(&(Merge){.table = table, .now = now}, old, fresh);
}

LsmRecord *
wide_merge_by_rules(const WideTable *table, const WideMergeRules *rules, const LsmRecord *old,
					const LsmRecord *fresh, int64 now, int64 *lost_to)
{
	Merge merge = {
		.table = table, .rules = rules, .tie_rules = rules, .now = now, .lost_to = PG_INT64_MIN};
	LsmRecord *merged = merge_records(&merge, old, fresh);

	*lost_to = merge.lost_to;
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
wide_override_record(const WideTable *table, const WideMergeRules *rules, const LsmRecord *old,
					 const LsmRecord *fresh, int64 now)
{
	LsmRecord *raised = wide_merge_records(table, NULL, fresh, now);
	int64 rival = wide_latest_rival(table, old, fresh, false);
	bool dated = false;

	for (int i = 0; i < raised->ncells; i++)
	{
		raised->cells[i].time = Max(raised->cells[i].time, rival);
		dated |= raised->cells[i].dated;
	}

	LsmRecord *merged =
		merge_records(&(Merge){.table = table, .rules = rules, .now = now}, old, raised);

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
	WideRowSpace space = {.context = CurrentMemoryContext, .now = wide_now()};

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

/* What a delete leaves of a cell that is later than it, though some of its elements may not be. */
static LsmCell
later_elements(const WideTable *table, LsmCell cell, const LsmCell *deleted)
{
	const WideColumn *column = column_of(table, &cell);

	if (column == NULL || !wide_cell_is_stamped(&cell, &column->type))
		return cell;

	WideCompound compound = wide_compound_get(&cell, &column->type, PG_INT64_MIN);

	for (int i = 0; i < compound.count; i++)
		if (is_deleted_by(&compound.stamps[i], deleted))
			compound.stamps[i].kind = LSM_CELL_NULL;
	wide_compound_set(&cell, &column->type, wide_compound_prune(compound, &column->type));
	return cell;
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

	for (int i = 0; i < nold && live && !survives; i++)
	{
		if (is_deleted_by(&old->cells[i], &deleted))
			continue;

		LsmCell left = later_elements(table, old->cells[i], &deleted);

		survives = wide_cell_gives_life(table, &left) && left.expiry > stamp->now;
	}
	for (int i = 0; i < nold; i++)
	{
		const LsmCell *cell = &old->cells[i];

		if (survives && is_bound_to_row(table, cell))
			inherit(table, rest, *cell, true);
		else if (!is_deleted_by(cell, &deleted))
			inherit(table, rest, later_elements(table, *cell, &deleted), survives);
	}

	if (wide_record_cell(rest, WIDE_CELL_DELETED) == NULL)
		wide_set_cell(rest, deleted);
	return rest;
}
