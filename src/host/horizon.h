/*
 * horizon.h
 *	  Working out what maintenance may purge.
 */
#ifndef WIDE_HOST_HORIZON_H
#define WIDE_HOST_HORIZON_H

#include "src/host/store.h"

/* table may be NULL.  The list of dropped columns is in the current memory context. */
extern LsmHorizon wide_horizon(Relation table, const WideStore *store);

#endif /* WIDE_HOST_HORIZON_H */
