/*
 * ast.h
 *	  CQL statements as they were written.
 *
 * Names are folded and unquoted, and strings unescaped, but nothing is looked
 * up.  The parser and its tree use nothing of PostgreSQL, so that they can be
 * fuzzed without a server.
 */
#ifndef WIDE_CQL_PARSE_AST_H
#define WIDE_CQL_PARSE_AST_H

#include <stdbool.h>

typedef struct CqlList
{
	int count;
	void **items;
} CqlList;

/* Declares a pointer to each item of a list in turn.  No item is NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names take none */
#define cql_foreach(type, item, list) \
	for (type * item, **item##_at = (type **) (list).items; \
		 item##_at != NULL && item##_at < (type **) (list).items + (list).count && \
		 (item = *item##_at) != NULL; \
		 item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct CqlName
{
	const char *keyspace; /* or NULL */
	const char *name;
} CqlName;

typedef struct CqlTypeName
{
	const char *name;
	CqlList arguments; /* of CqlTypeName */
	int depth;
	const char *keyspace; /* or NULL */
} CqlTypeName;

#define CQL_SLICE_FROM 1
#define CQL_SLICE_TO 2

typedef enum CqlTermKind
{
	CQL_TERM_STRING,
	CQL_TERM_INTEGER,
	CQL_TERM_FLOAT,
	CQL_TERM_BOOLEAN,
	CQL_TERM_UUID,
	CQL_TERM_BLOB,
	CQL_TERM_DURATION,
	CQL_TERM_NULL,
	CQL_TERM_MARKER, /* text is its name, or NULL for "?" */
	CQL_TERM_COLUMN,
	CQL_TERM_CALL,	   /* count(*) has no arguments */
	CQL_TERM_OPERATOR, /* with one argument or two */
	CQL_TERM_CAST,
	CQL_TERM_HINT,	  /* (int) 1 */
	CQL_TERM_ELEMENT, /* a column and a subscript */
	CQL_TERM_SLICE,	  /* a column and the bounds that its number says it has */
	CQL_TERM_FIELD,	  /* of its argument; text is its name */
	CQL_TERM_LIST,
	CQL_TERM_SET,  /* also {}, which may turn out to be a map */
	CQL_TERM_MAP,  /* keys and values by turns */
	CQL_TERM_TUPLE /* also mere parentheses */
} CqlTermKind;

typedef struct CqlTerm
{
	CqlTermKind kind;
	const char *text;
	CqlList arguments; /* of CqlTerm */
	CqlTypeName *type; /* of a cast or a hint */
	int number;		   /* of a marker, counted from 0 through its statement or batch */
	int depth;
} CqlTerm;

static inline CqlTerm *
cql_argument(const CqlTerm *term, int i)
{
	return term->arguments.items[i];
}

typedef enum CqlOperator
{
	CQL_EQ,
	CQL_NE,
	CQL_LT,
	CQL_LE,
	CQL_GT,
	CQL_GE,
	CQL_IN,
	CQL_LIKE,
	CQL_CONTAINS,
	CQL_CONTAINS_KEY,
	CQL_IS_NOT_NULL
} CqlOperator;

/* One condition of a WHERE or an IF. */
typedef struct CqlRelation
{
	CqlTerm *left;
	CqlOperator op;
	CqlTerm *right; /* NULL for IS NOT NULL */
} CqlRelation;

/* "c += x" arrives as "c = c + x", and "DELETE c" as "c = null". */
typedef struct CqlAssignment
{
	CqlTerm *target;
	CqlTerm *value;
} CqlAssignment;

typedef struct CqlSelector
{
	CqlTerm *term;
	const char *alias;
} CqlSelector;

typedef struct CqlOrdering
{
	const char *column;
	bool descending;
} CqlOrdering;

typedef struct CqlSelect
{
	bool json;
	bool distinct;
	CqlList selectors; /* of CqlSelector; none for "*" */
	CqlList group_by;  /* of CqlTerm */
	CqlList order_by;  /* of CqlOrdering */
	CqlTerm *partition_limit;
	CqlTerm *limit;
	bool allow_filtering;
} CqlSelect;

/* Numbered as the native protocol numbers them. */
typedef enum CqlBatchKind
{
	CQL_LOGGED_BATCH,
	CQL_UNLOGGED_BATCH,
	CQL_COUNTER_BATCH
} CqlBatchKind;

typedef struct CqlWrite
{
	CqlList columns;	 /* INSERT: of names */
	CqlList values;		 /* INSERT: of CqlTerm */
	CqlTerm *json;		 /* INSERT JSON */
	bool keep_unset;	 /* DEFAULT UNSET */
	CqlList assignments; /* UPDATE and DELETE */
	CqlList conditions;	 /* of CqlRelation */
	CqlTerm *ttl;
	CqlTerm *timestamp;
	CqlList statements; /* a batch's */
	CqlBatchKind batch_kind;
} CqlWrite;

typedef struct CqlColumnDefinition
{
	const char *name;
	CqlTypeName *type;
	bool is_static;
} CqlColumnDefinition;

typedef struct CqlOption
{
	const char *name;
	CqlTerm *value; /* NULL for COMPACT STORAGE */
} CqlOption;

typedef struct CqlDefinition
{
	CqlList columns;		 /* of CqlColumnDefinition */
	int nprimary_keys;		 /* how often PRIMARY KEY was said */
	CqlList partition_key;	 /* of names */
	CqlList clustering_key;	 /* of names */
	CqlList order;			 /* of CqlOrdering */
	CqlList options;		 /* of CqlOption */
	CqlList names;			 /* dropped columns, or old and new names by turns */
	bool if_column;			 /* IF [NOT] EXISTS, said of the columns */
	CqlName base;			 /* of a view or an index */
	const char *index_kind;	 /* "keys", "values", "entries", "full" or NULL */
	const char *index_class; /* after USING, or NULL */
	bool is_custom;
} CqlDefinition;

/* The ith column of the primary key. */
static inline const char *
cql_key_name(const CqlDefinition *definition, int i)
{
	int npartition = definition->partition_key.count;

	return i < npartition ? definition->partition_key.items[i]
						  : definition->clustering_key.items[i - npartition];
}

typedef enum CqlStatementKind
{
	CQL_SELECT,
	CQL_INSERT,
	CQL_UPDATE,
	CQL_DELETE,
	CQL_BATCH,
	CQL_USE,
	CQL_TRUNCATE,
	CQL_CREATE_KEYSPACE,
	CQL_ALTER_KEYSPACE,
	CQL_DROP_KEYSPACE,
	CQL_CREATE_TYPE,
	CQL_ADD_FIELD,
	CQL_RENAME_FIELDS,
	CQL_DROP_TYPE,
	CQL_CREATE_TABLE,
	CQL_ALTER_TABLE,
	CQL_ADD_COLUMNS,
	CQL_DROP_COLUMNS,
	CQL_RENAME_COLUMNS,
	CQL_DROP_TABLE,
	CQL_CREATE_VIEW,
	CQL_ALTER_VIEW,
	CQL_DROP_VIEW,
	CQL_CREATE_INDEX,
	CQL_DROP_INDEX,
	CQL_DESCRIBE, /* whatever has the name */
	CQL_DESCRIBE_SCHEMA,
	CQL_DESCRIBE_KEYSPACE,
	CQL_DESCRIBE_ONLY_KEYSPACE,
	CQL_DESCRIBE_TYPE,
	CQL_DESCRIBE_TABLE,
	CQL_DESCRIBE_VIEW,
	CQL_DESCRIBE_INDEX
} CqlStatementKind;

typedef struct CqlStatement
{
	CqlStatementKind kind;
	int line;
	const char *text; /* in the script, without its semicolon */
	int length;
	CqlList markers; /* of CqlTerm; a batch has those of its statements */
	CqlName name;
	bool if_exists;
	bool if_not_exists;
	CqlList where; /* of CqlRelation */
	CqlSelect select;
	CqlWrite write;
	CqlDefinition definition;
} CqlStatement;

#endif /* WIDE_CQL_PARSE_AST_H */
