/*
 * observer.h
 *	  Attaching to a table's writer all that must hear of its changes.
 */
#ifndef WIDE_EXEC_OBSERVER_H
#define WIDE_EXEC_OBSERVER_H

#include "src/row/rowlock.h"
#include "src/row/writer.h"

/* A feature that observes some tables.  It registers when the library is loaded. */
typedef struct WideObserverKind
{
	/* Lives in the current memory context.  NULL if the table has none of this kind. */
	WideObserver *(*begin)(Relation rel, Snapshot snapshot, CommandId cid);

	/* Whether it needs a partition's statics to hold still while a row changes.  May be NULL. */
	bool (*reads_statics)(Relation rel);
} WideObserverKind;

extern void wide_register_observer(const WideObserverKind *kind);

/* The same for the one feature that must come last, and cannot tell before there is an xid. */
extern void wide_register_late_observer(WideLateBegin begin);

/* Whether its rows are written only under the lock of their partition's statics. */
extern bool wide_rows_depend_on_statics(Relation rel);

/* As wide_writer_begin(), and the hooks get the table's observers. */
extern WideWriter *wide_observed_writer(Relation rel, Snapshot snapshot, CommandId cid,
										const WideWriteOptions *options,
										const WideWriteHooks *hooks);

/* As wide_locker_begin(), for rows that such a writer may go on to change. */
extern WideLocker *wide_observed_locker(Relation rel, Snapshot snapshot, CommandId cid);

#endif /* WIDE_EXEC_OBSERVER_H */
