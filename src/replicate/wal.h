/*
 * wal.h
 *	  WAL that logical decoding reads as changes to a store, and that changes none of its pages.
 */
#ifndef WIDE_REPLICATE_WAL_H
#define WIDE_REPLICATE_WAL_H

#include "utils/rel.h"

/* A WAL record has room for 64 kB of a row. */
#define WIDE_MAX_LOGGED_TEXT 60000

/* Both belong to the current subtransaction, and need a store that is logically logged. */
extern void wide_log_insert(Relation store, const char *tag, const char *text, int length);
extern void wide_log_truncate(Relation store);

#endif /* WIDE_REPLICATE_WAL_H */
