/*
 * project.h
 *	  The records that a row of the base has in a view.
 */
#ifndef WIDE_VIEW_KEYED_PROJECT_H
#define WIDE_VIEW_KEYED_PROJECT_H

#include "src/view/keyed/periods.h"
#include "src/view/keyed/view.h"

typedef struct WideProjector WideProjector;

/* Lives in the current memory context.  Both relations must stay open. */
extern WideProjector *wide_projector_begin(const WideView *view, Relation rel, Relation base);
extern void wide_projector_end(WideProjector *projector);

/*
 * The view's records for a complete record of the base and its partition's
 * statics, or NULL if the view has none.  Either may be NULL or dead.  The result
 * points into both, and lasts until the projector is reset.
 *
 * It does not depend on the clock: a row that has expired gives a record that
 * has too.  A reader whose "now" is older may yet see both.
 */
extern const WideViewRow *wide_project(WideProjector *projector, const LsmRecord *row,
									   const LsmRecord *statics);
extern void wide_projector_reset(WideProjector *projector);

/*
 * If the view copies no cell, the attnums of the base that it reads; a record
 * then needs only their cells, and those without their times.  Otherwise NULL.
 */
extern Bitmapset *wide_projector_sole_inputs(const WideProjector *projector);

extern bool wide_projector_reads_statics(const WideProjector *projector);

/* The view's columns whose cells keep the write times that they have in the base. */
extern const Bitmapset *wide_projector_timed_columns(const WideProjector *projector);

#endif /* WIDE_VIEW_KEYED_PROJECT_H */
