/*
 * mend.c
 *	  Bringing a denormalized copy up to date with this transaction's changes.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "nodes/nodeFuncs.h"
#include "utils/guc.h"
#include "utils/snapmgr.h"

#include "src/design/mend.h"
#include "src/design/patch.h"
#include "src/store/clock.h"
#include "src/view/owner.h"

/* Whether the same other transactions have ended for both.  It may say no in doubt. */
static bool
same_moment(Snapshot a, Snapshot b)
{
	return a->xmax == b->xmax && a->xcnt == b->xcnt &&
		   (a->xcnt == 0 || memcmp(a->xip, b->xip, a->xcnt * sizeof(TransactionId)) == 0);
}

/*
 * Surveys and locks until a survey needs no lock that was not held when its
 * snapshot was taken.  Nobody else can then commit a change that it should see.
 */
static WideSurvey *
survey_under_locks(const WideRecipe *recipe, const WideChanges *changes, Relation copy)
{
	const WideJoinLocks *held = NULL;

	for (;;)
	{
		WideSurvey *survey = wide_survey_begin(recipe, changes, GetLatestSnapshot());

		if (!wide_join_locks_take(survey->locks, held, copy) ||
			same_moment(survey->snapshots[WIDE_AFTER], GetLatestSnapshot()))
			return survey;
		held = survey->locks;
		wide_survey_end(survey);
	}
}

static WidePatch *
make_patch(const WideSurvey *survey, Relation copy)
{
	WidePatch *patch = wide_patch_begin(copy);

	wide_survey_rows(survey, WIDE_BEFORE, wide_patch_old_row, patch);
	wide_survey_rows(survey, WIDE_AFTER, wide_patch_new_row, patch);
	return patch;
}

/*
 * A transaction with one snapshot must find the copy equal to the query in that
 * snapshot too, so the patch has to be the one that the snapshot calls for.
 */
static void
check_repeatable(const WideSurvey *latest, const WidePatch *patch, Relation copy)
{
	if (same_moment(latest->snapshots[WIDE_AFTER], GetTransactionSnapshot()))
		return;

	WideSurvey *survey =
		wide_survey_begin(latest->recipe, latest->changes, GetTransactionSnapshot());
	WidePatch *expected = make_patch(survey, copy);

	if (wide_patch_digest(expected) != wide_patch_digest(patch))
		ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
				errmsg("could not serialize access due to concurrent update"),
				errdetail("Another transaction changed rows that view \"%s\" joins to these.",
						  RelationGetRelationName(copy)));
	wide_patch_discard(expected);
	wide_survey_end(survey);
}

static void
mend_affected_rows(const WideRecipe *recipe, const WideChanges *changes, Relation copy)
{
	WideSurvey *survey = survey_under_locks(recipe, changes, copy);
	WidePatch *patch = make_patch(survey, copy);

	if (IsolationUsesXactSnapshot())
		check_repeatable(survey, patch, copy);
	wide_survey_end(survey);

	PushActiveSnapshot(GetTransactionSnapshot());
	wide_patch_apply(patch, GetActiveSnapshot());
	PopActiveSnapshot();
}

static void
mend_all_rows(const WideRecipe *recipe, Relation copy)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	WidePatch *patch = wide_patch_begin(copy);

	wide_run_plan(recipe->stored, NULL, snapshot, wide_patch_old_row, patch);
	wide_run_plan(recipe->wanted, NULL, snapshot, wide_patch_new_row, patch);
	wide_patch_apply(patch, snapshot);
	UnregisterSnapshot(snapshot);
}

/* The patch moves Datums from one to the other, so a difference would be fatal. */
static void
check_columns(const WideRecipe *recipe, Relation copy)
{
	TupleDesc desc = RelationGetDescr(copy);
	bool same = desc->natts == recipe->ncolumns;

	for (int i = 0; same && i < desc->natts; i++)
		same =
			TupleDescAttr(desc, i)->atttypid ==
			exprType((Node *) list_nth_node(TargetEntry, recipe->join->query->targetList, i)->expr);
	if (!same)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("columns of view \"%s\" are not those of its query",
					   RelationGetRelationName(copy)),
				errhint("Drop the view and call wide.denormalize again."));
}

void
wide_mend(const WideRecipe *recipe, const WideChanges *changes)
{
	wide_check_clock_for_write();

	/* ExclusiveLock waits for all who have mended the copy, and lets readers in. */
	Relation copy = table_open(recipe->copy, changes != NULL ? RowExclusiveLock : ExclusiveLock);
	WideSavedRole saved = wide_become_owner(recipe->owner);

	check_columns(recipe, copy);

	/* A policy could hide a row now that it showed before: fail, rather than drift. */
	set_config_option("row_security", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
					  false);
	SPI_connect();
	if (changes != NULL)
		mend_affected_rows(recipe, changes, copy);
	else
		mend_all_rows(recipe, copy);
	SPI_finish();
	wide_leave_owner(saved);
	table_close(copy, NoLock);
	CommandCounterIncrement();
}
