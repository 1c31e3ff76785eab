/*
 * join_order.h
 *	  Finding the keyed plan of a join whose orders the planner does not all try.
 */
#ifndef WIDE_FDW_PLAN_JOIN_ORDER_H
#define WIDE_FDW_PLAN_JOIN_ORDER_H

extern void wide_install_join_hook(void);

#endif /* WIDE_FDW_PLAN_JOIN_ORDER_H */
