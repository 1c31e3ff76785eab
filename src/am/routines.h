/*
 * routines.h
 *	  The parts of the access method, each of which fills in its own callbacks.
 */
#ifndef WIDE_AM_ROUTINES_H
#define WIDE_AM_ROUTINES_H

#include "access/tableam.h"

extern void wide_add_dump_routines(TableAmRoutine *routine);
extern void wide_add_restore_routines(TableAmRoutine *routine);
extern void wide_add_file_routines(TableAmRoutine *routine);
extern void wide_add_vacuum_routines(TableAmRoutine *routine);

#endif /* WIDE_AM_ROUTINES_H */
