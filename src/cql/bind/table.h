/*
 * table.h
 *	  A wide table as CQL sees it.
 */
#ifndef WIDE_CQL_BIND_TABLE_H
#define WIDE_CQL_BIND_TABLE_H

#include "src/catalog/table.h"
#include "src/cql/types/value.h"
#include "src/view/keyed/view.h"

typedef enum CqlRole
{
	CQL_PARTITION_KEY,
	CQL_CLUSTERING_KEY,
	CQL_STATIC,
	CQL_REGULAR
} CqlRole;

typedef struct CqlColumn
{
	const char *name;
	const char *sql_name; /* quoted */
	AttrNumber attnum;
	CqlRole role;
	int position; /* among the table's columns, and so in the key */
	bool descending;
	const CqlType *type;
	Oid sql_type;		 /* seen through domains */
	bool collated;		 /* SQL does not sort it by bytes */
	const char *indexes; /* its option cql_index, or NULL */
} CqlColumn;

struct CqlScan;

typedef struct CqlTable
{
	Oid relid;
	Oid schema;
	const char *keyspace;
	const char *name;
	const char *sql_name; /* qualified and quoted */
	bool is_view;
	Oid base_relid; /* of a view that has one */
	bool has_statics;
	bool has_ttl_column;
	int64 default_ttl; /* microseconds; 0 for none */
	int natts;
	bool is_strict; /* a column outside the key has a default or cannot be null */
	int npartition;
	int nkeys;
	int ncolumns;
	CqlColumn *columns; /* as SELECT * gives them */
	WideKeyColumn *keys;

	/* Gives the rows of a table that has no store, as cql_read() would; otherwise NULL. */
	void (*source)(const struct CqlScan *scan);
} CqlTable;

/* Locks the relation against DDL until the transaction ends.  A missing one is an error, or
 * InvalidOid. */
extern Oid cql_find_relation(CqlName name, bool missing_ok);

/*
 * Locks and describes a relation; one that is not wide is 42809.  The description
 * lasts as long as the current memory context, even if the table changes.
 */
extern const CqlTable *cql_table(Oid relid);
extern bool cql_table_is_current(const CqlTable *table);

/* What the cache calls: fills a zeroed description, in the current memory context. */
extern void cql_describe_table(CqlTable *table, Oid relid);

extern const CqlColumn *cql_find_column(const CqlTable *table, const char *name, bool missing_ok);

/* The views of a table, its indexes among them; and the definition of one, or NULL. */
extern List *cql_views(Oid base_relid);
extern const WideView *cql_view(Oid relid);

/* For messages: column "name". */
extern const char *cql_label(const CqlColumn *column);

/* Refuses a name that PostgreSQL would cut short. */
extern const char *cql_checked_name(const char *name);

static inline bool
cql_is_key(const CqlColumn *column)
{
	return column->role <= CQL_CLUSTERING_KEY;
}

static inline Datum
cql_column_datum(const CqlColumn *column, const CqlValue *value)
{
	return cql_to_datum(column->type, column->sql_type, value);
}

#endif /* WIDE_CQL_BIND_TABLE_H */
