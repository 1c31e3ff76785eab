/*
 * order.h
 *	  How much of a query's ORDER BY a scan can give without a sort.
 */
#ifndef WIDE_FDW_PLAN_ORDER_H
#define WIDE_FDW_PLAN_ORDER_H

#include "src/fdw/plan/access.h"

/* The leading query_pathkeys that an access can follow, and in *order how. */
extern List *wide_useful_order(const WideAccess *access, WideOrder *order);

/*
 * Whether rows that share nkeys columns of the key can be read in the order of the
 * query's pathkeys, less the first so many, and in which direction.
 */
extern bool wide_order_within(const WideAccess *access, int npathkeys, int nkeys, bool *reverse);

#endif /* WIDE_FDW_PLAN_ORDER_H */
