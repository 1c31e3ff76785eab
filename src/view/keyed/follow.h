/*
 * follow.h
 *	  Keeping a table's immediate views in step with its writes.
 */
#ifndef WIDE_VIEW_KEYED_FOLLOW_H
#define WIDE_VIEW_KEYED_FOLLOW_H

#include "utils/rel.h"

/* Makes every table's views one of its observers. */
extern void wide_register_view_follower(void);

/* The OIDs of the views that must be emptied when a table is. */
extern List *wide_following_views(Relation base);

#endif /* WIDE_VIEW_KEYED_FOLLOW_H */
