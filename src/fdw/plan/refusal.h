/*
 * refusal.h
 *	  The words in which the guard refuses a query, and what it suggests instead.
 */
#ifndef WIDE_FDW_PLAN_REFUSAL_H
#define WIDE_FDW_PLAN_REFUSAL_H

#include "src/fdw/plan/guard.h"

/* The words of a refusal, to be kept in a plan, and the error that they make. */
extern List *wide_refusal(const WideAccess *access, WideJudgement judgement);
extern void wide_refuse(List *refusal);

#endif /* WIDE_FDW_PLAN_REFUSAL_H */
