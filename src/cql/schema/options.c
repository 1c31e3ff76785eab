/*
 * options.c
 *	  The WITH of keyspaces, tables and views.
 *
 * A driver's is checked as Cassandra 5 checks it.  A script may come from any
 * release, so of its options those that Cassandra 5 would refuse are left out.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "src/catalog/options.h"
#include "src/cql/bind/mutation.h"
#include "src/cql/schema/schema.h"
#include "src/cql/schema/setting.h"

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
	if (!command->as_cassandra)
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

static void
change_settings(List *settings, CqlOptions options)
{
	CqlRefusal refusal;

	cql_foreach(CqlOption, option, options.given)
	{
		if (option->value != NULL && !cql_change_setting(settings, option, &refusal) &&
			options.is_strict)
			ereport(ERROR, errcode(refusal.code), errmsg("%s", refusal.message));
	}
}

/* Cassandra checks a WITH before it looks for what IF [NOT] EXISTS asks about. */
static void
check_strictly(const CqlStatement *statement, CqlOptions options)
{
	CqlStatementKind kind = statement->kind;
	List *settings =
		kind <= CQL_DROP_KEYSPACE ? cql_keyspace_settings(InvalidOid) : cql_table_settings(NULL);
	List *names = NIL;

	change_settings(settings, options);
	cql_foreach(CqlOption, option, options.given)
	{
		if (list_member(names, makeString((char *) option->name)))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("option \"%s\" is given twice", option->name));
		if (option->value == NULL && kind != CQL_CREATE_TABLE)
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("%s can be given only when a table is created", option->name));
		names = lappend(names, makeString((char *) option->name));
	}
	if (kind == CQL_CREATE_KEYSPACE && !cql_find_setting(settings, "replication")->is_given)
		ereport(ERROR, errcode(names ? ERRCODE_CONFIG_FILE_ERROR : ERRCODE_SYNTAX_ERROR),
				errmsg("a keyspace needs option replication"),
				errhint("Add WITH replication = {'class': 'SimpleStrategy'}."));
	if ((kind == CQL_ALTER_TABLE || kind == CQL_ALTER_VIEW) &&
		cql_find_setting(settings, "id")->is_given)
		ereport(ERROR, errcode(ERRCODE_CONFIG_FILE_ERROR),
				errmsg("a table's id cannot be changed"));
}

CqlOptions
cql_read_options(CqlCommand *command, const CqlStatement *statement)
{
	CqlStatementKind kind = statement->kind;
	CqlOptions options = {-1, NULL, statement->definition.options, command->as_cassandra,
						  kind == CQL_CREATE_TABLE || kind == CQL_CREATE_VIEW};

	if (options.is_strict)
		check_strictly(statement, options);

	if (statement->definition.order.count > 0 && !options.is_new)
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
	bool present = wide_option(options, name) != NULL;

	if (!present && value == NULL)
		return;

	const char *action = present ? "SET" : "ADD";

	cql_run_ddl(psprintf("ALTER FOREIGN TABLE %s %s%s OPTIONS (%s %s %s)", table->sql_name,
						 column ? "ALTER COLUMN " : "", column ? column->sql_name : "",
						 value ? action : "DROP", name, value ? quote_literal_cstr(value) : ""));
}

void
cql_apply_keyspace_options(Oid schema, CqlOptions options)
{
	List *settings = cql_keyspace_settings(schema);

	/* A script may alter a keyspace that is not its role's, to no effect. */
	if (!options.is_strict && !object_ownercheck(NamespaceRelationId, schema, GetUserId()))
		return;
	change_settings(settings, options);
	cql_keep_keyspace_settings(schema, settings);
}

/* A table that is leveled from the start has another default. */
static void
suit_filter_to_compaction(List *settings)
{
	const CqlSetting *compaction = cql_find_setting(settings, "compaction");
	CqlSetting *chance = cql_find_setting(settings, "bloom_filter_fp_chance");

	if (!chance->is_given && strstr(cql_format_setting(compaction), "LeveledCompactionStrategy"))
		chance->value = cql_value(.real = 0.1);
}

static void
keep_settings(const CqlTable *table, CqlOptions options)
{
	List *settings = cql_table_settings(table);

	change_settings(settings, options);
	if (options.is_new)
		suit_filter_to_compaction(settings);
	if (cql_find_setting(settings, "max_index_interval")->value->integer >=
		cql_find_setting(settings, "min_index_interval")->value->integer)
		cql_keep_table_settings(table, settings);
	else if (options.is_strict)
		ereport(ERROR, errcode(ERRCODE_CONFIG_FILE_ERROR),
				errmsg("max_index_interval must be at least min_index_interval"));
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
	keep_settings(table, options);
	if (options.default_ttl >= 0)
		cql_set_option(table, NULL, "default_ttl",
					   options.default_ttl > 0 ? psprintf("%d", (int) options.default_ttl) : NULL);
	if (options.comment != NULL)
		cql_run_ddl(psprintf("COMMENT ON FOREIGN TABLE %s IS %s", table->sql_name,
							 quote_literal_cstr(options.comment)));
}
