/*
 * cursor.h
 *	  What a reader has seen of a feed, and the text that says so.
 */
#ifndef WIDE_FEED_CURSOR_H
#define WIDE_FEED_CURSOR_H

#include "datatype/timestamp.h"
#include "lib/stringinfo.h"

#include "src/catalog/feed_link.h"

/* All up to the highest ticket has been seen, but for the holes and the rest of the current one. */
typedef struct WideFeedCursor
{
	TimestampTz highest;
	uint64 steps;		 /* changes seen since that was reached, so that later cursors sort later */
	TimestampTz current; /* the ticket of the last change seen */
	int64 next;			 /* its first record that is not, or 0 if there is none */
	int nholes;
	TimestampTz *holes; /* ascending: the tickets of transactions that were open */
} WideFeedCursor;

/* Empties text, and writes the cursor there. */
extern void wide_print_cursor(const WideFeedCursor *cursor, const WideFeedOptions *feed,
							  StringInfo text);

/* Anything but what was printed for this feed is 22023. */
extern WideFeedCursor wide_parse_cursor(const char *text, const WideFeedOptions *feed);

extern void wide_add_hole(WideFeedCursor *cursor, TimestampTz ticket);
extern void wide_remove_hole(WideFeedCursor *cursor, int index);

#endif /* WIDE_FEED_CURSOR_H */
