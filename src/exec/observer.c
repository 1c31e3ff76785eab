/*
 * observer.c
 *	  Attaching to a table's writer all that must hear of its changes.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "src/compat.h"
#include "src/exec/observer.h"
#include "src/exec/statics.h"

static List *kinds = NIL;
static WideLateBegin begin_late = NULL;

void
wide_register_observer(const WideObserverKind *kind)
{
	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	kinds = lappend(kinds, (void *) kind);
	MemoryContextSwitchTo(caller);
}

void
wide_register_late_observer(WideLateBegin begin)
{
	Assert(begin_late == NULL);
	begin_late = begin;
}

bool
wide_rows_depend_on_statics(Relation rel)
{
	const WideTable *table = wide_table(rel);

	if (!table->has_statics)
		return false;
	foreach_ptr(const WideObserverKind, kind, kinds)
		if (kind->reads_statics != NULL && kind->reads_statics(rel))
			return true;
	return table->constrained_statics;
}

/* The keeper of statics writes as it ends, so it ends before those who must hear of that. */
WideWriter *
wide_observed_writer(Relation rel, Snapshot snapshot, CommandId cid,
					 const WideWriteOptions *options, const WideWriteHooks *hooks)
{
	WideWriteHooks all = hooks != NULL ? *hooks : (WideWriteHooks){0};

	if (wide_table(rel)->constrained_statics)
		all.observers = lappend(all.observers, wide_statics_keeper(rel, all.complete != NULL));
	foreach_ptr(const WideObserverKind, kind, kinds)
	{
		WideObserver *observer = kind->begin(rel, snapshot, cid);

		if (observer != NULL)
			all.observers = lappend(all.observers, observer);
	}
	all.begin_late = begin_late;
	all.statics_first = wide_rows_depend_on_statics(rel);
	return wide_writer_begin(rel, snapshot, cid, options, &all);
}

WideLocker *
wide_observed_locker(Relation rel, Snapshot snapshot, CommandId cid)
{
	WideLocker *locker = wide_locker_begin(rel, snapshot, cid);

	if (wide_rows_depend_on_statics(rel))
		wide_locker_include_statics(locker);
	return locker;
}
