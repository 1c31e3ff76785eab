/*
 * image.h
 *	  A record as JSON: what to_jsonb() makes of its columns, whatever the session's settings.
 */
#ifndef WIDE_FEED_IMAGE_H
#define WIDE_FEED_IMAGE_H

#include "utils/jsonb.h"

#include "src/row/row.h"

typedef struct WideImager WideImager;

/* Lives in the current memory context.  The table must stay open. */
extern WideImager *wide_imager_begin(Relation rel);

/*
 * A row's image has its columns that are not static, and that of statics has the partition
 * key and those.  Collections lack the elements that are spent.  With key_only,
 * it has just the key.  The result is in the current memory context.
 */
extern Jsonb *wide_image(WideImager *imager, const LsmRecord *record, bool key_only);

#endif /* WIDE_FEED_IMAGE_H */
