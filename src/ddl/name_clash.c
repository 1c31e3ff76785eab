/*
 * name_clash.c
 *	  Giving a user a name that a store, or the source of a view, happens to have.
 *
 * Nobody chose those names, so IF NOT EXISTS must not take one for the user's own
 * relation.  A relation has a row type, so the names of types clash too.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "parser/parse_type.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "catalog/pg_type.h"

#include "src/catalog/link.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/name_clash.h"
#include "src/ddl/rename.h"
#include "src/view/keyed/state.h"

/* The wide table of which a relation is the store or the source, or InvalidOid. */
static Oid
served_table(Oid relid)
{
	return wide_is_store(relid) ? wide_store_table(relid) : wide_source_view(relid);
}

static void
rename_source(Oid view, Oid source)
{
	char *name =
		ChooseRelationName(get_rel_name(view), NULL, "source", get_rel_namespace(view), false);

	RenameRelationInternal(source, name, true, false);
	wide_set_table_option(view, "source", name);
}

void
wide_vacate_name(Oid schema, const char *name)
{
	Oid relid = get_relname_relid(name, schema);
	Oid table = served_table(relid);
	bool is_store = wide_is_store(relid);
	const char *role = is_store ? "store" : "source";

	if (!OidIsValid(table))
		return;
	if (!object_ownercheck(RelationRelationId, table, GetUserId()))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_TABLE),
				errmsg("relation \"%s\" already exists", name),
				errdetail("It is the %s of wide table \"%s\".", role, get_rel_name(table)),
				errhint("Only the owner of that table can take the name."));

	LockRelationOid(table, AccessExclusiveLock);
	if (get_relname_relid(name, schema) != relid)
		return;
	if (is_store)
		wide_follow_name(table);
	else
		rename_source(table, relid);
	ereport(WARNING,
			errmsg("%s \"%s\" of wide table \"%s\" was renamed to \"%s\"", role, name,
				   get_rel_name(table), get_rel_name(relid)),
			errdetail("The statement needs its name."),
			errhint("Change any backup script that has the old name."));
}

/* A temporary relation goes to a schema that may not exist yet, and then has no clash. */
static void
vacate_new_relation(const RangeVar *name)
{
	Oid schema = name->relpersistence == RELPERSISTENCE_TEMP
					 ? LookupExplicitNamespace("pg_temp", true)
					 : RangeVarGetCreationNamespace(name);

	wide_vacate_name(schema, name->relname);
}

static void
vacate_new_type(List *names)
{
	char *name;
	Oid schema = QualifiedNameGetCreationNamespace(names, &name);

	wide_vacate_name(schema, name);
}

static void
vacate_beside(const RangeVar *neighbor, const char *name)
{
	if (neighbor != NULL && name != NULL)
		wide_vacate_name(get_rel_namespace(RangeVarGetRelid(neighbor, NoLock, true)), name);
}

/* A restore that makes a store a second time must fail as it would for a table. */
static bool
makes_store(const CreateStmt *create)
{
	const char *method =
		create->accessMethod != NULL ? create->accessMethod : default_table_access_method;

	return strcmp(method, "wide_store") == 0;
}

/* The same holds for a source.  And a view may turn out to be temporary, and need no schema. */
static bool
names_store(const ViewStmt *view)
{
	return wide_is_store(RangeVarGetRelid(view->view, NoLock, true));
}

static void
vacate_for_rename(const RenameStmt *rename)
{
	if (rename->renameType == OBJECT_TYPE || rename->renameType == OBJECT_DOMAIN)
	{
		Oid type = typenameTypeId(NULL, makeTypeNameFromNameList(castNode(List, rename->object)));
		Oid schema = GetSysCacheOid1(TYPEOID, Anum_pg_type_typnamespace, ObjectIdGetDatum(type));

		wide_vacate_name(schema, rename->newname);
	}
	else if (rename->subname == NULL)
		vacate_beside(rename->relation, rename->newname);
}

static void
vacate_for_move(const AlterObjectSchemaStmt *move)
{
	Oid schema = get_namespace_oid(move->newschema, true);

	if (move->objectType == OBJECT_TYPE || move->objectType == OBJECT_DOMAIN)
		wide_vacate_name(schema, strVal(llast(castNode(List, move->object))));
	else if (move->relation != NULL)
	{
		Oid relid = RangeVarGetRelid(move->relation, NoLock, true);

		if (OidIsValid(relid) && get_rel_namespace(relid) != schema)
			wide_vacate_name(schema, move->relation->relname);
	}
}

void
wide_vacate_name_for(Node *statement)
{
	switch (nodeTag(statement))
	{
		case T_CreateStmt:
			if (!makes_store((CreateStmt *) statement))
				vacate_new_relation(((CreateStmt *) statement)->relation);
			break;
		case T_CreateForeignTableStmt:
			vacate_new_relation(((CreateStmt *) statement)->relation);
			break;
		case T_CreateTableAsStmt:
			vacate_new_relation(((CreateTableAsStmt *) statement)->into->rel);
			break;
		case T_ViewStmt:
			if (names_store((ViewStmt *) statement))
				vacate_new_relation(((ViewStmt *) statement)->view);
			break;
		case T_CreateSeqStmt:
			vacate_new_relation(((CreateSeqStmt *) statement)->sequence);
			break;
		case T_IndexStmt:
			vacate_beside(((IndexStmt *) statement)->relation, ((IndexStmt *) statement)->idxname);
			break;
		case T_CompositeTypeStmt:
			vacate_new_relation(((CompositeTypeStmt *) statement)->typevar);
			break;
		case T_CreateEnumStmt:
			vacate_new_type(((CreateEnumStmt *) statement)->typeName);
			break;
		case T_CreateRangeStmt:
			vacate_new_type(((CreateRangeStmt *) statement)->typeName);
			break;
		case T_CreateDomainStmt:
			vacate_new_type(((CreateDomainStmt *) statement)->domainname);
			break;
		case T_RenameStmt:
			vacate_for_rename((RenameStmt *) statement);
			break;
		case T_AlterObjectSchemaStmt:
			vacate_for_move((AlterObjectSchemaStmt *) statement);
			break;
		default:
			break;
	}
}
