/*
 * events.c
 *	  The event triggers' entry point, and their stand-in during pg_upgrade.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "executor/spi.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/memutils.h"

#include "src/ddl/alter.h"
#include "src/ddl/events.h"
#include "src/ddl/grants.h"
#include "src/ddl/name_clash.h"
#include "src/ddl/portability.h"
#include "src/ddl/statement.h"
#include "src/ddl/types.h"

/* A statement between its two triggers.  If it fails, it goes with its memory. */
typedef struct Running
{
	WideDdl statement;
	dlist_node link;
	MemoryContextCallback on_delete;
} Running;

/* Innermost first: a default or another trigger may run DDL of its own. */
static dlist_head running = DLIST_STATIC_INIT(running);

static ProcessUtility_hook_type next_utility_hook = NULL;

static void
forget(void *entry)
{
	dlist_delete(&((Running *) entry)->link);
}

static void
on_start(Node *node)
{
	MemoryContext context =
		AllocSetContextCreate(CurTransactionContext, "wide DDL", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Running *entry = palloc0(sizeof(Running));

	entry->statement.node = node;
	entry->on_delete = (MemoryContextCallback){.func = forget, .arg = entry};
	dlist_push_head(&running, &entry->link);
	MemoryContextRegisterResetCallback(context, &entry->on_delete);
	wide_vacate_name_for(node);
	if (IsA(node, GrantStmt))
		wide_grant_begin((GrantStmt *) node);
	wide_ddl_begin(&entry->statement);
	MemoryContextSwitchTo(caller);
}

static Running *
find_running(const Node *node)
{
	dlist_iter iter;

	dlist_foreach(iter, &running)
		if (dlist_container(Running, link, iter.cur)->statement.node == node)
			return dlist_container(Running, link, iter.cur);
	return NULL;
}

/* What a CREATE FOREIGN TABLE or an ALTER of any relation names, or InvalidOid. */
static Oid
named_relation(const Node *node)
{
	if (IsA(node, CreateForeignTableStmt))
		return RangeVarGetRelid(((const CreateStmt *) node)->relation, NoLock, true);
	if (IsA(node, AlterTableStmt))
		return RangeVarGetRelid(((const AlterTableStmt *) node)->relation, NoLock, true);
	return InvalidOid;
}

static void
after_definition(const Node *node)
{
	Oid relid = named_relation(node);
	const AlterTableStmt *alter = IsA(node, AlterTableStmt) ? (const AlterTableStmt *) node : NULL;

	if (OidIsValid(relid) && alter != NULL)
		wide_check_added_columns(relid, alter);
	if (alter != NULL &&
		(wide_alter_has(alter, AT_AddColumn) || wide_alter_has(alter, AT_DropColumn)))
		wide_refuse_key_type_change(relid, wide_alter_has(alter, AT_DropColumn));
	if (!wide_is_wide(relid))
		return;
	if (alter == NULL)
		wide_check_portable(relid, NULL, WARNING);
	if (alter == NULL || wide_alter_has(alter, AT_ChangeOwner) ||
		wide_alter_has(alter, AT_DropColumn))
		wide_follow_grants(relid);
}

/* Some statements need no start, and DETACH CONCURRENTLY commits on the way. */
static void
on_end(Node *node)
{
	Running *entry = find_running(node);

	wide_ddl_end(entry != NULL ? &entry->statement : &(WideDdl){.node = node});
	if (IsA(node, GrantStmt))
		wide_grant_end((GrantStmt *) node);
	else
		after_definition(node);
	if (entry != NULL)
		MemoryContextDelete(GetMemoryChunkContext(entry));
}

static void
on_drop(void)
{
	bool isnull;

	SPI_connect();
	if (SPI_execute("SELECT objid FROM pg_catalog.pg_event_trigger_dropped_objects()"
					" WHERE object_type OPERATOR(pg_catalog.=)"
					" ANY ('{foreign table column,composite type column}')",
					true, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not list the dropped objects");

	const SPITupleTable *columns = SPI_tuptable;

	for (uint64 i = 0; i < columns->numvals; i++)
	{
		Oid relid = DatumGetObjectId(SPI_getbinval(columns->vals[i], columns->tupdesc, 1, &isnull));

		if (wide_is_wide(relid))
			wide_column_dropped(relid);
		else
			wide_refuse_key_type_change(relid, true);
	}
	SPI_finish();
}

const EventTriggerData *
wide_event_of(FunctionCallInfo fcinfo)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("function was not called by the event trigger manager"));
	return (const EventTriggerData *) fcinfo->context;
}

PG_FUNCTION_INFO_V1(wide_ddl_event);

Datum
wide_ddl_event(PG_FUNCTION_ARGS)
{
	const EventTriggerData *event = wide_event_of(fcinfo);
	Node *node = event->parsetree;

	if (strcmp(event->event, "ddl_command_start") == 0)
		on_start(node);
	else if (strcmp(event->event, "ddl_command_end") == 0)
		on_end(node);
	else if (IsA(node, DropOwnedStmt) ||
			 (IsA(node, DropStmt) && ((DropStmt *) node)->behavior == DROP_CASCADE))
		on_drop();
	PG_RETURN_VOID();
}

static void
upgrade_utility(PlannedStmt *plan, const char *query, bool read_only, ProcessUtilityContext context,
				ParamListInfo params, QueryEnvironment *environment, DestReceiver *dest,
				QueryCompletion *completion)
{
	(next_utility_hook != NULL ? next_utility_hook : standard_ProcessUtility)(
		plan, query, read_only, context, params, environment, dest, completion);
	if (context == PROCESS_UTILITY_TOPLEVEL)
	{
		CommandCounterIncrement();
		wide_link_what_is_named(plan->utilityStmt);

		/* No file has been moved yet, so the old cluster stays as it was. */
		Oid relid = named_relation(plan->utilityStmt);

		if (wide_is_wide(relid))
			wide_check_portable(relid, NULL, ERROR);
	}
}

/*
 * pg_upgrade restores a database over one connection, and event triggers last.
 * Creating our functions loads the library, before any table can need it.
 */
void
wide_watch_upgrade(void)
{
	if (!IsBinaryUpgrade)
		return;
	next_utility_hook = ProcessUtility_hook;
	ProcessUtility_hook = upgrade_utility;
}
