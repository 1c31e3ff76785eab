/*
 * modify.h
 *	  INSERT, COPY, UPDATE and DELETE on a wide table.
 */
#ifndef WIDE_FDW_MODIFY_H
#define WIDE_FDW_MODIFY_H

#include "foreign/fdwapi.h"

extern void wide_add_modify_routines(FdwRoutine *routine);

#endif /* WIDE_FDW_MODIFY_H */
