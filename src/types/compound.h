/*
 * compound.h
 *	  Cells whose elements have write times and expiries of their own.
 *
 * The elements of a compound value are those of an array or a JSON array, the
 * pairs of a JSON object as jsonb orders them, or the fields of a composite value
 * that are not null.  Unless a cell stores their stamps, they all have its own.
 * Results are in the current memory context.
 */
#ifndef WIDE_TYPES_COMPOUND_H
#define WIDE_TYPES_COMPOUND_H

#include "src/types/cell.h"

typedef struct WideCompound
{
	Datum value;
	int count;
	LsmCell *stamps; /* for each element: time, dated and expiry; a null one is to be left out */
} WideCompound;

/*
 * Plus an attnum, the number of a cell of text that tells when that column was last
 * cleared and which elements were removed since.  Only a merge by element reads
 * it, and it goes when the column is written whole.
 */
#define WIDE_CELL_HISTORY 4096

/* No array, jsonb or composite value of a named type starts with this. */
#define WIDE_STAMPED_MAGIC 0x8E1E0001

static inline bool
wide_cell_is_stamped(const LsmCell *cell, const WideCellType *type)
{
	return type->compound != WIDE_NOT_COMPOUND && cell->kind == LSM_CELL_BYTES &&
		   cell->len >= sizeof(uint32) &&
		   memcmp(cell->bytes, &(uint32){WIDE_STAMPED_MAGIC}, sizeof(uint32)) == 0;
}

/* A value whose elements all have one stamp. */
extern WideCompound wide_compound(Datum value, const WideCellType *type, const LsmCell *stamp);

/* The elements of a cell that is not null, less those that have expired by then. */
extern WideCompound wide_compound_get(const LsmCell *cell, const WideCellType *type, int64 now);

/* The same value without the elements whose stamps are null. */
extern WideCompound wide_compound_prune(WideCompound compound, const WideCellType *type);

/* Sets the value and expiry of a cell that has its time.  With no elements it is null. */
extern void wide_compound_set(LsmCell *cell, const WideCellType *type, WideCompound compound);

/* The bytes of a stamped cell's value at a time.  They may lie in the cell. */
extern LsmSlice wide_stamped_value(const LsmCell *cell, const WideCellType *type, int64 now);

/* When the value of any cell next changes by expiry, after an instant at which it is not null. */
extern int64 wide_cell_next_expiry(const LsmCell *cell, const WideCellType *type, int64 after);

/* Has the elements of any cell that have not expired last as long as it does. */
extern void wide_cell_level_expiries(LsmCell *cell, const WideCellType *type, int64 now);

/*
 * The expiry of a spent element: one whose end its table's feeds have heard of.  Like any
 * that has expired, it stays for its write time.
 */
#define WIDE_SPENT (PG_INT64_MIN + 1)

/* Marks as spent the elements of any cell that expire before it does, and by then. */
extern void wide_cell_spend_elements(LsmCell *cell, const WideCellType *type, int64 time);

#endif /* WIDE_TYPES_COMPOUND_H */
