/*
 * access.h
 *	  Who may use a store directly.
 *
 * A store's own grants are not enough, since GRANT ON ALL TABLES and default
 * privileges hand them out.  Those of its wide table decide.
 */
#ifndef WIDE_AM_ACCESS_H
#define WIDE_AM_ACCESS_H

#include "utils/rel.h"

/* The table of a store, if the caller may read all its columns; InvalidOid for an empty orphan. */
extern Oid wide_check_store_readable(Relation store);

/* The table of a store, if the caller owns it: such a write passes triggers and views by. */
extern Oid wide_check_store_writable(Relation store);

/* The 42809 for what no store supports. */
extern void wide_refuse_on_store(void);

#endif /* WIDE_AM_ACCESS_H */
