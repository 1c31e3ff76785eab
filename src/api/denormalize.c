/*
 * denormalize.c
 *	  The triggers behind wide.denormalize, and what it needs to know of a query.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "commands/trigger.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/query/restriction.h"
#include "src/view/joined/alter.h"
#include "src/view/joined/backlog.h"
#include "src/view/keyed/definition.h"

PG_FUNCTION_INFO_V1(wide_sql_follow_tables);
PG_FUNCTION_INFO_V1(wide_follow_source);
PG_FUNCTION_INFO_V1(wide_followed_tables);
PG_FUNCTION_INFO_V1(wide_follow_obstacle);
PG_FUNCTION_INFO_V1(wide_source_restrictions);

static void
refuse_trigger(void)
{
	ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("function wide._follow_source() serves only the triggers of wide.denormalize"));
}

/* Reading a trigger's condition would be a good part of a write's cost, so the last few are kept.
 */
static WideFollower
follower_of(const Trigger *trigger)
{
	static struct
	{
		char *condition;
		Oid source;
	} known[64];

	if (trigger->tgqual == NULL || trigger->tgnargs != 1)
		refuse_trigger();

	size_t slot = trigger->tgoid % lengthof(known);

	if (known[slot].condition == NULL || strcmp(known[slot].condition, trigger->tgqual) != 0)
	{
		Oid source = wide_trigger_source(trigger->tgqual);
		char *condition = MemoryContextStrdup(TopMemoryContext, trigger->tgqual);

		if (known[slot].condition != NULL)
			pfree(known[slot].condition);
		known[slot].condition = condition;
		known[slot].source = source;
	}
	if (!OidIsValid(known[slot].source))
		refuse_trigger();
	return (WideFollower){known[slot].source, pg_strtoint32(trigger->tgargs[0])};
}

Datum
wide_follow_source(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_TRIGGER(fcinfo))
		refuse_trigger();

	TriggerData *data = (TriggerData *) fcinfo->context;
	TriggerEvent event = data->tg_event;
	Relation table = data->tg_relation;
	WideFollower follower = follower_of(data->tg_trigger);

	if (TRIGGER_FIRED_FOR_ROW(event) && !TRIGGER_FIRED_AFTER(event))
		refuse_trigger();

	/* Anybody may make a trigger that calls this function. */
	const WideMember *member = wide_copy_member(
		wide_copy_statements(follower.source, follower.root), RelationGetRelid(table));

	if (TRIGGER_FIRED_BEFORE(event))
		wide_backlog_open_statement(&follower);
	else if (TRIGGER_FIRED_BY_TRUNCATE(event))
		wide_backlog_add_all(&follower);
	else if (TRIGGER_FIRED_FOR_STATEMENT(event))
		wide_backlog_close_statement(&follower);
	else if (TRIGGER_FIRED_BY_INSERT(event))
		wide_backlog_add_row(&follower, member, table, NULL, data->tg_trigtuple);
	else
		wide_backlog_add_row(&follower, member, table, data->tg_trigtuple,
							 TRIGGER_FIRED_BY_UPDATE(event) ? data->tg_newtuple : NULL);
	return PointerGetDatum(NULL);
}

/* wide._follow_tables(source) -> the owner that the copy must have, or NULL for any */
Datum
wide_sql_follow_tables(PG_FUNCTION_ARGS)
{
	Oid source = PG_GETARG_OID(0);

	if (get_rel_relkind(source) != RELKIND_VIEW)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("relation is not a view"));
	wide_require_owner(source, OBJECT_VIEW);
	wide_follow_tables(source);

	Oid base = wide_query_base(wide_source_query(source));

	fcinfo->isnull = !OidIsValid(base);
	PG_RETURN_OID(wide_relation_owner(base));
}

/* For the catalog of 1.0.0, which asks for the tables that it should make triggers on: none is
 * left. */
Datum
wide_followed_tables(PG_FUNCTION_ARGS)
{
	wide_sql_follow_tables(fcinfo);
	if (!fcinfo->isnull)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot follow a wide table until the extension is updated"),
				errhint("Run ALTER EXTENSION wide_fdw UPDATE."));
	fcinfo->isnull = false;
	InitMaterializedSRF(fcinfo, 0);
	return (Datum) 0;
}

Datum
wide_follow_obstacle(PG_FUNCTION_ARGS)
{
	const char *obstacle = wide_follower_obstacle(PG_GETARG_OID(0));

	if (obstacle == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(obstacle));
}

Datum
wide_source_restrictions(PG_FUNCTION_ARGS)
{
	Query *query = wide_source_query(PG_GETARG_OID(0));
	const char *restrictions = query != NULL ? wide_query_restrictions(query) : NULL;

	if (restrictions == NULL)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(restrictions));
}
