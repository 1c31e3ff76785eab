/*
 * spec.h
 *	  From the arguments of wide.create_view() to a query and a key.
 */
#ifndef WIDE_VIEW_KEYED_SPEC_H
#define WIDE_VIEW_KEYED_SPEC_H

#include "nodes/pg_list.h"
#include "utils/rel.h"

typedef struct WideViewRequest
{
	const char *partition_key;
	const char *clustering_key; /* or NULL */
	const char *filter;			/* or NULL */
	bool all_columns;
	List *columns; /* of C strings */
} WideViewRequest;

typedef struct WideViewSpec
{
	char *query;		  /* for the source; good under the present search_path */
	char *partition_key;  /* as the options of the view */
	char *clustering_key; /* or NULL */
} WideViewSpec;

extern WideViewSpec wide_view_spec(Relation base, const WideViewRequest *request);

/* The query of a source with one more column of its base. */
extern char *wide_source_with_column(Oid source, Relation base, AttrNumber attnum);

#endif /* WIDE_VIEW_KEYED_SPEC_H */
