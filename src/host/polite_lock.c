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

#include "src/host/polite_lock.h"

#define LAST_PATIENCE 6400

static bool
lock_within(Oid relid, LOCKMODE mode, int milliseconds)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	volatile bool granted = true;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		int level = NewGUCNestLevel();

		set_config_option("lock_timeout", psprintf("%d", milliseconds), PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
		LockRelationOid(relid, mode);
		CHECK_FOR_INTERRUPTS();
		AtEOXact_GUC(true, level);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);

		ErrorData *error = CopyErrorData();

		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
		CurrentResourceOwner = owner;
		if (error->sqlerrcode != ERRCODE_LOCK_NOT_AVAILABLE)
			ReThrowError(error);
		granted = false;
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
	return granted;
}

bool
wide_try_lock(Oid relid, LOCKMODE mode, int *patience)
{
	LOCKTAG tag;

	if (lock_within(relid, mode, *patience))
		return true;
	*patience = Min(2 * *patience, LAST_PATIENCE);
	SET_LOCKTAG_RELATION(tag, MyDatabaseId, relid);
	WaitForLockers(tag, mode, false);
	return false;
}

void
wide_lock_politely(Oid relid, LOCKMODE mode)
{
	int patience = WIDE_FIRST_PATIENCE;

	while (!wide_try_lock(relid, mode, &patience))
		CHECK_FOR_INTERRUPTS();
}
