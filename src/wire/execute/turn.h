/*
 * turn.h
 *	  Running the jobs of a turn, in as few transactions as will do.
 */
#ifndef WIDE_WIRE_EXECUTE_TURN_H
#define WIDE_WIRE_EXECUTE_TURN_H

#include "lib/stringinfo.h"

#include "src/wire/protocol/job.h"

/* Appends replies for one or more of the first jobs.  What they say is committed. */
extern void wire_take_turn(WireBytes jobs, StringInfo out, MemoryContext scratch);

#endif /* WIDE_WIRE_EXECUTE_TURN_H */
