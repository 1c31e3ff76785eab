/*
 * define_index.c
 *	  Secondary indexes.
 *
 * An index is an entry in its column's option cql_index and, if it can have one,
 * a view of the same name.  That is clustered by the token and then the key, so
 * that its rows are in the order of the table's.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/compat.h"
#include "src/cql/bind/terms.h"
#include "src/cql/schema/custom_index.h"
#include "src/cql/schema/schema.h"
#include "src/ddl/name_clash.h"

List *
cql_all_indexes(const CqlTable *table)
{
	List *indexes = NIL;

	for (int i = 0; i < table->ncolumns; i++)
		indexes = list_concat(indexes, cql_indexes(table, &table->columns[i]));
	return indexes;
}

/* Looks only at the tables that mention the name, so as to lock no others. */
static const CqlIndex *
find_in_schema(Oid schema, const char *name, const CqlTable **table)
{
	List *relids = cql_list_tables(schema);
	ListCell *relid;
	ListCell *cell;

	foreach(relid, relids)
	{
		if (!cql_mentions_index(lfirst_oid(relid), name))
			continue;
		*table = cql_table(lfirst_oid(relid));

		List *indexes = cql_all_indexes(*table);

		foreach(cell, indexes)
		{
			if (strcmp(((const CqlIndex *) lfirst(cell))->name, name) == 0)
				return lfirst(cell);
		}
	}
	return NULL;
}

const CqlIndex *
cql_find_index(CqlName name, bool missing_ok, const CqlTable **table)
{
	List *schemas =
		name.keyspace
			? list_make1_oid(LookupExplicitNamespace(cql_checked_name(name.keyspace), missing_ok))
			: fetch_search_path(false);
	ListCell *cell;

	foreach(cell, schemas)
	{
		const CqlIndex *index = OidIsValid(lfirst_oid(cell))
									? find_in_schema(lfirst_oid(cell), name.name, table)
									: NULL;

		if (index != NULL)
			return index;
	}
	if (!missing_ok)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("index \"%s\" does not exist", name.name));
	return NULL;
}

static void
record_indexes(const CqlTable *table, const CqlColumn *column, List *indexes)
{
	StringInfo option = makeStringInfo();

	foreach_ptr(const CqlIndex, index, indexes)
	{
		appendStringInfo(option, "%s%s:%s", option->len > 0 ? " " : "", index->name,
						 cql_index_recipe(index));
	}
	cql_set_option(table, column, "cql_index", indexes != NIL ? option->data : NULL);
}

/* A name for a column of an index's view that none of the table's has. */
static const char *
free_name(const CqlTable *table, const char *name)
{
	while (cql_find_column(table, name, true) != NULL)
		name = psprintf("%s_", name);
	return name;
}

static const char *
token_key(const CqlTable *table)
{
	StringInfo key = makeStringInfo();

	for (int i = 0; i < table->npartition; i++)
		appendStringInfo(key, "%s%s", i == 0 ? "wide.token(" : ", ", table->columns[i].sql_name);
	appendStringInfo(key, ") AS %s", free_name(table, "index_token"));
	return key->data;
}

/* The partition key of the index's view, or NULL if it can have none. */
static const char *
view_key(const CqlTable *table, const CqlIndex *index)
{
	if (cql_is_keyed_by_column(index))
		return index->column->sql_name;

	const char *terms = index->column->role == CQL_STATIC ? NULL : cql_terms_key(table, index);

	return terms ? psprintf("%s AS %s", terms, free_name(table, "index_term")) : NULL;
}

void
cql_build_index(const CqlTable *table, const CqlIndex *index)
{
	const char *key = view_key(table, index);

	if (key == NULL)
		return;
	cql_run_create_view(table, index->name, key, token_key(table),
						cql_is_keyed_by_column(index) ? NULL : "'{}'", NULL);
	cql_set_option(cql_table(get_relname_relid(index->name, table->schema)), NULL,
				   "base_privileges", "true");
}

void
cql_demolish_index(const CqlTable *table, const CqlIndex *index)
{
	if (index->has_view)
		cql_run_ddl(psprintf("DROP FOREIGN TABLE %s",
							 quote_qualified_identifier(table->keyspace, index->name)));
}

static void
tell_what_scans(const CqlTable *table, const CqlIndex *index)
{
	const CqlColumn *column = index->column;
	const char *what = "queries";
	const char *why;

	if (view_key(table, index) == NULL)
		why = psprintf("An index is a view, and column \"%s\" cannot be the key of one.",
					   column->name);
	else if (column->role == CQL_PARTITION_KEY && table->has_statics)
	{
		what = "queries on the partition key alone";
		why = "They also find partitions that have only statics, which are in no view.";
	}
	else if (cql_index_serves(index, CQL_LIKE, false))
	{
		what = "patterns with %";
		why = "The index finds whole values and whole words.";
	}
	else if (cql_index_serves(index, CQL_LT, false))
	{
		what = "ranges";
		why = "The index finds equal values.";
	}
	else
		return;
	ereport(
		NOTICE,
		errmsg("%s through index \"%s\" will scan table \"%s\"", what, index->name, table->name),
		errdetail("%s", why),
		errhint("Restrict the partition key too, or another indexed column by =."));
}

static CqlIndexKind
index_kind(const CqlTable *table, const CqlColumn *column, const char *written)
{
	const CqlType *type = column->type;
	CqlIndexKind kind = cql_is_unfrozen(type) ? CQL_INDEX_VALUES : CQL_INDEX_PLAIN;
	CqlIndexKind usual = cql_is_collection(type) && type->frozen ? CQL_INDEX_FULL : kind;

	for (CqlIndexKind each = CQL_INDEX_KEYS; written != NULL && each <= CQL_INDEX_FULL; each++)
	{
		if (strcmp(written, cql_index_kinds[each]) == 0)
			kind = each;
	}
	if (kind != usual && !(type->kind == CQL_MAP && !type->frozen && kind != CQL_INDEX_FULL))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
			errmsg("column \"%s\" of type %s cannot be indexed in that way", column->name,
				   cql_format_type(type)),
			errdetail(
				"FULL is for frozen collections, VALUES for the others, and KEYS and ENTRIES for maps."));
	if (type->kind == CQL_COUNTER || !cql_is_ordered(type) || cql_is_unfrozen_udt(type))
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("column \"%s\" of type %s cannot be indexed", column->name,
					   cql_format_type(type)));
	if (column->role == CQL_PARTITION_KEY && table->npartition == 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("column \"%s\" is the partition key, and needs no index", column->name));
	return kind;
}

static bool
name_is_taken(const CqlTable *table, const char *name)
{
	const CqlTable *owner;

	return OidIsValid(get_relname_relid(name, table->schema)) ||
		   find_in_schema(table->schema, name, &owner) != NULL;
}

/* table_column_idx, with a number after it if need be. */
static const char *
default_name(const CqlTable *table, const CqlColumn *column)
{
	char stem[NAMEDATALEN - sizeof("_idx_9999") + 1] = "";
	char *end = stem;

	for (const char *at = psprintf("%s_%s", table->name, column->name);
		 *at != '\0' && end < stem + sizeof(stem) - 1; at++)
	{
		if (cql_is_word_character(*at))
			*end++ = *at;
	}

	const char *name = psprintf("%s_idx", stem);

	for (int number = 1; name_is_taken(table, name); number++)
		name = psprintf("%s_idx_%d", stem, number);
	return name;
}

void
cql_create_index(const CqlStatement *statement)
{
	const CqlTable *table = cql_base_to_extend(statement);
	const CqlColumn *column = cql_find_column(table, statement->definition.names.items[0], false);
	CqlIndex index = {.name = statement->name.name,
					  .kind = index_kind(table, column, statement->definition.index_kind),
					  .column = column};

	cql_read_index_class(&index, &statement->definition);
	if (index.name != NULL)
		wide_vacate_name(table->schema, cql_new_name(index.name));

	List *indexes = cql_indexes(table, column);
	const char *rival =
		index.name != NULL && name_is_taken(table, cql_new_name(index.name)) ? index.name : NULL;

	foreach_ptr(CqlIndex, other, indexes)
	{
		if (strcmp(cql_index_recipe(other), cql_index_recipe(&index)) == 0)
			rival = other->name;
	}
	if (rival != NULL && statement->if_not_exists)
		return;
	foreach_ptr(CqlIndex, other, indexes)
	{
		if (index.method == CQL_INDEX_SAI && other->method == CQL_INDEX_SAI &&
			other->kind == index.kind)
			rival = other->name;
	}
	if (rival != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("index or relation \"%s\" already exists", rival));

	index.name = index.name ? index.name : default_name(table, column);
	tell_what_scans(table, &index);
	record_indexes(table, column, lappend(indexes, &index));
	cql_build_index(table, &index);
}

void
cql_drop_index(const CqlStatement *statement)
{
	const CqlTable *table;
	const CqlIndex *index = cql_find_index(statement->name, statement->if_exists, &table);
	ListCell *cell;

	if (index == NULL)
		return;

	List *indexes = cql_indexes(table, index->column);

	foreach(cell, indexes)
	{
		if (strcmp(((const CqlIndex *) lfirst(cell))->name, index->name) == 0)
			indexes = foreach_delete_current(indexes, cell);
	}
	record_indexes(table, index->column, indexes);
	cql_demolish_index(table, index);
}
