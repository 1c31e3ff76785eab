/*
 * mend.c
 *	  Writing to a copy what it lacks.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/snapmgr.h"

#include "src/exec/observer.h"
#include "src/view/joined/groups.h"
#include "src/view/joined/journal.h"
#include "src/view/joined/mend.h"
#include "src/view/keyed/diff.h"
#include "src/view/keyed/message.h"

WideSorted *
wide_wanted_records(const WideCopy *copy, Snapshot snapshot, int kilobytes)
{
	WideSorted *rows = wide_sorted_begin(kilobytes);

	wide_plan_run(copy->statements->wanted, NULL, 0, snapshot, wide_copy_row,
				  &(WideCopySink){copy, wide_sorted_add, rows});
	if (copy->totals == NULL)
		return rows;

	WideSorted *groups = wide_sorted_begin(kilobytes);

	wide_groups_from(copy, rows, wide_sorted_add, groups);
	wide_sorted_end(rows);
	return groups;
}

typedef struct Mender
{
	Relation copy;
	WideWriter *writer;
	WideSorted *corrections;
	bool few; /* a batch of them would cost more than it saves */
} Mender;

static Mender
begin_mending(Relation copy, Snapshot snapshot)
{
	return (Mender){copy,
					wide_observed_writer(copy, snapshot, GetCurrentCommandId(true), NULL, NULL),
					wide_sorted_begin(work_mem), false};
}

/* Each lock would have written what was pending, so these have waited for the last. */
static void
end_mending(Mender *mender)
{
	for (const LsmRecord *record = wide_sorted_first(mender->corrections); record != NULL;
		 record = wide_sorted_next(mender->corrections))
		wide_writer_put(mender->writer, record);
	wide_writer_end(mender->writer);
	wide_sorted_end(mender->corrections);
}

/*
 * A key that is new to our rows may be another row's.  And to take one that
 * was changed after the transaction's snapshot would put the copy, in that
 * snapshot, at odds with the query: the lock makes that 40001.
 *
 * The writer may have no right to read the other tables, so errors show no key.
 */
static void
claim_key(void *arg, const LsmRecord *stored, const LsmRecord *wanted)
{
	const Mender *mender = arg;
	LsmRecord record = wide_correction(stored, wanted);

	if (stored == NULL || IsolationUsesXactSnapshot())
	{
		const LsmRecord *newest = wide_writer_peek(mender->writer, wide_record_key(&record));

		if ((stored != NULL || !wide_record_is_live(newest, wide_now())) &&
			wide_writer_try_replace(mender->writer, newest, &record) == LSM_WRITTEN)
			return;
		newest = wide_writer_lock(mender->writer, wide_record_key(&record));
		if (stored == NULL && wide_record_is_live(newest, wide_now()))
			wide_refuse_duplicate(mender->copy, record.key, false);
	}
	else if (mender->few && wide_writer_try_put(mender->writer, &record) == LSM_WRITTEN)
		return;
	wide_sorted_add(mender->corrections, &record);
}

void
wide_apply_delta(const WideCopy *copy, const WideDelta *delta, Snapshot leads_to)
{
	if (delta->sides[WIDE_BEFORE]->count == 0 && delta->sides[WIDE_AFTER]->count == 0)
		return;

	Mender mender = begin_mending(copy->rel, GetActiveSnapshot());

	mender.few = delta->sides[WIDE_BEFORE]->count == 1;
	if (copy->totals != NULL)
		wide_groups_amend(copy, delta, mender.writer, leads_to, wide_sorted_add,
						  mender.corrections);
	else
		wide_diff(&(WideDiff){.view = copy->rel,
							  .stored = delta->sides[WIDE_BEFORE],
							  .wanted = delta->sides[WIDE_AFTER]},
				  claim_key, &mender);
	end_mending(&mender);
}

void
wide_carry_delta(const WideCopy *copy, const WideDelta *delta)
{
	if (copy->statements->state == WIDE_VIEW_READY)
		wide_apply_delta(copy, delta, NULL);
	else
		wide_journal_add(copy->rel, delta);
}

void
wide_mend_all(const WideCopy *copy)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WideSorted *wanted = wide_wanted_records(copy, snapshot, work_mem);
	Mender mender = begin_mending(copy->rel, snapshot);

	wide_diff(&(WideDiff){.view = copy->rel, .snapshot = snapshot, .wanted = wanted}, claim_key,
			  &mender);
	end_mending(&mender);
	wide_sorted_end(wanted);
	UnregisterSnapshot(snapshot);
}
