/*
 * borrow.c
 *	  Borrowing values, and finding them again.
 *
 * A borrowed cell's word is 1 more than the position of the record that has its bytes,
 * or 0 if they are under the log.  It never names another borrower of the same log.
 */
#include "storage/db/borrow.h"

#include "storage/log/log.h"
#include "storage/log/memtable.h"
#include "storage/record/record.h"

/* A shorter value is cheaper to write again than to look up at each read. */
#define MIN_BORROWED 2048

#define UNDER_THE_LOG 0

static const LsmCell *
find_cell(const LsmRecord *record, uint16_t column)
{
	for (int i = 0; i < record->ncells; i++)
		if (record->cells[i].column == column)
			return &record->cells[i];
	return NULL;
}

/* The lender must not expire, and be purged, before the borrower does. */
static bool
may_borrow(const LsmCell *cell, const LsmRecord *record, const LsmRecord *replaced)
{
	if (cell->kind != LSM_CELL_BYTES || cell->len < MIN_BORROWED || record->kind != LSM_PUT ||
		replaced->expiry < record->expiry)
		return false;

	const LsmCell *old = find_cell(replaced, cell->column);

	return old != NULL && old->kind == LSM_CELL_BYTES && old->len == cell->len &&
		   old->expiry >= cell->expiry && memcmp(old->bytes, cell->bytes, cell->len) == 0;
}

static bool
is_aborted(const Lsm *db, LsmXid xid)
{
	return lsm_xid_status(db, xid) == LSM_XID_ABORTED;
}

/* Another's version may yet abort, and leave the key unchanged with other values. */
static bool
is_final(const Lsm *db, LsmXid xid)
{
	LsmXidStatus status = lsm_xid_status(db, xid);

	return status == LSM_XID_COMMITTED || status == LSM_XID_MINE;
}

/* Leaves the probe on the key's newest write that did not abort, if that is a row. */
static LsmStatus
find_row(LsmProbe *probe, const LsmRecord *key, LsmRecord **row)
{
	*row = NULL;
	LSM_TRY(lsm_probe_first(probe, key));
	while (probe->current != NULL)
	{
		LsmRecord *version = lsm_input_record(probe->current);

		if (!lsm_is_lock(version->kind) && !is_aborted(probe->db, version->xid))
		{
			*row = version->kind == LSM_PUT ? version : NULL;
			return *row != NULL ? lsm_input_load(probe->current) : LSM_OK;
		}
		LSM_TRY(lsm_probe_next(probe));
	}
	return LSM_OK;
}

static LsmStatus
read_newest(Lsm *db, LsmArena *arena, const LsmRecord *key, LsmRecord **row)
{
	LsmProbe *probe = lsm_env_alloc(arena, sizeof(LsmProbe));

	lsm_probe_init(probe, db, arena, &lsm_all_cells, lsm_alloc_zero(arena, sizeof(LsmScanStats)));
	return find_row(probe, key, row);
}

LsmStatus
lsm_find_lender(Lsm *db, LsmArena *arena, const LsmRecord *record, const LsmRecord **lender)
{
	LsmRecord *newest = NULL;
	LsmStatus status;
	bool large = false;

	for (int i = 0; i < record->ncells; i++)
		large |= record->cells[i].kind == LSM_CELL_BYTES && record->cells[i].len >= MIN_BORROWED;
	if (!large)
		return LSM_OK;

	LSM_TRY(lsm_refresh(db));
	while ((status = read_newest(db, arena, record, &newest)) == LSM_STALE)
		LSM_TRY(lsm_recover(db, db->epoch));
	if (status != LSM_OK || newest == NULL || !is_final(db, newest->xid))
		return status;
	for (int i = 0; i < record->ncells; i++)
		if (may_borrow(&record->cells[i], record, newest))
			*lender = newest;
	return status;
}

LsmStatus
lsm_borrow(Lsm *db, LsmArena *arena, LsmInput *input, const LsmRecord *replaced, LsmRecord *record)
{
	size_t size = (size_t) record->ncells * sizeof(LsmCell);
	bool same_log = input != NULL && input->depth == 0 && db->manifest.layers->kind == LSM_OPEN_LOG;

	if (same_log)
		LSM_TRY(input->cursor->ops->load(input->cursor));
	record->cells = memcpy(lsm_env_alloc(arena, size), record->cells, size);
	for (LsmCell *cell = record->cells; cell < record->cells + record->ncells; cell++)
	{
		if (!may_borrow(cell, record, replaced))
			continue;

		const LsmCell *old = same_log ? find_cell(&input->cursor->record, cell->column) : NULL;

		cell->kind = LSM_CELL_BORROWED;
		if (old == NULL)
			cell->word = UNDER_THE_LOG;
		else if (old->kind == LSM_CELL_BORROWED)
			cell->word = old->word;
		else
			cell->word = (int64_t) lsm_memtable_position(input->cursor) + 1;
	}
	return LSM_OK;
}

static LsmStatus
read_from_log(LsmInput *input, uint64_t position, LsmRecord *lender)
{
	LsmSource *source = &input->source.source;
	LsmBuffer buffer = {.arena = input->loans};
	LsmBuffer cells = {.arena = input->loans};
	LsmLogReader reader = {.source = &input->source, .position = position, .buffer = &buffer};
	LsmSlice body;

	if (position >= lsm_memtable_position(input->cursor))
		return source->damaged(source, position, "a value is borrowed from a later record");
	LSM_TRY(lsm_log_next_record(&reader, lender, &body));
	if (!lsm_equal(lender->key, input->cursor->record.key) ||
		!lsm_record_decode_body(body, &lsm_all_cells, &cells, lender))
		return source->damaged(source, position, "a value is borrowed from a wrong record");
	return LSM_OK;
}

static LsmProjection
columns_under_the_log(const LsmInput *input)
{
	const LsmRecord *record = &input->cursor->record;
	uint16_t *columns = lsm_env_alloc(input->loans, (size_t) record->ncells * sizeof(uint16_t));
	int count = 0;

	for (int i = 0; i < record->ncells; i++)
		if (record->cells[i].kind == LSM_CELL_BORROWED && record->cells[i].word == UNDER_THE_LOG)
			columns[count++] = record->cells[i].column;
	return (LsmProjection){columns, count};
}

/* The lender may be gone only if the borrower is nothing to anybody.  Then it has no cells. */
static LsmStatus
read_from_under(LsmInput *input, LsmRecord *lender)
{
	Lsm *db = input->source.db;
	const LsmRecord *borrower = &input->cursor->record;
	LsmProjection projection = columns_under_the_log(input);
	LsmProbe probe;
	LsmRecord *row;

	LSM_TRY(lsm_layer_source_find(&input->source));
	lsm_probe_init(&probe, db, input->loans, &projection,
				   lsm_alloc_zero(input->loans, sizeof(LsmScanStats)));
	probe.first = (int) (input->source.layer - db->manifest.layers) + 1;
	LSM_TRY(find_row(&probe, borrower, &row));

	*lender = row != NULL ? *row : (LsmRecord){0};
	if (row == NULL && borrower->expiry > db->manifest.purged_time &&
		!is_aborted(db, borrower->xid))
		return lsm_stream_damaged(db, input->source.layer, lsm_memtable_position(input->cursor),
								  "a borrowed value is missing");
	return LSM_OK;
}

/* A value that its lender has lost, by expiry or with its column, is null. */
static void
fill_from(LsmRecord *record, int64_t word, const LsmRecord *lender)
{
	for (LsmCell *cell = record->cells; cell < record->cells + record->ncells; cell++)
	{
		if (cell->kind != LSM_CELL_BORROWED || cell->word != word)
			continue;

		const LsmCell *value = find_cell(lender, cell->column);
		bool found = value != NULL && value->kind == LSM_CELL_BYTES;

		cell->kind = found ? LSM_CELL_BYTES : LSM_CELL_NULL;
		cell->bytes = found ? value->bytes : NULL;
		cell->len = found ? value->len : 0;
	}
}

LsmStatus
lsm_input_fill(LsmInput *input)
{
	LsmRecord *record = &input->cursor->record;
	bool first = true;

	for (int i = 0; i < record->ncells; i++)
	{
		int64_t word = record->cells[i].word;
		LsmRecord lender;

		if (record->cells[i].kind != LSM_CELL_BORROWED)
			continue;
		if (input->loans == NULL)
			input->loans = lsm_env_arena(input->arena);
		else if (first)
			lsm_env_arena_reset(input->loans);
		first = false;
		LSM_TRY(word == UNDER_THE_LOG ? read_from_under(input, &lender)
									  : read_from_log(input, (uint64_t) word - 1, &lender));
		fill_from(record, word, &lender);
	}
	return LSM_OK;
}
