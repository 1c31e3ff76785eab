/*
 * revisit.h
 *	  Keeping autovacuum coming to the stores that hold rows which will expire.
 */
#ifndef WIDE_HOST_REVISIT_H
#define WIDE_HOST_REVISIT_H

#include "src/host/store.h"

/* Whether anything in the store will expire, or has and is not yet purged. */
extern bool wide_holds_expiring(WideStore *store);

/* The count of dead tuples that makes autovacuum visit a store. */
extern int wide_enough_dead_tuples(void);

/* Has autovacuum visit a store, once this transaction has ended. */
extern void wide_summon_vacuum(Relation rel);

/* After a write of something that expires. */
extern void wide_announce_expiry(WideStore *store);

/* Has every store of the database visited, if none has been used since the server started. */
extern void wide_announce_after_start(Oid access_method);

/* Called then too, once in each process.  in_database is set unless another surely came before. */
extern void (*wide_first_use_hook)(bool in_database);

#endif /* WIDE_HOST_REVISIT_H */
