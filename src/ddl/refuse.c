/*
 * refuse.c
 *	  What ALTER may not do to a wide table, or to its store.
 */
#include "postgres.h"

#include "foreign/foreign.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/refuse.h"
#include "src/ddl/revise.h"

#define NOT_SUPPORTED errcode(ERRCODE_FEATURE_NOT_SUPPORTED)
#define REKEY_INSTEAD \
	"Give the table a new key with wide.convert(), or make a view with wide.create_view()."

static const char *
old_name(const WideBefore *before, AttrNumber attnum)
{
	return NameStr(TupleDescAttr(before->descriptor, attnum - 1)->attname);
}

static bool
is_dropped(Relation rel, AttrNumber attnum)
{
	return TupleDescAttr(RelationGetDescr(rel), attnum - 1)->attisdropped;
}

static void
refuse_drops(Relation rel, const WideBefore *before, List *options)
{
	const WideTable *table = before->table;
	const char *ttl_option = wide_option(options, "ttl_column");

	for (int i = 0; i < table->nkeys; i++)
		if (is_dropped(rel, table->keys[i].attnum))
			ereport(ERROR, NOT_SUPPORTED,
					errmsg("cannot drop key column \"%s\" of wide table \"%s\"",
						   old_name(before, table->keys[i].attnum), RelationGetRelationName(rel)),
					errhint(REKEY_INSTEAD));

	if (table->ttl_column != InvalidAttrNumber && is_dropped(rel, table->ttl_column) &&
		ttl_option != NULL &&
		strcmp(wide_parse_name("ttl_column", ttl_option), old_name(before, table->ttl_column)) == 0)
		ereport(ERROR, errcode(ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST),
				errmsg("cannot drop column \"%s\" because wide table \"%s\" expires rows by it",
					   old_name(before, table->ttl_column), RelationGetRelationName(rel)),
				errhint("Drop the option \"ttl_column\" first."));
}

/* The option may be spelt anew, as long as it means the same. */
static void
refuse_new_key(Relation rel, List *options, const char *option, const WideKeyColumn *keys,
			   int nkeys)
{
	const char *value = wide_option(options, option);
	List *names = value != NULL ? wide_parse_columns(option, value, true) : NIL;
	bool same = list_length(names) == nkeys;

	for (int i = 0; same && i < nkeys; i++)
	{
		const WideKeyName *name = list_nth(names, i);

		same = get_attnum(RelationGetRelid(rel), name->name) == keys[i].attnum &&
			   name->descending == keys[i].descending;
	}
	if (!same)
		ereport(ERROR, NOT_SUPPORTED,
				errmsg("cannot change option \"%s\" of wide table \"%s\"", option,
					   RelationGetRelationName(rel)),
				errdetail("Rows are stored in the order of their keys."), errhint(REKEY_INSTEAD));
}

static void
refuse_new_store(Relation rel, const WideBefore *before, List *options)
{
	const char *store = wide_option(options, "store");

	if (OidIsValid(before->table->store_relid) &&
		(store == NULL || strcmp(store, get_rel_name(before->table->store_relid)) != 0))
		ereport(
			ERROR, NOT_SUPPORTED,
			errmsg("cannot change option \"%s\" of wide table \"%s\"", "store",
				   RelationGetRelationName(rel)),
			errhint("A table keeps its store for life. Rename the table, and the store follows."));
}

/* A dump sets a column's options after it has created the table. */
static void
refuse_new_static(Relation rel, const WideBefore *before, int index)
{
	if (wide_table(rel)->columns[index].is_static != before->table->columns[index].is_static &&
		!wide_holds_nothing(rel))
		ereport(ERROR, NOT_SUPPORTED,
				errmsg("cannot change option \"static\" of column \"%s\" of wide table \"%s\"",
					   old_name(before, (AttrNumber) (index + 1)), RelationGetRelationName(rel)),
				errdetail("Static values are stored apart from the rows."),
				errhint("Add another column, fill it with UPDATE, and drop this one."));
}

void
wide_refuse_misreading(Relation rel, const WideBefore *before)
{
	const WideTable *old = before->table;
	List *options = GetForeignTable(RelationGetRelid(rel))->options;

	refuse_drops(rel, before, options);
	refuse_new_key(rel, options, "partition_key", old->keys, old->npartition);
	refuse_new_key(rel, options, "clustering_key", old->keys + old->npartition,
				   old->nkeys - old->npartition);
	refuse_new_store(rel, before, options);

	const WideTable *new = wide_table(rel);

	for (int i = 0; i < old->natts; i++)
		if (!new->columns[i].dropped)
			refuse_new_static(rel, before, i);
}

static bool
suits_hidden(Oid hidden, Oid table, const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_ChangeOwner:
			return get_rolespec_oid(command->newowner, false) == wide_relation_owner(table);
		case AT_SetTableSpace:
		case AT_SetRelOptions:
		case AT_ResetRelOptions:
			return wide_is_store(hidden);
		case AT_EnableTrig:
		case AT_DisableTrig:
		case AT_EnableTrigAll:
		case AT_DisableTrigAll:
		case AT_EnableTrigUser:
		case AT_DisableTrigUser:
			return true;
		default:
			return false;
	}
}

bool
wide_suits_hidden(Oid hidden, Oid table, const Node *statement)
{
	if (!IsA(statement, AlterTableStmt))
		return false;
	foreach_node(AlterTableCmd, command, ((const AlterTableStmt *) statement)->cmds)
		if (!suits_hidden(hidden, table, command))
			return false;
	return true;
}

void
wide_refuse_reshaping(Oid store_relid, const Node *statement)
{
	if (!wide_suits_hidden(store_relid, wide_store_table(store_relid), statement))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot alter \"%s\" because it is the store of a wide table",
					   get_rel_name(store_relid)),
				errhint("Alter \"%s\" instead. Its store follows its name, schema and owner.",
						get_rel_name(wide_store_table(store_relid))));
}
