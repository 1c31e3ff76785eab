/*
 * send.h
 *	  What a publisher sends of a wide table.
 */
#ifndef WIDE_REPLICATE_SEND_H
#define WIDE_REPLICATE_SEND_H

#include "utils/rel.h"

/* Has the writers of published tables log their changes for decoding. */
extern void wide_register_sender(void);

/* The same for the emptying of a table. */
extern void wide_send_truncate(Relation rel);

/* Whether a table's rows are left out, since a subscriber derives them from other tables. */
extern bool wide_subscriber_derives(Relation rel);

/* The row that starts the first copy of a table, of which the snapshot knows natts columns. */
extern text *wide_first_copy_head(Relation rel, int natts);

#endif /* WIDE_REPLICATE_SEND_H */
