/*
 * call.h
 *	  What the functions that work on the rows of one table have in common.
 */
#ifndef WIDE_API_CALL_H
#define WIDE_API_CALL_H

#include "fmgr.h"
#include "nodes/parsenodes.h"

#include "src/row/writer.h"

/* A NULL argument is 22004. */
extern Datum wide_required_arg(FunctionCallInfo fcinfo, int argno, const char *name);

/* Opens a wide table; any other relation is 42809. */
extern Relation wide_open_table(Oid relid, LOCKMODE mode);

/* The column of exactly that name, or else of it in lower case; or InvalidAttrNumber. */
extern AttrNumber wide_find_column(Relation rel, const char *name);
extern AttrNumber wide_require_column(Relation rel, const char *name);

/* Refuses, with 42501, a caller who lacks a privilege on a column, or with 0 on any. */
extern void wide_require_privilege(Relation rel, AttrNumber attnum, AclMode mode);

/* The arguments ttl and writetime, the first of them at argno. */
extern WideWriteOptions wide_write_options_arg(FunctionCallInfo fcinfo, int argno);

/*
 * In PG_CATCH: throws the error again with its message after a prefix, where a
 * client that shows nothing else will show it.  context must not be ErrorContext.
 */
extern void wide_rethrow_prefixed(MemoryContext context, const char *format, ...)
	pg_attribute_printf(2, 3) __attribute__((noreturn));

#endif /* WIDE_API_CALL_H */
