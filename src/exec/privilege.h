/*
 * privilege.h
 *	  What a statement on a wide table must be allowed, checked as the executor does.
 */
#ifndef WIDE_EXEC_PRIVILEGE_H
#define WIDE_EXEC_PRIVILEGE_H

#include "nodes/execnodes.h"
#include "utils/rel.h"

/* Columns are attnums.  A privilege with no columns is wanted on any one. */
typedef struct WidePrivileges
{
	AclMode modes;
	const Bitmapset *selected;
	const Bitmapset *inserted;
	const Bitmapset *updated;
} WidePrivileges;

/*
 * Refuses, with 42501, a current role that lacks them, or USAGE on the table's
 * schema.  An estate, unless NULL, gets the table as its range table.
 */
extern void wide_check_privileges(Relation rel, const WidePrivileges *privileges, EState *estate);

/* Refuses to write to a view or a feed (42809), in a read-only transaction or under a shifted
 * clock. */
extern void wide_check_may_write(Relation rel, const char *command);

/* The first of those alone, for where PostgreSQL has made its own checks. */
extern void wide_check_not_derived(Relation rel);

#endif /* WIDE_EXEC_PRIVILEGE_H */
