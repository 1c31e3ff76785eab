/*
 * cast.c
 *	  Converting values from one type to another, with Java's arithmetic.
 */
#include "postgres.h"

#include <math.h>

#include "utils/date.h"
#include "utils/fmgrprotos.h"

#include "src/cql/bind/expr.h"
#include "src/cql/types/binary.h"
#include "src/types/timeuuid.h"

static const char *
text_of(const CqlType *type, const CqlValue *value)
{
	StringInfoData text;

	initStringInfo(&text);
	cql_print_scalar(&text, type, value);
	return text.data;
}

/* The low 64 bits of a number's whole part. */
static int64
numeric_bits(const CqlValue *value)
{
	const char *text = text_of(cql_scalar_type(CQL_DECIMAL), value);
	uint64 bits = 0;

	for (const char *at = text + (*text == '-'); *at >= '0' && *at <= '9'; at++)
		bits = (bits * 10) + (*at - '0');
	return (int64) (*text == '-' ? -bits : bits);
}

/* A real that is too great becomes the greatest long, or for any narrower type the greatest int. */
static int64
real_bits(double real, CqlKind kind)
{
	int64 limit = kind <= CQL_INT ? PG_INT32_MAX : PG_INT64_MAX;

	if (isnan(real))
		return 0;
	if (fabs(real) > (double) limit || real == (double) limit)
		return real > 0 ? limit : -limit - 1;
	return (int64) real;
}

/* Narrowing drops the high bits.  So converting to a value's own type makes it fit that type. */
const CqlValue *
cql_convert_number(const CqlType *from, const CqlType *to, const CqlValue *value)
{
	if (cql_is_real(to))
	{
		if (cql_is_numeric(from))
			return cql_parse_scalar(to, text_of(from, value), "a cast");
		if (to->kind == CQL_FLOAT)
			return cql_value(.real =
								 cql_is_real(from) ? (float) value->real : (float) value->integer);
		return cql_value(.real = cql_is_real(from) ? value->real : (double) value->integer);
	}

	if (cql_is_numeric(to))
	{
		if (cql_is_real(from))
			value = cql_parse_scalar(cql_scalar_type(CQL_DECIMAL), text_of(from, value), "a cast");
		else if (!cql_is_numeric(from))
			value = cql_value(.numeric = int64_to_numeric(value->integer));
		if (to->kind == CQL_DECIMAL)
			return value;
		return cql_value(.numeric = DatumGetNumeric(DirectFunctionCall2(
							 numeric_trunc, NumericGetDatum(value->numeric), Int32GetDatum(0))));
	}

	int64 bits = value->integer;

	if (cql_is_numeric(from))
		bits = numeric_bits(value);
	else if (cql_is_real(from))
		bits = real_bits(value->real, to->kind);

	int unused = to->kind <= CQL_INT ? 64 - (8 << (to->kind - CQL_TINYINT)) : 0;

	return cql_value(.integer = (int64) ((uint64) bits << unused) >> unused);
}

/* Dates begin at midnight in UTC. */
static int64
to_millis(CqlKind kind, const CqlValue *value)
{
	/* From 1582-10-15 to 1970-01-01. */
	const int64 uuid_epoch = INT64CONST(12219292800000);

	if (kind == CQL_TIMEUUID)
		return (int64) (wide_timeuuid_rank((const pg_uuid_t *) value->bytes).ticks / 10000) -
			   uuid_epoch;
	cql_check_range(kind, value);
	if (kind == CQL_DATE ? DATE_NOT_FINITE(value->integer) : TIMESTAMP_NOT_FINITE(value->integer))
		return value->integer < 0 ? PG_INT64_MIN : PG_INT64_MAX;
	if (kind == CQL_DATE)
		return (value->integer + CQL_EPOCH_DAYS) * (USECS_PER_DAY / 1000);
	if (kind == CQL_TIMESTAMP)
		return cql_floor_divide(value->integer, 1000) + (CQL_EPOCH_USECS / 1000);
	return value->integer;
}

static const CqlValue *
evaluate_instant(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	int64 millis = to_millis(expr->arguments[0]->type->kind, arguments[0]);

	if (expr->type->kind == CQL_BIGINT)
		return cql_value(.integer = millis);

	if (expr->type->kind == CQL_TIMESTAMP)
		return cql_timestamp_from_millis(millis);

	int64 days = cql_floor_divide(millis, USECS_PER_DAY / 1000);

	return cql_date_from_days(Min(Max(days, PG_INT32_MIN), PG_INT32_MAX));
}

const CqlExpr *
cql_cast_instant(const CqlExpr *expr, CqlKind kind)
{
	return cql_expr(cql_scalar_type(kind), evaluate_instant, expr, NULL);
}

static const CqlValue *
evaluate_number(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return cql_convert_number(expr->arguments[0]->type, expr->type, arguments[0]);
}

static const CqlValue *
evaluate_text(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlType *from = expr->arguments[0]->type;
	char *text = (char *) text_of(from, arguments[0]);
	char *space = strchr(text, ' ');

	if (from->kind == CQL_TIMESTAMP && space != NULL)
		*space = 'T';
	return cql_text_value(text);
}

static const CqlValue *
evaluate_same(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return arguments[0];
}

const CqlExpr *
cql_cast(const CqlExpr *expr, const CqlType *type)
{
	CqlKind from = expr->type->kind;

	if (!cql_is_scalar(expr->type) || !cql_is_scalar(type))
		return NULL;
	if (from == type->kind)
		return expr;
	if (cql_is_number(expr->type) && cql_is_number(type) && type->kind != CQL_COUNTER)
		return cql_expr(type, evaluate_number, expr, NULL);
	if (cql_is_text(type) && from != CQL_TEXT && from != CQL_BLOB && from != CQL_DURATION)
		return cql_expr(type, evaluate_text, expr, NULL);
	if ((type->kind == CQL_TIMESTAMP || type->kind == CQL_DATE) &&
		(from == CQL_TIMESTAMP || from == CQL_DATE || from == CQL_TIMEUUID))
		return cql_cast_instant(expr, type->kind);
	return NULL;
}

static const CqlValue *
evaluate_blob(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	StringInfo bytes = makeStringInfo();

	cql_encode(bytes, expr->arguments[0]->type, arguments[0]);
	return cql_value(.bytes = bytes->data, .length = bytes->len);
}

const CqlExpr *
cql_to_blob(const CqlExpr *expr)
{
	return cql_expr(cql_scalar_type(CQL_BLOB), evaluate_blob, expr, NULL);
}

/* Cassandra allows those where the bytes of one type are a value of the other. */
const CqlExpr *
cql_coerce(const CqlExpr *expr, const CqlType *type, const CqlTerm *term, const char *receiver)
{
	CqlKind from = expr->type->kind;
	CqlKind to = type->kind;

	if (cql_same_type(expr->type, type))
		return expr;
	if (to == CQL_BLOB && (term->kind == CQL_TERM_CALL || term->kind == CQL_TERM_COLUMN))
		return cql_to_blob(expr);
	if ((from == CQL_ASCII && to == CQL_TEXT) || (from == CQL_TIMEUUID && to == CQL_UUID))
		return cql_expr(type, evaluate_same, expr, NULL);
	if ((from == CQL_BIGINT && to == CQL_TIMESTAMP) || (from == CQL_TIMESTAMP && to == CQL_BIGINT))
		return cql_cast_instant(expr, to);
	if (from >= CQL_INT && from <= CQL_COUNTER &&
		(to == CQL_VARINT || (from > CQL_INT && (to == CQL_BIGINT || to == CQL_COUNTER))))
		return cql_expr(type, evaluate_number, expr, NULL);

	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("%s is of type %s, which does not fit %s of type %s", cql_format_term(term),
				   cql_format_type(expr->type), receiver, cql_format_type(type)));
}
