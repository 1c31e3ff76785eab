/*
 * receive.h
 *	  Putting a statement's changes together again from their messages.
 */
#ifndef WIDE_REPLICATE_RECEIVE_H
#define WIDE_REPLICATE_RECEIVE_H

#include "utils/rel.h"

/* Keeps a part until the rest comes, which it must in the same subtransaction. */
extern void wide_receive_part(Relation store, const char *part);

typedef struct WideChanges WideChanges;

/* Takes the rest, which must outlast the result.  That lives in the current memory context. */
extern WideChanges *wide_receive_changes(Relation store, const char *rest);

/* The heading, then each line, then NULL.  Good until the next call. */
extern const char *wide_next_change(WideChanges *changes);

#endif /* WIDE_REPLICATE_RECEIVE_H */
