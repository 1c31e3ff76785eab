/*
 * activate.h
 *	  Putting a view to work, once it has both its table and its source.
 */
#ifndef WIDE_VIEW_KEYED_ACTIVATE_H
#define WIDE_VIEW_KEYED_ACTIVATE_H

/*
 * Takes either, and does nothing while the other is missing: they may be made, and
 * given their owner, in any order.  Then checks them, ties them and fills the view.
 */
extern void wide_activate_view(Oid relid);

#endif /* WIDE_VIEW_KEYED_ACTIVATE_H */
