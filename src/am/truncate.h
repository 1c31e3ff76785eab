/*
 * truncate.h
 *	  What TRUNCATE of a store itself means for views.
 */
#ifndef WIDE_AM_TRUNCATE_H
#define WIDE_AM_TRUNCATE_H

#include "utils/rel.h"

/*
 * Checks the caller's right, and empties the views of the store's table.  Returns
 * false if the store must keep its rows.
 */
extern bool wide_prepare_truncation(Relation store);

#endif /* WIDE_AM_TRUNCATE_H */
