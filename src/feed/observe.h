/*
 * observe.h
 *	  Turning what is written to a table into the changes of its feeds.
 */
#ifndef WIDE_FEED_OBSERVE_H
#define WIDE_FEED_OBSERVE_H

#include "utils/rel.h"

extern void wide_register_feed_observer(void);

/* The caller is emptying the table's store, and has it locked. */
extern void wide_feeds_truncated(Relation rel);

#endif /* WIDE_FEED_OBSERVE_H */
