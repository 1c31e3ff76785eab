/*
 * exchange.c
 *	  Giving a table the storage of another.
 *
 * As in a rewrite of a heap, the table keeps its OID and trades its storage with a
 * transient relation.  So whatever names the table or its row type goes on: views,
 * functions, sequences, triggers, grants, comments, statistics and prepared statements.
 * Here its relkind may change too.  A stored query has the old one, but the rewriter
 * looks it up again, in AcquireRewriteLocks().
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/toast_internals.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/heap.h"
#include "catalog/indexing.h"
#include "catalog/pg_foreign_server.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_rewrite.h"
#include "commands/tablecmds.h"
#include "foreign/foreign.h"
#include "parser/parse_relation.h"
#include "rewrite/rewriteSupport.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/convert/exchange.h"
#include "src/ddl/grants.h"
#include "src/ddl/key_dependencies.h"
#include "src/ddl/rename.h"
#include "src/view/keyed/definition.h"

/* What a relation has, beside its row of pg_class, by being ordinary or wide. */
typedef struct Storage
{
	Oid toast;
	Oid store;
	HeapTuple foreign_row;
} Storage;

static HeapTuple
copy_row(int cache, Datum key)
{
	HeapTuple tuple = SearchSysCacheCopy1(cache, key);

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for relation %u", DatumGetObjectId(key));
	return tuple;
}

/* Writes a row of a catalog with one column changed.  A zero Datum is NULL. */
static void
update_column(Oid catalog_relid, HeapTuple tuple, int column, Datum value)
{
	Relation catalog = table_open(catalog_relid, RowExclusiveLock);

	tuple = heap_modify_tuple_by_cols(tuple, RelationGetDescr(catalog), 1, &column, &value,
									  &(bool){value == (Datum) 0});
	CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
	table_close(catalog, RowExclusiveLock);
}

static void
repoint_view(Oid view, Oid from, Oid to)
{
	Oid source = wide_view_source(view);
	Query *query = wide_source_query(source);
	HeapTuple rule = SearchSysCacheCopy2(RULERELNAME, ObjectIdGetDatum(source),
										 CStringGetDatum(ViewSelectRuleName));

	foreach_node(RangeTblEntry, entry, query->rtable)
	{
		if (entry->relid != from)
			continue;
		getRTEPermissionInfo(query->rteperminfos, entry)->relid = to;
		entry->relid = to;
	}
	foreach_node(TargetEntry, column, query->targetList)
		if (column->resorigtbl == from)
			column->resorigtbl = to;
	update_column(RewriteRelationId, rule, Anum_pg_rewrite_ev_action,
				  CStringGetTextDatum(nodeToString(list_make1(query))));
	changeDependencyFor(RewriteRelationId, ((Form_pg_rewrite) GETSTRUCT(rule))->oid,
						RelationRelationId, from, to);
	CacheInvalidateRelcacheByRelid(source);
	CacheInvalidateRelcacheByRelid(view);
}

static void
hand_over_views(Oid donor, Oid relid)
{
	Relation rel = table_open(donor, NoLock);

	foreach_ptr(const WideView, view, wide_views(rel))
		repoint_view(view->relid, donor, relid);
	table_close(rel, NoLock);
}

/* The new storage has a value in every column of every row. */
static void
forget_missing_values(Oid relid, bool stays_wide)
{
	Relation rel = table_open(relid, NoLock);
	int natts = RelationGetNumberOfAttributes(rel);
	bool is_wide = wide_is_wide(relid);

	if (!is_wide)
		RelationClearMissing(rel);
	table_close(rel, NoLock);
	for (AttrNumber attnum = 1; is_wide && attnum <= natts; attnum++)
		if (stays_wide)
			wide_set_column_option(relid, attnum, "missing", NULL);
		else
			update_column(
				AttributeRelationId,
				SearchSysCacheCopy2(ATTNUM, ObjectIdGetDatum(relid), Int16GetDatum(attnum)),
				Anum_pg_attribute_attfdwoptions, (Datum) 0);
	CommandCounterIncrement();
}

static Storage
storage_of(Oid relid)
{
	Relation rel = table_open(relid, NoLock);
	Storage storage = {.toast = rel->rd_rel->reltoastrelid};

	if (wide_is_wide(relid))
	{
		storage.store = wide_table(rel)->store_relid;
		storage.foreign_row = copy_row(FOREIGNTABLEREL, ObjectIdGetDatum(relid));
		wide_unbind_keys(wide_table(rel));
	}
	table_close(rel, NoLock);
	return storage;
}

static void
detach(Oid relid, const Storage *storage)
{
	if (storage->foreign_row == NULL)
		return;

	Relation catalog = table_open(ForeignTableRelationId, RowExclusiveLock);

	CatalogTupleDelete(catalog, &storage->foreign_row->t_self);
	table_close(catalog, RowExclusiveLock);
	deleteDependencyRecordsForClass(RelationRelationId, relid, ForeignServerRelationId,
									DEPENDENCY_NORMAL);
	wide_unlink(relid, storage->store);
}

static void
attach(Oid relid, const Storage *storage, Oid former)
{
	if (OidIsValid(storage->toast))
		changeDependencyFor(RelationRelationId, storage->toast, RelationRelationId, former, relid);
	if (storage->foreign_row == NULL)
		return;

	Relation catalog = table_open(ForeignTableRelationId, RowExclusiveLock);
	Form_pg_foreign_table form = (Form_pg_foreign_table) GETSTRUCT(storage->foreign_row);

	form->ftrelid = relid;
	CatalogTupleInsert(catalog, storage->foreign_row);
	table_close(catalog, RowExclusiveLock);
	recordDependencyOn(&(ObjectAddress){RelationRelationId, relid, 0},
					   &(ObjectAddress){ForeignServerRelationId, form->ftserver, 0},
					   DEPENDENCY_NORMAL);
	wide_link(relid, storage->store);
}

/* The counts of rows and pages stay, with the statistics that they go with. */
static void
write_class_row(HeapTuple tuple, const FormData_pg_class *other)
{
	Form_pg_class form = (Form_pg_class) GETSTRUCT(tuple);

	form->relkind = other->relkind;
	form->relam = other->relam;
	form->relfilenode = other->relfilenode;
	form->reltablespace = other->reltablespace;
	form->reltoastrelid = other->reltoastrelid;
	form->relfrozenxid = other->relfrozenxid;
	form->relminmxid = other->relminmxid;
	form->relreplident = other->relreplident;
	form->relhasindex = false;
	form->relallvisible = 0;
	update_column(RelationRelationId, tuple, Anum_pg_class_reloptions, (Datum) 0);
}

static void
swap_class_rows(Oid relid, Oid donor)
{
	HeapTuple ours = copy_row(RELOID, ObjectIdGetDatum(relid));
	HeapTuple theirs = copy_row(RELOID, ObjectIdGetDatum(donor));
	HeapTuple original = heap_copytuple(ours);

	write_class_row(ours, (Form_pg_class) GETSTRUCT(theirs));
	write_class_row(theirs, (Form_pg_class) GETSTRUCT(original));
}

static void
settle_heap(Relation rel)
{
	Oid toast = rel->rd_rel->reltoastrelid;

	RelationAssumeNewRelfilelocator(rel);
	if (!OidIsValid(toast))
		return;
	RenameRelationInternal(toast_get_valid_index(toast, AccessExclusiveLock),
						   psprintf("pg_toast_%u_index", RelationGetRelid(rel)), true, true);
	RenameRelationInternal(toast, psprintf("pg_toast_%u", RelationGetRelid(rel)), true, false);
}

static void
settle_wide(Relation rel)
{
	wide_bind_keys(wide_table(rel));
	wide_follow_name(RelationGetRelid(rel));
	wide_follow_grants(RelationGetRelid(rel));
}

void
wide_take_storage(Oid relid, Oid donor)
{
	bool to_wide = wide_is_wide(donor);

	if (to_wide)
		hand_over_views(donor, relid);
	forget_missing_values(relid, to_wide);

	Storage ours = storage_of(relid);
	Storage theirs = storage_of(donor);

	detach(relid, &ours);
	detach(donor, &theirs);
	attach(relid, &theirs, donor);
	attach(donor, &ours, relid);
	swap_class_rows(relid, donor);
	CommandCounterIncrement();
	performDeletion(&(ObjectAddress){RelationRelationId, donor, 0}, DROP_RESTRICT,
					PERFORM_DELETION_INTERNAL);
	CommandCounterIncrement();

	Relation rel = table_open(relid, NoLock);

	if (to_wide)
		settle_wide(rel);
	else
		settle_heap(rel);
	table_close(rel, NoLock);
	CommandCounterIncrement();
}
