/*
 * system.h
 *	  The tables of the keyspaces system, system_schema and system_virtual_schema.
 *
 * Drivers learn the cluster and its schema from them.  They have no store: their
 * rows are made from the catalogs for each page, and anybody may read them.
 */
#ifndef WIDE_CQL_SYSTEM_SYSTEM_H
#define WIDE_CQL_SYSTEM_SYSTEM_H

#include "src/cql/bind/table.h"

/* For CqlNamespace.find_virtual.  In those keyspaces, a name that is unknown is an error. */
extern const CqlTable *cql_find_system_table(CqlName name);

/* Where this process takes clients, for system.local. */
extern void cql_set_node_address(const char *address, int port);

#endif /* WIDE_CQL_SYSTEM_SYSTEM_H */
