/*
 * row.h
 *	  How a row of a wide table is laid out as a record of the engine.
 *
 * A column's cell is numbered by its attnum.  A key column has one only where
 * its field loses something (see wide_key_is_lossy).  Static columns are the
 * cells of a record under the partition's bare key.  The cells below have no
 * column.
 *
 * A row lives while its marker or any cell that is not null does, and no longer
 * than its ttl_column says.  The record's expiry is that instant.
 */
#ifndef WIDE_ROW_ROW_H
#define WIDE_ROW_ROW_H

#include "executor/tuptable.h"

#include "src/catalog/table.h"
#include "src/host/store.h"
#include "src/types/compound.h"

/* A null cell with the time and expiry of the row's last INSERT. */
#define WIDE_CELL_MARKER 0
/* In a view, a null cell before whose expiry the record is not yet a row. */
#define WIDE_CELL_BIRTH 1999
/* A null cell whose time is that of the row's last DELETE. */
#define WIDE_CELL_DELETED LSM_CELL_DELETED
/* In a tombstone, the key to which an UPDATE moved the row, after its partition_len (2). */
#define WIDE_CELL_MOVED 2001
/* A null cell whose expiry ends the row; a view's rows get it from their base. */
#define WIDE_CELL_DEADLINE 2002
/* From WIDE_CELL_HISTORY on, the histories of columns: see src/types/compound.h. */

#define WIDE_MAX_ROW_SIZE (16 * 1024 * 1024)

typedef struct WideKey
{
	LsmSlice bytes;
	uint32 partition_len;
} WideKey;

static inline WideKey
wide_record_key(const LsmRecord *record)
{
	return (WideKey){record->key, record->partition_len};
}

static inline WideKey
wide_bare_key(WideKey key)
{
	return (WideKey){{key.bytes.data, key.partition_len}, key.partition_len};
}

/* A buffer may note a partition, for work that is done once for each.  Zeros note none. */
static inline bool
wide_is_noted(const StringInfoData *noted, WideKey key)
{
	return (uint32) noted->len == key.partition_len &&
		   memcmp(noted->data, key.bytes.data, key.partition_len) == 0;
}

/* A buffer of zeros is made in the context. */
extern void wide_note_partition(StringInfo noted, WideKey key, MemoryContext context);

/* A partition's rows, which come after its statics. */
static inline LsmRange
wide_rows_of(LsmSlice partition)
{
	return (LsmRange){.partition = partition, .lower = {(const uint8 *) "", 1}};
}

static inline bool
wide_is_statics(const WideTable *table, WideKey key)
{
	return key.bytes.len == key.partition_len && table->nkeys > table->npartition;
}

/* The first columns of a row's key, built in buffer.  NULL in them is 23502; too long, 54000. */
extern WideKey wide_row_key_prefix(Relation rel, const WideTable *table, int ncolumns,
								   const Datum *values, const bool *nulls, StringInfo buffer);

static inline WideKey
wide_row_key(Relation rel, const WideTable *table, const Datum *values, const bool *nulls,
			 StringInfo buffer)
{
	return wide_row_key_prefix(rel, table, table->nkeys, values, nulls, buffer);
}

/* The bytes of a key's first columns, which take in the partition key; all of a bare key. */
static inline LsmSlice
wide_key_prefix(const WideTable *table, WideKey key, int ncolumns)
{
	const uint8 *at = key.bytes.data + key.partition_len;
	const uint8 *end = key.bytes.data + key.bytes.len;

	for (int i = table->npartition; i < ncolumns && at < end; i++)
		wide_key_skip(&table->keys[i], &at, end);
	return (LsmSlice){key.bytes.data, at - key.bytes.data};
}

/* Makes a WIDE_CELL_MOVED in the current memory context, and reads one. */
extern LsmCell wide_moved_cell(WideKey key);
extern bool wide_moved_key(const LsmCell *cell, WideKey *key);

/* A record, or NULL, with all that it points to, in the current memory context. */
static inline LsmRecord *
wide_copy_record(const LsmRecord *record)
{
	return record != NULL ? lsm_record_copy(wide_arena(CurrentMemoryContext), record) : NULL;
}

/* A record's cell for a column, or NULL. */
extern const LsmCell *wide_record_cell(const LsmRecord *record, int column);

/* Whether a record, which may be NULL, is a row at that time. */
static inline bool
wide_record_is_live(const LsmRecord *record, int64 now)
{
	return record != NULL && record->kind == LSM_PUT && record->expiry > now;
}

/* What keeps a row alive: its marker, and every value that is not part of the key. */
static inline bool
wide_cell_gives_life(const WideTable *table, const LsmCell *cell)
{
	return cell->column == WIDE_CELL_MARKER ||
		   (cell->kind != LSM_CELL_NULL && cell->column <= table->natts &&
			table->columns[cell->column - 1].key_index < 0);
}

/* The last expiry of those; INT64_MIN if the record has none. */
extern int64 wide_record_lifetime(const WideTable *table, const LsmRecord *record);

/* The latest write time of those that have not expired. */
extern int64 wide_record_writetime(const WideTable *table, const LsmRecord *record, int64 now);

/* When its ttl_column or its deadline cell ends it, if it is written now. */
extern int64 wide_record_deadline(const WideTable *table, const LsmRecord *record);

/* When it stops being a row: the earlier of the two. */
extern int64 wide_record_expiry(const WideTable *table, const LsmRecord *record);

/* Has a store take the features that a record needs, before it is written. */
extern void wide_use_features_of(WideStore *store, const WideTable *table, const LsmRecord *record);

/*
 * Stores in a slot the row that a complete record and its partition's statics
 * (or NULL) make at a time.  The values are in the current memory context.
 */
extern void wide_record_to_slot_at(const WideTable *table, const LsmRecord *record,
								   const LsmRecord *statics, int64 now, TupleTableSlot *slot);

/* The same at wide_now(). */
extern void wide_record_to_slot(const WideTable *table, const LsmRecord *record,
								const LsmRecord *statics, TupleTableSlot *slot);

#endif /* WIDE_ROW_ROW_H */
