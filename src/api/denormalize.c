/*
 * denormalize.c
 *	  The triggers behind wide.denormalize, and what it needs to know of a query.
 */
#include "postgres.h"

#include "catalog/pg_class.h"
#include "commands/trigger.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "src/query/followable.h"
#include "src/query/restriction.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/resume.h"
#include "src/view/joined/statements.h"
#include "src/view/keyed/definition.h"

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

static Oid
source_of(const Trigger *trigger)
{
	Oid source = wide_trigger_source(trigger->tgqual);

	if (!OidIsValid(source) || trigger->tgnargs != 1)
		refuse_trigger();
	return source;
}

Datum
wide_follow_source(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_TRIGGER(fcinfo))
		refuse_trigger();

	TriggerData *data = (TriggerData *) fcinfo->context;
	TriggerEvent event = data->tg_event;
	Oid *source = fcinfo->flinfo->fn_extra;

	if (TRIGGER_FIRED_FOR_ROW(event) && !TRIGGER_FIRED_AFTER(event))
		refuse_trigger();
	if (source == NULL)
	{
		source = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(Oid));
		*source = source_of(data->tg_trigger);
		fcinfo->flinfo->fn_extra = source;
	}

	Relation table = data->tg_relation;
	WideBacklog *backlog = wide_backlog(*source, pg_strtoint32(data->tg_trigger->tgargs[0]), table);

	if (TRIGGER_FIRED_BEFORE(event))
		wide_backlog_open_statement(backlog);
	else if (TRIGGER_FIRED_BY_TRUNCATE(event))
		wide_backlog_add_truncate(backlog);
	else if (TRIGGER_FIRED_FOR_STATEMENT(event))
		wide_backlog_close_statement(backlog);
	else if (TRIGGER_FIRED_BY_INSERT(event))
		wide_backlog_add_row(backlog, table, NULL, data->tg_trigtuple);
	else
		wide_backlog_add_row(backlog, table, data->tg_trigtuple,
							 TRIGGER_FIRED_BY_UPDATE(event) ? data->tg_newtuple : NULL);
	return PointerGetDatum(NULL);
}

/* Each table that a source view reads, and the root that the triggers are to use. */
Datum
wide_followed_tables(PG_FUNCTION_ARGS)
{
	Oid source = PG_GETARG_OID(0);

	if (get_rel_relkind(source) != RELKIND_VIEW)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("relation is not a view"));

	int root = wide_join_choose_root(wide_followed_join(source));
	const WideJoin *join = wide_copy_statements(source, root)->join;
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < join->ntables; i++)
		tuplestore_putvalues(
			result->setResult, result->setDesc,
			(Datum[]){ObjectIdGetDatum(join->tables[i].relid), Int32GetDatum(root)},
			(bool[]){false, false});
	return (Datum) 0;
}

Datum
wide_follow_obstacle(PG_FUNCTION_ARGS)
{
	const char *obstacle = wide_table_obstacle(PG_GETARG_OID(0));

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
