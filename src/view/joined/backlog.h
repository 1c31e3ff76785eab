/*
 * backlog.h
 *	  The changes to a copy's tables that this transaction has yet to carry into it.
 *
 * They are carried over when no statement on any of those tables is under way,
 * for only then has every change been reported.
 */
#ifndef WIDE_VIEW_JOINED_BACKLOG_H
#define WIDE_VIEW_JOINED_BACKLOG_H

#include "access/htup.h"
#include "utils/rel.h"

typedef struct WideBacklog WideBacklog;

/*
 * The backlog of the copy that a source view defines, good until the end of the
 * transaction.  The table must be one that the view reads.
 */
extern WideBacklog *wide_backlog(Oid source, int root, Relation table);

extern void wide_backlog_open_statement(WideBacklog *backlog);
extern void wide_backlog_close_statement(WideBacklog *backlog);

/* Either version may be NULL. */
extern void wide_backlog_add_row(WideBacklog *backlog, Relation table, HeapTuple before,
								 HeapTuple after);
extern void wide_backlog_add_truncate(WideBacklog *backlog);

#endif /* WIDE_VIEW_JOINED_BACKLOG_H */
