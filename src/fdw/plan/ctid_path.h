/*
 * ctid_path.h
 *	  Reaching rows by their ctids.
 */
#ifndef WIDE_FDW_PLAN_CTID_PATH_H
#define WIDE_FDW_PLAN_CTID_PATH_H

#include "src/fdw/plan/access.h"

/* By the first of the clauses that lists ctids; NULL if none does. */
extern WideAccess *wide_ctid_access(const WideSource *source, List *clauses);

extern void wide_add_ctid_paths(const WideSource *source);

#endif /* WIDE_FDW_PLAN_CTID_PATH_H */
