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

/* The base of an immediate view, which fills the view again as it is restored.  Else InvalidOid. */
extern Oid wide_refilling_base(Oid relid);

/*
 * The table of a store, if the caller may read all its columns.  InvalidOid if a
 * dump needs nothing: for an empty orphan, and for one who may read only the base
 * of an immediate view.
 */
extern Oid wide_check_store_readable(Relation store);

/* The table of a store, if the caller owns it: such a write passes triggers and views by. */
extern Oid wide_check_store_writable(Relation store);

/* The 42809 for what no store supports. */
extern void wide_refuse_on_store(void);

#endif /* WIDE_AM_ACCESS_H */
