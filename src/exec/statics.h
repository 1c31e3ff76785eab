/*
 * statics.h
 *	  Keeping the constraints that read static columns true of every row.
 */
#ifndef WIDE_EXEC_STATICS_H
#define WIDE_EXEC_STATICS_H

#include "src/row/writer.h"

/* Without checks, for a writer that changes no value, it looks only to expiries. */
extern WideObserver *wide_statics_keeper(Relation rel, bool checks);

#endif /* WIDE_EXEC_STATICS_H */
