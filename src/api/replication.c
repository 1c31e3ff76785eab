/*
 * replication.c
 *	  The event trigger for statements that make or change a publication or a subscription.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "commands/event_trigger.h"
#include "executor/spi.h"
#include "utils/builtins.h"

#include "src/ddl/events.h"
#include "src/replicate/members.h"

static void
call(const char *query, const char *name)
{
	SPI_connect();
	if (SPI_execute_with_args(query, 1, &(Oid){TEXTOID}, &(Datum){CStringGetTextDatum(name)}, NULL,
							  false, 0) != SPI_OK_SELECT)
		elog(ERROR, "could not run \"%s\"", query);
	SPI_finish();
}

static void
on_publication(bool starts, const char *name, List *objects)
{
	if (starts)
		wide_name_stores(objects);
	else
		call("SELECT wide._warn_of_publication($1)", name);
}

/* NULL unless the statement decides which tables a subscription has. */
static const char *
subscription_name(const Node *node)
{
	if (IsA(node, CreateSubscriptionStmt))
		return ((const CreateSubscriptionStmt *) node)->subname;
	if (!IsA(node, AlterSubscriptionStmt))
		return NULL;

	const AlterSubscriptionStmt *alter = (const AlterSubscriptionStmt *) node;

	return alter->publication != NIL || alter->kind == ALTER_SUBSCRIPTION_REFRESH ? alter->subname
																				  : NULL;
}

PG_FUNCTION_INFO_V1(wide_replication_event);

Datum
wide_replication_event(PG_FUNCTION_ARGS)
{
	const EventTriggerData *event = wide_event_of(fcinfo);
	bool starts = strcmp(event->event, "ddl_command_start") == 0;
	Node *node = event->parsetree;

	if (IsA(node, CreatePublicationStmt))
		on_publication(starts, ((CreatePublicationStmt *) node)->pubname,
					   ((CreatePublicationStmt *) node)->pubobjects);
	else if (IsA(node, AlterPublicationStmt))
		on_publication(starts, ((AlterPublicationStmt *) node)->pubname,
					   ((AlterPublicationStmt *) node)->pubobjects);
	else if (!starts && subscription_name(node) != NULL)
		call("SELECT wide._warn_of_subscription($1)", subscription_name(node));
	PG_RETURN_VOID();
}
