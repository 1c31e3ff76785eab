/*
 * user_type.c
 *	  What the catalogs hold of CQL's types: composite types, and domains.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "commands/comment.h"
#include "miscadmin.h"
#include "nodes/execnodes.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "src/compat.h"
#include "src/cql/types/user_type.h"

/* Each level of nesting can multiply them. */
#define MAX_FIELDS 20000

bool
cql_is_composite(Oid sql_type)
{
	return get_rel_relkind(get_typ_typrelid(sql_type)) == RELKIND_COMPOSITE_TYPE;
}

bool
cql_made_composite(Oid sql_type)
{
	const char *comment =
		cql_is_composite(sql_type) ? GetComment(sql_type, TypeRelationId, 0) : NULL;

	return comment != NULL && strcmp(comment, CQL_TYPE_COMMENT) == 0;
}

static Oid
composite_named(Oid schema, const char *name)
{
	Oid relid = strlen(name) < NAMEDATALEN ? get_relname_relid(name, schema) : InvalidOid;

	return get_rel_relkind(relid) == RELKIND_COMPOSITE_TYPE ? get_rel_type_id(relid) : InvalidOid;
}

Oid
cql_find_user_type(Oid schema, const char *name)
{
	Oid type = composite_named(schema, name);

	return OidIsValid(type) ? type : composite_named(schema, psprintf("%s" CQL_TYPE_SUFFIX, name));
}

static const char *
without_suffix(char *name)
{
	int length = (int) strlen(name) - (int) strlen(CQL_TYPE_SUFFIX);

	if (length > 0 && strcmp(name + length, CQL_TYPE_SUFFIX) == 0)
		name[length] = '\0';
	return name;
}

/* CQL's own values need not be tested against the constraint that only names their type. */
static bool
needs_check(Oid sql_type)
{
	int nfields = 0;

	return get_typtype(sql_type) == TYPTYPE_DOMAIN && cql_domain_type(sql_type, &nfields) == NULL;
}

static CqlTypeField
describe_field(Form_pg_attribute attribute, int *nfields)
{
	const char *comment = GetComment(attribute->attrelid, RelationRelationId, attribute->attnum);
	size_t length = strlen(CQL_STORED_NAME_COMMENT);
	CqlTypeField field = {
		.name = pstrdup(NameStr(attribute->attname)),
		.declared = cql_inner_type(attribute->atttypid, nfields),
		.attnum = attribute->attnum,
		.sql_type = getBaseType(attribute->atttypid),
		.domain = needs_check(attribute->atttypid) ? attribute->atttypid : InvalidOid,
	};

	field.stored_name = comment != NULL && strncmp(comment, CQL_STORED_NAME_COMMENT, length) == 0
							? comment + length
							: field.name;
	return field;
}

const CqlType *
cql_user_type(Oid sql_type, bool frozen, int *nfields)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc_copy(sql_type, -1);
	Oid relid = get_typ_typrelid(sql_type);
	CqlTypeField *fields = palloc(sizeof(CqlTypeField) * descriptor->natts);
	CqlType *type = palloc(sizeof(CqlType));
	int own_count = 0;

	*type = (CqlType){.kind = CQL_UDT,
					  .frozen = frozen,
					  .members = (const CqlType **) palloc(sizeof(CqlType *) * descriptor->natts),
					  .oid = sql_type,
					  .keyspace = get_namespace_name(get_rel_namespace(relid)),
					  .name = without_suffix(get_rel_name(relid)),
					  .fields = fields};

	check_stack_depth();
	nfields = nfields ? nfields : &own_count;
	if ((*nfields += descriptor->natts) > MAX_FIELDS)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("a type can have at most %d fields, with those of the types in it", MAX_FIELDS));

	for (int i = 0; i < descriptor->natts; i++)
	{
		if (TupleDescAttr(descriptor, i)->attisdropped)
			continue;
		fields[type->nmembers] = describe_field(TupleDescAttr(descriptor, i), nfields);
		type->members[type->nmembers] = cql_frozen(fields[type->nmembers].declared);
		type->nmembers++;
	}
	FreeTupleDesc(descriptor);
	return type;
}

const CqlType *
cql_constrained_type(Oid sql_type, const char *text, ArrayType *user_types, int *nfields)
{
	CqlTypeScope scope = {.missing_ok = true, .nfields = nfields};
	Datum *oids;
	int count;

	deconstruct_array(user_types, REGTYPEOID, sizeof(Oid), true, TYPALIGN_INT, &oids, NULL, &count);
	for (int i = 0; i < count; i++)
		scope.given = lappend_oid(scope.given, DatumGetObjectId(oids[i]));
	return cql_declared_type(scope, text, sql_type);
}

static bool
is_constant(const Const *node, Oid type)
{
	return IsA(node, Const) && node->consttype == type && !node->constisnull;
}

const CqlType *
cql_domain_type(Oid domain, int *nfields)
{
	if (!DomainHasConstraints(domain))
		return NULL;

	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "CQL domain", ALLOCSET_SMALL_SIZES);
	DomainConstraintRef *ref = MemoryContextAlloc(scratch, sizeof(DomainConstraintRef));
	List *arguments = NIL;

	InitDomainConstraintRef(domain, ref, scratch, false);
	foreach_ptr(DomainConstraintState, constraint, ref->constraints)
	{
		if (arguments == NIL && strcmp(constraint->name, "cql_type") == 0 &&
			constraint->check_expr != NULL && IsA(constraint->check_expr, FuncExpr))
			arguments = copyObject(((FuncExpr *) constraint->check_expr)->args);
	}
	MemoryContextDelete(scratch);

	if (list_length(arguments) != 3 || !is_constant(lsecond(arguments), TEXTOID) ||
		!is_constant(lthird(arguments), REGTYPEARRAYOID))
		return NULL;
	return cql_constrained_type(
		domain, TextDatumGetCString(lsecond_node(Const, arguments)->constvalue),
		DatumGetArrayTypeP(lthird_node(Const, arguments)->constvalue), nfields);
}

int
cql_find_field(const CqlType *type, const char *name, bool missing_ok)
{
	for (int i = 0; type->kind == CQL_UDT && i < type->nmembers; i++)
	{
		if (strcmp(type->fields[i].name, name) == 0)
			return i;
	}
	if (!missing_ok)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("type %s has no field \"%s\"", cql_format_type(type), name));
	return -1;
}

bool
cql_type_uses(const CqlType *type, Oid user_type)
{
	for (int i = 0; i < type->nmembers; i++)
	{
		if (cql_type_uses(type->members[i], user_type))
			return true;
	}
	return type->kind == CQL_UDT && type->oid == user_type;
}
