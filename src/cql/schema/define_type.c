/*
 * define_type.c
 *	  CREATE, ALTER and DROP TYPE.
 *
 * No change to a type touches a row.  A composite value is stored by position.
 * Inside jsonb it is stored by name, so there a field keeps its first name.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/cql/schema/define_type.h"
#include "src/cql/schema/schema.h"
#include "src/ddl/name_clash.h"

static List *
add_in_order(List *ordered, const CqlType *type, Oid schema)
{
	foreach_ptr(const CqlType, known, ordered)
	{
		if (known->oid == type->oid)
			return ordered;
	}
	for (int i = 0; i < type->nmembers; i++)
		ordered = add_in_order(ordered, type->members[i], schema);
	if (type->kind != CQL_UDT || get_rel_namespace(get_typ_typrelid(type->oid)) != schema)
		return ordered;
	return lappend(ordered, (void *) cql_user_type(type->oid, false, NULL));
}

List *
cql_list_types(Oid schema)
{
	List *oids = cql_list_oids(
		psprintf("SELECT reltype FROM pg_catalog.pg_class WHERE relkind OPERATOR(pg_catalog.=) 'c'"
				 " AND relnamespace OPERATOR(pg_catalog.=) '%u' ORDER BY relname",
				 schema));
	List *types = NIL;

	foreach_oid(oid, oids)
		types = add_in_order(types, cql_user_type(oid, false, NULL), schema);
	return types;
}

const CqlType *
cql_find_type(CqlName name, bool missing_ok)
{
	Oid schema = name.keyspace
					 ? LookupExplicitNamespace(cql_checked_name(name.keyspace), missing_ok)
					 : cql_find_keyspace(NULL);
	Oid oid = cql_find_user_type(schema, name.name);

	if (!OidIsValid(oid) && !missing_ok)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
				errmsg("type \"%s\" does not exist", name.name));
	return OidIsValid(oid) ? cql_user_type(oid, false, NULL) : NULL;
}

const char *
cql_type_definition(const CqlType *type)
{
	StringInfo out = makeStringInfo();

	appendStringInfo(out, "CREATE TYPE %s.%s (", cql_quote_name(type->keyspace),
					 cql_quote_name(type->name));
	for (int i = 0; i < type->nmembers; i++)
		appendStringInfo(out, "%s\n    %s %s", i > 0 ? "," : "",
						 cql_quote_name(type->fields[i].name),
						 cql_format_type(type->fields[i].declared));
	appendStringInfoString(out, "\n);");
	return out->data;
}

static const char *
name_beside_table(const char *name)
{
	return cql_checked_name(psprintf("%s" CQL_TYPE_SUFFIX, name));
}

void
cql_vacate_name(Oid schema, const char *name)
{
	Oid type = cql_find_user_type(schema, name);

	if (OidIsValid(type) && get_typ_typrelid(type) == get_relname_relid(name, schema))
		cql_run_ddl(psprintf("ALTER TYPE %s RENAME TO %s", format_type_be_qualified(type),
							 quote_identifier(name_beside_table(name))));
	wide_vacate_name(schema, name);
}

/* A field as SQL declares it.  oid is that of its type, if that exists already. */
static const char *
field_declaration(Oid schema, const char *type_name, Oid oid, const CqlColumnDefinition *field)
{
	const CqlType *type = cql_resolve_type(field->type, schema);

	if (type->kind == CQL_COUNTER)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("a user-defined type cannot hold counters"));
	if (cql_is_unfrozen_udt(type))
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("a user-defined type inside another must be frozen"),
				errhint("Write frozen<%s>.", cql_format_type(type)));
	if (cql_type_uses(type, oid))
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("type \"%s\" cannot hold itself", type_name));

	return psprintf("%s %s%s", quote_identifier(cql_checked_name(field->name)),
					cql_is_evident_field(type)
						? cql_sql_declaration(type)
						: cql_create_domain(schema, type_name, field->name, type),
					cql_sql_collation(type));
}

static void
check_type_name(const char *name)
{
	static const char *const reserved[] = {"list", "set", "map", "tuple", "frozen", "vector"};
	bool taken = cql_scalar_type_named(cql_checked_name(name)) != NULL;

	for (size_t i = 0; i < lengthof(reserved); i++)
		taken |= strcmp(name, reserved[i]) == 0;
	if (taken)
		ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
				errmsg("\"%s\" is the name of one of CQL's own types", name));
}

static void
create_type(const CqlStatement *statement)
{
	Oid schema = cql_find_keyspace(statement->name.keyspace);
	const char *name = statement->name.name;
	StringInfo fields = makeStringInfo();

	check_type_name(name);
	if (OidIsValid(cql_find_user_type(schema, name)))
	{
		if (!statement->if_not_exists)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("type \"%s\" already exists", name));
		return;
	}
	if (statement->definition.columns.count > MaxHeapAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("types can have at most %d fields", MaxHeapAttributeNumber));

	cql_foreach(CqlColumnDefinition, field, statement->definition.columns)
		appendStringInfo(fields, "%s%s", fields->len > 0 ? ", " : "",
						 field_declaration(schema, name, InvalidOid, field));

	const char *sql_name = quote_qualified_identifier(
		get_namespace_name(schema),
		OidIsValid(get_relname_relid(name, schema)) ? name_beside_table(name) : name);

	cql_run_ddl(psprintf("CREATE TYPE %s AS (%s)", sql_name, fields->data));
	cql_run_ddl(psprintf("COMMENT ON TYPE %s IS '" CQL_TYPE_COMMENT "'", sql_name));

	/* Refuses one that is too large to describe. */
	cql_user_type(cql_find_user_type(schema, name), false, NULL);
}

static Oid
schema_of(const CqlType *type)
{
	return get_rel_namespace(get_typ_typrelid(type->oid));
}

/* Whether values of the user-defined type lie in jsonb somewhere in those of a type. */
static bool
holds_as_json(const CqlType *type, Oid user_type)
{
	if (cql_is_json(type))
		return cql_type_uses(type, user_type);
	for (int i = 0; i < type->nmembers; i++)
	{
		if (holds_as_json(type->members[i], user_type))
			return true;
	}
	return false;
}

typedef struct Uses
{
	const char *table; /* one that has the type, or NULL */
	bool as_json;
} Uses;

/*
 * Locks the tables that have the type.  Otherwise a statement that knows its old
 * fields could read a value with a new one, and write it back without.
 */
static Uses
lock_uses(const CqlType *type)
{
	List *relids = cql_list_tables(schema_of(type));
	Uses uses = {0};

	foreach_oid(relid, relids)
	{
		const CqlTable *table = cql_table(relid);

		for (int i = 0; i < table->ncolumns; i++)
		{
			if (!cql_type_uses(table->columns[i].type, type->oid))
				continue;
			LockRelationOid(relid, AccessExclusiveLock);
			uses.table = table->name;
			uses.as_json |= holds_as_json(table->columns[i].type, type->oid);
		}
	}
	return uses;
}

static void
set_stored_name(const CqlType *type, const char *field, const char *stored_name)
{
	cql_run_ddl(psprintf("COMMENT ON COLUMN %s.%s IS %s", format_type_be_qualified(type->oid),
						 quote_identifier(field),
						 quote_literal_cstr(psprintf(CQL_STORED_NAME_COMMENT "%s", stored_name))));
}

static bool
is_stored_name(const CqlType *type, const char *name)
{
	for (int i = 0; i < type->nmembers; i++)
	{
		if (strcmp(type->fields[i].stored_name, name) == 0)
			return true;
	}
	return false;
}

static void
add_field(const CqlType *type, const CqlDefinition *definition)
{
	const CqlColumnDefinition *field = definition->columns.items[0];
	const char *stored_name = field->name;

	if (definition->if_column && cql_find_field(type, field->name, true) >= 0)
		return;
	cql_run_ddl(psprintf("ALTER TYPE %s ADD ATTRIBUTE %s", format_type_be_qualified(type->oid),
						 field_declaration(schema_of(type), type->name, type->oid, field)));
	while (is_stored_name(type, stored_name))
		stored_name = psprintf("%s_", stored_name);
	if (stored_name != field->name)
		set_stored_name(type, field->name, stored_name);

	/* Refuses a field that makes any type too large to describe. */
	cql_list_types(schema_of(type));
}

static void
rename_field(const CqlType *type, const char *from, const char *to)
{
	cql_run_ddl(psprintf("ALTER TYPE %s RENAME ATTRIBUTE %s TO %s",
						 format_type_be_qualified(type->oid), quote_identifier(from),
						 quote_identifier(cql_checked_name(to))));
}

/* All are renamed at once, so two may swap their names. */
static void
rename_fields(const CqlType *type, const CqlDefinition *definition, bool as_json)
{
	const char **names = (const char **) palloc0(sizeof(char *) * type->nmembers);

	for (int i = 0; i < definition->names.count; i += 2)
	{
		int field = cql_find_field(type, definition->names.items[i], definition->if_column);

		if (field >= 0)
			names[field] = definition->names.items[i + 1];
	}
	for (int i = 0; i < type->nmembers; i++)
	{
		if (names[i] != NULL)
			rename_field(type, type->fields[i].name, psprintf("field %d, being renamed", i));
	}
	for (int i = 0; i < type->nmembers; i++)
	{
		if (names[i] == NULL)
			continue;
		rename_field(type, psprintf("field %d, being renamed", i), names[i]);

		/* Its new name could be the one that another is stored under. */
		if (as_json || is_stored_name(type, names[i]))
			set_stored_name(type, names[i], type->fields[i].stored_name);
	}
}

static void
drop_type(const CqlType *type)
{
	Oid schema = schema_of(type);

	cql_drop_unused_domains(schema);
	cql_run_ddl(psprintf("DROP TYPE %s", format_type_be_qualified(type->oid)));
	cql_drop_unused_domains(schema);
}

void
cql_drop_types(Oid schema)
{
	List *types = cql_list_types(schema);

	for (int i = list_length(types) - 1; i >= 0; i--)
	{
		if (cql_made_composite(((const CqlType *) list_nth(types, i))->oid))
			drop_type(list_nth(types, i));
	}
	cql_drop_unused_domains(schema);
}

static void
check_unused(const CqlType *type, const char *table)
{
	List *types = cql_list_types(schema_of(type));

	if (table != NULL)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("cannot drop type \"%s\", because table \"%s\" uses it", type->name, table));
	foreach_ptr(const CqlType, other, types)
	{
		if (other->oid != type->oid && cql_type_uses(other, type->oid))
			ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
					errmsg("cannot drop type \"%s\", because type \"%s\" uses it", type->name,
						   other->name));
	}
}

void
cql_define_type(const CqlStatement *statement)
{
	if (statement->kind == CQL_CREATE_TYPE)
	{
		create_type(statement);
		return;
	}

	const CqlType *type = cql_find_type(statement->name, statement->if_exists);

	if (type == NULL)
		return;
	if (!object_ownercheck(RelationRelationId, get_typ_typrelid(type->oid), GetUserId()))
		aclcheck_error_type(ACLCHECK_NOT_OWNER, type->oid);

	Uses uses = lock_uses(type);

	LockRelationOid(get_typ_typrelid(type->oid), AccessExclusiveLock);
	type = cql_find_type(statement->name, false);
	if (statement->kind == CQL_ADD_FIELD)
		add_field(type, &statement->definition);
	else if (statement->kind == CQL_RENAME_FIELDS)
		rename_fields(type, &statement->definition, uses.as_json);
	else
	{
		check_unused(type, uses.table);
		drop_type(type);
	}
}
