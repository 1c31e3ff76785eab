/*
 * summary.h
 *	  Keeping the grouped copies of a wide table, its summaries, in step with its writes.
 */
#ifndef WIDE_VIEW_JOINED_SUMMARY_H
#define WIDE_VIEW_JOINED_SUMMARY_H

#include "src/view/joined/statements.h"

/* Makes every table's summaries one of its observers. */
extern void wide_register_summaries(void);

/* Reads the whole table, and refuses it with 0A000 if expiry is yet to change a group. */
extern void wide_check_nothing_expires(const WideCopyStatements *statements, Snapshot snapshot);

#endif /* WIDE_VIEW_JOINED_SUMMARY_H */
