/*
 * listener.c
 *	  wide.start_cql, wide.stop_cql and the rows of wide.cql_clients.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "src/api/call.h"
#include "src/compat.h"
#include "src/wire/listen/control.h"

static void
require_superuser(const char *action)
{
	if (!superuser())
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be superuser to %s the CQL listener", action));
}

/* One each for reads and writes, and more where the server has many slots to spare. */
static int
default_workers(void)
{
	return Max(2, Min(max_worker_processes / 4, 8));
}

PG_FUNCTION_INFO_V1(wide_start_cql);
Datum
wide_start_cql(PG_FUNCTION_ARGS)
{
	require_superuser("start");

	int port = DatumGetInt32(wide_required_arg(fcinfo, 0, "port"));
	const char *address = TextDatumGetCString(wide_required_arg(fcinfo, 1, "address"));
	WireConfig config = {.anonymous = PG_ARGISNULL(2) ? InvalidOid : PG_GETARG_OID(2),
						 .workers = PG_ARGISNULL(3) ? default_workers() : PG_GETARG_INT32(3)};

	if (port < 0 || port > PG_UINT16_MAX)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("port must be between 0 and %d", PG_UINT16_MAX));
	if (config.workers < 1 || config.workers > WIRE_MAX_WORKERS)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("workers must be between 1 and %d", WIRE_MAX_WORKERS));
	if (!wire_parse_address(address, port, &config.address))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"%s\" is not an address to listen on", address),
				errhint("Give one IPv4 or IPv6 address, \"localhost\" or \"*\"."));
	if (!PG_ARGISNULL(2) && GetUserNameFromId(config.anonymous, true) == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("role with OID %u does not exist", config.anonymous));
	PG_RETURN_INT32(wire_start(config));
}

PG_FUNCTION_INFO_V1(wide_stop_cql);
Datum
wide_stop_cql(PG_FUNCTION_ARGS)
{
	require_superuser("stop");
	wire_stop();
	PG_RETURN_VOID();
}

static void
put_client(ReturnSetInfo *result, WireClient *client)
{
	char address[INET6_ADDRSTRLEN];

	wire_print_address(&client->address, address);

	Datum values[] = {DirectFunctionCall1(inet_in, CStringGetDatum(address)),
					  ObjectIdGetDatum(client->role),
					  CStringGetTextDatum(NameStr(client->keyspace)),
					  CStringGetTextDatum(client->driver),
					  Int64GetDatum((int64) pg_atomic_read_u64(&client->requests)),
					  Int32GetDatum(wire_port_of(&client->address)),
					  BoolGetDatum(client->encrypted),
					  TimestampTzGetDatum(client->since)};
	bool nulls[lengthof(values)] = {false, !OidIsValid(client->role),
									NameStr(client->keyspace)[0] == '\0',
									client->driver[0] == '\0'};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

/* Each is shown to those who would see its details in pg_stat_activity. */
PG_FUNCTION_INFO_V1(wide_get_cql_clients);
Datum
wide_get_cql_clients(PG_FUNCTION_ARGS)
{
	bool sees_all = has_privs_of_role(GetUserId(), ROLE_PG_READ_ALL_STATS);
	List *clients = wire_list_clients();

	InitMaterializedSRF(fcinfo, 0);
	foreach_ptr(WireClient, client, clients)
	{
		if (sees_all || has_privs_of_role(GetUserId(), client->role))
			put_client((ReturnSetInfo *) fcinfo->resultinfo, client);
	}
	return (Datum) 0;
}
