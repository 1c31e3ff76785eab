/*
 * rowmark.h
 *	  SELECT ... FOR UPDATE and FOR SHARE.
 */
#ifndef WIDE_FDW_RUN_ROWMARK_H
#define WIDE_FDW_RUN_ROWMARK_H

#include "nodes/execnodes.h"

#include "src/row/row.h"

typedef struct WideRowIds WideRowIds;

/*
 * The ids are those of the relation's row mark, and live in the current memory
 * context.  With lasting, rows get theirs from wide_ctid() instead.
 */
extern WideRowIds *wide_row_ids_begin(EState *estate, Index rti, bool lasting);
extern void wide_row_ids_end(WideRowIds *ids);

/* Makes a row's lock cover the attnums that the query reads, static ones too. */
extern void wide_row_ids_cover(WideRowIds *ids, const WideTable *table, List *attnums);

/* Remembers a key, and sets a ctid that stands for it until the statement ends. */
extern void wide_row_id(WideRowIds *ids, WideKey key, ItemPointer id);

extern RowMarkType wide_row_mark_type(RangeTblEntry *rte, LockClauseStrength strength);
extern void wide_refetch_row(EState *estate, ExecRowMark *mark, Datum id, TupleTableSlot *slot,
							 bool *updated);

#endif /* WIDE_FDW_RUN_ROWMARK_H */
