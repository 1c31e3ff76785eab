/*
 * standby.c
 *	  Finding the standbys, and keeping freezing out of their queries' way.
 *
 * To freeze a row cancels every query of the database, on any standby, whose
 * snapshot is older than the row.  Without feedback those snapshots are unknown,
 * so freezing keeps a stretch of time behind instead.
 */
#include "postgres.h"

#include "replication/slot.h"
#include "replication/walsender.h"
#include "replication/walsender_private.h"
#include "storage/proc.h"
#include "storage/procarray.h"
#include "utils/timestamp.h"

#include "src/host/shared.h"
#include "src/host/standby.h"
#include "src/host/visibility.h"

#define AUTOMATIC_DELAY (15 * USECS_PER_MINUTE)

/* Whether there is a standby with hot_standby_feedback, and whether one without. */
typedef struct Standbys
{
	bool with_feedback;
	bool without_feedback;
} Standbys;

/* Whether a physical slot holds an xmin: any slot, or with a pid, that process's. */
static bool
slot_has_feedback(pid_t pid)
{
	bool found = false;

	for (int i = 0; i < max_replication_slots; i++)
	{
		ReplicationSlot *slot = &ReplicationSlotCtl->replication_slots[i];

		SpinLockAcquire(&slot->mutex);
		found |= slot->in_use && SlotIsPhysical(slot) && TransactionIdIsValid(slot->data.xmin) &&
				 (pid == 0 || slot->active_pid == pid);
		SpinLockRelease(&slot->mutex);
	}
	return found;
}

/* Backups and archivers of WAL apply nothing, and logical senders have a database. */
static Standbys
find_standbys(void)
{
	Standbys standbys = {.with_feedback = slot_has_feedback(0)};

	for (int i = 0; i < max_wal_senders; i++)
	{
		WalSnd *sender = &WalSndCtl->walsnds[i];

		SpinLockAcquire(&sender->mutex);

		pid_t pid = sender->apply != InvalidXLogRecPtr ? sender->pid : 0;

		SpinLockRelease(&sender->mutex);

		const PGPROC *process = BackendPidGetProc(pid);

		if (process == NULL || OidIsValid(process->databaseId))
			continue;
		if (TransactionIdIsValid(process->xmin) || slot_has_feedback(pid))
			standbys.with_feedback = true;
		else
			standbys.without_feedback = true;
	}
	return standbys;
}

/* All transactions before the result had ended that long ago.  0 if none is known to have. */
static LsmXid
ended_before(int64 delay)
{
	WideShared *shared = wide_shared();
	WideTimeMark *marks = shared->oldest_running;
	LsmXid running = wide_full_xid(GetOldestTransactionIdConsideredRunning());
	TimestampTz now = GetCurrentTimestamp();
	LsmXid ended = 0;

	LWLockAcquire(&shared->lock, LW_EXCLUSIVE);
	for (int i = 0; i < WIDE_MAX_MARKS; i++)
		if (now - marks[i].time >= delay)
			ended = Max(ended, marks[i].xid);
	if (now - marks[0].time >= delay / (WIDE_MAX_MARKS / 2) || now < marks[0].time)
		wide_add_mark(marks, (WideTimeMark){now, running});
	LWLockRelease(&shared->lock);
	return ended;
}

uint64
wide_freeze_age(LsmXid xmin)
{
	int64 delay = wide_freeze_delay * USECS_PER_SEC;

	if (delay < 0)
		delay = find_standbys().without_feedback ? AUTOMATIC_DELAY : 0;
	if (delay == 0)
		return 0;

	LsmXid ended = ended_before(delay);

	return ended < xmin ? xmin - ended : 1;
}

bool
wide_spares_standbys(bool asked)
{
	Standbys standbys = find_standbys();

	return standbys.with_feedback || (standbys.without_feedback && !asked);
}
