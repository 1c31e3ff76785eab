/*
 * create.c
 *	  What follows CREATE FOREIGN TABLE on the wide server.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "utils/lsyscache.h"

#include "src/catalog/describe.h"
#include "src/catalog/options.h"
#include "src/ddl/create.h"

static void
create_store(Relation rel)
{
	Oid namespace = RelationGetNamespace(rel);
	char *name = ChooseRelationName(RelationGetRelationName(rel), NULL, "store", namespace, false);
	CreateStmt *statement = makeNode(CreateStmt);
	ObjectAddress table;

	statement->relation = makeRangeVar(get_namespace_name(namespace), name, -1);
	statement->relation->relpersistence = rel->rd_rel->relpersistence;
	statement->tableElts = list_make1(makeColumnDef("record", TEXTOID, -1, InvalidOid));
	statement->accessMethod = "wide_store";

	ObjectAddress store =
		DefineRelation(statement, RELKIND_RELATION, rel->rd_rel->relowner, NULL, NULL);

	ObjectAddressSet(table, RelationRelationId, RelationGetRelid(rel));
	recordDependencyOn(&store, &table, DEPENDENCY_AUTO);
	CommandCounterIncrement();
	wide_set_table_option(RelationGetRelid(rel), "store", name);
}

static void
suggest_collation(Relation rel, const WideTable *table)
{
	for (int i = table->npartition; i < table->nkeys; i++)
		if (!table->keys[i].ordered)
			ereport(
				NOTICE,
				errmsg("ranges and order on clustering column \"%s\" cannot be pushed down",
					   get_attname(table->relid, table->keys[i].attnum, false)),
				errdetail(
					"Text is stored in byte order, which is not that of the column's collation."),
				errhint("Declare the column COLLATE \"C\"."));
}

void
wide_table_created(Oid relid)
{
	Relation rel = table_open(relid, AccessExclusiveLock);

	suggest_collation(rel, wide_describe_table(rel));
	if (wide_option(GetForeignTable(relid)->options, "store") == NULL)
		create_store(rel);
	table_close(rel, NoLock);
}
