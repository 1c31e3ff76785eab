/*
 * grants.h
 *	  Letting whoever may read a table read its store, which pg_dump must do.
 */
#ifndef WIDE_DDL_GRANTS_H
#define WIDE_DDL_GRANTS_H

#include "nodes/parsenodes.h"

/* Brings the SELECT grants on the stores of a wide table and its views into line. */
extern void wide_follow_grants(Oid relid);

/* Before and after a GRANT or REVOKE of anything. */
extern void wide_grant_begin(const GrantStmt *grant);
extern void wide_grant_end(const GrantStmt *grant);

#endif /* WIDE_DDL_GRANTS_H */
