/*
 * fingerprint.h
 *	  Comparing a store's label with columns other than those that its table now has.
 */
#ifndef WIDE_CATALOG_FINGERPRINT_H
#define WIDE_CATALOG_FINGERPRINT_H

#include "access/tupdesc.h"

#include "lsm.h"

/* Whether rows that were written under a label can be read as these columns. */
extern bool wide_fingerprint_fits(TupleDesc descriptor, LsmSlice label);

#endif /* WIDE_CATALOG_FINGERPRINT_H */
