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

/* Given a store that has a table, and a statement that is about to alter it. */
extern void wide_refuse_reshaping(Oid store_relid, const Node *statement);

#endif /* WIDE_DDL_REFUSE_H */
