/*
 * expire.h
 *	  Settling rows: storing them as time has left them, so that their feeds hear of it.
 */
#ifndef WIDE_FEED_EXPIRE_H
#define WIDE_FEED_EXPIRE_H

#include "src/feed/layout.h"

/* A pass through one feed's alarms, which may take many transactions. */
typedef struct WideAlarmRound
{
	Oid feed;
	WideFeedPlace from; /* where it goes on */
	int64 first_left;	/* no alarm that it has left is due before this */
} WideAlarmRound;

/* Answers some of the alarms that are due, and waits for no row.  False if there are no more. */
extern bool wide_answer_alarms(WideAlarmRound *round);

/* These read the whole table, if anything in it expires.  The caller has locked writers out. */
extern void wide_settle_all(Relation rel);
extern void wide_set_all_alarms(Relation rel, List *feeds);

#endif /* WIDE_FEED_EXPIRE_H */
