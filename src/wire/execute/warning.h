/*
 * warning.h
 *	  Passing on a request's warnings and notices, as the protocol's warnings.
 */
#ifndef WIDE_WIRE_EXECUTE_WARNING_H
#define WIDE_WIRE_EXECUTE_WARNING_H

#include "lib/stringinfo.h"

/* From now on, for the life of the process. */
extern void wire_collect_warnings(void);

extern void wire_forget_warnings(void);

/* Puts those that there are before the body that starts there.  False if there are none. */
extern bool wire_insert_warnings(StringInfo out, int start);

/* A report as one string, with its detail and hint. */
extern char *wire_report_text(const ErrorData *report);

#endif /* WIDE_WIRE_EXECUTE_WARNING_H */
