/*
 * portability.h
 *	  Columns whose values would change their meaning in pg_upgrade.
 */
#ifndef WIDE_DDL_PORTABILITY_H
#define WIDE_DDL_PORTABILITY_H

extern bool wide_type_is_portable(Oid type);

/* Reports, at WARNING or ERROR, each such column of a wide table, or the one with a name. */
extern void wide_check_portable(Oid relid, const char *column, int elevel);

#endif /* WIDE_DDL_PORTABILITY_H */
