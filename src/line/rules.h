/*
 * rules.h
 *	  Holding restored records to their table's definition.
 */
#ifndef WIDE_LINE_RULES_H
#define WIDE_LINE_RULES_H

#include "src/row/row.h"

typedef struct WideRules WideRules;

/* Lives in the current memory context.  The table must stay open. */
extern WideRules *wide_rules_begin(Relation rel);
extern void wide_rules_end(WideRules *rules);

/*
 * Computes the generated columns of a record, whose values the slot has, and
 * checks its constraints and partition bound.  Returns a copy if it changes.
 */
extern LsmRecord *wide_rules_apply(WideRules *rules, LsmRecord *record, TupleTableSlot *slot);

/* A copy of a record with a column as the slot has it.  Its cell keeps its times, if it had one. */
extern LsmRecord *wide_record_with_value(const WideTable *table, const LsmRecord *record,
										 AttrNumber attnum, const TupleTableSlot *slot);

#endif /* WIDE_LINE_RULES_H */
