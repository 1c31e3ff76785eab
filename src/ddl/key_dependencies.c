/*
 * key_dependencies.c
 *	  The dependencies of key columns on their table.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/dependency.h"

#include "src/ddl/key_dependencies.h"

void
wide_bind_keys(const WideTable *table)
{
	ObjectAddress whole = {RelationRelationId, table->relid, 0};

	for (int i = 0; i < table->nkeys; i++)
	{
		ObjectAddress column = {RelationRelationId, table->relid, table->keys[i].attnum};

		recordDependencyOn(&column, &whole, DEPENDENCY_INTERNAL);
	}
	CommandCounterIncrement();
}

void
wide_unbind_keys(const WideTable *table)
{
	deleteDependencyRecordsForSpecific(RelationRelationId, table->relid, DEPENDENCY_INTERNAL,
									   RelationRelationId, table->relid);
	CommandCounterIncrement();
}
