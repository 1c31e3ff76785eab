/*
 * schema.h
 *	  Defining and describing keyspaces, tables, views and indexes.
 */
#ifndef WIDE_CQL_SCHEMA_SCHEMA_H
#define WIDE_CQL_SCHEMA_SCHEMA_H

#include "utils/guc.h"

#include "src/cql/bind/expr.h"
#include "src/cql/bind/index.h"
#include "src/cql/types/sink.h"

/* What a statement that defines or describes has of its caller. */
typedef struct CqlCommand
{
	CqlSink *sink;
	bool as_cassandra; /* for a driver: Cassandra's checks of options, and its DESCRIBE in full */
	const char *keyspace; /* that the plan was prepared in, or NULL; set as it is executed */
	List *ignored;		  /* gains the names of the options that have done nothing */

	/* Gives the values of a view's markers, whose types are known only now; or is NULL. */
	const CqlValue *const *(*supply)(void *arg, const CqlMarker *markers);
	void *arg;
} CqlCommand;

/* What a WITH says. */
typedef struct CqlOptions
{
	int64 default_ttl;	 /* seconds, or -1 if it is not given */
	const char *comment; /* or NULL */
	CqlList given;		 /* all of it, as CqlOption */
	bool is_strict;		 /* what Cassandra would refuse is an error, and not merely left out */
	bool is_new;		 /* they are of a table or a view that is being created */
} CqlOptions;

/* sql.c */

/* The caller quotes all that it puts in. */
extern void cql_run_ddl(const char *command);

/* The result of a query for one column of OIDs. */
extern List *cql_list_oids(const char *query);

extern void cql_set_search_path(const char *keyspace, GucAction action);

/* define.c */

/* Any statement from TRUNCATE to DROP INDEX. */
extern void cql_define(CqlCommand *command, const CqlStatement *statement);

/* Of what works here, but not in Cassandra: a NOTICE, or for a driver an error. */
extern void cql_report_unportable(const CqlCommand *command, const char *what);

/* The schema of that name, or with NULL the first of the search path. */
extern Oid cql_find_keyspace(const char *name);

/* The OIDs of the schemas that a user could keep tables in, by name. */
extern List *cql_list_keyspaces(void);

/* The OIDs of the wide tables and views in a schema, or with InvalidOid in any, by name. */
extern List *cql_list_tables(Oid schema);

/* The name of a new object, which Cassandra restricts to letters, digits and underscores. */
extern const char *cql_new_name(const char *name);

extern bool cql_is_word_character(char c);

/* The table on which a statement creates a view or an index.  The caller must own it. */
extern const CqlTable *cql_base_to_extend(const CqlStatement *statement);

/* options.c */
extern CqlOptions cql_read_options(CqlCommand *command, const CqlStatement *statement);
extern void cql_apply_options(Oid relid, CqlOptions options);
extern void cql_apply_keyspace_options(Oid schema, CqlOptions options);

/* Sets an option of a table or, with a name, of its column.  NULL drops it. */
extern void cql_set_option(const CqlTable *table, const CqlColumn *column, const char *name,
						   const char *value);

/* define_table.c */
extern void cql_create_table(CqlCommand *command, const CqlStatement *statement);
extern void cql_alter_columns(const CqlCommand *command, const CqlTable *table,
							  const CqlStatement *statement);
extern void cql_drop_table(const CqlTable *table);

/* Refuses a key that is missing, names a column twice or does not match CLUSTERING ORDER BY. */
extern void cql_check_key(const CqlDefinition *definition);
extern void cql_check_key_column(const CqlCommand *command, const char *name, const CqlType *type,
								 bool is_static);

/* The option for a part of the key.  A view's inherit their directions from its base. */
extern const char *cql_key_option(const CqlStatement *statement, CqlRole role,
								  const CqlTable *base);

/* define_view.c */
extern void cql_create_view(CqlCommand *command, const CqlStatement *statement);

/* Calls wide.create_view.  The last three, of which columns is an array as SQL, may be NULL. */
extern void cql_run_create_view(const CqlTable *base, const char *name, const char *partition_key,
								const char *clustering_key, const char *columns,
								const char *condition);

/* The OIDs of a table's views that are not its indexes. */
extern List *cql_materialized_views(const CqlTable *table);

/* define_index.c */
extern void cql_create_index(const CqlStatement *statement);
extern void cql_drop_index(const CqlStatement *statement);
extern List *cql_all_indexes(const CqlTable *table);

/* Makes or drops the view of an index, if it has one. */
extern void cql_build_index(const CqlTable *table, const CqlIndex *index);
extern void cql_demolish_index(const CqlTable *table, const CqlIndex *index);

/* The index of that name and its table.  A missing one is an error, or NULL. */
extern const CqlIndex *cql_find_index(CqlName name, bool missing_ok, const CqlTable **table);

/* system_table.c */

/* The name may be NULL. */
extern bool cql_is_system_keyspace(const char *name);

/* An error, 42501, if it is one. */
extern void cql_refuse_system_keyspace(const char *name);

/* The tables of such a keyspace, by name.  They last as long as the process. */
extern List *cql_system_tables(const char *keyspace);

/* NULL if it is in no such keyspace.  In one, a missing table is an error. */
extern CqlTable *cql_system_table(CqlName name);

/* describe.c */
extern const char *cql_cluster_name(void);
extern void cql_describe(CqlCommand *command, const CqlStatement *statement);

/* definition.c: statements that make the thing again. */
extern const char *cql_table_definition(const CqlTable *table, bool with_defaults);
extern const char *cql_keyspace_definition(Oid schema, bool with_defaults);
extern const char *cql_index_definition(const CqlTable *table, const CqlIndex *index);

/* The WHERE of a view that CQL can define; for any other relation, NULL. */
extern const char *cql_view_condition(const CqlTable *table);

/* What an index is on, as in its CREATE. */
extern const char *cql_index_target(const CqlIndex *index);

/* Refuses a caller who may not read the table. */
extern void cql_check_may_describe(const CqlTable *table);

#endif /* WIDE_CQL_SCHEMA_SCHEMA_H */
