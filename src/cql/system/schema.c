/*
 * schema.c
 *	  The rows of system_schema and system_virtual_schema.
 *
 * They show what DESCRIBE does: every schema as a keyspace, and every wide table,
 * however it was made.  A view that CQL could not define is a table.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"
#include "src/cql/schema/setting.h"
#include "src/cql/system/rows.h"
#include "src/host/aside.h"
#include "src/view/keyed/definition.h"

#define VIRTUAL_KEYSPACE "system_virtual_schema"

typedef void (*TableVisitor)(CqlRows *rows, const CqlTable *table);

typedef struct Visit
{
	CqlRows *rows;
	TableVisitor visitor;
	Oid relid;
	MemoryContext context;
} Visit;

/* The keyspaces that are not schemas, of those that the table is about. */
static List *
built_in_keyspaces(const CqlRows *rows)
{
	if (strcmp(rows->table->keyspace, VIRTUAL_KEYSPACE) == 0)
		return list_make1(VIRTUAL_KEYSPACE);
	return list_make2("system", "system_schema");
}

static List *
schemas(const CqlRows *rows)
{
	return strcmp(rows->table->keyspace, VIRTUAL_KEYSPACE) == 0 ? NIL : cql_list_keyspaces();
}

/*
 * A table may stay locked for long, as by a TRUNCATE and a load, and must not keep
 * drivers from connecting.  So such a one is described as it was last committed.
 * NULL if it has been dropped.
 */
static const CqlTable *
look_at(Oid relid)
{
	bool is_locked = ConditionalLockRelationOid(relid, AccessShareLock);

	if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(relid)))
		return NULL;
	if (is_locked)
		return cql_table(relid);

	CqlTable *table = palloc0(sizeof(CqlTable));

	cql_describe_table(table, relid);
	return table;
}

static bool
is_index(Oid relid)
{
	Oid base_relid = wide_view_options(relid).source ? wide_view_base(relid) : InvalidOid;
	const CqlTable *base =
		OidIsValid(base_relid) && wide_is_wide(base_relid) ? look_at(base_relid) : NULL;
	List *indexes = base ? cql_all_indexes(base) : NIL;

	foreach_ptr(CqlIndex, index, indexes)
	{
		if (get_relname_relid(index->name, base->schema) == relid)
			return true;
	}
	return false;
}

static void
visit_relation(void *arg)
{
	const Visit *visit = arg;

	MemoryContextSwitchTo(visit->context);
	ConditionalLockRelationOid(visit->relid, AccessShareLock);
	if (!wide_is_wide(visit->relid) || is_index(visit->relid))
		return;

	const CqlTable *table = look_at(visit->relid);

	if (table != NULL)
		visit->visitor(visit->rows, table);
}

/*
 * Each is locked only while it is visited.  Otherwise a large schema would fill
 * the lock table, and one read could deadlock with a migration.
 */
static void
visit_tables(CqlRows *rows, TableVisitor visitor, bool by_name)
{
	List *built_in = built_in_keyspaces(rows);
	List *keyspaces = schemas(rows);
	List *relids = keyspaces != NIL ? cql_list_tables(InvalidOid) : NIL;
	ListCell *cell;

	foreach_ptr(char, keyspace, built_in)
	{
		List *tables = cql_system_tables(keyspace);

		foreach_ptr(CqlTable, table, tables)
			visitor(rows, table);
	}
	foreach(cell, relids)
	{
		Oid schema = get_rel_namespace(lfirst_oid(cell));
		const char *keyspace = get_namespace_name(schema);
		const char *name = get_rel_name(lfirst_oid(cell));

		if (keyspace != NULL && name != NULL && list_member_oid(keyspaces, schema) &&
			cql_may_want(rows, 0, keyspace) && (!by_name || cql_may_want(rows, 1, name)))
			wide_run_aside(visit_relation,
						   &(Visit){rows, visitor, lfirst_oid(cell), CurrentMemoryContext});
	}
}

static void
put_settings(CqlRows *rows, List *settings)
{
	foreach_ptr(CqlSetting, setting, settings)
		cql_put(rows, setting->name, setting->value);
}

static DefElem *
entry(const char *key, const char *value)
{
	return makeDefElem((char *) key, (Node *) makeString((char *) value), -1);
}

void
cql_make_keyspaces(CqlRows *rows)
{
	List *built_in = built_in_keyspaces(rows);
	List *keyspaces = schemas(rows);
	ListCell *cell;

	foreach_ptr(char, name, built_in)
	{
		cql_add_row(rows, name, NULL, NULL);
		cql_put_integer(rows, "durable_writes", true);
		cql_put(rows, "replication",
				cql_text_map(list_make1(entry("class", CQL_REPLICATION_PACKAGE "LocalStrategy"))));
	}
	foreach(cell, keyspaces)
	{
		const char *name = get_namespace_name(lfirst_oid(cell));

		if (name == NULL || !cql_may_want(rows, 0, name))
			continue;
		cql_add_row(rows, name, NULL, NULL);
		put_settings(rows, cql_keyspace_settings(lfirst_oid(cell)));
	}
}

/* A system table goes by its place among them, which is below the OID of any user's. */
static const CqlValue *
table_id(const CqlTable *table, List *settings)
{
	const CqlSetting *given = cql_find_setting(settings, "id");

	if (given->is_given)
		return given->value;
	if (OidIsValid(table->relid))
		return cql_object_id(table->relid);
	return cql_object_id(1 + (table - (const CqlTable *) linitial(cql_system_tables("system"))));
}

static void
add_relation(CqlRows *rows, const CqlTable *table)
{
	List *settings = cql_table_settings(table);

	cql_add_row(rows, table->keyspace, table->name, NULL);
	put_settings(rows, settings);
	cql_put(rows, "id", table_id(table, settings));
	cql_put(rows, "dclocal_read_repair_chance", cql_value(.real = 0));
	cql_put(rows, "read_repair_chance", cql_value(.real = 0));
}

static void
add_table(CqlRows *rows, const CqlTable *table)
{
	bool has_counters = false;

	if (cql_view_condition(table) != NULL)
		return;
	for (int i = table->nkeys; i < table->ncolumns; i++)
		has_counters |= table->columns[i].type->kind == CQL_COUNTER;
	add_relation(rows, table);
	cql_put_texts(rows, "flags",
				  has_counters ? list_make2("compound", "counter") : list_make1("compound"));
}

void
cql_make_tables(CqlRows *rows)
{
	visit_tables(rows, add_table, true);
}

static void
add_view(CqlRows *rows, const CqlTable *table)
{
	const char *condition = cql_view_condition(table);

	if (condition == NULL)
		return;

	const CqlTable *base = cql_table(table->base_relid);

	add_relation(rows, table);
	cql_put(rows, "base_table_id", table_id(base, cql_table_settings(base)));
	cql_put_text(rows, "base_table_name", base->name);
	cql_put_integer(rows, "include_all_columns", wide_view_options(table->relid).all_columns);
	cql_put_text(rows, "where_clause", condition);
}

void
cql_make_views(CqlRows *rows)
{
	visit_tables(rows, add_view, true);
}

static void
add_columns(CqlRows *rows, const CqlTable *table)
{
	static const char *const kinds[] = {"partition_key", "clustering", "static", "regular"};

	for (int i = 0; i < table->ncolumns; i++)
	{
		const CqlColumn *column = &table->columns[i];
		bool clusters = column->role == CQL_CLUSTERING_KEY;
		const char *order = column->descending ? "desc" : "asc";

		cql_add_row(rows, table->keyspace, table->name, column->name);
		cql_put_text(rows, "clustering_order", clusters ? order : "none");
		cql_put_text(rows, "column_name_bytes", column->name);
		cql_put_text(rows, "kind", kinds[column->role]);
		cql_put_integer(rows, "position",
						cql_is_key(column) ? i - (clusters ? table->npartition : 0) : -1);
		cql_put_text(rows, "type", cql_format_type(column->type));
	}
}

void
cql_make_columns(CqlRows *rows)
{
	visit_tables(rows, add_columns, true);
}

static void
add_indexes(CqlRows *rows, const CqlTable *table)
{
	List *indexes = cql_all_indexes(table);

	foreach_ptr(CqlIndex, index, indexes)
	{
		List *options =
			lappend(list_copy(index->options), entry("target", cql_index_target(index)));

		if (index->class_name != NULL)
			options = lappend(options, entry("class_name", index->class_name));
		cql_add_row(rows, table->keyspace, table->name, index->name);
		cql_put_text(rows, "kind", index->class_name ? "CUSTOM" : "COMPOSITES");
		cql_put(rows, "options", cql_text_map(options));
	}
}

void
cql_make_indexes(CqlRows *rows)
{
	visit_tables(rows, add_indexes, true);
}

static void
add_type(CqlRows *rows, const CqlType *type)
{
	List *names = NIL;
	List *types = NIL;

	for (int i = 0; i < type->nmembers; i++)
	{
		names = lappend(names, (void *) type->fields[i].name);
		types = lappend(types, (void *) cql_format_type(type->fields[i].declared));
	}
	cql_add_row(rows, type->keyspace, type->name, NULL);
	cql_put_texts(rows, "field_names", names);
	cql_put_texts(rows, "field_types", types);
}

void
cql_make_types(CqlRows *rows)
{
	List *keyspaces = schemas(rows);

	foreach_oid(schema, keyspaces)
	{
		const char *name = get_namespace_name(schema);
		List *types = name != NULL && cql_may_want(rows, 0, name) ? cql_list_types(schema) : NIL;

		foreach_ptr(CqlType, type, types)
			add_type(rows, type);
	}
}

/* A view is built, and so is an index, by the statement that creates it. */
static void
add_built_view(CqlRows *rows, const CqlTable *table)
{
	if (cql_view_condition(table) == NULL)
		return;
	cql_add_row(rows, table->keyspace, table->name, NULL);
	cql_put_integer(rows, "status_replicated", true);
}

void
cql_make_built_views(CqlRows *rows)
{
	visit_tables(rows, add_built_view, true);
}

static void
add_built_indexes(CqlRows *rows, const CqlTable *table)
{
	List *indexes = cql_all_indexes(table);

	foreach_ptr(CqlIndex, index, indexes)
		cql_add_row(rows, table->keyspace, index->name, NULL);
}

void
cql_make_built_indexes(CqlRows *rows)
{
	visit_tables(rows, add_built_indexes, false);
}
