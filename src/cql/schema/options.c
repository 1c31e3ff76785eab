/*
 * options.c
 *	  The WITH of keyspaces, tables and views.
 */
#include "postgres.h"

#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "utils/builtins.h"

#include "src/cql/bind/mutation.h"
#include "src/cql/schema/schema.h"

/* What Cassandra, its older releases and ScyllaDB write in a schema.  Any other name is a slip. */
static const char *const keyspace_options[] = {"durable_writes", "replication", "tablets", NULL};
static const char *const table_options[] = {
	"additional_write_policy",
	"allow_auto_snapshot",
	"bloom_filter_fp_chance",
	"caching",
	"cdc",
	"COMPACT STORAGE",
	"compaction",
	"compression",
	"crc_check_chance",
	"dclocal_read_repair_chance",
	"extensions",
	"gc_grace_seconds",
	"id",
	"incremental_backups",
	"index_interval",
	"max_index_interval",
	"memtable",
	"memtable_flush_period_in_ms",
	"min_index_interval",
	"nodesync",
	"paxos_grace_seconds",
	"populate_io_cache_on_flush",
	"read_repair",
	"read_repair_chance",
	"replicate_on_write",
	"speculative_retry",
	"synchronous_updates",
	"tablets",
	"tombstone_gc",
	NULL,
};

static void
ignore(CqlCommand *command, const char *name, const char *const *known)
{
	while (*known != NULL && strcmp(*known, name) != 0)
		known++;
	if (*known == NULL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("unknown option \"%s\"", name));
	command->ignored = lappend(command->ignored, (void *) name);
}

static const char *
option_text(const CqlOption *option)
{
	if (option->value->kind >= CQL_TERM_NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("option %s takes a constant", option->name));
	return option->value->text;
}

CqlOptions
cql_read_options(CqlCommand *command, const CqlStatement *statement)
{
	CqlStatementKind kind = statement->kind;
	CqlOptions options = {-1, NULL};

	if (statement->definition.order.count > 0 && kind != CQL_CREATE_TABLE &&
		kind != CQL_CREATE_VIEW)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("CLUSTERING ORDER can be given only when a table or a view is created"));

	cql_foreach(CqlOption, option, statement->definition.options)
	{
		if (kind <= CQL_DROP_KEYSPACE)
			ignore(command, option->name, keyspace_options);
		else if (strcmp(option->name, "comment") == 0)
			options.comment = option_text(option);
		else if (strcmp(option->name, "default_time_to_live") == 0)
			options.default_ttl = cql_checked_ttl(
				cql_parse_scalar(cql_scalar_type(CQL_INT), option_text(option), option->name)
					->integer);
		else
			ignore(command, option->name, table_options);
	}
	if (kind >= CQL_CREATE_VIEW && options.default_ttl > 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("a view cannot have a default_time_to_live"),
				errdetail("Its rows expire with those of its base."));
	return options;
}

void
cql_set_option(const CqlTable *table, const CqlColumn *column, const char *name, const char *value)
{
	List *options = column ? GetForeignColumnOptions(table->relid, column->attnum)
						   : GetForeignTable(table->relid)->options;
	bool present = false;
	ListCell *cell;

	foreach(cell, options)
		present |= strcmp(lfirst_node(DefElem, cell)->defname, name) == 0;
	if (!present && value == NULL)
		return;

	const char *action = present ? "SET" : "ADD";

	cql_run_ddl(psprintf("ALTER FOREIGN TABLE %s %s%s OPTIONS (%s %s %s)", table->sql_name,
						 column ? "ALTER COLUMN " : "", column ? column->sql_name : "",
						 value ? action : "DROP", name, value ? quote_literal_cstr(value) : ""));
}

void
cql_apply_options(Oid relid, CqlOptions options)
{
	const CqlTable *table = cql_table(relid);

	for (int i = table->nkeys; options.default_ttl > 0 && i < table->ncolumns; i++)
	{
		if (table->columns[i].type->kind == CQL_COUNTER)
			ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
					errmsg("a table with counters cannot have a default_time_to_live"));
	}
	if (options.default_ttl >= 0)
		cql_set_option(table, NULL, "default_ttl",
					   options.default_ttl > 0 ? psprintf("%d", (int) options.default_ttl) : NULL);
	if (options.comment != NULL)
		cql_run_ddl(psprintf("COMMENT ON FOREIGN TABLE %s IS %s", table->sql_name,
							 quote_literal_cstr(options.comment)));
}
