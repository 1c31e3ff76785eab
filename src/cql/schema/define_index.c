/*
 * define_index.c
 *	  Secondary indexes.
 *
 * An index is an entry in its column's option cql_index, and a view of the same
 * name that is keyed by the column.  A collection or a static column can key no
 * view: its index only lets the queries run that Cassandra's would.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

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
	ListCell *cell;

	foreach(cell, indexes)
	{
		const CqlIndex *index = lfirst(cell);

		appendStringInfo(option, "%s%s:%s", option->len > 0 ? " " : "", index->name,
						 cql_index_kinds[index->kind]);
	}
	cql_set_option(table, column, "cql_index", indexes != NIL ? option->data : NULL);
}

void
cql_build_index(const CqlTable *table, const CqlIndex *index)
{
	if (!cql_index_is_view(index->column))
		return;
	cql_run_create_view(table, index->name, index->column->sql_name, NULL, NULL, NULL);
	cql_set_option(cql_table(get_relname_relid(index->name, table->schema)), NULL,
				   "base_privileges", "true");
}

void
cql_demolish_index(const CqlTable *table, const CqlIndex *index)
{
	if (cql_index_is_view(index->column))
		cql_run_ddl(psprintf("DROP FOREIGN TABLE %s",
							 quote_qualified_identifier(table->keyspace, index->name)));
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
	if (type->kind == CQL_COUNTER || !cql_is_ordered(type))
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
	CqlIndex index = {statement->name.name,
					  index_kind(table, column, statement->definition.index_kind), column};

	if (index.name != NULL)
		wide_vacate_name(table->schema, cql_new_name(index.name));

	List *indexes = cql_indexes(table, column);
	const char *rival =
		index.name != NULL && name_is_taken(table, cql_new_name(index.name)) ? index.name : NULL;
	ListCell *cell;

	foreach(cell, indexes)
	{
		if (((const CqlIndex *) lfirst(cell))->kind == index.kind)
			rival = ((const CqlIndex *) lfirst(cell))->name;
	}
	if (rival != NULL && statement->if_not_exists)
		return;
	if (rival != NULL)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("index or relation \"%s\" already exists", rival));

	index.name = index.name ? index.name : default_name(table, column);
	if (!cql_index_is_view(column))
		ereport(
			NOTICE,
			errmsg("queries through index \"%s\" will scan table \"%s\"", index.name, table->name),
			errdetail("An index is a view, and column \"%s\" cannot be the key of one.",
					  column->name));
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
