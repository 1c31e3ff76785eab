/*
 * system_table.c
 *	  Which system tables there are, and their columns, which are Cassandra 5.0's.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "src/cql/parse/parser.h"
#include "src/cql/schema/schema.h"

#define TEXT_MAP "frozen<map<text, text>>"
#define TEXT_LIST "frozen<list<text>>"

#define SETTINGS \
	"additional_write_policy text, allow_auto_snapshot boolean, bloom_filter_fp_chance double," \
	"caching " TEXT_MAP ", cdc boolean, comment text, compaction " TEXT_MAP "," \
	"compression " TEXT_MAP ", crc_check_chance double, dclocal_read_repair_chance double," \
	"default_time_to_live int, extensions frozen<map<text, blob>>, gc_grace_seconds int," \
	"id uuid, incremental_backups boolean, max_index_interval int, memtable text," \
	"memtable_flush_period_in_ms int, min_index_interval int, read_repair text," \
	"read_repair_chance double, speculative_retry text"

#define COLUMNS \
	"keyspace_name text, table_name text, column_name text, clustering_order text," \
	"column_name_bytes blob, kind text, position int, type text"

/* Its first column is its partition key.  Those that have rows are keyed by texts. */
typedef struct Definition
{
	const char *keyspace;
	const char *name;
	int nkeys;
	const char *columns;
} Definition;

static const Definition definitions[] = {
	{"system", "IndexInfo", 2, "table_name text, index_name text, value blob"},
	{"system", "built_views", 2, "keyspace_name text, view_name text, status_replicated boolean"},
	{"system", "local", 1,
	 "key text, bootstrapped text, broadcast_address inet, broadcast_port int, cluster_name text,"
	 "cql_version text, data_center text, gossip_generation int, host_id uuid,"
	 "listen_address inet, listen_port int, native_protocol_version text, partitioner text,"
	 "rack text, release_version text, rpc_address inet, rpc_port int, schema_version uuid,"
	 "tokens set<text>, truncated_at map<uuid, blob>"},
	{"system", "peers", 1,
	 "peer inet, data_center text, host_id uuid, preferred_ip inet, rack text,"
	 "release_version text, rpc_address inet, schema_version uuid, tokens set<text>"},
	{"system", "peers_v2", 2,
	 "peer inet, peer_port int, data_center text, host_id uuid, native_address inet,"
	 "native_port int, preferred_ip inet, preferred_port int, rack text, release_version text,"
	 "schema_version uuid, tokens set<text>"},
	{"system", "size_estimates", 4,
	 "keyspace_name text, table_name text, range_start text, range_end text,"
	 "mean_partition_size bigint, partitions_count bigint"},
	{"system_schema", "aggregates", 3,
	 "keyspace_name text, aggregate_name text, argument_types " TEXT_LIST ", final_func text,"
	 "initcond text, return_type text, state_func text, state_type text"},
	{"system_schema", "column_masks", 3,
	 "keyspace_name text, table_name text, column_name text,"
	 "function_argument_nulls frozen<list<boolean>>, function_argument_types " TEXT_LIST ","
	 "function_argument_values " TEXT_LIST ", function_keyspace text, function_name text"},
	{"system_schema", "columns", 3, COLUMNS},
	{"system_schema", "dropped_columns", 3,
	 "keyspace_name text, table_name text, column_name text, dropped_time timestamp, kind text,"
	 "type text"},
	{"system_schema", "functions", 3,
	 "keyspace_name text, function_name text, argument_types " TEXT_LIST ","
	 "argument_names " TEXT_LIST ", body text, called_on_null_input boolean, language text,"
	 "return_type text"},
	{"system_schema", "indexes", 3,
	 "keyspace_name text, table_name text, index_name text, kind text, options " TEXT_MAP},
	{"system_schema", "keyspaces", 1,
	 "keyspace_name text, durable_writes boolean, replication " TEXT_MAP},
	{"system_schema", "tables", 2,
	 "keyspace_name text, table_name text, flags frozen<set<text>>," SETTINGS},
	{"system_schema", "triggers", 3,
	 "keyspace_name text, table_name text, trigger_name text, options " TEXT_MAP},
	{"system_schema", "types", 2,
	 "keyspace_name text, type_name text, field_names " TEXT_LIST ", field_types " TEXT_LIST},
	{"system_schema", "views", 2,
	 "keyspace_name text, view_name text, base_table_id uuid, base_table_name text,"
	 "include_all_columns boolean, where_clause text," SETTINGS},
	{"system_virtual_schema", "columns", 3, COLUMNS},
	{"system_virtual_schema", "keyspaces", 1, "keyspace_name text"},
	{"system_virtual_schema", "tables", 2, "keyspace_name text, table_name text, comment text"},
};

/* One for each definition, or NULL until they are first wanted. */
static CqlTable *tables = NULL;

static int
compare_names(const void *a, const void *b)
{
	return strcmp(((const CqlColumn *) a)->name, ((const CqlColumn *) b)->name);
}

static WideKeyColumn
key_column(CqlColumn *column)
{
	CqlKind kind = column->type->kind;

	column->role = column->position == 0 ? CQL_PARTITION_KEY : CQL_CLUSTERING_KEY;
	column->sql_type = kind == CQL_INET	  ? INETOID
					   : kind == CQL_INT  ? INT4OID
					   : kind == CQL_LIST ? TEXTARRAYOID
										  : TEXTOID;
	return (WideKeyColumn){.attnum = column->attnum,
						   .base_type = column->sql_type,
						   .collation = C_COLLATION_OID,
						   .type = wide_key_type(column->sql_type),
						   .ordered = true};
}

static CqlTable
define_table(const Definition *definition)
{
	const char *text = psprintf("CREATE TABLE t (%s)", definition->columns);
	CqlList columns =
		cql_parse_next(cql_parser_create(text, strlen(text), palloc0))->definition.columns;
	CqlTable table = {.keyspace = definition->keyspace,
					  .name = definition->name,
					  .natts = columns.count,
					  .npartition = 1,
					  .nkeys = definition->nkeys,
					  .columns = palloc(sizeof(CqlColumn) * columns.count),
					  .keys = palloc(sizeof(WideKeyColumn) * definition->nkeys)};

	cql_foreach(CqlColumnDefinition, column, columns)
		table.columns[table.ncolumns++] =
			(CqlColumn){.name = column->name,
						.role = CQL_REGULAR,
						.type = cql_resolve_type(column->type, InvalidOid)};
	qsort(table.columns + table.nkeys, table.ncolumns - table.nkeys, sizeof(CqlColumn),
		  compare_names);
	for (int i = 0; i < table.ncolumns; i++)
	{
		table.columns[i].position = i;
		table.columns[i].attnum = (AttrNumber) (i + 1);
		if (i < table.nkeys)
			table.keys[i] = key_column(&table.columns[i]);
	}
	return table;
}

static void
define_tables(void)
{
	MemoryContext caller = MemoryContextSwitchTo(
		AllocSetContextCreate(TopMemoryContext, "CQL system tables", ALLOCSET_DEFAULT_SIZES));
	CqlTable *defined = palloc(sizeof(CqlTable) * lengthof(definitions));

	for (size_t i = 0; i < lengthof(definitions); i++)
		defined[i] = define_table(&definitions[i]);
	tables = defined;
	MemoryContextSwitchTo(caller);
}

bool
cql_is_system_keyspace(const char *name)
{
	return name != NULL && (strcmp(name, "system") == 0 || strcmp(name, "system_schema") == 0 ||
							strcmp(name, "system_virtual_schema") == 0);
}

void
cql_refuse_system_keyspace(const char *name)
{
	if (cql_is_system_keyspace(name))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("keyspace \"%s\" belongs to the system, and cannot be changed", name));
}

List *
cql_system_tables(const char *keyspace)
{
	List *found = NIL;

	if (tables == NULL)
		define_tables();
	for (size_t i = 0; i < lengthof(definitions); i++)
	{
		if (strcmp(tables[i].keyspace, keyspace) == 0)
			found = lappend(found, &tables[i]);
	}
	return found;
}

CqlTable *
cql_system_table(CqlName name)
{
	if (!cql_is_system_keyspace(name.keyspace))
		return NULL;

	List *known = cql_system_tables(name.keyspace);

	foreach_ptr(CqlTable, table, known)
	{
		if (strcmp(table->name, name.name) == 0)
			return table;
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
			errmsg("table \"%s.%s\" does not exist", name.keyspace, name.name));
}
