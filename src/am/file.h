/*
 * file.h
 *	  A store's file as a whole.
 */
#ifndef WIDE_AM_FILE_H
#define WIDE_AM_FILE_H

#include "utils/rel.h"

/* Gives a store, which the caller holds exclusively, an empty file.  Checks nothing. */
extern void wide_store_renew(Relation store);

#endif /* WIDE_AM_FILE_H */
