/*
 * name_clash.h
 *	  Giving a user a name that a store, or the source of a view, happens to have.
 */
#ifndef WIDE_DDL_NAME_CLASH_H
#define WIDE_DDL_NAME_CLASH_H

#include "nodes/nodes.h"

/*
 * If a store or a source has the name, renames that with a WARNING, or raises
 * 42P07 unless the caller owns it.  Call it before asking whether a name exists.
 */
extern void wide_vacate_name(Oid schema, const char *name);

/* The same for the name that a utility statement is about to give. */
extern void wide_vacate_name_for(Node *statement);

#endif /* WIDE_DDL_NAME_CLASH_H */
