/*
 * events.c
 *	  The event triggers' entry points.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "commands/event_trigger.h"
#include "miscadmin.h"
#include "tcop/utility.h"

#include "src/catalog/table.h"
#include "src/ddl/create.h"
#include "src/ddl/events.h"

static ProcessUtility_hook_type next_utility_hook = NULL;

static void
link_what_is_named(Node *statement)
{
	const RangeVar *name = NULL;

	if (IsA(statement, CreateStmt) || IsA(statement, CreateForeignTableStmt))
		name = ((CreateStmt *) statement)->relation;
	else if (IsA(statement, AlterTableStmt))
		name = ((AlterTableStmt *) statement)->relation;
	if (name != NULL)
		wide_find_partner(RangeVarGetRelid(name, NoLock, true));
}

PG_FUNCTION_INFO_V1(wide_ddl_end);

Datum
wide_ddl_end(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		elog(ERROR, "not fired by the event trigger manager");
	link_what_is_named(((EventTriggerData *) fcinfo->context)->parsetree);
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
		link_what_is_named(plan->utilityStmt);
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
