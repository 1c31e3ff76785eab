/*
 * separable.h
 *	  Collections whose elements each give a view's keys regardless of the others.
 *
 * The keys of such a collection are those of its parts together.  So each element
 * need be looked at only once, and not again whenever another expires.
 */
#ifndef WIDE_VIEW_KEYED_SEPARABLE_H
#define WIDE_VIEW_KEYED_SEPARABLE_H

#include "src/types/compound.h"
#include "src/view/keyed/view.h"

/* The column of the base that the view reads only so, or InvalidAttrNumber. */
extern AttrNumber wide_separable_column(const WideView *view);

/* A value whose elements all have one expiry. */
typedef struct WidePiece
{
	Datum value;
	int64 expiry;
} WidePiece;

/* The pieces of a value that has elements, the latest to expire first. */
extern List *wide_split_by_expiry(WideCompound compound, const WideCellType *type);

#endif /* WIDE_VIEW_KEYED_SEPARABLE_H */
