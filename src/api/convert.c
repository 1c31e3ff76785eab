/*
 * convert.c
 *	  The C side of wide.convert() and wide.revert().
 *
 * Anybody can call these, so each checks whatever it needs to be safe.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/table.h"
#include "catalog/catalog.h"
#include "catalog/dependency.h"
#include "catalog/pg_am.h"
#include "catalog/pg_trigger.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "storage/lmgr.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "src/api/call.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/convert/capture.h"
#include "src/convert/copy.h"
#include "src/convert/exchange.h"
#include "src/host/polite_lock.h"
#include "src/types/clock.h"
#include "src/view/keyed/definition.h"

PG_FUNCTION_INFO_V1(wide_sql_check_convertible);
PG_FUNCTION_INFO_V1(wide_sql_begin_convert);
PG_FUNCTION_INFO_V1(wide_sql_lock_for_convert);
PG_FUNCTION_INFO_V1(wide_sql_bind_log);
PG_FUNCTION_INFO_V1(wide_sql_fill_shadow);
PG_FUNCTION_INFO_V1(wide_sql_take_shadow);
PG_FUNCTION_INFO_V1(wide_sql_make_ordinary);
PG_FUNCTION_INFO_V1(wide_sql_count_expiring);
PG_FUNCTION_INFO_V1(wide_sql_key_of);
PG_FUNCTION_INFO_V1(wide_sql_is_key_type);
PG_FUNCTION_INFO_V1(wide_sql_free_name);
PG_FUNCTION_INFO_V1(wide_sql_is_preloaded);

/* Comes before any lock, so that a stranger cannot queue for one. */
static Oid
own_table_argument(FunctionCallInfo fcinfo, int argno)
{
	Oid relid = DatumGetObjectId(wide_required_arg(fcinfo, argno, "tbl"));
	const char *name = wide_require_name(relid);

	wide_require_owner(relid, OBJECT_TABLE);
	if (get_rel_relkind(relid) == RELKIND_PARTITIONED_TABLE)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is a partitioned table", name),
				errhint("Detach a partition, convert it, and attach it again."));
	if ((get_rel_relkind(relid) != RELKIND_RELATION && !wide_is_wide(relid)) ||
		wide_is_store(relid) || wide_view_options(relid).source != NULL ||
		relid < FirstNormalObjectId)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is neither an ordinary nor a wide table", name));
	PreventCommandIfReadOnly("a conversion");
	wide_check_clock_for_write();
	return relid;
}

/* wide._check_convertible(tbl, concurrently) */
Datum
wide_sql_check_convertible(PG_FUNCTION_ARGS)
{
	Oid relid = own_table_argument(fcinfo, 0);

	if (!PG_GETARG_BOOL(1))
		table_close(wide_open_table(relid, AccessExclusiveLock), NoLock);
	else if (!SPI_inside_nonatomic_context())
		ereport(ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
				errmsg("wide.convert() cannot run inside a transaction block or a function"),
				errhint("Send the CALL by itself, with autocommit on."));
	PG_RETURN_VOID();
}

Datum
wide_sql_begin_convert(PG_FUNCTION_ARGS)
{
	wide_begin_capture(own_table_argument(fcinfo, 0));
	PG_RETURN_VOID();
}

/* wide._lock_for_convert(tbl, readers) */
Datum
wide_sql_lock_for_convert(PG_FUNCTION_ARGS)
{
	wide_lock_politely(own_table_argument(fcinfo, 0),
					   PG_GETARG_BOOL(1) ? AccessExclusiveLock : ShareRowExclusiveLock);
	PG_RETURN_VOID();
}

/* wide._bind_log(tbl, log): the log goes with the table, and the trigger with the log. */
Datum
wide_sql_bind_log(PG_FUNCTION_ARGS)
{
	ObjectAddress table = {RelationRelationId, own_table_argument(fcinfo, 0), 0};
	ObjectAddress log = {RelationRelationId, own_table_argument(fcinfo, 1), 0};
	ObjectAddress trigger = {TriggerRelationId,
							 get_trigger_oid(table.objectId, "wide_convert", true), 0};

	recordDependencyOn(&log, &table, DEPENDENCY_AUTO);
	if (OidIsValid(trigger.objectId))
		recordDependencyOn(&trigger, &log, DEPENDENCY_AUTO);
	PG_RETURN_VOID();
}

static bool
have_same_columns(TupleDesc a, TupleDesc b)
{
	for (int i = 0; i < Min(a->natts, b->natts); i++)
		if (TupleDescAttr(a, i)->atttypid != TupleDescAttr(b, i)->atttypid)
			return false;
	return a->natts == b->natts;
}

static void
require_state(Relation rel, bool holds)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("table \"%s\" is not ready for this step of a conversion",
					   RelationGetRelationName(rel)));
}

static Relation
open_shadow(FunctionCallInfo fcinfo, Relation rel)
{
	Relation shadow = wide_open_table(own_table_argument(fcinfo, 1), AccessExclusiveLock);

	require_state(
		rel, shadow != rel && shadow->rd_createSubid != InvalidSubTransactionId &&
				 OidIsValid(wide_table(shadow)->store_relid) &&
				 shadow->rd_rel->relowner == rel->rd_rel->relowner &&
				 RelationGetNamespace(shadow) == RelationGetNamespace(rel) &&
				 !rel->rd_rel->relrowsecurity &&
				 (wide_is_wide(RelationGetRelid(rel)) || rel->rd_rel->relam == HEAP_TABLE_AM_OID) &&
				 have_same_columns(RelationGetDescr(rel), RelationGetDescr(shadow)));
	return shadow;
}

/* wide._fill_shadow(tbl, shadow) */
Datum
wide_sql_fill_shadow(PG_FUNCTION_ARGS)
{
	Relation rel = table_open(own_table_argument(fcinfo, 0), AccessShareLock);

	table_close(open_shadow(fcinfo, rel), NoLock);
	wide_fill_shadow(rel, PG_GETARG_OID(1));
	table_close(rel, NoLock);
	PG_RETURN_VOID();
}

/* Opens a table that is to give up its storage. */
static Relation
open_bare(Oid relid)
{
	Relation rel = table_open(relid, AccessExclusiveLock);

	CheckTableNotInUse(rel, "convert");
	require_state(rel, RelationGetIndexList(rel) == NIL &&
						   (!wide_is_wide(relid) ||
							(wide_views(rel) == NIL && OidIsValid(wide_table(rel)->store_relid))) &&
						   rel->rd_rel->relpersistence == RELPERSISTENCE_PERMANENT);
	return rel;
}

/* wide._take_shadow(tbl, shadow) */
Datum
wide_sql_take_shadow(PG_FUNCTION_ARGS)
{
	Oid relid = own_table_argument(fcinfo, 0);
	Relation rel = open_bare(relid);
	Relation shadow = open_shadow(fcinfo, rel);

	CheckTableNotInUse(shadow, "convert");
	table_close(shadow, NoLock);
	table_close(rel, NoLock);
	wide_take_storage(relid, PG_GETARG_OID(1));
	wide_end_capture(relid);
	PG_RETURN_VOID();
}

Datum
wide_sql_make_ordinary(PG_FUNCTION_ARGS)
{
	Oid relid = own_table_argument(fcinfo, 0);
	Relation rel = open_bare(relid);
	Oid heap = wide_copy_to_heap(rel);

	table_close(rel, NoLock);
	wide_take_storage(relid, heap);
	PG_RETURN_VOID();
}

/* wide._count_expiring(tbl, columns) */
Datum
wide_sql_count_expiring(PG_FUNCTION_ARGS)
{
	Relation rel = wide_open_table(own_table_argument(fcinfo, 0), AccessShareLock);
	ArrayIterator names = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	Bitmapset *columns = NULL;
	Datum name;
	bool isnull;

	while (array_iterate(names, &name, &isnull))
		if (!isnull)
			columns = bms_add_member(columns, wide_require_column(rel, TextDatumGetCString(name)));

	int64 count = wide_count_expiring(rel, columns);

	table_close(rel, NoLock);
	PG_RETURN_INT64(count);
}

/* wide._key_of(tbl) -> setof (n, name, expression, descending, partitions, is_column, is_set) */
Datum
wide_sql_key_of(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Oid relid = PG_GETARG_OID(0);

	wide_require_owner(relid, OBJECT_TABLE);

	Relation rel = wide_open_table(relid, AccessShareLock);
	const WideTable *table = wide_table(rel);
	Oid base = wide_view_base(relid);
	Query *query = OidIsValid(base) ? wide_source_query(wide_view_source(relid)) : NULL;

	if (query != NULL)
		wide_renumber_base(query);
	InitMaterializedSRF(fcinfo, 0);
	for (int i = 0; i < table->nkeys; i++)
	{
		AttrNumber attnum = table->keys[i].attnum;
		const char *name = get_attname(relid, attnum, false);
		Node *expr = query ? (Node *) get_tle_by_resno(query->targetList, attnum)->expr : NULL;
		const char *expression =
			expr ? deparse_expression(expr, deparse_context_for("base", base), false, false)
				 : quote_identifier(name);
		Datum values[] = {Int32GetDatum(i + 1),
						  CStringGetTextDatum(name),
						  CStringGetTextDatum(expression),
						  BoolGetDatum(table->keys[i].descending),
						  BoolGetDatum(i < table->npartition),
						  BoolGetDatum(expr == NULL || IsA(expr, Var)),
						  BoolGetDatum(expression_returns_set(expr))};
		bool nulls[lengthof(values)] = {false};

		tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
	}
	table_close(rel, NoLock);
	return (Datum) 0;
}

Datum
wide_sql_is_key_type(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(get_typisdefined(PG_GETARG_OID(0)) && wide_key_type(PG_GETARG_OID(0)) != NULL);
}

/* wide._free_name(schema, stem, suffix) */
Datum
wide_sql_free_name(PG_FUNCTION_ARGS)
{
	const char *suffix = text_to_cstring(PG_GETARG_TEXT_PP(2));

	if (strlen(suffix) > NAMEDATALEN / 2)
		ereport(ERROR, errcode(ERRCODE_NAME_TOO_LONG), errmsg("suffix is too long"));
	PG_RETURN_TEXT_P(cstring_to_text(ChooseRelationName(text_to_cstring(PG_GETARG_TEXT_PP(1)), NULL,
														suffix, PG_GETARG_OID(0), true)));
}

/* Only a privileged role can read these settings in SQL. */
Datum
wide_sql_is_preloaded(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(strstr(session_preload_libraries_string, "wide_fdw") != NULL ||
				   strstr(shared_preload_libraries_string, "wide_fdw") != NULL);
}
