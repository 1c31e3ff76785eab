/*
 * build.h
 *	  Filling an immediate copy, and comparing it with its query.  Checks no ownership.
 */
#ifndef WIDE_VIEW_JOINED_BUILD_H
#define WIDE_VIEW_JOINED_BUILD_H

#include "src/view/keyed/diff.h"

/* These are as wide_view_refresh(), wide_view_build_step() and wide_view_diff(). */
extern void wide_copy_refresh(Oid relid);
extern bool wide_copy_build_step(Oid relid);
extern void wide_copy_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg);

#endif /* WIDE_VIEW_JOINED_BUILD_H */
