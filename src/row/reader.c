/*
 * reader.c
 *	  Turning the records of a scan into tuples.
 *
 * What a partition's rows share, its key columns and its statics, is decoded
 * once into a template that each of them starts from.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "pgstat.h"

#include "src/catalog/snapshot.h"
#include "src/host/maintain.h"
#include "src/host/statistics.h"
#include "src/host/store.h"
#include "src/host/visibility.h"
#include "src/row/missing.h"
#include "src/row/reader.h"
#include "src/row/writer.h"
#include "src/settings.h"
#include "src/types/clock.h"

struct WideReader
{
	const WideTable *table;
	WideStore *store;
	int64 nread; /* rows, for the cumulative statistics */
	uint64 nseeks;
	WideVisibility visibility;
	WideReadOptions options;
	LsmScan *scan;
	LsmScan *side_scan; /* for statics; NULL if none are wanted */
	LsmProjection projection;
	bool *wanted;		   /* by attnum - 1 */
	int nkeys;			   /* key columns up to the last that is wanted */
	bool tracks_partition; /* something in the template depends on it */
	bool lone_statics;	   /* for this range */
	int known_natts;	   /* the columns that the snapshot knows of */
	WideRecordRoom room;

	const LsmRecord *record;
	bool hurried;	/* rows need no more than their columns decoded */
	int nfollowing; /* records after that one, taken from the scan */
	MemoryContext row_context;
	WideRowSpace row_space;

	StringInfoData partition; /* that the rest is about */
	MemoryContext partition_context;
	const LsmRecord *statics;
	Datum *values;
	bool *nulls;
};

/* Lists the cells to read, and returns whether any static is wanted. */
static bool
choose_columns(WideReader *reader)
{
	const WideTable *table = reader->table;
	bool all = reader->options.all_columns || reader->options.complete;
	uint16 *columns = palloc((table->natts + 1) * sizeof(uint16));
	bool statics = false;

	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];
		int key = column->key_index;

		reader->nulls[i] = true;
		reader->wanted[i] =
			!column->dropped && (all || bms_is_member(i + 1, reader->options.columns));
		if (!reader->wanted[i])
			continue;
		statics |= column->is_static;
		reader->nkeys = Max(reader->nkeys, key + 1);
		reader->tracks_partition |= key >= 0 && key < table->npartition;
		if (key >= 0 ? wide_key_may_be_lossy(&table->keys[key]) : !column->is_static)
			columns[reader->projection.ncolumns++] = i + 1;
	}
	if (table->is_view)
		columns[reader->projection.ncolumns++] = WIDE_CELL_BIRTH;
	reader->projection.columns = columns;
	return statics;
}

static MemoryContext
small_context(const char *name)
{
	return AllocSetContextCreateInternal(CurrentMemoryContext, name, ALLOCSET_SMALL_SIZES);
}

WideReader *
wide_reader_begin(Relation rel, Snapshot snapshot, const WideReadOptions *options)
{
	WideReader *reader = palloc0(sizeof(WideReader));
	const WideTable *table = wide_table(rel);
	LsmArena *arena = wide_arena(CurrentMemoryContext);

	reader->table = table;
	reader->store = wide_store_open(rel, AccessShareLock);
	reader->options = *options;
	reader->values = palloc0(table->natts * (sizeof(Datum) + 2 * sizeof(bool)));
	reader->nulls = (bool *) (reader->values + table->natts);
	reader->wanted = reader->nulls + table->natts;
	reader->row_context = small_context("wide row");
	wide_see_snapshot(&reader->visibility, snapshot, reader->store->rel);
	reader->row_space =
		(WideRowSpace){.context = CurrentMemoryContext, .now = reader->visibility.view.now};

	LsmScanOptions scan = {.view = &reader->visibility.view};

	if (choose_columns(reader) || (options->lone_statics && table->has_statics))
	{
		reader->side_scan = lsm_scan_create(reader->store->db, arena, &scan);
		reader->tracks_partition = true;
	}
	if (reader->tracks_partition)
		reader->partition_context = small_context("wide partition");

	reader->room.context = CurrentMemoryContext;
	wide_check_store_in_snapshot(rel, table, snapshot);
	reader->known_natts =
		table->has_filled ? wide_check_known_columns(rel, snapshot, reader->wanted) : table->natts;
	reader->hurried =
		options->rows_only && !options->complete && !table->has_statics && !table->is_view;
	scan.skip_bare = reader->hurried && table->nkeys > table->npartition;
	scan.keyless = reader->hurried && reader->nkeys == 0;
	scan.reverse = options->reverse;
	if (!options->complete)
		scan.projection = reader->projection;
	reader->scan = lsm_scan_create(reader->store->db, arena, &scan);
	return reader;
}

void
wide_reader_end(WideReader *reader)
{
	wide_count_rows_read(reader->store, reader->nread);
	wide_note_detours(reader->table->relid, reader->store,
					  lsm_detours(lsm_scan_stats(reader->scan), reader->nseeks));
	wide_store_close(reader->store);
}

/*
 * A standby without feedback cannot keep the primary from purging what an old
 * snapshot still sees.  A purge ahead of the clock shows only that clocks differ.
 */
static void
check_not_purged(const WideReader *reader)
{
	int64 purged = lsm_scan_now(reader->scan);

	if (unlikely(purged > reader->visibility.view.now) && IsolationUsesXactSnapshot() &&
		purged <= wide_statement_time() + wide_clock_offset)
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to a purge of expired rows"),
				errhint("On a standby, turn hot_standby_feedback on."));
}

static void
begin_read(WideReader *reader)
{
	reader->nfollowing = 0;
	reader->nseeks++;
	pgstat_count_heap_scan(reader->store->rel);
	wide_drain_before(reader->visibility.own_before);
}

void
wide_reader_seek(WideReader *reader, const LsmRange *range)
{
	bool in_partition = range->partition.len > 0;
	LsmRange rows = *range;

	reader->lone_statics = reader->options.lone_statics && reader->table->has_statics &&
						   !(in_partition && (range->lower.len > 0 || range->upper.data != NULL));
	if (in_partition && rows.lower.len == 0 && reader->table->has_statics && !reader->lone_statics)
		rows.lower = wide_rows_of(range->partition).lower;

	begin_read(reader);
	wide_predicate_lock_range(reader->store->rel, range, reader->visibility.snapshot);
	wide_store_check(reader->store, lsm_scan_seek(reader->scan, &rows));
	check_not_purged(reader);
}

/* Decodes the wanted ones among the key columns from first to before end. */
static inline void
decode_key(const WideReader *reader, int first, int end, const uint8 *at, Datum *values,
		   bool *nulls)
{
	const uint8 *limit = reader->record->key.data + reader->record->key.len;

	for (int i = first; i < end; i++)
	{
		const WideKeyColumn *column = &reader->table->keys[i];
		int index = column->attnum - 1;

		if (reader->wanted[index])
		{
			values[index] = wide_key_read(column, &at, limit);
			nulls[index] = false;
		}
		else
			wide_key_skip(column, &at, limit);
	}
}

static void
read_statics(WideReader *reader)
{
	WideKey key = wide_bare_key(wide_record_key(reader->record));
	LsmRecord bare = {.key = key.bytes, .partition_len = key.partition_len};
	WideRowSpace space = {.context = CurrentMemoryContext, .now = reader->row_space.now};
	const LsmRecord *statics;

	wide_predicate_lock_row(reader->store->rel, &bare, reader->visibility.snapshot);
	wide_store_check(reader->store,
					 lsm_scan_get(reader->side_scan, key.bytes, key.partition_len, &statics));
	if (unlikely(reader->known_natts < reader->table->natts))
	{
		bare.time = reader->record->time;
		bare.expiry = LSM_NEVER;
		statics = wide_supply_statics(reader->table, reader->known_natts, statics ? statics : &bare,
									  &(WideRecordRoom){.context = CurrentMemoryContext});
	}
	reader->statics = wide_copy_record(statics);

	for (int i = 0; i < reader->table->natts; i++)
	{
		const WideColumn *column = &reader->table->columns[i];

		if (!column->is_static || !reader->wanted[i])
			continue;

		const LsmCell *cell = statics ? wide_record_cell(reader->statics, i + 1) : NULL;

		reader->nulls[i] = cell == NULL || cell->kind == LSM_CELL_NULL;
		if (!reader->nulls[i])
			reader->values[i] = wide_cell_get(cell, &column->type, &space);
	}
}

static pg_noinline void
enter_partition(WideReader *reader)
{
	const LsmRecord *record = reader->record;

	reader->partition.len = 0;
	MemoryContextReset(reader->partition_context);

	MemoryContext caller = MemoryContextSwitchTo(reader->partition_context);

	decode_key(reader, 0, Min(reader->nkeys, reader->table->npartition),
			   record->key.data + LSM_TOKEN_SIZE, reader->values, reader->nulls);
	if (reader->side_scan != NULL)
		read_statics(reader);
	MemoryContextSwitchTo(caller);
	wide_note_partition(&reader->partition, wide_record_key(record), reader->room.context);
}

static inline void
store_projection(WideReader *reader, TupleTableSlot *slot)
{
	const WideTable *table = reader->table;
	const LsmRecord *record = reader->record;
	Datum *values = slot->tts_values;
	bool *nulls = slot->tts_isnull;

	if (unlikely(TTS_SHOULDFREE(slot)))
		ExecClearTuple(slot);
	for (int i = 0, natts = table->natts; i < natts; i++)
	{
		values[i] = reader->values[i];
		nulls[i] = reader->nulls[i];
	}
	if (record->key.len > record->partition_len)
		decode_key(reader, table->npartition, reader->nkeys,
				   record->key.data + record->partition_len, values, nulls);

	wide_row_space_reset(&reader->row_space);
	for (int i = 0, ncells = record->ncells; i < ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];
		int index = cell->column - 1;

		if (cell->kind > LSM_CELL_NULL)
		{
			values[index] = wide_cell_get(cell, &table->columns[index].type, &reader->row_space);
			nulls[index] = false;
		}
	}
	if (TTS_EMPTY(slot))
		ExecStoreVirtualTuple(slot);
}

static inline void
track_partition(WideReader *reader)
{
	if (reader->tracks_partition &&
		!wide_is_noted(&reader->partition, wide_record_key(reader->record)))
		enter_partition(reader);
}

static void
store_row(WideReader *reader, TupleTableSlot *slot)
{
	track_partition(reader);
	if (!reader->row_context->isReset)
		MemoryContextReset(reader->row_context);

	MemoryContext caller = MemoryContextSwitchTo(reader->row_context);

	if (reader->options.complete)
		wide_record_to_slot_at(reader->table, reader->record, reader->statics,
							   reader->row_space.now, slot);
	else
		store_projection(reader, slot);
	MemoryContextSwitchTo(caller);
}

static bool
partition_has_rows(WideReader *reader)
{
	LsmRange rows = wide_rows_of(reader->record->key);
	const LsmRecord *first;

	wide_store_check(reader->store, lsm_scan_seek(reader->side_scan, &rows));
	wide_store_check(reader->store, lsm_scan_next(reader->side_scan, &first));
	return first != NULL;
}

/* The engine's records are its own, but it decodes their cells anew for each. */
static inline void
supply_missing(WideReader *reader, const LsmRecord *records, int count)
{
	const WideTable *table = reader->table;

	if (likely(table->nmissing == 0) || count == 0)
		return;
	if (reader->options.complete)
		reader->record = wide_supply_missing(table, table->natts, records, &reader->room);
	else if (reader->hurried || !wide_is_statics(table, wide_record_key(records)))
		wide_supply_projected(table, unconstify(LsmRecord *, records), count);
}

static inline bool
advance(WideReader *reader)
{
	do
	{
		wide_store_check(reader->store, lsm_scan_next(reader->scan, &reader->record));
		if (reader->record == NULL)
			return false;
	} while (!reader->hurried &&
			 unlikely(wide_is_statics(reader->table, wide_record_key(reader->record))) &&
			 (!reader->lone_statics || partition_has_rows(reader)));
	supply_missing(reader, reader->record, 1);
	return true;
}

static inline bool
is_unborn(const WideReader *reader)
{
	if (!reader->table->is_view)
		return false;

	const LsmCell *birth = wide_record_cell(reader->record, WIDE_CELL_BIRTH);

	return birth != NULL && birth->kind != LSM_CELL_ABSENT &&
		   birth->expiry > lsm_scan_now(reader->scan);
}

/* The slot has the row before, and nothing but cells is wanted. */
static inline void
replace_cells(WideReader *reader, TupleTableSlot *slot)
{
	const LsmCell *cell = reader->record->cells;

	wide_row_space_reset(&reader->row_space);
	for (const LsmCell *end = cell + reader->record->ncells; cell < end; cell++)
	{
		int index = cell->column - 1;

		slot->tts_isnull[index] = cell->kind <= LSM_CELL_NULL;
		if (cell->kind > LSM_CELL_NULL)
			slot->tts_values[index] =
				wide_cell_get(cell, &reader->table->columns[index].type, &reader->row_space);
	}
}

static pg_noinline bool
next_from_scan(WideReader *reader, TupleTableSlot *slot)
{
	while (advance(reader))
	{
		if (!is_unborn(reader))
		{
			if (reader->hurried)
				reader->nfollowing = lsm_scan_take_rest(reader->scan);
			reader->nread += 1 + reader->nfollowing;
			supply_missing(reader, reader->record + 1, reader->nfollowing);
			store_row(reader, slot);
			return true;
		}
		CHECK_FOR_INTERRUPTS();
	}
	return false;
}

bool
wide_reader_next(WideReader *reader, TupleTableSlot *slot)
{
	if (reader->nfollowing == 0)
		return next_from_scan(reader, slot);
	reader->nfollowing--;
	reader->record++;
	if (reader->nkeys > 0 || TTS_EMPTY(slot) || TTS_SHOULDFREE(slot))
		store_row(reader, slot);
	else
		replace_cells(reader, slot);
	return true;
}

const LsmRecord *
wide_reader_next_record(WideReader *reader)
{
	if (advance(reader))
		track_partition(reader);
	return reader->record;
}

bool
wide_reader_get(WideReader *reader, WideKey key, TupleTableSlot *slot)
{
	LsmRecord wanted = {.key = key.bytes, .partition_len = key.partition_len};

	begin_read(reader);
	wide_predicate_lock_row(reader->store->rel, &wanted, reader->visibility.snapshot);
	wide_store_check(reader->store,
					 lsm_scan_get(reader->scan, key.bytes, key.partition_len, &reader->record));
	check_not_purged(reader);
	if (reader->record == NULL || is_unborn(reader))
		return false;
	supply_missing(reader, reader->record, 1);
	store_row(reader, slot);
	reader->nread++;
	return true;
}

void
wide_reader_pass(WideReader *reader, LsmSlice prefix)
{
	while (reader->nfollowing > 0 && reader->record[1].key.len >= prefix.len &&
		   memcmp(reader->record[1].key.data, prefix.data, prefix.len) == 0)
	{
		reader->nfollowing--;
		reader->record++;
	}
	lsm_scan_pass(reader->scan, prefix);
}

void
wide_reader_demand(WideReader *reader, const LsmDemand *demands, int count)
{
	lsm_scan_demand(reader->scan, demands, count);
}

/* Statics come first in a partition, and are no row.  Nor need a view's record be one. */
void
wide_reader_slab(WideReader *reader, bool one_partition, LsmSlab *slab)
{
	slab->count = 0;
	if (!reader->table->is_view)
		wide_store_check(
			reader->store,
			lsm_scan_slab(reader->scan, one_partition || reader->table->has_statics, slab));
	reader->nread += slab->count;
}

void
wide_reader_keep(WideReader *reader, const LsmMask *rows)
{
	lsm_scan_keep(reader->scan, rows);
}

void
wide_reader_check(WideReader *reader, LsmStatus status)
{
	wide_store_check(reader->store, status);
}

const LsmRecord *
wide_reader_record(const WideReader *reader)
{
	return reader->record;
}

const LsmRecord *
wide_reader_statics(const WideReader *reader)
{
	return reader->statics;
}

const LsmScanStats *
wide_reader_stats(const WideReader *reader)
{
	return lsm_scan_stats(reader->scan);
}
