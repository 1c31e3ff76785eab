/*
 * order.h
 *	  How much of a query's ORDER BY a scan can give without a sort.
 */
#ifndef WIDE_FDW_PLAN_ORDER_H
#define WIDE_FDW_PLAN_ORDER_H

#include "src/fdw/plan/access.h"

/* The leading query_pathkeys that an access can follow, and in *order how. */
extern List *wide_useful_order(const WideAccess *access, WideOrder *order);

#endif /* WIDE_FDW_PLAN_ORDER_H */
