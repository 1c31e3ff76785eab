/*
 * outbox.h
 *	  What a transaction has for a feed.  It is kept aside, and written as the transaction commits.
 */
#ifndef WIDE_FEED_OUTBOX_H
#define WIDE_FEED_OUTBOX_H

#include "utils/jsonb.h"

#include "src/feed/layout.h"

typedef struct WideOutbox WideOutbox;

typedef struct WideFeedChange
{
	const char *op;
	Jsonb *key; /* these may be NULL */
	Jsonb *old;
	Jsonb *new;
} WideFeedChange;

extern void wide_register_outboxes(void);

/* Good until the transaction ends.  NULL if the feed has been dropped. */
extern WideOutbox *wide_outbox(Oid feed);

/* Each of these is void if the (sub)transaction xid aborts. */
extern void wide_post_change(WideOutbox *outbox, LsmXid xid, WideFeedChange change);

/* An alarm has the worker look at a row when it is due.  The caller holds the row. */
extern void wide_post_alarm(WideOutbox *outbox, LsmXid xid, WideKey row, int64 due);
extern void wide_cancel_alarm(WideOutbox *outbox, LsmXid xid, WideFeedPlace alarm);

#endif /* WIDE_FEED_OUTBOX_H */
