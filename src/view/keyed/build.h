/*
 * build.h
 *	  Filling a view, and bringing it up to date.  Checks no privilege.
 *
 * An immediate denormalized view has src/view/joined/build.h instead.
 */
#ifndef WIDE_VIEW_KEYED_BUILD_H
#define WIDE_VIEW_KEYED_BUILD_H

/*
 * Makes a view, built or not, equal to its source, and marks it ready.  Readers
 * go on.  For an immediate view, writers of the source wait until the commit.
 */
extern void wide_view_refresh(Oid relid);

/*
 * Takes the next step of a build that lets writers go on.  Each step needs a
 * transaction of its own.  True once the view is ready.
 */
extern bool wide_view_build_step(Oid relid);

#endif /* WIDE_VIEW_KEYED_BUILD_H */
