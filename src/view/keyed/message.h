/*
 * message.h
 *	  What errors and faults say of a view's keys.
 */
#ifndef WIDE_VIEW_KEYED_MESSAGE_H
#define WIDE_VIEW_KEYED_MESSAGE_H

#include "src/row/row.h"

/* The right to read a view is not the right to read what it does not yet hold. */
extern bool wide_may_see_source(Relation view);

/* The 23505 of a source that gives a key twice. */
extern void wide_refuse_duplicate(Relation view, LsmSlice key, bool shows_key);

#endif /* WIDE_VIEW_KEYED_MESSAGE_H */
