/*
 * groups.h
 *	  Working out the records of a grouped copy from contributions.
 */
#ifndef WIDE_VIEW_JOINED_GROUPS_H
#define WIDE_VIEW_JOINED_GROUPS_H

#include "src/row/writer.h"
#include "src/view/joined/delta.h"

/* Gives the record of each group, from all the contributions that there are. */
extern void wide_groups_from(const WideCopy *copy, WideSorted *contributions, WideRecordSink sink,
							 void *arg);

/*
 * Writes the groups that a delta touches, or locks them and gives their records.  Some
 * may have to be read again: under the snapshot or, with NULL, as they are by then.
 */
extern void wide_groups_amend(const WideCopy *copy, const WideDelta *delta, WideWriter *writer,
							  Snapshot snapshot, WideRecordSink sink, void *arg);

#endif /* WIDE_VIEW_JOINED_GROUPS_H */
