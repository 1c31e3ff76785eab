/*
 * function.c
 *	  CQL's functions, but for the aggregates.
 */
#include "postgres.h"

#include "port/pg_bswap.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/timestamp.h"

#include "src/cql/bind/expr.h"
#include "src/cql/types/binary.h"
#include "src/types/timeuuid.h"

typedef struct Call
{
	CqlScope *scope;
	const CqlTerm *term;
	const CqlType *wanted; /* or NULL */
	const char *receiver;
	int variant; /* from the table of functions */
} Call;

typedef struct Function
{
	const char *name; /* without underscores: toDate and to_date are one */
	int narguments;	  /* or -1 */
	const CqlExpr *(*bind)(const Call *call);
	int variant;
} Function;

static const CqlExpr *
argument(const Call *call, int i, const CqlType *type)
{
	return cql_bind_argument(call->scope, call->term, i, type, call->term->text,
							 psprintf("an argument of %s()", call->term->text));
}

static void
check_argument(bool fits, const Call *call, const CqlExpr *given)
{
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("function %s does not take type %s", call->term->text,
					   cql_format_type(given->type)));
}

static void
show_function(void *name)
{
	errcontext(CQL_IN_FUNCTION "%s", (const char *) name);
}

ErrorContextCallback
cql_function_context(const char *name)
{
	return (ErrorContextCallback){error_context_stack, show_function, (void *) name};
}

static const CqlValue *
uuid_value(Datum uuid)
{
	return cql_value(.bytes = DatumGetPointer(uuid), .length = UUID_LEN);
}

static const CqlValue *
evaluate_current(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	int64 now = cql_floor_divide(GetCurrentTimestamp(), 1000) * 1000;

	switch (expr->type->kind)
	{
		case CQL_UUID:
			return uuid_value(OidFunctionCall0(F_GEN_RANDOM_UUID));
		case CQL_TIMEUUID:
			return uuid_value(UUIDPGetDatum(wide_timeuuid_generate()));
		case CQL_DATE:
			return cql_value(.integer = now / USECS_PER_DAY);
		case CQL_TIME:
			return cql_value(.integer = now % USECS_PER_DAY);
		default:
			return cql_value(.integer = now);
	}
}

static const CqlExpr *
bind_current(const Call *call)
{
	return cql_expr(cql_scalar_type(call->variant), evaluate_current, NULL, NULL);
}

static const CqlValue *
evaluate_bound(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	TimestampTz time = arguments[0]->integer;

	/* Beyond the times that a timeuuid holds, the bound is beyond every timeuuid. */
	int side = wide_timeuuid_time_side(time);
	bool greatest = side == 0 ? expr->code : side > 0;

	time = side == 0 ? time : side < 0 ? DT_NOBEGIN : DT_NOEND;
	return uuid_value(DirectFunctionCall1(greatest ? wide_max_timeuuid : wide_min_timeuuid,
										  TimestampTzGetDatum(time)));
}

static const CqlExpr *
bind_bound(const Call *call)
{
	CqlExpr *expr = cql_expr(cql_scalar_type(CQL_TIMEUUID), evaluate_bound,
							 argument(call, 0, cql_scalar_type(CQL_TIMESTAMP)), NULL);

	expr->code = call->variant;
	return expr;
}

static const CqlExpr *
bind_instant(const Call *call)
{
	const CqlTerm *term = cql_argument(call->term, 0);
	bool is_timestamp = cql_is_untyped(term) && term->kind != CQL_TERM_UUID;
	const CqlExpr *from = argument(call, 0, is_timestamp ? cql_scalar_type(CQL_TIMESTAMP) : NULL);
	CqlKind kind = from->type->kind;

	check_argument(
		kind == CQL_TIMEUUID || kind == CQL_BIGINT || is_timestamp ||
			((kind == CQL_TIMESTAMP || kind == CQL_DATE) && kind != (CqlKind) call->variant),
		call, from);
	return cql_cast_instant(from, call->variant);
}

static const CqlValue *
evaluate_token(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlTable *table = expr->detail;
	Datum *datums = palloc(sizeof(Datum) * table->npartition);
	StringInfoData key;
	uint64 prefix;

	for (int i = 0; i < table->npartition; i++)
		datums[i] = cql_column_datum(&table->columns[i], arguments[i]);
	initStringInfo(&key);
	wide_key_partition(&key, table->keys, table->npartition, datums);
	memcpy(&prefix, key.data, sizeof(prefix));
	return cql_value(.integer = wide_token_from_key(pg_ntoh64(prefix)));
}

static const CqlExpr *
bind_token(const Call *call)
{
	const CqlTable *table = call->scope->table;
	CqlExpr *expr = cql_expr(cql_scalar_type(CQL_BIGINT), evaluate_token, NULL, NULL);

	if (call->term->arguments.count != table->npartition)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
			errmsg("function token takes a value for each column of the partition key of \"%s\"",
				   table->name));
	expr->detail = (void *) table;
	expr->narguments = table->npartition;
	expr->arguments = (const CqlExpr **) palloc(sizeof(CqlExpr *) * table->npartition);
	for (int i = 0; i < table->npartition; i++)
		expr->arguments[i] = argument(call, i, table->columns[i].type);
	return expr;
}

static const CqlExpr *
bind_cell(const Call *call)
{
	return cql_bind_times(call->scope, call->term, call->variant);
}

static const CqlValue *
evaluate_to_json(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	StringInfoData json;

	initStringInfo(&json);
	cql_print_json(&json, expr->arguments[0]->type, arguments[0], false);
	return cql_text_value(json.data);
}

static const CqlExpr *
bind_to_json(const Call *call)
{
	CqlExpr *expr =
		cql_expr(cql_scalar_type(CQL_TEXT), evaluate_to_json, argument(call, 0, NULL), NULL);

	expr->strict = false;
	return expr;
}

static const CqlValue *
evaluate_from_json(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	ErrorContextCallback context = cql_function_context("from_json");

	error_context_stack = &context;

	const CqlValue *value = cql_from_json(
		expr->type, cql_parse_json(arguments[0]->bytes, arguments[0]->length), expr->detail);

	error_context_stack = context.previous;
	return value;
}

static const CqlExpr *
bind_from_json(const Call *call)
{
	if (call->wanted == NULL)
		ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
				errmsg("cannot tell the type of %s", cql_format_term(call->term)));

	CqlExpr *expr = cql_expr(call->wanted, evaluate_from_json,
							 argument(call, 0, cql_scalar_type(CQL_TEXT)), NULL);

	expr->detail = (void *) call->receiver;
	return expr;
}

static const CqlValue *
evaluate_from_blob(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return cql_decode(expr->type, arguments[0]->bytes, arguments[0]->length, "a blob");
}

/* textAsBlob, blobAsInt and their like, for any scalar type; NULL for any other name. */
static const CqlExpr *
bind_blob_function(const Call *call, const char *name)
{
	const CqlType *blob = cql_scalar_type(CQL_BLOB);
	size_t length = strlen(name);
	size_t affix = strlen("blobas");
	bool from_blob = strncmp(name, "blobas", affix) == 0;

	if (call->term->arguments.count != 1 || length <= affix ||
		(!from_blob && strcmp(name + length - affix, "asblob") != 0))
		return NULL;

	const CqlType *type =
		cql_scalar_type_named(from_blob ? name + affix : pnstrdup(name, length - affix));

	if (type == NULL || type == blob)
		return NULL;
	return from_blob ? cql_expr(type, evaluate_from_blob, argument(call, 0, blob), NULL)
					 : cql_to_blob(argument(call, 0, type));
}

static const Function functions[] = {
	{"uuid", 0, bind_current, CQL_UUID},
	{"now", 0, bind_current, CQL_TIMEUUID},
	{"currenttimeuuid", 0, bind_current, CQL_TIMEUUID},
	{"currenttimestamp", 0, bind_current, CQL_TIMESTAMP},
	{"currentdate", 0, bind_current, CQL_DATE},
	{"currenttime", 0, bind_current, CQL_TIME},
	{"mintimeuuid", 1, bind_bound, false},
	{"maxtimeuuid", 1, bind_bound, true},
	{"todate", 1, bind_instant, CQL_DATE},
	{"totimestamp", 1, bind_instant, CQL_TIMESTAMP},
	{"dateof", 1, bind_instant, CQL_TIMESTAMP},
	{"tounixtimestamp", 1, bind_instant, CQL_BIGINT},
	{"unixtimestampof", 1, bind_instant, CQL_BIGINT},
	{"token", -1, bind_token, 0},
	{"ttl", 1, bind_cell, CQL_FIELD_TTL},
	{"writetime", 1, bind_cell, CQL_FIELD_WRITETIME},
	{"maxwritetime", 1, bind_cell, CQL_FIELD_WRITETIME},
	{"tojson", 1, bind_to_json, 0},
	{"fromjson", 1, bind_from_json, 0},
};

static const char *
without_underscores(const char *name)
{
	char *result = palloc0(strlen(name) + 1);

	for (char *at = result; *name != '\0'; name++)
	{
		if (*name != '_')
			*at++ = *name;
	}
	return result;
}

const CqlExpr *
cql_bind_call(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver)
{
	const char *name = without_underscores(term->text);
	Call call = {scope, term, wanted, receiver, 0};

	for (const Function *function = functions; function < functions + lengthof(functions);
		 function++)
	{
		if (strcmp(name, function->name) != 0)
			continue;
		if (function->narguments >= 0 && term->arguments.count != function->narguments)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
					errmsg("function %s takes %s", term->text,
						   function->narguments == 0 ? "no arguments" : "one argument"));
		call.variant = function->variant;
		return function->bind(&call);
	}

	const CqlExpr *expr = cql_bind_aggregate(scope, term);

	if (expr == NULL)
		expr = bind_blob_function(&call, name);
	if (expr == NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("function %s is not supported in CQL", term->text),
				errhint("SQL can call any PostgreSQL function on the same table."));
	return expr;
}
