/*
 * polite_lock.c
 *	  Taking a strong lock on a table that is in use, without a long queue forming behind it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/guc.h"
#include "utils/resowner.h"

#include "src/compat.h"
#include "src/host/polite_lock.h"

#define LAST_PATIENCE 6400

/* Takes all the locks, or none.  Returns the relation that it could not have, or InvalidOid. */
static Oid
lock_within(List *relids, LOCKMODE mode, int milliseconds)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	volatile Oid wanted = InvalidOid;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		int level = NewGUCNestLevel();

		set_config_option("lock_timeout", psprintf("%d", milliseconds), PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
		foreach_oid(relid, relids)
		{
			wanted = relid;
			LockRelationOid(relid, mode);
		}
		CHECK_FOR_INTERRUPTS();
		AtEOXact_GUC(true, level);
		ReleaseCurrentSubTransaction();
		wanted = InvalidOid;
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		CurrentResourceOwner = owner;
		if (error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE &&
			error->sqlerrcode != ERRCODE_T_R_DEADLOCK_DETECTED)
			ReThrowError(error);
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
	return wanted;
}

static void
outwait(Oid relid, LOCKMODE mode, int *patience)
{
	LOCKTAG tag;

	*patience = Min(2 * *patience, LAST_PATIENCE);
	SET_LOCKTAG_RELATION(tag, MyDatabaseId, relid);
	WaitForLockers(tag, mode, false);
}

bool
wide_try_lock(Oid relid, LOCKMODE mode, int *patience)
{
	if (!OidIsValid(lock_within(list_make1_oid(relid), mode, *patience)))
		return true;
	outwait(relid, mode, patience);
	return false;
}

/* The one that failed goes first next time, which tends to the order that the others use. */
void
wide_lock_all_politely(List *relids, LOCKMODE mode)
{
	int patience = WIDE_FIRST_PATIENCE;

	relids = list_copy(relids);
	for (Oid busy; OidIsValid(busy = lock_within(relids, mode, patience));)
	{
		outwait(busy, mode, &patience);
		relids = lcons_oid(busy, list_delete_oid(relids, busy));
		CHECK_FOR_INTERRUPTS();
	}
}

void
wide_lock_politely(Oid relid, LOCKMODE mode)
{
	wide_lock_all_politely(list_make1_oid(relid), mode);
}
