/*
 * project.h
 *	  The record that a row of the base has in a view.
 */
#ifndef WIDE_VIEW_PROJECT_H
#define WIDE_VIEW_PROJECT_H

#include "src/store/row.h"
#include "src/view/view.h"

typedef struct WideProjector WideProjector;

/* Lives in the current memory context.  Both relations must stay open. */
extern WideProjector *wide_projector_begin(const WideView *view, Relation rel, Relation base);
extern void wide_projector_end(WideProjector *projector);

/*
 * The view's record for a complete record of the base and its partition's
 * statics, or NULL if the view has none.  Either may be NULL or dead.  The result
 * points into both, and lasts until the projector is reset.
 *
 * It does not depend on the clock: a row that has expired gives a record that
 * has too.  A reader whose "now" is older may yet see both.
 */
extern const LsmRecord *wide_project(WideProjector *projector, const LsmRecord *row,
									 const LsmRecord *statics);
extern void wide_projector_reset(WideProjector *projector);

extern bool wide_projector_reads_statics(const WideProjector *projector);

/* The view's columns whose cells keep the write times that they have in the base. */
extern const Bitmapset *wide_projector_timed_columns(const WideProjector *projector);

/*
 * Whether two records of one key read the same from a time on: in values and
 * expiries, and in the write times of the given columns.
 */
extern bool wide_same_row(const LsmRecord *a, const LsmRecord *b, int64 from,
						  const Bitmapset *timed);

static inline int
wide_compare_keys(LsmSlice a, LsmSlice b)
{
	int order = memcmp(a.data, b.data, Min(a.len, b.len));

	return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

/* A record that deletes another's key. */
static inline LsmRecord
wide_view_tombstone(const LsmRecord *record, int64 time)
{
	return (LsmRecord){.key = record->key,
					   .partition_len = record->partition_len,
					   .kind = LSM_DELETE,
					   .time = time,
					   .expiry = LSM_NEVER};
}

#endif /* WIDE_VIEW_PROJECT_H */
