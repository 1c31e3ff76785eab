/*
 * compat.h
 *	  Makes PostgreSQL 15, 16 and 17 look like 18.
 *
 * Every test of the server's version is here; the other files are written to
 * the newest API.
 */
#ifndef WIDE_COMPAT_H
#define WIDE_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "wide_fdw needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#else
extern PGDLLEXPORT void _PG_init(void);
#endif

#endif /* WIDE_COMPAT_H */
