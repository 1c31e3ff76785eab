/*
 * state.c
 *	  The options that make a wide table a view, and what they allow.
 *
 * A view's row in pg_foreign_table is rewritten by the transaction that ends its
 * build.  A snapshot that sees that row therefore sees the whole build.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/reloptions.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_foreign_table.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/catalog/table.h"
#include "src/types/clock.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/follow.h"
#include "src/view/keyed/index.h"
#include "src/view/keyed/state.h"

/* The views of wide_view_runs_ahead(), and the transaction that they are of. */
static List *views_ahead;
static FullTransactionId views_ahead_xid;

/* The options in a row of pg_foreign_table. */
static List *
row_options(HeapTuple tuple)
{
	bool isnull;
	Datum array = SysCacheGetAttr(FOREIGNTABLEREL, tuple, Anum_pg_foreign_table_ftoptions, &isnull);

	return isnull ? NIL : untransformRelOptions(array);
}

static bool
is_set(List *options, const char *name)
{
	const char *text = wide_option(options, name);
	bool value;

	return text && parse_bool(text, &value) && value;
}

static WideViewState
parse_state(List *options)
{
	const char *building = wide_option(options, "building");

	if (building == NULL)
		return WIDE_VIEW_READY;
	if (strcmp(building, "checking") == 0)
		return WIDE_VIEW_CHECKING;
	return strcmp(building, "catching_up") == 0 ? WIDE_VIEW_CATCHING_UP : WIDE_VIEW_FILLING;
}

WideViewOptions
wide_view_options(Oid relid)
{
	WideViewOptions result = {.state = WIDE_VIEW_READY, .refreshed = DT_NOBEGIN};
	HeapTuple tuple = SearchSysCache1(FOREIGNTABLEREL, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return result;

	List *options = row_options(tuple);

	ReleaseSysCache(tuple);
	if (!wide_option(options, "source") || !wide_is_wide(relid))
		return result;

	const char *refresh = wide_option(options, "refresh");
	const char *refreshed = wide_option(options, "refreshed");
	const char *unique_columns = wide_option(options, "unique_columns");

	result.source = wide_option(options, "source");
	result.manual = refresh && pg_strcasecmp(refresh, "manual") == 0;
	result.denormalized = is_set(options, "denormalized");
	result.all_columns = is_set(options, "all_columns");
	result.unique_columns = unique_columns ? pg_strtoint32(unique_columns) : 0;
	result.state = parse_state(options);
	if (refreshed)
		result.refreshed = DatumGetTimestampTz(DirectFunctionCall3(
			timestamptz_in, CStringGetDatum(refreshed), InvalidOid, Int32GetDatum(-1)));
	return result;
}

Oid
wide_view_source(Oid relid)
{
	const char *name = wide_view_options(relid).source;
	Oid source = name ? get_relname_relid(name, get_rel_namespace(relid)) : InvalidOid;

	if (get_rel_relkind(source) != RELKIND_VIEW ||
		wide_relation_owner(source) != wide_relation_owner(relid))
		return InvalidOid;
	return source;
}

List *
wide_views_naming(Oid schema, const char *source)
{
	Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
	SysScanDesc scan = systable_beginscan(catalog, ForeignTableRelidIndexId, true, NULL, 0, NULL);
	List *views = NIL;
	HeapTuple tuple;

	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Oid relid = ((Form_pg_foreign_table) GETSTRUCT(tuple))->ftrelid;
		const char *named = wide_option(row_options(tuple), "source");

		if (named && strcmp(named, source) == 0 && get_rel_namespace(relid) == schema &&
			wide_is_wide(relid))
			views = lappend_oid(views, relid);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return views;
}

Oid
wide_source_view(Oid source_relid)
{
	const char *name = get_rel_name(source_relid);
	ListCell *cell;

	if (name != NULL && get_rel_relkind(source_relid) == RELKIND_VIEW)
		foreach(cell, wide_views_naming(get_rel_namespace(source_relid), name))
			if (wide_view_source(lfirst_oid(cell)) == source_relid)
				return lfirst_oid(cell);
	return InvalidOid;
}

void
wide_view_set_state(Relation rel, WideViewState state)
{
	static const char *const names[] = {[WIDE_VIEW_FILLING] = "filling",
										[WIDE_VIEW_CATCHING_UP] = "catching_up",
										[WIDE_VIEW_CHECKING] = "checking",
										[WIDE_VIEW_READY] = NULL};
	Oid relid = RelationGetRelid(rel);

	wide_set_table_option(relid, "building", names[state]);

	/* This spelling reads back the same under any DateStyle and time zone. */
	static const int utc = 0;

	wide_set_table_option(
		relid, "refreshed",
		JsonEncodeDateTime(NULL, TimestampTzGetDatum(wide_now()), TIMESTAMPTZOID, &utc));

	/* Plans on the base were made without the view. */
	Oid base = wide_view_base(relid);

	if (OidIsValid(base) && !wide_view_options(relid).manual)
		CacheInvalidateRelcacheByRelid(base);
	CommandCounterIncrement();
}

/* A copy of a table's row of pg_foreign_table as a snapshot sees it, or NULL. */
static HeapTuple
row_in_snapshot(Oid relid, Snapshot snapshot)
{
	ScanKeyData key;

	ScanKeyInit(&key, Anum_pg_foreign_table_ftrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(relid));

	Relation catalog = table_open(ForeignTableRelationId, AccessShareLock);
	SysScanDesc scan =
		systable_beginscan(catalog, ForeignTableRelidIndexId, true, snapshot, 1, &key);
	HeapTuple tuple = heap_copytuple(systable_getnext(scan));

	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return tuple;
}

/* The transaction that wrote a table's options as they are now; invalid if it is gone. */
static TransactionId
options_writer(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(FOREIGNTABLEREL, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		return InvalidTransactionId;

	TransactionId xid = HeapTupleHeaderGetXmin(tuple->t_data);

	ReleaseSysCache(tuple);
	return xid;
}

bool
wide_view_changed_here(Oid relid)
{
	return TransactionIdIsCurrentTransactionId(options_writer(relid));
}

bool
wide_view_is_current(Oid relid, Snapshot snapshot)
{
	return wide_view_changed_here(relid) || !XidInMVCCSnapshot(options_writer(relid), snapshot);
}

void
wide_view_runs_ahead(Oid relid)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	if (!FullTransactionIdEquals(views_ahead_xid, GetTopFullTransactionId()))
		views_ahead = NIL;
	views_ahead = lappend_oid(views_ahead, relid);
	views_ahead_xid = GetTopFullTransactionId();
	MemoryContextSwitchTo(caller);
}

/* Whether a snapshot sees the end of the build of a view that is now ready. */
static bool
sees_build(Oid relid, Snapshot snapshot)
{
	TransactionId writer = options_writer(relid);

	if (!TransactionIdIsValid(writer))
		return false;
	if (TransactionIdPrecedes(writer, snapshot->xmin))
		return true;

	HeapTuple tuple = row_in_snapshot(relid, snapshot);

	return tuple != NULL && parse_state(row_options(tuple)) == WIDE_VIEW_READY;
}

bool
wide_view_is_routable(const WideView *view, Snapshot snapshot)
{
	if (view->manual || view->state != WIDE_VIEW_READY)
		return false;
	if (FullTransactionIdEquals(views_ahead_xid, GetTopFullTransactionIdIfAny()) &&
		list_member_oid(views_ahead, view->relid))
		return false;
	return sees_build(view->relid, snapshot);
}

void
wide_check_readable(Relation rel, Oid role, Snapshot snapshot)
{
	const WideTable *table = wide_table(rel);

	if (table->feed.name != NULL)
		wide_check_feed_privileges(RelationGetRelid(rel), role);
	if (!table->is_view)
		return;
	wide_check_index_privileges(rel, role);
	if (!wide_view_is_ready(rel))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("wide view \"%s\" has not been built", RelationGetRelationName(rel)),
				errhint("If wide.progress shows no build of it, finish it with CALL "
						"wide.finish_view(), or drop it with wide.drop_view()."));
	if (!sees_build(RelationGetRelid(rel), snapshot))
		ereport(
			ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access to wide view \"%s\"", RelationGetRelationName(rel)),
			errdetail("The view was built after the snapshot was taken."));
}
