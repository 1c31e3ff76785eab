/*
 * clean.c
 *	  Letting a restore with --clean drop what has already gone.
 *
 * Such a restore drops every relation by name.  But a store goes with its table,
 * and a view with its source, so their own DROPs would fail.  Those are run as
 * DROP IF EXISTS.  A restore is known by its empty search_path.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "nodes/value.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/catalog/link.h"
#include "src/catalog/table.h"
#include "src/ddl/events.h"
#include "src/view/keyed/view.h"

/* The qualified names of relations that went with another, until they are dropped too. */
static List *companions = NIL;

static void
remember(Oid relid)
{
	if (!OidIsValid(relid))
		return;

	MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

	companions =
		lappend(companions, list_make2(makeString(get_namespace_name(get_rel_namespace(relid))),
									   makeString(get_rel_name(relid))));
	MemoryContextSwitchTo(caller);
}

static void
remember_companions(Oid relid)
{
	Oid table = get_rel_relkind(relid) == RELKIND_VIEW ? wide_source_view(relid) : relid;

	if (!wide_is_wide(table))
		return;
	remember(wide_table_store(table));
	remember(table == relid ? wide_view_source(table) : table);
}

PG_FUNCTION_INFO_V1(wide_before_clean);

Datum
wide_before_clean(PG_FUNCTION_ARGS)
{
	DropStmt *drop = (DropStmt *) wide_event_of(fcinfo)->parsetree;

	if (*namespace_search_path != '\0' || !IsA(drop, DropStmt) || drop->missing_ok ||
		list_length(drop->objects) != 1)
		PG_RETURN_VOID();

	List *name = linitial(drop->objects);

	drop->missing_ok = list_member(companions, name);
	companions = list_delete(companions, name);
	remember_companions(RangeVarGetRelid(makeRangeVarFromNameList(name), NoLock, true));
	PG_RETURN_VOID();
}
