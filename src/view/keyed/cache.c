/*
 * cache.c
 *	  Finding the views of a table, and remembering them.
 *
 * Nothing in a table's own catalog rows names its views.  They are found by way
 * of pg_depend, where each source has its entries, and those PostgreSQL makes
 * again in a restore or an upgrade.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/objectaddress.h"
#include "catalog/pg_rewrite.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/index.h"

typedef struct CacheEntry
{
	Oid relid;
	bool valid;
	bool is_part; /* a source or a view on which some table's entry rests */
	bool is_ready;
	bool is_index;
	MemoryContext context; /* of the lists; NULL if those are empty */
	List *views;
	List *summaries;
} CacheEntry;

static HTAB *cache;

static void
invalidate_all(void)
{
	HASH_SEQ_STATUS status;
	CacheEntry *entry;

	hash_seq_init(&status, cache);
	while ((entry = hash_seq_search(&status)) != NULL)
		entry->valid = false;
}

static void
relation_changed(Datum arg, Oid relid)
{
	CacheEntry *entry = hash_search(cache, &relid, HASH_FIND, NULL);

	if (!OidIsValid(relid) || (entry && entry->is_part))
		invalidate_all();
	else if (entry)
		entry->valid = false;
}

/* A new foreign table or rule may complete a view of any table. */
static void
catalog_changed(Datum arg, int cache_id, uint32 hash)
{
	invalidate_all();
}

static CacheEntry *
find_entry(Oid relid)
{
	if (unlikely(cache == NULL))
	{
		HASHCTL control = {.keysize = sizeof(Oid), .entrysize = sizeof(CacheEntry)};

		cache = hash_create("wide views", 64, &control, HASH_ELEM | HASH_BLOBS);
		CacheRegisterRelcacheCallback(relation_changed, 0);
		CacheRegisterSyscacheCallback(FOREIGNTABLEREL, catalog_changed, 0);
		CacheRegisterSyscacheCallback(RULERELNAME, catalog_changed, 0);
	}

	bool found;
	CacheEntry *entry = hash_search(cache, &relid, HASH_ENTER, &found);

	if (!found)
		*entry = (CacheEntry){.relid = relid};
	return entry;
}

/* The OIDs of the rules that read a table. */
static List *
dependent_rules(Oid relid)
{
	List *rules = NIL;

	foreach_ptr(FormData_pg_depend, user, wide_dependencies_on(RelationRelationId, relid))
		if (user->classid == RewriteRelationId)
			rules = list_append_unique_oid(rules, user->objid);
	return rules;
}

/* The OIDs of the views whose sources read a table, whoever owns them. */
static List *
candidate_views(Oid relid)
{
	Relation catalog = table_open(RewriteRelationId, AccessShareLock);
	List *views = NIL;
	ListCell *cell;

	foreach(cell, dependent_rules(relid))
	{
		HeapTuple rule = get_catalog_object_by_oid(catalog, Anum_pg_rewrite_oid, lfirst_oid(cell));

		if (!HeapTupleIsValid(rule))
			continue;

		Oid source = ((Form_pg_rewrite) GETSTRUCT(rule))->ev_class;

		find_entry(source)->is_part = true;

		Oid view = wide_source_view(source);

		if (OidIsValid(view))
		{
			find_entry(view)->is_part = true;
			views = list_append_unique_oid(views, view);
		}
	}
	table_close(catalog, AccessShareLock);
	list_sort(views, list_oid_cmp);
	return views;
}

static List *
load_views(Relation base, List **summaries)
{
	Oid relid = RelationGetRelid(base);
	List *views = NIL;
	ListCell *cell;

	foreach(cell, candidate_views(relid))
	{
		if (wide_summary_base(lfirst_oid(cell)) == relid)
		{
			WideSummaryView *summary = palloc(sizeof(WideSummaryView));

			*summary = (WideSummaryView){lfirst_oid(cell), wide_view_source(lfirst_oid(cell))};
			*summaries = lappend(*summaries, summary);
		}

		/* Asked before the lock, so that a stranger's table cannot hold us up. */
		if (wide_view_base(lfirst_oid(cell)) != relid)
			continue;

		Relation rel = try_table_open(lfirst_oid(cell), AccessShareLock);

		if (rel == NULL)
			continue;
		if (wide_view_base(RelationGetRelid(rel)) == relid)
			views = lappend(views, wide_view_define(rel, base));
		table_close(rel, AccessShareLock);
	}
	return views;
}

static void
reload(CacheEntry *entry, Relation base)
{
	/* Callers may still hold the old list. */
	if (entry->context)
		MemoryContextSetParent(entry->context, TopTransactionContext);
	entry->context = NULL;
	entry->views = entry->summaries = NIL;

	WideViewOptions options = wide_view_options(entry->relid);

	entry->is_ready = options.state == WIDE_VIEW_READY;
	entry->is_index = options.source != NULL && wide_is_declared_index(entry->relid);

	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide views", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	List *summaries = NIL;
	List *views = load_views(base, &summaries);

	MemoryContextSwitchTo(caller);
	if (views == NIL && summaries == NIL)
		MemoryContextDelete(context);
	else
	{
		MemoryContextSetParent(context, CacheMemoryContext);
		entry->context = context;
		entry->views = views;
		entry->summaries = summaries;
	}
}

static const CacheEntry *
valid_entry(Relation base)
{
	CacheEntry *entry = find_entry(RelationGetRelid(base));

	/* Loading takes locks, and so may hear of changes that outdate it. */
	while (!entry->valid)
	{
		entry->valid = true;
		PG_TRY();
		{
			reload(entry, base);
		}
		PG_CATCH();
		{
			entry->valid = false;
			PG_RE_THROW();
		}
		PG_END_TRY();
	}
	return entry;
}

List *
wide_views(Relation base)
{
	return valid_entry(base)->views;
}

List *
wide_summaries(Relation base)
{
	return valid_entry(base)->summaries;
}

bool
wide_is_index(Relation rel)
{
	return valid_entry(rel)->is_index;
}

bool
wide_view_is_ready(Relation rel)
{
	return valid_entry(rel)->is_ready;
}
