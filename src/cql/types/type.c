/*
 * type.c
 *	  CQL's types, and the PostgreSQL types that hold them.
 *
 * A user-defined type is a composite type.  A list or a set of those, or of scalars,
 * is an array.  A map, a tuple or a nested collection is jsonb, spelled as SELECT JSON
 * spells it.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/cql/parse/parser.h"
#include "src/cql/types/name.h"
#include "src/cql/types/user_type.h"

typedef struct Scalar
{
	CqlType type;
	const char *name;
	const char *sql_name;
	Oid oid; /* if that PostgreSQL type is this one, and is built in */
} Scalar;

#define SCALAR(its_kind, ...) [its_kind] = {{.kind = (its_kind)}, __VA_ARGS__}

static const Scalar scalars[] = {
	SCALAR(CQL_ASCII, "ascii", "pg_catalog.text", InvalidOid),
	SCALAR(CQL_TEXT, "text", "pg_catalog.text", TEXTOID),
	SCALAR(CQL_BLOB, "blob", "pg_catalog.bytea", BYTEAOID),
	SCALAR(CQL_INET, "inet", "pg_catalog.inet", INETOID),
	SCALAR(CQL_UUID, "uuid", "pg_catalog.uuid", UUIDOID),
	SCALAR(CQL_TIMEUUID, "timeuuid", "wide.timeuuid", InvalidOid),
	SCALAR(CQL_BOOLEAN, "boolean", "pg_catalog.bool", BOOLOID),
	SCALAR(CQL_TINYINT, "tinyint", "wide.tinyint", InvalidOid),
	SCALAR(CQL_SMALLINT, "smallint", "pg_catalog.int2", INT2OID),
	SCALAR(CQL_INT, "int", "pg_catalog.int4", INT4OID),
	SCALAR(CQL_BIGINT, "bigint", "pg_catalog.int8", INT8OID),
	SCALAR(CQL_COUNTER, "counter", "wide.counter", InvalidOid),
	SCALAR(CQL_VARINT, "varint", "wide.varint", InvalidOid),
	SCALAR(CQL_FLOAT, "float", "pg_catalog.float4", FLOAT4OID),
	SCALAR(CQL_DOUBLE, "double", "pg_catalog.float8", FLOAT8OID),
	SCALAR(CQL_DECIMAL, "decimal", "pg_catalog.numeric", NUMERICOID),
	SCALAR(CQL_TIMESTAMP, "timestamp", "pg_catalog.timestamptz", TIMESTAMPTZOID),
	SCALAR(CQL_DATE, "date", "pg_catalog.date", DATEOID),
	SCALAR(CQL_TIME, "time", "pg_catalog.time", TIMEOID),
	SCALAR(CQL_DURATION, "duration", "pg_catalog.interval", INTERVALOID),
};

static const char *const compound_names[] = {
	[CQL_LIST] = "list",
	[CQL_SET] = "set",
	[CQL_MAP] = "map",
	[CQL_TUPLE] = "tuple",
};

const CqlType *
cql_scalar_type(CqlKind kind)
{
	return &scalars[kind].type;
}

const CqlType *
cql_scalar_type_named(const char *name)
{
	for (CqlKind kind = 0; kind < CQL_LIST; kind++)
	{
		if (strcmp(name, scalars[kind].name) == 0)
			return cql_scalar_type(kind);
	}
	return strcmp(name, "varchar") == 0 ? cql_scalar_type(CQL_TEXT) : NULL;
}

CqlType *
cql_compound_type(CqlKind kind, int nmembers, bool frozen)
{
	CqlType *type = palloc(sizeof(CqlType));

	*type = (CqlType){kind, frozen, nmembers,
					  .members = (const CqlType **) palloc(sizeof(CqlType *) * nmembers)};
	return type;
}

const CqlType *
cql_collection_type(CqlKind kind, const CqlType *element)
{
	CqlType *type = cql_compound_type(kind, 1, false);

	type->members[0] = element;
	return type;
}

static void
check_member(const CqlType *type, int i)
{
	const CqlType *member = type->members[i];

	if (member->kind == CQL_COUNTER)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("a %s cannot hold counters", compound_names[type->kind]));
	if (!cql_is_scalar(member) && !member->frozen)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("a %s inside a collection must be frozen",
					   member->kind == CQL_UDT ? "user-defined type" : "collection"),
				errhint("Write frozen<%s>.", cql_format_type(member)));
	if (i == 0 && (type->kind == CQL_SET || type->kind == CQL_MAP) && member->kind == CQL_DURATION)
		ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
				errmsg("durations have no order, so they cannot be in a set or be a map's keys"));
}

const CqlType *
cql_frozen(const CqlType *type)
{
	if (cql_is_scalar(type) || type->frozen)
		return type;

	CqlType *copy = memcpy(palloc(sizeof(CqlType)), type, sizeof(CqlType));

	copy->frozen = true;
	return copy;
}

static const CqlType *
resolve_user_type(CqlTypeScope *scope, const CqlTypeName *name, bool frozen)
{
	Oid oid =
		scope->given ? linitial_oid(scope->given) : cql_find_user_type(scope->schema, name->name);

	if (scope->given != NIL)
		scope->given = list_delete_first(scope->given);
	if (name->keyspace != NULL && get_namespace_oid(name->keyspace, true) != scope->schema)
		ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
				errmsg("type \"%s\" cannot be used outside keyspace \"%s\"", name->name,
					   name->keyspace));
	if (cql_is_composite(oid))
		return cql_user_type(oid, frozen, scope->nfields);
	if (!scope->missing_ok)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_OBJECT),
			errmsg("type \"%s\" does not exist", name->name),
			errdetail("It is not one of CQL's, and CREATE TYPE has not made it in this keyspace."));
	return NULL;
}

/* All that is inside a frozen type is frozen, and so is every tuple. */
static const CqlType *
resolve(CqlTypeScope *scope, const CqlTypeName *name, bool frozen)
{
	int count = name->arguments.count;
	const CqlType *scalar = cql_scalar_type_named(name->name);

	if (scalar != NULL && count == 0)
		return scalar;

	if (strcmp(name->name, "frozen") == 0 && count == 1)
	{
		const CqlType *inner = resolve(scope, name->arguments.items[0], true);

		if (inner != NULL && cql_is_scalar(inner))
			ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
					errmsg("type %s cannot be frozen", cql_format_type(inner)));
		return inner;
	}

	CqlKind kind = CQL_LIST;

	while (kind <= CQL_TUPLE && strcmp(name->name, compound_names[kind]) != 0)
		kind++;
	if (kind > CQL_TUPLE && count == 0)
		return resolve_user_type(scope, name, frozen);
	if (kind > CQL_TUPLE || (kind == CQL_TUPLE ? count == 0 : count != 1 + (kind == CQL_MAP)))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("wrong number of types in %s<...>", name->name));

	CqlType *type = cql_compound_type(kind, count, frozen || kind == CQL_TUPLE);

	for (int i = 0; i < count; i++)
	{
		type->members[i] = resolve(scope, name->arguments.items[i], type->frozen);
		if (type->members[i] == NULL)
			return NULL;
		check_member(type, i);
	}
	return type;
}

const CqlType *
cql_resolve_type(const CqlTypeName *name, Oid schema)
{
	return resolve(&(CqlTypeScope){.schema = schema, .nfields = &(int){0}}, name, false);
}

const char *
cql_format_type(const CqlType *type)
{
	if (cql_is_scalar(type))
		return scalars[type->kind].name;
	if (type->kind == CQL_UDT)
		return psprintf(type->frozen ? "frozen<%s>" : "%s", cql_quote_name(type->name));

	StringInfoData text;

	initStringInfo(&text);
	appendStringInfo(&text, "%s%s<", type->frozen ? "frozen<" : "", compound_names[type->kind]);
	for (int i = 0; i < type->nmembers; i++)
		appendStringInfo(&text, "%s%s", i > 0 ? ", " : "", cql_format_type(type->members[i]));
	appendStringInfoString(&text, type->frozen ? ">>" : ">");
	return text.data;
}

bool
cql_same_type(const CqlType *a, const CqlType *b)
{
	if (a->kind != b->kind || a->oid != b->oid || a->nmembers != b->nmembers)
		return false;
	for (int i = 0; i < a->nmembers; i++)
	{
		if (!cql_same_type(a->members[i], b->members[i]))
			return false;
	}
	return true;
}

bool
cql_is_ordered(const CqlType *type)
{
	for (int i = 0; i < type->nmembers; i++)
	{
		if (!cql_is_ordered(type->members[i]))
			return false;
	}
	return type->kind != CQL_DURATION;
}

static bool
is_array(const CqlType *type)
{
	return (type->kind == CQL_LIST || type->kind == CQL_SET) &&
		   (cql_is_scalar(type->members[0]) || type->members[0]->kind == CQL_UDT);
}

bool
cql_is_json(const CqlType *type)
{
	return !cql_is_scalar(type) && type->kind != CQL_UDT && !is_array(type);
}

const char *
cql_sql_declaration(const CqlType *type)
{
	if (cql_is_json(type))
		return "pg_catalog.jsonb";

	const CqlType *item = is_array(type) ? type->members[0] : type;

	return psprintf("%s%s",
					item->kind == CQL_UDT ? format_type_be_qualified(item->oid)
										  : scalars[item->kind].sql_name,
					is_array(type) ? "[]" : "");
}

const char *
cql_sql_collation(const CqlType *type)
{
	return cql_is_text(is_array(type) ? type->members[0] : type) ? " COLLATE pg_catalog.\"C\"" : "";
}

bool
cql_is_evident_column(const CqlType *type)
{
	const CqlType *item = type->kind == CQL_LIST && !type->frozen ? type->members[0] : type;

	return cql_is_scalar(item) && item->kind != CQL_ASCII;
}

bool
cql_is_evident_field(const CqlType *type)
{
	const CqlType *item = type->kind == CQL_LIST && type->frozen ? type->members[0] : type;

	return item->kind == CQL_UDT || (cql_is_scalar(item) && item->kind != CQL_ASCII);
}

/*
 * What a PostgreSQL type is to CQL.  Our own types have the names of CQL's.  With
 * inner, it is that of a field or a key: a list is frozen, and any composite type counts.
 */
static const CqlType *
evident_type(Oid oid, bool inner, int *nfields)
{
	for (CqlKind kind = 0; kind < CQL_LIST; kind++)
	{
		if (scalars[kind].oid == oid)
			return cql_scalar_type(kind);
	}
	if (oid == TIMESTAMPOID)
		return cql_scalar_type(CQL_TIMESTAMP);

	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(oid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for type %u", oid);

	Form_pg_type form = (Form_pg_type) GETSTRUCT(tuple);
	const CqlType *type = NULL;

	if (form->typtype == TYPTYPE_DOMAIN)
	{
		type = cql_domain_type(oid, nfields);
		type = type ? type : evident_type(form->typbasetype, inner, nfields);
	}
	else if (IsTrueArrayType(form))
	{
		type =
			cql_collection_type(CQL_LIST, cql_frozen(evident_type(form->typelem, inner, nfields)));
		type = inner ? cql_frozen(type) : type;
	}
	else if (inner ? cql_is_composite(oid) : cql_made_composite(oid))
		type = cql_user_type(oid, true, nfields);

	if (form->typnamespace == get_namespace_oid("wide", false))
	{
		const char *name = NameStr(form->typname);

		if (form->typtype == TYPTYPE_BASE && strcmp(name, "timeuuid") == 0)
			type = cql_scalar_type(CQL_TIMEUUID);
		else if (form->typbasetype == INT2OID && strcmp(name, "tinyint") == 0)
			type = cql_scalar_type(CQL_TINYINT);
		else if (form->typbasetype == INT8OID && strcmp(name, "counter") == 0)
			type = cql_scalar_type(CQL_COUNTER);
		else if (form->typbasetype == NUMERICOID && strcmp(name, "varint") == 0)
			type = cql_scalar_type(CQL_VARINT);
	}
	ReleaseSysCache(tuple);
	return type ? type : cql_scalar_type(CQL_TEXT);
}

const CqlType *
cql_inner_type(Oid sql_type, int *nfields)
{
	return evident_type(sql_type, true, nfields);
}

/* Whether the Datums of a column can be read as the declared type. */
static bool
fits(const CqlType *declared, Oid oid)
{
	Oid base = getBaseType(oid);

	if (is_array(declared) && type_is_array(base))
		return fits(declared->members[0], get_element_type(base));
	if (!cql_is_scalar(declared))
		return base == (declared->kind == CQL_UDT ? declared->oid : JSONBOID);

	/* The domain may be the one that declares it. */
	const CqlType *evident = evident_type(base == TEXTOID ? base : oid, false, NULL);

	return declared->kind == evident->kind || (cql_is_text(declared) && cql_is_text(evident));
}

const CqlType *
cql_declared_type(CqlTypeScope scope, const char *text, Oid sql_type)
{
	const CqlTypeName *name = cql_parse_type(cql_parser_create(text, strlen(text), palloc0));
	const CqlType *declared = name ? resolve(&scope, name, false) : NULL;

	check_stack_depth();
	return declared && fits(declared, sql_type) ? declared : NULL;
}

const CqlType *
cql_column_type_in(Oid schema, Oid type, const char *option)
{
	CqlTypeScope scope = {.schema = schema, .missing_ok = true, .nfields = &(int){0}};
	Oid base = getBaseType(type);
	Oid item = type_is_array(base) ? getBaseType(get_element_type(base)) : base;

	/* SQL may have renamed it since the option was written. */
	if (cql_is_composite(item))
		scope.given = list_make1_oid(item);

	const CqlType *declared = option ? cql_declared_type(scope, option, type) : NULL;

	return declared ? declared : evident_type(type, false, scope.nfields);
}

const CqlType *
cql_column_type(Oid type, const char *option)
{
	return cql_column_type_in(InvalidOid, type, option);
}
