/*
 * table.c
 *	  A wide table as CQL sees it.
 *
 * What the catalogs cannot tell is in two options of a column: cql_type, such as
 * "set<text>", and cql_index, such as "by_tag:values".
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/catalog/options.h"
#include "src/cql/bind/table.h"
#include "src/view/keyed/definition.h"

const char *
cql_checked_name(const char *name)
{
	if (name != NULL && strlen(name) >= NAMEDATALEN)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG),
				errmsg("name \"%s\" is longer than %d bytes", name, NAMEDATALEN - 1));
	return name;
}

Oid
cql_find_relation(CqlName name, bool missing_ok)
{
	RangeVar *range = makeRangeVar((char *) cql_checked_name(name.keyspace),
								   (char *) cql_checked_name(name.name), -1);

	return RangeVarGetRelid(range, AccessShareLock, missing_ok);
}

List *
cql_views(Oid base_relid)
{
	Relation base = relation_open(base_relid, AccessShareLock);
	List *views = wide_views(base);

	relation_close(base, NoLock);
	return views;
}

const WideView *
cql_view(Oid relid)
{
	Oid base_relid = wide_view_base(relid);
	List *views = OidIsValid(base_relid) ? cql_views(base_relid) : NIL;
	ListCell *cell;

	foreach(cell, views)
	{
		if (((const WideView *) lfirst(cell))->relid == relid)
			return lfirst(cell);
	}
	return NULL;
}

/* A view's column has the type of the column that it copies. */
static const char *
inherited_type_option(Oid relid, AttrNumber attnum)
{
	const WideView *view = cql_view(relid);

	if (view == NULL || !IsA(view->exprs[attnum - 1], Var))
		return NULL;
	return wide_option(
		GetForeignColumnOptions(view->base_relid, castNode(Var, view->exprs[attnum - 1])->varattno),
		"cql_type");
}

static CqlColumn
describe_column(const CqlTable *table, const WideColumn *wide, Form_pg_attribute attribute)
{
	List *options = GetForeignColumnOptions(table->relid, attribute->attnum);
	const char *type_option = wide_option(options, "cql_type");
	CqlColumn column = {
		.name = pstrdup(NameStr(attribute->attname)),
		.attnum = attribute->attnum,
		.role = wide->is_static ? CQL_STATIC : CQL_REGULAR,
		.position = wide->key_index,
		.sql_type = getBaseType(attribute->atttypid),
		.collated =
			OidIsValid(attribute->attcollation) && attribute->attcollation != C_COLLATION_OID,
		.indexes = wide_option(options, "cql_index"),
	};

	if (table->is_view && (column.sql_type == JSONBOID || column.sql_type == TEXTOID ||
						   type_is_array(column.sql_type) || type_is_rowtype(column.sql_type)))
		type_option = inherited_type_option(table->relid, attribute->attnum);
	if (wide->key_index >= 0 && type_option == NULL)
		column.type = cql_inner_type(attribute->atttypid, NULL);
	else
		column.type = cql_column_type_in(
			get_rel_namespace(OidIsValid(table->base_relid) ? table->base_relid : table->relid),
			attribute->atttypid, type_option);
	column.sql_name = quote_identifier(column.name);
	if (wide->key_index >= 0)
	{
		column.role = wide->key_index < table->npartition ? CQL_PARTITION_KEY : CQL_CLUSTERING_KEY;
		column.descending = table->keys[wide->key_index].descending;
	}
	return column;
}

/* The key, then statics, then the rest; those two by name. */
static int
compare_columns(const void *a, const void *b)
{
	const CqlColumn *x = a;
	const CqlColumn *y = b;

	if (x->role != y->role)
		return (int) x->role - (int) y->role;
	if (cql_is_key(x))
		return x->position - y->position;
	return strcmp(x->name, y->name);
}

void
cql_describe_table(CqlTable *table, Oid relid)
{
	Relation rel = RelationIdGetRelation(relid);

	if (rel == NULL)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation with OID %u does not exist", relid));

	const WideTable *wide = wide_table(rel);
	Size keys_size = sizeof(WideKeyColumn) * wide->nkeys;

	table->relid = relid;
	table->schema = RelationGetNamespace(rel);
	table->keyspace = get_namespace_name(table->schema);
	table->name = pstrdup(RelationGetRelationName(rel));
	table->sql_name = quote_qualified_identifier(table->keyspace, table->name);
	table->is_view = wide_view_options(relid).source != NULL;
	table->base_relid = table->is_view ? wide_view_base(relid) : InvalidOid;
	table->has_statics = wide->has_statics;
	table->has_ttl_column = wide->ttl_column != InvalidAttrNumber;
	table->default_ttl = wide->default_ttl;
	table->natts = wide->natts;
	table->keys = memcpy(palloc(keys_size), wide->keys, keys_size);
	table->npartition = wide->npartition;
	table->nkeys = wide->nkeys;
	table->columns = palloc(sizeof(CqlColumn) * wide->natts);

	for (int i = 0; i < wide->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), i);

		if (attribute->attisdropped)
			continue;
		table->columns[table->ncolumns++] = describe_column(table, &wide->columns[i], attribute);
		if (wide->columns[i].key_index < 0 && (attribute->atthasdef || attribute->attnotnull))
			table->is_strict = true;
	}
	qsort(table->columns, table->ncolumns, sizeof(CqlColumn), compare_columns);
	for (int i = 0; i < table->ncolumns; i++)
		table->columns[i].position = i;

	relation_close(rel, NoLock);
}

const CqlColumn *
cql_find_column(const CqlTable *table, const char *name, bool missing_ok)
{
	const CqlColumn *other_case = NULL;

	for (int i = 0; i < table->ncolumns; i++)
	{
		if (strcmp(table->columns[i].name, name) == 0)
			return &table->columns[i];
	}
	if (missing_ok)
		return NULL;

	for (int i = 0; i < table->ncolumns; i++)
	{
		if (pg_strcasecmp(table->columns[i].name, name) == 0)
			other_case = &table->columns[i];
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
			errmsg("column \"%s\" of table \"%s\" does not exist", name, table->name),
			other_case ? errhint("Perhaps you meant \"%s\".  Only quoted names keep their case.",
								 other_case->name)
					   : 0);
}

const char *
cql_label(const CqlColumn *column)
{
	return psprintf("column \"%s\"", column->name);
}
