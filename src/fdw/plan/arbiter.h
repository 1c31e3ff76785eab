/*
 * arbiter.h
 *	  Letting a wide table's key be the target of ON CONFLICT.
 */
#ifndef WIDE_FDW_PLAN_ARBITER_H
#define WIDE_FDW_PLAN_ARBITER_H

extern void wide_install_arbiter_hook(void);

#endif /* WIDE_FDW_PLAN_ARBITER_H */
