/*
 * setting.h
 *	  Cassandra's options of keyspaces and tables, which are checked and kept but do nothing.
 *
 * They are kept as the text of a WITH: a table's in its option cql_options, and
 * a keyspace's in a line of its schema's comment, which follows the schema through
 * renames and dumps.  An owner can write anything there in SQL, and every driver
 * reads the whole schema as it connects.  So nothing here raises an error for a
 * bad setting: one that is found in storage is passed over.
 */
#ifndef WIDE_CQL_SCHEMA_SETTING_H
#define WIDE_CQL_SCHEMA_SETTING_H

#include "src/cql/bind/table.h"

#define CQL_DATACENTER "datacenter1"
#define CQL_REPLICATION_PACKAGE "org.apache.cassandra.locator."

typedef struct CqlSetting
{
	const char *name;
	const CqlType *type;
	const CqlValue *value; /* as Cassandra would show it */
	bool is_given;
} CqlSetting;

/* Why Cassandra would refuse an option. */
typedef struct CqlRefusal
{
	int code; /* 42601 for its SyntaxException, F0000 for its ConfigurationException */
	const char *message;
} CqlRefusal;

#define cql_refuse(refusal, sqlstate, ...) \
	(*(refusal) = (CqlRefusal){(sqlstate), psprintf(__VA_ARGS__)}, false)
#define cql_misconfigured(refusal, ...) cql_refuse(refusal, ERRCODE_CONFIG_FILE_ERROR, __VA_ARGS__)

/* setting.c */

/* All that there are, in DESCRIBE's order.  InvalidOid, or NULL, has only defaults. */
extern List *cql_keyspace_settings(Oid schema);
extern List *cql_table_settings(const CqlTable *table);

extern CqlSetting *cql_find_setting(List *settings, const char *name);

/* Gives a setting the value of an option.  False, and no change, if Cassandra would refuse. */
extern bool cql_change_setting(List *settings, const CqlOption *option, CqlRefusal *refusal);

/* As in a WITH: name = value. */
extern const char *cql_format_setting(const CqlSetting *setting);

extern void cql_keep_keyspace_settings(Oid schema, List *settings);
extern void cql_keep_table_settings(const CqlTable *table, List *settings);

/* A map<text, text> of a list of DefElem. */
extern const CqlValue *cql_text_map(List *entries);

/* strategy.c: each checks a map's entries, which are DefElem, and completes them. */

extern bool cql_check_replication(List **entries, CqlRefusal *refusal);
extern bool cql_check_compaction(List **entries, CqlRefusal *refusal);
extern bool cql_check_compression(List **entries, CqlRefusal *refusal);
extern bool cql_check_caching(List **entries, CqlRefusal *refusal);

/* Whether the whole text is a number of that kind within the bounds, and which. */
extern bool cql_is_number_within(const char *text, bool whole, double least, double most,
								 double *number);

/* Whether the whole text matches a regular expression. */
extern bool cql_text_matches(const char *text, const char *pattern);

#endif /* WIDE_CQL_SCHEMA_SETTING_H */
