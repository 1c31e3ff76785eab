/*
 * statics.c
 *	  Keeping the constraints that read static columns true of every row.
 *
 * A write checks only its own row, but a static shows on all of its partition's.
 * So when a constrained static has changed, the partition's rows are checked and
 * their generated columns computed again.  That waits for the statement's end,
 * since the statement may be on its way to change those rows too.
 *
 * Such a static must not expire under a row either, so it lasts as long as the
 * longest-lived row that has been written with it.
 *
 * Every writer of the table locks a partition's statics before its rows, so the
 * rows that are found here are all committed or our own, and no others can come.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/exec/statics.h"
#include "src/host/store.h"
#include "src/row/batch.h"
#include "src/row/cells.h"
#include "src/types/clock.h"

/* How many of a partition's rows must be looked at. */
typedef enum Reach
{
	REACH_NO_ROW,
	REACH_ANY_ROW, /* what holds for one holds for all */
	REACH_ALL_ROWS
} Reach;

/* What is owed to one partition. */
typedef struct Debt
{
	StringInfoData key;
	Reach reach;
	int64 expiry; /* the statics must last until then */
} Debt;

typedef struct Keeper
{
	WideObserver observer;
	Relation rel;
	const WideTable *table;
	bool checks;
	bool settling;
	MemoryContext context;

	Debt debt;		 /* to the partition that was last written */
	LsmBatch *debts; /* to those before it, or NULL; a key is the bare one and a serial number */
	uint64 ndebts;
	WideWriter *writer; /* while settling */
} Keeper;

static bool
is_kept(const WideTable *table, int attnum)
{
	return attnum >= 1 && attnum <= table->natts && table->columns[attnum - 1].is_static &&
		   table->columns[attnum - 1].constrained;
}

static void
open_debt(Debt *debt, WideKey key)
{
	wide_note_partition(&debt->key, key, CurrentMemoryContext);
	debt->reach = REACH_NO_ROW;
	debt->expiry = PG_INT64_MIN;
}

/* A debt is filed as a record, with its reach in place of a time. */
static void
file_debt(Keeper *keeper)
{
	Debt *debt = &keeper->debt;
	uint32 partition_len = debt->key.len;

	if (partition_len == 0)
		return;
	if (keeper->debts == NULL)
		keeper->debts = lsm_batch_create(wide_arena(keeper->context));
	appendBinaryStringInfo(&debt->key, (const char *) &keeper->ndebts, sizeof(keeper->ndebts));
	keeper->ndebts++;
	wide_batch_add(keeper->debts,
				   &(LsmRecord){.key = {(const uint8 *) debt->key.data, debt->key.len},
								.partition_len = partition_len,
								.kind = LSM_PUT,
								.time = debt->reach,
								.expiry = debt->expiry},
				   work_mem);
	resetStringInfo(&debt->key);
}

static const LsmCell *
value_of(const LsmRecord *statics, int attnum)
{
	const LsmCell *cell =
		wide_record_is_live(statics, wide_now()) ? wide_record_cell(statics, attnum) : NULL;

	return cell != NULL && cell->kind != LSM_CELL_NULL ? cell : NULL;
}

/* The old value outlasted every row, so but in an ALTER its expiry spares us a look at theirs. */
static void
statics_changed(Keeper *keeper, const LsmRecord *before, const LsmRecord *after)
{
	Debt *debt = &keeper->debt;

	for (int attnum = 1; attnum <= keeper->table->natts; attnum++)
	{
		if (!is_kept(keeper->table, attnum))
			continue;

		const LsmCell *old = value_of(before, attnum);
		const LsmCell *fresh = value_of(after, attnum);

		if (keeper->checks && (fresh == NULL || !wide_same_value(old, fresh)))
			debt->reach = Max(debt->reach, REACH_ANY_ROW);
		if (keeper->checks && keeper->table->statics_bind_rows && !wide_same_value(old, fresh))
			debt->reach = REACH_ALL_ROWS;
		if (fresh != NULL && (old == NULL || !keeper->checks) && fresh->expiry != LSM_NEVER)
			debt->reach = REACH_ALL_ROWS;
		if (fresh != NULL && old != NULL)
			debt->expiry = Max(debt->expiry, old->expiry);
	}
}

static void
changed(WideObserver *observer, const LsmRecord *before, const LsmRecord *after)
{
	Keeper *keeper = (Keeper *) observer;
	WideKey key = wide_record_key(after);

	if (keeper->settling)
		return;
	if (!wide_is_noted(&keeper->debt.key, key))
	{
		file_debt(keeper);
		open_debt(&keeper->debt, key);
	}
	if (wide_is_statics(keeper->table, key))
		statics_changed(keeper, before, after);
	else if (after->kind == LSM_PUT)
		keeper->debt.expiry = Max(keeper->debt.expiry, after->expiry);
}

static bool
visit_row(void *arg, const LsmRecord *row, const LsmRecord *statics)
{
	Keeper *keeper = arg;

	keeper->debt.expiry = Max(keeper->debt.expiry, row->expiry);
	if (keeper->checks)
		wide_writer_recheck(keeper->writer, row, statics);
	return keeper->debt.reach == REACH_ALL_ROWS;
}

static void
settle(Keeper *keeper)
{
	const Debt *debt = &keeper->debt;
	WideKey key = {{(const uint8 *) debt->key.data, debt->key.len}, debt->key.len};
	bool prolonged = false;

	if (debt->key.len == 0)
		return;
	if (debt->reach != REACH_NO_ROW)
		wide_writer_visit_rows(keeper->writer, key, visit_row, keeper);

	const LsmRecord *stored = wide_writer_lock(keeper->writer, key);

	if (!wide_record_is_live(stored, wide_now()))
		return;

	LsmRecord *statics = wide_copy_record(stored);

	for (LsmCell *cell = statics->cells; cell < statics->cells + statics->ncells; cell++)
		if (is_kept(keeper->table, cell->column) && cell->kind != LSM_CELL_NULL &&
			cell->expiry < debt->expiry)
		{
			cell->expiry = debt->expiry;
			prolonged = true;
		}
	if (prolonged)
	{
		wide_finish_record(keeper->rel, keeper->table, statics);
		wide_writer_put(keeper->writer, statics);
	}
	pfree(statics);
}

static void
end(WideObserver *observer, WideWriter *writer)
{
	Keeper *keeper = (Keeper *) observer;
	Debt *debt = &keeper->debt;
	const LsmRecord *filed;

	keeper->writer = writer;
	keeper->settling = true;
	if (keeper->debts != NULL)
	{
		file_debt(keeper);
		lsm_batch_rewind(keeper->debts);
		while ((filed = lsm_batch_next(keeper->debts)) != NULL)
		{
			if (!wide_is_noted(&debt->key, wide_record_key(filed)))
			{
				settle(keeper);
				open_debt(debt, wide_record_key(filed));
			}
			debt->reach = Max(debt->reach, (Reach) filed->time);
			debt->expiry = Max(debt->expiry, filed->expiry);
			CHECK_FOR_INTERRUPTS();
		}
		lsm_batch_destroy(keeper->debts);
	}
	settle(keeper);
}

WideObserver *
wide_statics_keeper(Relation rel, bool checks)
{
	Keeper *keeper = palloc(sizeof(Keeper));

	*keeper = (Keeper){.observer = {changed, end},
					   .rel = rel,
					   .table = wide_table(rel),
					   .checks = checks,
					   .context = CurrentMemoryContext};
	initStringInfo(&keeper->debt.key);
	return &keeper->observer;
}
