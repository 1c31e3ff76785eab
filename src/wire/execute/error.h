/*
 * error.h
 *	  PostgreSQL's errors as Cassandra's, by which drivers decide what to do next.
 */
#ifndef WIDE_WIRE_EXECUTE_ERROR_H
#define WIDE_WIRE_EXECUTE_ERROR_H

#include "src/wire/execute/request.h"

/* Hands a request to a patient worker.  No client sees it. */
#define ERRCODE_WIRE_PUT_OFF MAKE_SQLSTATE('5', '7', 'W', '0', '1')

/* The transaction has been aborted. */
extern void wire_answer_error(WireRequest *request, const ErrorData *error);

#endif /* WIDE_WIRE_EXECUTE_ERROR_H */
