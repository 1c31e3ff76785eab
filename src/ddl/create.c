/*
 * create.c
 *	  Bringing a wide table and its store together.
 *
 * A table with no option "store" gets a new store.  One with it adopts the store
 * of that name in its schema, if that has the same owner and serves no table.
 * Such a store is empty: rows go in only through a table, which then takes the
 * store with it when it is dropped.  So nobody can adopt another's rows, nor read
 * their own as other types.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/reloptions.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "commands/tablespace.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/create.h"
#include "src/ddl/key_dependencies.h"
#include "src/replicate/members.h"

#define STORE_COLUMN "record"

bool
wide_name_is_taken(const char *name, Oid schema)
{
	return OidIsValid(get_relname_relid(name, schema)) ||
		   SearchSysCacheExists2(TYPENAMENSP, CStringGetDatum(name), ObjectIdGetDatum(schema));
}

char *
wide_choose_store_name(const char *table_name, Oid schema, Oid other_schema)
{
	char *name = makeObjectName(table_name, NULL, "store");

	for (int pass = 1; wide_name_is_taken(name, schema) || wide_name_is_taken(name, other_schema);
		 pass++)
		name = makeObjectName(table_name, NULL, psprintf("store%d", pass));
	return name;
}

/* like is a store whose tablespace and storage parameters it gets, or NULL. */
static void
create_store(Relation rel, Relation like)
{
	Oid schema = RelationGetNamespace(rel);
	char *name = wide_choose_store_name(RelationGetRelationName(rel), schema, schema);
	CreateStmt *statement = makeNode(CreateStmt);

	statement->relation = makeRangeVar(get_namespace_name(schema), name, -1);
	statement->relation->relpersistence = rel->rd_rel->relpersistence;
	statement->tableElts = list_make1(makeColumnDef(STORE_COLUMN, TEXTOID, -1, InvalidOid));
	statement->accessMethod = "wide_store";
	if (like != NULL)
	{
		HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(RelationGetRelid(like)));
		Oid tablespace = like->rd_rel->reltablespace;
		bool isnull;
		Datum options = SysCacheGetAttr(RELOID, tuple, Anum_pg_class_reloptions, &isnull);

		statement->options = isnull ? NIL : untransformRelOptions(options);
		statement->tablespacename =
			get_tablespace_name(OidIsValid(tablespace) ? tablespace : MyDatabaseTableSpace);
	}

	ObjectAddress store =
		DefineRelation(statement, RELKIND_RELATION, rel->rd_rel->relowner, NULL, NULL);

	wide_link(RelationGetRelid(rel), store.objectId);
	wide_set_table_option(RelationGetRelid(rel), "store", name);
}

void
wide_replace_store(Relation rel, Relation former)
{
	Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
	HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(RelationGetRelid(rel)));

	/* It is by this row's age that a reader knows to ask whether its snapshot sees the store. */
	CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
	table_close(catalog, RowExclusiveLock);
	wide_unlink(RelationGetRelid(rel), RelationGetRelid(former));
	create_store(rel, former);
	wide_pass_membership(RelationGetRelid(former), wide_table_store(RelationGetRelid(rel)));
}

static void
suggest_collation(const WideTable *table)
{
	for (int i = table->npartition; i < table->nkeys; i++)
		if (!table->keys[i].ordered && OidIsValid(table->keys[i].collation))
			ereport(
				NOTICE,
				errmsg("ranges and order on clustering column \"%s\" cannot be pushed down",
					   get_attname(table->relid, table->keys[i].attnum, false)),
				errdetail(
					"Text is stored in byte order, which is not that of the column's collation."),
				errhint("Declare the column COLLATE \"C\"."));
}

/* Whether it is as create_store() would have made it.  Any role can make other ones. */
static bool
is_fit_to_serve(Oid store_relid, Relation table)
{
	Relation store = table_open(store_relid, AccessExclusiveLock);
	Form_pg_class form = store->rd_rel;
	TupleDesc descriptor = RelationGetDescr(store);
	bool fit = wide_is_store(store_relid) && descriptor->natts == 1 && descriptor->constr == NULL &&
			   TupleDescAttr(descriptor, 0)->atttypid == TEXTOID &&
			   form->relowner == table->rd_rel->relowner &&
			   form->relpersistence == table->rd_rel->relpersistence && !form->relispartition &&
			   !OidIsValid(form->reloftype) && !has_superclass(store_relid) &&
			   !form->relhassubclass && !OidIsValid(wide_store_table(store_relid));

	table_close(store, NoLock);
	return fit;
}

static void
adopt_store(Relation rel, const char *name)
{
	Oid store = get_relname_relid(name, RelationGetNamespace(rel));

	if (!OidIsValid(store))
		return;
	if (wide_is_store(store) && !OidIsValid(wide_store_table(store)))
	{
		if (wide_relation_owner(store) != rel->rd_rel->relowner)
			return;
		if (is_fit_to_serve(store, rel))
		{
			wide_link(RelationGetRelid(rel), store);
			return;
		}
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_TABLE_DEFINITION),
			errmsg("relation \"%s\" named in option \"store\" cannot hold wide table \"%s\"", name,
				   RelationGetRelationName(rel)),
			OidIsValid(wide_store_table(store))
				? errdetail("It is the store of \"%s\".", get_rel_name(wide_store_table(store)))
				: errdetail("It is not a store as wide_fdw makes them."),
			errhint("Leave the option out, and a store will be made."));
}

static void
find_store(Oid relid)
{
	Relation rel = table_open(relid, AccessExclusiveLock);
	const char *name = wide_option(GetForeignTable(relid)->options, "store");
	const WideTable *table = wide_table(rel);

	if (!OidIsValid(table->store_relid))
	{
		wide_unbind_keys(table);
		wide_bind_keys(table);
		if (name != NULL)
			adopt_store(rel, name);
		else
		{
			suggest_collation(table);
			create_store(rel, NULL);
		}
	}
	table_close(rel, NoLock);
}

static bool
waits_for(Oid relid, Oid store)
{
	const char *name = wide_option(GetForeignTable(relid)->options, "store");

	return name != NULL && get_relname_relid(name, get_rel_namespace(relid)) == store &&
		   wide_relation_owner(relid) == wide_relation_owner(store) && wide_is_wide(relid) &&
		   !OidIsValid(wide_table_store(relid));
}

static void
find_table(Oid store)
{
	foreach_oid(relid, wide_foreign_tables())
		if (waits_for(relid, store))
		{
			find_store(relid);
			return;
		}
}

void
wide_find_partner(Oid relid)
{
	if (wide_is_wide(relid) && !OidIsValid(wide_table_store(relid)))
		find_store(relid);
	else if (wide_is_store(relid) && !OidIsValid(wide_store_table(relid)))
		find_table(relid);
}
