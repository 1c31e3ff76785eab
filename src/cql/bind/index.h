/*
 * index.h
 *	  Secondary indexes, as a column's option cql_index records them.
 *
 * The option has an entry for each, with spaces between: "name:kind", and for a
 * custom index ":class" and any ":option=value", with %XX for odd bytes.
 *
 * An index may have a view of its name, whose partition key is either the column,
 * or each of the column's terms (see terms.h).  The view only finds rows, which
 * are then tested like any; so without one the same queries run, but scan.
 */
#ifndef WIDE_CQL_BIND_INDEX_H
#define WIDE_CQL_BIND_INDEX_H

#include "src/cql/bind/analyzer.h"
#include "src/cql/bind/table.h"

#define CQL_SAI_CLASS "org.apache.cassandra.index.sai.StorageAttachedIndex"
#define CQL_SASI_CLASS "org.apache.cassandra.index.sasi.SASIIndex"
#define CQL_ANALYZER_CLASS(name) "org.apache.cassandra.index.sasi.analyzer." name "Analyzer"

typedef enum CqlIndexKind
{
	CQL_INDEX_PLAIN,
	CQL_INDEX_KEYS,
	CQL_INDEX_VALUES,
	CQL_INDEX_ENTRIES,
	CQL_INDEX_FULL
} CqlIndexKind;

typedef enum CqlIndexMethod
{
	CQL_INDEX_LEGACY,
	CQL_INDEX_SAI,
	CQL_INDEX_SASI
} CqlIndexMethod;

typedef struct CqlIndex
{
	const char *name;
	CqlIndexKind kind;
	const CqlColumn *column;
	const char *class_name; /* as it was written; NULL unless it is custom */
	List *options;			/* of DefElem, by name */

	/* What cql_interpret_index() makes of those. */
	CqlIndexMethod method;
	CqlAnalyzer analyzer;
	bool finds_infixes; /* SASI's mode CONTAINS */

	bool has_view;
} CqlIndex;

extern const char *const cql_index_kinds[];

extern List *cql_indexes(const CqlTable *table, const CqlColumn *column);

/* Whether the table may have an index of that name.  Takes no lock. */
extern bool cql_mentions_index(Oid relid, const char *name);

/* An index's entry without its name, and the index that has it. */
extern const char *cql_index_recipe(const CqlIndex *index);
extern CqlIndex *cql_index_from_recipe(const char *recipe);

/* Takes any options; those of a new index are checked apart. */
extern void cql_interpret_index(CqlIndex *index);
extern const char *cql_index_option(const CqlIndex *index, const char *name);
extern bool cql_index_flag(const CqlIndex *index, const char *name, bool otherwise);

/* Whether the index's view is keyed by the column itself, and has all of the table's. */
extern bool cql_is_keyed_by_column(const CqlIndex *index);

/* The index's view among those of its table, or NULL. */
extern const WideView *cql_index_view(const CqlTable *table, const CqlIndex *index);

/* Whether Cassandra would answer a condition on the index's column from it. */
extern bool cql_index_serves(const CqlIndex *index, CqlOperator op, bool on_element);
extern bool cql_index_matches(const CqlIndex *index, CqlMatch match);

#endif /* WIDE_CQL_BIND_INDEX_H */
