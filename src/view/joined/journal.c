/*
 * journal.c
 *	  Deltas that are left for another to apply: a concurrent build, or an outer statement.
 *
 * They are records in the copy's own store, so a snapshot sees an entry exactly if it
 * sees the change that made it.  They lie under the lowest token, which no partition
 * has.  To a comparison of the whole copy they are rows too many, which it deletes; and
 * that is right, since it sees their changes.
 *
 * An entry has the cells of the delta's record, and is never born.  Its key is
 *
 *	 8 zeros, the record's key without its token, a Suffix
 *
 * so the comings and goings of one row lie together, and can cancel out.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "src/host/visibility.h"
#include "src/row/reader.h"
#include "src/row/writer.h"
#include "src/types/clock.h"
#include "src/view/joined/journal.h"
#include "src/view/keyed/record.h"

typedef struct Suffix
{
	uint8 token[LSM_TOKEN_SIZE];
	uint64 hash; /* of the record */
	LsmXid xid;
	uint64 serial;
	uint64 side;
} Suffix;

void
wide_journal_add(Relation copy, const WideDelta *delta)
{
	static uint64 serial;
	WideWriter *writer =
		wide_writer_begin(copy, GetActiveSnapshot(), GetCurrentCommandId(true), NULL, NULL);
	StringInfo key = makeStringInfo();
	LsmCell *cells = palloc(LSM_MAX_CELLS * sizeof(LsmCell));

	for (int side = 0; side < WIDE_NSIDES; side++)
		for (const LsmRecord *record = wide_sorted_first(delta->sides[side]); record != NULL;
			 record = wide_sorted_next(delta->sides[side]))
		{
			Suffix suffix = {.hash = wide_hash_record(record),
							 .xid = wide_current_xid(),
							 .serial = serial++,
							 .side = side};
			LsmRecord entry = *record;

			memcpy(suffix.token, record->key.data, LSM_TOKEN_SIZE);
			resetStringInfo(key);
			appendBinaryStringInfo(key, (const char *) record->key.data, (int) record->key.len);
			appendBinaryStringInfo(key, (const char *) &suffix, sizeof(suffix));
			memset(key->data, 0, LSM_TOKEN_SIZE);
			entry.key = (LsmSlice){(const uint8 *) key->data, key->len};
			entry.cells = memcpy(cells, record->cells, record->ncells * sizeof(LsmCell));
			cells[entry.ncells++] =
				(LsmCell){.column = WIDE_CELL_BIRTH, .kind = LSM_CELL_NULL, .expiry = LSM_NEVER};
			wide_writer_put(writer, &entry);
		}
	wide_writer_end(writer);
	pfree(cells);
}

/* The entries of one row. */
typedef struct Balance
{
	LsmRecord *row; /* or NULL */
	uint64 hash;
	int64 count; /* the times that it came, less those that it went */
} Balance;

static void
settle(Balance *balance, WideDelta *delta)
{
	for (; balance->count > 0; balance->count--)
		wide_sorted_add(delta->sides[WIDE_AFTER], balance->row);
	for (; balance->count < 0; balance->count++)
		wide_sorted_add(delta->sides[WIDE_BEFORE], balance->row);
	if (balance->row != NULL)
		pfree(balance->row);
	balance->row = NULL;
}

static void
enter(Balance *balance, const LsmRecord *entry, WideDelta *delta)
{
	Suffix suffix;

	if (entry->key.len < LSM_TOKEN_SIZE + sizeof(Suffix) || entry->ncells == 0)
		ereport(ERROR, errcode(ERRCODE_DATA_CORRUPTED),
				errmsg("journal of a wide view has a damaged entry"));
	memcpy(&suffix, entry->key.data + entry->key.len - sizeof(Suffix), sizeof(Suffix));
	if (balance->row == NULL || balance->hash != suffix.hash)
	{
		settle(balance, delta);
		balance->hash = suffix.hash;
		balance->row = lsm_record_copy(wide_arena(CurrentMemoryContext), entry);
		balance->row->ncells--;
		balance->row->key.len -= sizeof(Suffix);
		memcpy(unconstify(uint8 *, balance->row->key.data), suffix.token, LSM_TOKEN_SIZE);
	}
	balance->count += suffix.side == WIDE_AFTER ? 1 : -1;
}

uint64
wide_journal_take(Relation copy, Snapshot snapshot, WideDelta *delta)
{
	static const uint8 next_token[LSM_TOKEN_SIZE] = {[LSM_TOKEN_SIZE - 1] = 1};
	WideReader *reader = wide_reader_begin(copy, snapshot, &(WideReadOptions){.complete = true});
	WideWriter *writer = wide_writer_begin(copy, snapshot, GetCurrentCommandId(true), NULL, NULL);
	Balance balance = {0};
	const LsmRecord *entry;
	uint64 count = 0;

	wide_reader_seek(reader, &(LsmRange){.upper = {next_token, LSM_TOKEN_SIZE}});
	for (; (entry = wide_reader_next_record(reader)) != NULL; count++)
	{
		LsmRecord tombstone = wide_view_tombstone(entry, wide_now());

		enter(&balance, entry, delta);
		wide_writer_put(writer, &tombstone);
		CHECK_FOR_INTERRUPTS();
	}
	settle(&balance, delta);
	wide_reader_end(reader);
	wide_writer_end(writer);
	return count;
}
