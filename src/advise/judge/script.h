/*
 * script.h
 *	  Advice written out: the statements that build its table, in SQL and in CQL.
 */
#ifndef WIDE_ADVISE_JUDGE_SCRIPT_H
#define WIDE_ADVISE_JUDGE_SCRIPT_H

#include "src/advise/judge/advice.h"

/* Such as orders_by_customer_id.  "taken" has the names given out so far, and gains this one. */
extern RangeVar *wide_default_name(const WideDesign *design, List **taken);

/* Sets the ddl and rewritten of every advice that this one's table serves. */
extern void wide_write_out(WideAdvice *advice, const RangeVar *name, List **taken);

extern char *wide_design_cql(const WideDesign *design, const RangeVar *name);

#endif /* WIDE_ADVISE_JUDGE_SCRIPT_H */
