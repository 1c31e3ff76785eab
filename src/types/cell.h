/*
 * cell.h
 *	  Datums to and from the values of cells.
 */
#ifndef WIDE_TYPES_CELL_H
#define WIDE_TYPES_CELL_H

#include "access/tupdesc.h"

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

typedef struct WideCellType
{
	WideCellForm form;
	int16		 typlen;
	bool		 packable; /* a varlena that may have a one-byte header */
} WideCellType;

/*
 * Memory for the Datums of one row, far cheaper than a palloc for each.  It
 * starts as {.context = context}; wide_row_space_reset() frees every Datum.
 */
typedef struct WideRowSpace
{
	MemoryContext context;
	MemoryContext overflow;
	char		 *data;
	Size		  used;
	Size		  size;
} WideRowSpace;

extern void wide_row_space_reset(WideRowSpace *space);

extern WideCellType wide_cell_type(Form_pg_attribute attribute);

/*
 * Sets a cell's kind and value.  It may point into the Datum, or into a
 * detoasted copy in the current memory context.
 */
extern void wide_cell_set(LsmCell *cell, const WideCellType *type, Datum value);

/* The value of a cell that is not null.  One of the wrong form is XX001. */
extern Datum wide_cell_get(const LsmCell *cell, const WideCellType *type, WideRowSpace *space);

#endif /* WIDE_TYPES_CELL_H */
