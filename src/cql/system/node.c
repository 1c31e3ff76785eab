/*
 * node.c
 *	  system.local: a cluster of one node, which owns the whole ring.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xlog.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_class.h"
#include "catalog/pg_description.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_namespace.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"

#include "src/cql/schema/schema.h"
#include "src/cql/schema/setting.h"
#include "src/cql/system/rows.h"
#include "src/cql/system/system.h"

static char node_address[64] = "127.0.0.1";
static int node_port = 0;

void
cql_set_node_address(const char *address, int port)
{
	strlcpy(node_address, address, sizeof(node_address));
	node_port = port;
}

/* Of version 3, as are those that Cassandra makes from names. */
static const CqlValue *
uuid_of(uint64 number)
{
	uint64 inputs[] = {GetSystemIdentifier(), MyDatabaseId, number};
	uint64 halves[] = {hash_bytes_extended((const unsigned char *) inputs, sizeof(inputs), 0),
					   hash_bytes_extended((const unsigned char *) inputs, sizeof(inputs), 1)};
	char *bytes = memcpy(palloc(UUID_LEN), halves, UUID_LEN);

	bytes[6] = (char) ((bytes[6] & 0x0f) | 0x30);
	bytes[8] = (char) ((bytes[8] & 0x3f) | 0x80);
	return cql_value(.bytes = bytes, .length = UUID_LEN);
}

const CqlValue *
cql_object_id(Oid object)
{
	return uuid_of(object);
}

/* Changes with any row of a catalog, in whose index that column comes first, but the built-in. */
static uint64
catalog_version(Oid catalog, Oid index, AttrNumber column)
{
	Relation rel = table_open(catalog, AccessShareLock);
	ScanKeyData key;
	HeapTuple tuple;
	uint64 version = 0;

	ScanKeyInit(&key, column, BTGreaterEqualStrategyNumber, F_OIDGE,
				ObjectIdGetDatum(FirstNormalObjectId));

	SysScanDesc scan = systable_beginscan(rel, index, true, NULL, 1, &key);

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
		version += hash_bytes_uint32_extended(HeapTupleHeaderGetRawXmin(tuple->t_data), catalog);
	systable_endscan(scan);
	table_close(rel, AccessShareLock);
	return version;
}

static const CqlValue *
schema_version(void)
{
	return uuid_of(
		catalog_version(NamespaceRelationId, NamespaceOidIndexId, Anum_pg_namespace_oid) +
		catalog_version(RelationRelationId, ClassOidIndexId, Anum_pg_class_oid) +
		catalog_version(AttributeRelationId, AttributeRelidNumIndexId, Anum_pg_attribute_attrelid) +
		catalog_version(ForeignTableRelationId, ForeignTableRelidIndexId,
						Anum_pg_foreign_table_ftrelid) +
		catalog_version(DescriptionRelationId, DescriptionObjIndexId, Anum_pg_description_objoid));
}

static bool
is_read(const CqlRows *rows, const char *column)
{
	foreach_ptr(CqlField, field, rows->scan->scope->fields)
	{
		if (strcmp(field->column->name, column) == 0)
			return true;
	}
	return false;
}

void
cql_make_local(CqlRows *rows)
{
	const CqlValue *address = cql_parse_scalar(cql_scalar_type(CQL_INET), node_address, "a node");

	cql_add_row(rows, "local", NULL, NULL);
	cql_put_text(rows, "bootstrapped", "COMPLETED");
	cql_put(rows, "broadcast_address", address);
	cql_put_integer(rows, "broadcast_port", node_port);
	cql_put_text(rows, "cluster_name", cql_cluster_name());
	cql_put_text(rows, "cql_version", "3.4.7");
	cql_put_text(rows, "data_center", CQL_DATACENTER);
	cql_put_integer(rows, "gossip_generation", (int32) timestamptz_to_time_t(PgStartTime));
	cql_put(rows, "host_id", cql_object_id(InvalidOid));
	cql_put(rows, "listen_address", address);
	cql_put_integer(rows, "listen_port", node_port);
	cql_put_text(rows, "native_protocol_version", "4");
	cql_put_text(rows, "partitioner", "org.apache.cassandra.dht.Murmur3Partitioner");
	cql_put_text(rows, "rack", "rack1");
	cql_put_text(rows, "release_version", "5.0.9");
	cql_put(rows, "rpc_address", address);
	cql_put_integer(rows, "rpc_port", node_port);
	cql_put_texts(rows, "tokens", list_make1("0"));

	/* Some drivers' heartbeats read this table. */
	if (is_read(rows, "schema_version"))
		cql_put(rows, "schema_version", schema_version());
}
