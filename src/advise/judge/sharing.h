/*
 * sharing.h
 *	  Letting one table serve several queries.
 */
#ifndef WIDE_ADVISE_JUDGE_SHARING_H
#define WIDE_ADVISE_JUDGE_SHARING_H

#include "src/advise/judge/advice.h"

/* Makes each advice a guest of another whose table can serve it, and gives that its columns. */
extern void wide_share_tables(List *advices);

#endif /* WIDE_ADVISE_JUDGE_SHARING_H */
