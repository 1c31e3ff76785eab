/*
 * backlog.h
 *	  The changes to a copy's tables that this transaction has yet to carry into it.
 *
 * They are carried over when no statement on any of those tables is under way,
 * for only then has every change been reported.
 */
#ifndef WIDE_VIEW_JOINED_BACKLOG_H
#define WIDE_VIEW_JOINED_BACKLOG_H

#include "src/view/joined/cache.h"
#include "src/view/joined/delta.h"
#include "src/view/joined/triggers.h"

extern void wide_backlog_open_statement(const WideFollower *follower);
extern void wide_backlog_close_statement(const WideFollower *follower);
extern bool wide_backlog_is_open(Oid source);

/* Either version may be NULL. */
extern void wide_backlog_add_row(const WideFollower *follower, const WideMember *member,
								 Relation table, HeapTuple before, HeapTuple after);

/* The partition's rows were under the parent on that side of this statement only. */
extern void wide_backlog_add_partition(const WideFollower *follower, Oid parent, Oid partition,
									   WideSide side);

/* Anything may have changed. */
extern void wide_backlog_add_all(const WideFollower *follower);

#endif /* WIDE_VIEW_JOINED_BACKLOG_H */
