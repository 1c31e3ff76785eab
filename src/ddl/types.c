/*
 * types.c
 *	  Finding the columns of wide tables that hold values of a type.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_constraint.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/parse_coerce.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/ddl/portability.h"
#include "src/ddl/revise.h"
#include "src/ddl/types.h"
#include "src/types/domain.h"

typedef struct Use
{
	Oid relid;
	AttrNumber attnum;
} Use;

/* The domain whose constraint tells CQL what is inside its jsonb, or InvalidOid. */
static Oid
declaring_domain(Oid constraint)
{
	HeapTuple tuple = SearchSysCache1(CONSTROID, ObjectIdGetDatum(constraint));

	if (!HeapTupleIsValid(tuple))
		return InvalidOid;

	Form_pg_constraint form = (Form_pg_constraint) GETSTRUCT(tuple);
	Oid domain = strcmp(NameStr(form->conname), "cql_type") == 0 ? form->contypid : InvalidOid;

	ReleaseSysCache(tuple);
	return domain;
}

/* Adds the columns of the type, or of an array, domain, range or composite that has it. */
static List *
find_uses(List *uses, Oid type)
{
	check_stack_depth();
	foreach_ptr(FormData_pg_depend, user, wide_dependencies_on(TypeRelationId, type))
	{
		if (user->classid == TypeRelationId)
			uses = find_uses(uses, user->objid);
		if (user->classid == ConstraintRelationId && OidIsValid(declaring_domain(user->objid)) &&
			declaring_domain(user->objid) != type)
			uses = find_uses(uses, declaring_domain(user->objid));
		if (user->classid != RelationRelationId || user->objsubid <= 0)
			continue;
		if (wide_is_wide(user->objid))
		{
			Use *use = palloc(sizeof(Use));

			*use = (Use){user->objid, (AttrNumber) user->objsubid};
			uses = lappend(uses, use);
		}
		if (OidIsValid(get_rel_type_id(user->objid)))
			uses = find_uses(uses, get_rel_type_id(user->objid));
	}
	return uses;
}

void
wide_refuse_stored_row_type(Oid relid)
{
	List *uses = OidIsValid(get_rel_type_id(relid)) ? find_uses(NIL, get_rel_type_id(relid)) : NIL;

	if (uses == NIL)
		return;

	const Use *use = linitial(uses);

	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot alter type \"%s\" because column \"%s.%s\" uses it", get_rel_name(relid),
				   get_rel_name(use->relid), get_attname(use->relid, use->attnum, false)));
}

static bool
names_column(List *options, const char *option, const char *column)
{
	const char *value = wide_option(options, option);
	List *names = value != NULL ? wide_parse_columns(option, value, true) : NIL;

	foreach_ptr(const WideKeyName, name, names)
		if (strcmp(name->name, column) == 0)
			return true;
	return false;
}

/* Goes by the options, since a table whose key has become invalid cannot be described. */
void
wide_refuse_key_type_change(Oid relid, bool dropped)
{
	List *uses = get_rel_relkind(relid) == RELKIND_COMPOSITE_TYPE
					 ? find_uses(NIL, get_rel_type_id(relid))
					 : NIL;

	foreach_ptr(const Use, use, uses)
	{
		List *options = GetForeignTable(use->relid)->options;
		const char *column = get_attname(use->relid, use->attnum, false);
		bool hashed = names_column(options, "partition_key", column);

		if (!hashed && !names_column(options, "clustering_key", column))
			continue;
		if (hashed || dropped || wide_key_type(get_atttype(use->relid, use->attnum)) == NULL)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot alter type \"%s\" because key column \"%s.%s\" uses it",
					   get_rel_name(relid), get_rel_name(use->relid), column),
				errdetail(
					"A type in a clustering key can gain attributes of the types that keys take. "
					"One in a partition key cannot, since that would change its tokens."));

		/* A scan that knows the old attributes must not meet a key with a new one. */
		LockRelationOid(use->relid, AccessExclusiveLock);
	}
}

static void
check_added_column(Oid relid, const char *column)
{
	AttrNumber attnum = get_attnum(relid, column);

	if (attnum <= 0 || wide_type_is_portable(get_atttype(relid, attnum)))
		return;
	foreach_oid(heir, find_all_inheritors(relid, NoLock, NULL))
	{
		if (wide_is_wide(heir))
			wide_check_portable(heir, column, WARNING);
		foreach_ptr(const Use, use, find_uses(NIL, get_rel_type_id(heir)))
			wide_check_portable(use->relid, get_attname(use->relid, use->attnum, false), WARNING);
	}
}

void
wide_check_added_columns(Oid relid, const AlterTableStmt *alter)
{
	foreach_node(AlterTableCmd, command, alter->cmds)
		if (command->subtype == AT_AddColumn)
			check_added_column(relid, castNode(ColumnDef, command->def)->colname);
}

static bool
is_domain_over(Oid type, Oid domain)
{
	return get_typtype(type) == TYPTYPE_DOMAIN && getBaseType(type) == getBaseType(domain);
}

/* The cast raises the domain's own error. */
static void
check_column(Relation rel, Form_pg_attribute attribute)
{
	WideRevision revision = {.rel = rel,
							 .retime = wide_domain_may_refuse_null(attribute->atttypid)};
	Oid base = getBaseType(attribute->atttypid);
	Var *column = makeVar(1, attribute->attnum, attribute->atttypid, attribute->atttypmod,
						  attribute->attcollation, 0);
	CoerceToDomain *cast = makeNode(CoerceToDomain);

	cast->arg = (Expr *) makeRelabelType((Expr *) column, base, -1, attribute->attcollation,
										 COERCE_IMPLICIT_CAST);
	cast->resulttype = attribute->atttypid;
	cast->resulttypmod = -1;
	cast->resultcollid = attribute->attcollation;
	cast->location = -1;
	wide_revise_check(&revision, (Expr *) cast, 0, NULL, NULL);

	/* Whether the column's values may expire is part of the table's description. */
	CacheInvalidateRelcache(rel);
	CommandCounterIncrement();
	wide_revise(&revision);
}

void
wide_check_domain(Oid domain)
{
	foreach_ptr(const Use, use, find_uses(NIL, domain))
	{
		Relation rel = try_table_open(use->relid, ShareLock);

		if (rel == NULL)
			continue;

		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), use->attnum - 1);

		if (!attribute->attisdropped && !is_domain_over(attribute->atttypid, domain))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot alter type \"%s\" because column \"%s.%s\" uses it",
						   format_type_be(domain), RelationGetRelationName(rel),
						   NameStr(attribute->attname)));
		if (!attribute->attisdropped)
			check_column(rel, attribute);
		table_close(rel, NoLock);
	}
}
