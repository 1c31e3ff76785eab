/*
 * config.h
 *	  What a database's listener was started with, which outlasts the server.
 */
#ifndef WIDE_WIRE_LISTEN_CONFIG_H
#define WIDE_WIRE_LISTEN_CONFIG_H

#include "nodes/pg_list.h"

#include "src/wire/protocol/address.h"

#define WIRE_MAX_WORKERS 64

typedef struct WireConfig
{
	Oid database;
	uint64 token; /* tells this start from every other */
	WireAddress address;
	Oid anonymous; /* or InvalidOid */
	int workers;
} WireConfig;

/* These two are durable when they return. */
extern void wire_save_config(const WireConfig *config);
extern void wire_remove_config(Oid database);

extern bool wire_load_config(Oid database, WireConfig *config);

/* The OIDs of the databases that have one. */
extern List *wire_configured_databases(void);

#endif /* WIDE_WIRE_LISTEN_CONFIG_H */
