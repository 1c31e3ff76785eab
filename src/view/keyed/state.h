/*
 * state.h
 *	  Recording, in a view's options, how far it has been built.
 */
#ifndef WIDE_VIEW_KEYED_STATE_H
#define WIDE_VIEW_KEYED_STATE_H

#include "src/view/keyed/view.h"

/* The OIDs of a schema's wide tables whose option "source" has this value. */
extern List *wide_views_naming(Oid schema, const char *source);

/*
 * Sets the state, and the time of the last refresh to now, in the caller's
 * transaction.  The caller's lock on the view must conflict with itself.
 */
extern void wide_view_set_state(Relation rel, WideViewState state);

/* Whether a snapshot sees the view's options as they are now. */
extern bool wide_view_is_current(Oid relid, Snapshot snapshot);

/* Whether this very transaction has changed them. */
extern bool wide_view_changed_here(Oid relid);

/*
 * Tells that this transaction filled a view with rows that its own snapshot does
 * not see in the base.  Until it ends, it is not routed to that view.
 */
extern void wide_view_runs_ahead(Oid relid);

#endif /* WIDE_VIEW_KEYED_STATE_H */
