/*
 * contention.h
 *	  The copied columns that change often.
 */
#ifndef WIDE_ADVISE_JUDGE_CONTENTION_H
#define WIDE_ADVISE_JUDGE_CONTENTION_H

#include "src/advise/design/design.h"

/* A note for each table that has some.  The caller is connected to SPI. */
extern List *wide_contention_notes(const WideDesign *design, List *upkeep);

#endif /* WIDE_ADVISE_JUDGE_CONTENTION_H */
