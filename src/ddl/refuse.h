/*
 * refuse.h
 *	  Refusing the changes after which stored rows would be misread.
 */
#ifndef WIDE_DDL_REFUSE_H
#define WIDE_DDL_REFUSE_H

#include "nodes/parsenodes.h"

#include "src/ddl/before.h"

/* Also checks that the table's new definition is valid. */
extern void wide_refuse_misreading(Relation rel, const WideBefore *before);

/*
 * Whether a statement may alter a table's store, or the hidden table of its feed.  It may
 * do what restores and test cleaners do to all tables, and place or tune a store's file.
 */
extern bool wide_suits_hidden(Oid hidden, Oid table, const Node *statement);

/* Given a store that has a table, and a statement that is about to alter it. */
extern void wide_refuse_reshaping(Oid store_relid, const Node *statement);

#endif /* WIDE_DDL_REFUSE_H */
