/*
 * views.c
 *	  The C side of the functions that make, refresh and list views.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/timestamp.h"
#include "utils/varlena.h"

#include "src/catalog/lookup.h"
#include "src/catalog/options.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/view/joined/build.h"
#include "src/view/joined/resume.h"
#include "src/view/keyed/build.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/spec.h"
#include "src/view/keyed/state.h"
#include "src/view/keyed/syntax.h"

PG_FUNCTION_INFO_V1(wide_sql_view_names);
PG_FUNCTION_INFO_V1(wide_sql_view_spec);
PG_FUNCTION_INFO_V1(wide_sql_declare_unique);
PG_FUNCTION_INFO_V1(wide_sql_one_select);
PG_FUNCTION_INFO_V1(wide_sql_view_source);
PG_FUNCTION_INFO_V1(wide_sql_view_info);
PG_FUNCTION_INFO_V1(wide_sql_check_view);
PG_FUNCTION_INFO_V1(wide_sql_check_can_commit);
PG_FUNCTION_INFO_V1(wide_sql_refresh_view);
PG_FUNCTION_INFO_V1(wide_sql_build_step);

static Datum
result_row(FunctionCallInfo fcinfo, Datum *values, bool *nulls)
{
	TupleDesc desc;

	if (get_call_result_type(fcinfo, NULL, &desc) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "return type must be a row type");
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(desc), values, nulls));
}

static Datum
text_or_null(const char *string, bool *isnull)
{
	*isnull = string == NULL;
	return string ? CStringGetTextDatum(string) : (Datum) 0;
}

static void
require_argument(FunctionCallInfo fcinfo, int number, const char *what)
{
	if (PG_ARGISNULL(number))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the %s of a wide view must not be null", what));
}

static char *
optional_text(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(number));
}

/* Comes before any lock, so that a stranger cannot queue for one. */
static void
require_owner(Oid relid, bool is_right_kind, const char *kind)
{
	const char *name = wide_require_name(relid);

	if (!is_right_kind)
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a wide %s", name, kind));
	wide_require_owner(relid, OBJECT_FOREIGN_TABLE);
}

static Oid
own_view_argument(FunctionCallInfo fcinfo)
{
	Oid relid = PG_GETARG_OID(0);

	require_owner(relid, wide_view_options(relid).source != NULL, "view");
	return relid;
}

/* wide._view_names(name) -> (schema, view, source) */
Datum
wide_sql_view_names(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "name");

	RangeVar *name = makeRangeVarFromNameList(textToQualifiedNameList(PG_GETARG_TEXT_PP(0)));
	Oid schema = RangeVarGetCreationNamespace(name);
	Datum values[] = {
		CStringGetTextDatum(get_namespace_name(schema)), CStringGetTextDatum(name->relname),
		CStringGetTextDatum(ChooseRelationName(name->relname, NULL, "source", schema, false))};
	bool nulls[lengthof(values)] = {false};

	return result_row(fcinfo, values, nulls);
}

static void
read_columns(ArrayType *array, WideViewRequest *request)
{
	Datum *names;
	bool *nulls;
	int count;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &names, &nulls, &count);
	for (int i = 0; i < count; i++)
	{
		if (nulls[i])
			ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
					errmsg("the name of a column must not be null"));
		request->columns = lappend(request->columns, TextDatumGetCString(names[i]));
	}
}

/* wide._view_spec(base, partition_key, clustering_key, columns, filter) */
Datum
wide_sql_view_spec(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "base");
	require_argument(fcinfo, 1, "partition key");

	Oid relid = PG_GETARG_OID(0);
	WideViewRequest request = {.partition_key = optional_text(fcinfo, 1),
							   .clustering_key = optional_text(fcinfo, 2),
							   .all_columns = PG_ARGISNULL(3),
							   .filter = optional_text(fcinfo, 4)};

	require_owner(relid, wide_is_wide(relid), "table");
	if (!request.all_columns)
		read_columns(PG_GETARG_ARRAYTYPE_P(3), &request);

	Relation base = table_open(relid, AccessShareLock);
	WideViewSpec spec = wide_view_spec(base, &request);
	bool nulls[4] = {false};
	Datum values[] = {CStringGetTextDatum(spec.query), CStringGetTextDatum(spec.partition_key),
					  text_or_null(spec.clustering_key, &nulls[2]),
					  ObjectIdGetDatum(base->rd_rel->relowner)};

	table_close(base, NoLock);
	return result_row(fcinfo, values, nulls);
}

/* wide._declare_unique(tbl, partition_key, clustering_key) */
Datum
wide_sql_declare_unique(PG_FUNCTION_ARGS)
{
	Oid relid = own_view_argument(fcinfo);

	if (!wide_view_changed_here(relid) || wide_view_options(relid).state != WIDE_VIEW_FILLING)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("a wide view can be made unique only as it is created"));

	Relation base = table_open(wide_require_base(relid), AccessShareLock);
	int count = 0;

	for (int argument = 1; argument <= 2; argument++)
		count += list_length(wide_parse_key(base, optional_text(fcinfo, argument), "key"));
	wide_set_table_option(relid, "unique_columns", psprintf("%d", count));
	table_close(base, NoLock);
	PG_RETURN_VOID();
}

Datum
wide_sql_one_select(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "query");
	PG_RETURN_TEXT_P(cstring_to_text(wide_parse_select(optional_text(fcinfo, 0))));
}

Datum
wide_sql_view_source(PG_FUNCTION_ARGS)
{
	Oid source = wide_view_source(PG_GETARG_OID(0));

	fcinfo->isnull = !OidIsValid(source);
	PG_RETURN_OID(source);
}

static char *
filter_text(Oid relid, Oid base)
{
	Query *query = wide_source_query(wide_view_source(relid));

	if (query == NULL || query->jointree->quals == NULL)
		return NULL;
	wide_renumber_base(query);
	return deparse_expression(query->jointree->quals, deparse_context_for("base", base), false,
							  false);
}

/* wide._view_info(tbl) -> (base, filter, manual, all_columns, ready, refreshed), or NULL */
Datum
wide_sql_view_info(PG_FUNCTION_ARGS)
{
	Oid relid = PG_GETARG_OID(0);
	WideViewOptions options = wide_view_options(relid);

	if (options.source == NULL)
		PG_RETURN_NULL();

	Oid base = wide_view_base(relid);
	bool ready = options.state == WIDE_VIEW_READY;
	bool nulls[6] = {
		[0] = !OidIsValid(base), [5] = !ready || TIMESTAMP_NOT_FINITE(options.refreshed)};
	Datum values[] = {ObjectIdGetDatum(base),
					  text_or_null(OidIsValid(base) ? filter_text(relid, base) : NULL, &nulls[1]),
					  BoolGetDatum(options.manual),
					  BoolGetDatum(options.all_columns),
					  BoolGetDatum(ready),
					  TimestampTzGetDatum(options.refreshed)};

	return result_row(fcinfo, values, nulls);
}

Datum
wide_sql_check_view(PG_FUNCTION_ARGS)
{
	own_view_argument(fcinfo);
	PG_RETURN_VOID();
}

/* The caller's own COMMIT would fail too, but not say what to do. */
Datum
wide_sql_check_can_commit(PG_FUNCTION_ARGS)
{
	if (!SPI_inside_nonatomic_context())
		ereport(
			ERROR, errcode(ERRCODE_ACTIVE_SQL_TRANSACTION),
			errmsg("a concurrent build cannot run inside a transaction block or a function"),
			errhint("Send the CALL by itself, or use wide.create_view() or wide.denormalize()."));
	PG_RETURN_VOID();
}

Datum
wide_sql_refresh_view(PG_FUNCTION_ARGS)
{
	PreventCommandIfReadOnly("wide.refresh_view()");

	Oid relid = own_view_argument(fcinfo);

	if (wide_is_followed_copy(relid))
		wide_copy_refresh(relid);
	else
		wide_view_refresh(relid);
	PG_RETURN_VOID();
}

Datum
wide_sql_build_step(PG_FUNCTION_ARGS)
{
	require_argument(fcinfo, 0, "name");
	PreventCommandIfReadOnly("wide.finish_view()");

	Oid relid = own_view_argument(fcinfo);

	PG_RETURN_BOOL(wide_is_followed_copy(relid) ? wide_copy_build_step(relid)
												: wide_view_build_step(relid));
}
