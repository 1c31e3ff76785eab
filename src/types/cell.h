/*
 * cell.h
 *	  Datums to and from the values of cells.
 */
#ifndef WIDE_TYPES_CELL_H
#define WIDE_TYPES_CELL_H

#include "access/tupdesc.h"
#include "utils/memutils.h"

#include "lsm.h"

/* How a column's values are stored. */
typedef enum WideCellForm
{
	WIDE_FORM_INT,	  /* passed by value: the Datum, sign-extended */
	WIDE_FORM_FLOAT4, /* widened to a double */
	WIDE_FORM_FLOAT8,
	WIDE_FORM_FIXED,  /* passed by reference: its typlen bytes */
	WIDE_FORM_VARLENA /* detoasted, without its header */
} WideCellForm;

/* What the elements of a value are; see compound.h. */
typedef enum WideCompoundKind
{
	WIDE_NOT_COMPOUND,
	WIDE_COMPOUND_ARRAY,
	WIDE_COMPOUND_JSON,
	WIDE_COMPOUND_RECORD
} WideCompoundKind;

typedef struct WideCellType
{
	WideCellForm form;
	int16 typlen;
	uint8 compound; /* a WideCompoundKind */
} WideCellType;

/*
 * Memory for the Datums of one row, far cheaper than a palloc for each.  It
 * starts as {.context = context, .now = now}; wide_row_space_reset() frees every Datum.
 */
typedef struct WideRowSpace
{
	MemoryContext context;
	int64 now; /* values lack the elements that have expired by then */
	MemoryContext overflow;
	char *data;
	Size used;
	Size size;
} WideRowSpace;

static inline void
wide_row_space_reset(WideRowSpace *space)
{
	space->used = 0;
	if (unlikely(space->overflow != NULL))
		MemoryContextReset(space->overflow);
}

extern WideCellType wide_cell_type(Form_pg_attribute attribute);

/*
 * Sets a cell's kind and value.  It may point into the Datum, or into a
 * detoasted copy in the current memory context.
 */
extern void wide_cell_set(LsmCell *cell, const WideCellType *type, Datum value);

extern Datum wide_cell_convert(const LsmCell *cell, const WideCellType *type, WideRowSpace *space);

/* The value of a cell that is not null.  One of the wrong form is XX001. */
static inline Datum
wide_cell_get(const LsmCell *cell, const WideCellType *type, WideRowSpace *space)
{
	if (type->form == WIDE_FORM_INT && likely(cell->kind == LSM_CELL_INT))
		return (Datum) cell->word;
	return wide_cell_convert(cell, type, space);
}

#endif /* WIDE_TYPES_CELL_H */
