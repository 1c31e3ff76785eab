/*
 * survey.h
 *	  What a set of changes reaches: the join values to lock, and the rows to redo.
 */
#ifndef WIDE_DESIGN_SURVEY_H
#define WIDE_DESIGN_SURVEY_H

#include "src/design/ctids.h"
#include "src/design/joinlock.h"
#include "src/design/recipe.h"

typedef enum WideSide
{
	WIDE_BEFORE,
	WIDE_AFTER,
	WIDE_NSIDES
} WideSide;

/* Changes that this transaction has made, and the copy lacks. */
typedef struct WideChanges
{
	CommandId first_command;

	/* By table of the join: the versions that went, and those that came. */
	WideCtids **versions[WIDE_NSIDES];
} WideChanges;

typedef struct WideSurvey
{
	const WideRecipe *recipe;
	const WideChanges *changes;

	/* They agree on other transactions, and differ just by the changes. */
	Snapshot snapshots[WIDE_NSIDES];

	WideJoinLocks *locks;

	/* By table that heads a group: rows of its parent that may gain or lose all matches. */
	WideCtids **anchors;
} WideSurvey;

/* Surveys the tables as a snapshot shows them.  The caller is connected to SPI. */
extern WideSurvey *wide_survey_begin(const WideRecipe *recipe, const WideChanges *changes,
									 Snapshot snapshot);
extern void wide_survey_end(WideSurvey *survey);

/*
 * Gives, once each, the rows of the query on one side of the changes.  The rows
 * that it leaves out are the same on both sides.
 */
extern void wide_survey_rows(const WideSurvey *survey, WideSide side, WideRowCallback callback,
							 void *arg);

#endif /* WIDE_DESIGN_SURVEY_H */
