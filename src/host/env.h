/*
 * env.h
 *	  The engine's seam on PostgreSQL: what its parts share.
 */
#ifndef WIDE_HOST_ENV_H
#define WIDE_HOST_ENV_H

#include "storage/buf.h"
#include "storage/lock.h"
#include "utils/rel.h"
#include "utils/resowner.h"

#include "lsm.h"

struct LsmEnv
{
	Relation rel; /* good while the store is open */
	Buffer pinned;
	bool queued; /* for a key, by the lock in queue */
	LOCKTAG queue;
};

/*
 * The engine holds no lock or pin between calls.  So they belong to the innermost
 * subtransaction, on whoever's behalf it writes, and an error caught there frees
 * them.  Returns the owner that is to be made current again.
 */
static inline ResourceOwner
wide_own_briefly(void)
{
	ResourceOwner caller = CurrentResourceOwner;

	CurrentResourceOwner = CurTransactionResourceOwner;
	return caller;
}

/* At the end of a transaction, before its resources are released. */
extern void wide_close_temp_files(void);

/* Called from lsm_env_check(), if set. */
extern void (*wide_check_hook)(void);

/* No scan outlives its transaction, so the read cache may then be emptied. */
extern void wide_cache_at_end_of_transaction(void);

#endif /* WIDE_HOST_ENV_H */
