/*
 * key.h
 *	  Frozen collections, tuples and user-defined types in keys.
 */
#ifndef WIDE_CQL_TYPES_KEY_H
#define WIDE_CQL_TYPES_KEY_H

/* Lets arrays, composite types and CQL's domains over jsonb be key columns. */
extern void cql_register_key_types(void);

#endif /* WIDE_CQL_TYPES_KEY_H */
