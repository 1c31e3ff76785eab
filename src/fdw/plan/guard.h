/*
 * guard.h
 *	  Refusing the queries that would read a whole table to find a few rows.
 */
#ifndef WIDE_FDW_PLAN_GUARD_H
#define WIDE_FDW_PLAN_GUARD_H

#include "src/fdw/plan/access.h"

typedef enum WideJudgement
{
	WIDE_ALLOWED,
	WIDE_REFUSED_FILTER,
	WIDE_REFUSED_UNKEYED_JOIN,
	WIDE_REFUSED_ANY_JOIN
} WideJudgement;

extern WideJudgement wide_judge(const WideAccess *access);

/* Makes a refused path lose to any plan that does without it. */
extern void wide_prohibit(PlannerInfo *root, Path *path);
extern bool wide_is_prohibited(const Path *path);

#endif /* WIDE_FDW_PLAN_GUARD_H */
