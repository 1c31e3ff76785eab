/*
 * arithmetic.c
 *	  The operators of terms.  As in Cassandra, integers wrap around.
 */
#include "postgres.h"

#include <math.h>

#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/timestamp.h"

#include "src/cql/bind/expr.h"

/* A quotient of decimals has so many digits, and so many after its point, before its zeros go. */
#define QUOTIENT_DIGITS 32
#define MAX_QUOTIENT_SCALE 1000

static int64
calculate_integers(char op, int64 a, int64 b)
{
	if (op == '+')
		return (int64) ((uint64) a + (uint64) b);
	if (op == '-')
		return (int64) ((uint64) a - (uint64) b);
	if (op == '*')
		return (int64) ((uint64) a * (uint64) b);
	if (b == 0)
		ereport(ERROR, errcode(ERRCODE_DIVISION_BY_ZERO), errmsg("division by zero"));

	/* The processor would trap on the least integer. */
	if (b == -1)
		return op == '/' ? calculate_integers('-', 0, a) : 0;
	return op == '/' ? a / b : a % b;
}

static double
calculate_reals(char op, double a, double b)
{
	if (op == '+')
		return a + b;
	if (op == '-')
		return a - b;
	if (op == '*')
		return a * b;
	return op == '/' ? a / b : fmod(a, b);
}

static int
scale_of(Datum number)
{
	const char *point = strchr(DatumGetCString(DirectFunctionCall1(numeric_out, number)), '.');

	return point ? (int) strlen(point + 1) : 0;
}

/* Where its first digit is: 2 for 30, and -1 for 0.03. */
static int
magnitude_of(Datum number)
{
	const char *text = DatumGetCString(DirectFunctionCall1(numeric_out, number));

	text += strspn(text, "-0");
	return *text == '.' ? -(int) strspn(text + 1, "0") : (int) strcspn(text, ".");
}

static Datum
shifted(Datum number, int places)
{
	return DirectFunctionCall2(
		numeric_mul, number,
		DirectFunctionCall3(numeric_in, CStringGetDatum(psprintf("1e%d", places)),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

/* The quotient is cut off one digit further on, so that it is rounded only once. */
static Datum
divide_decimals(Datum a, Datum b)
{
	int scale = QUOTIENT_DIGITS + Max(0, magnitude_of(b) - magnitude_of(a));
	int given = Max(scale_of(a), scale_of(b));

	scale = Min(Max(scale, given), MAX_QUOTIENT_SCALE);

	Datum longer =
		shifted(DirectFunctionCall2(numeric_div_trunc, shifted(a, scale + 1), b), -scale - 1);

	return DirectFunctionCall1(numeric_trim_scale,
							   DirectFunctionCall2(numeric_round, longer, Int32GetDatum(scale)));
}

static Datum
calculate_numerics(CqlKind kind, char op, Datum a, Datum b)
{
	if (op == '+')
		return DirectFunctionCall2(numeric_add, a, b);
	if (op == '-')
		return DirectFunctionCall2(numeric_sub, a, b);
	if (op == '*')
		return DirectFunctionCall2(numeric_mul, a, b);
	if (op == '%')
		return DirectFunctionCall2(numeric_mod, a, b);
	if (kind == CQL_VARINT)
		return DirectFunctionCall2(numeric_div_trunc, a, b);
	return divide_decimals(a, b);
}

/* Both are numbers of the type. */
const CqlValue *
cql_calculate(const CqlType *type, char op, const CqlValue *a, const CqlValue *b)
{
	CqlValue result;

	if (cql_is_numeric(type))
		result.numeric = DatumGetNumeric(calculate_numerics(
			type->kind, op, NumericGetDatum(a->numeric), NumericGetDatum(b->numeric)));
	else if (cql_is_whole(type))
		result.integer = calculate_integers(op, a->integer, b->integer);
	else
		result.real = calculate_reals(op, a->real, b->real);
	return cql_convert_number(type, type, cql_new_value(result));
}

static const CqlValue *
evaluate_numbers(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const CqlType *type = expr->type;
	const CqlValue *first = cql_convert_number(expr->arguments[0]->type, type, arguments[0]);

	if (expr->narguments == 1)
		return cql_calculate(
			type, '*', first,
			cql_convert_number(cql_scalar_type(CQL_INT), type, cql_value(.integer = -1)));
	return cql_calculate(type, (char) expr->code, first,
						 cql_convert_number(expr->arguments[1]->type, type, arguments[1]));
}

/* Cassandra's operators are functions. */
static const char *
function_name(char op, int noperands)
{
	static const char operators[] = "+-*/%";
	static const char *const names[] = {"_add", "_substract", "_multiply", "_divide", "_modulo"};

	return noperands == 1 ? "_negate" : names[strchr(operators, op) - operators];
}

/* In UTC, where every day is as long as the next. */
static const CqlValue *
evaluate_shift(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	const Interval *duration = &arguments[1]->duration;
	bool is_date = expr->type->kind == CQL_DATE;
	ErrorContextCallback context = cql_function_context(function_name((char) expr->code, 2));

	error_context_stack = &context;
	cql_check_range(expr->type->kind, arguments[0]);
	if (duration->time % (is_date ? USECS_PER_DAY : 1000) != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a %s can be moved only by whole %s", cql_format_type(expr->type),
					   is_date ? "days" : "milliseconds"));

	Datum start = is_date ? DirectFunctionCall1(date_timestamp,
												DateADTGetDatum((DateADT) arguments[0]->integer))
						  : TimestampGetDatum(arguments[0]->integer);
	Datum end =
		DirectFunctionCall2(expr->code == '+' ? timestamp_pl_interval : timestamp_mi_interval,
							start, IntervalPGetDatum(duration));

	error_context_stack = context.previous;
	return cql_value(.integer = is_date ? DatumGetDateADT(DirectFunctionCall1(timestamp_date, end))
										: DatumGetTimestamp(end));
}

const CqlValue *
cql_concatenate(const CqlValue *a, const CqlValue *b)
{
	return cql_text_value(psprintf("%.*s%.*s", a->length, a->bytes, b->length, b->bytes));
}

static const CqlValue *
evaluate_concatenation(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return cql_concatenate(arguments[0], arguments[1]);
}

/* Wide enough for both: a bigint and a float make a double, a varint and a float a decimal. */
static const CqlType *
common_type(const CqlType *a, const CqlType *b)
{
	CqlKind wider = Max(a->kind, b->kind);
	CqlKind other = Min(a->kind, b->kind);

	if (wider == CQL_COUNTER)
		wider = CQL_BIGINT;
	else if (wider > CQL_VARINT && other == CQL_VARINT)
		wider = CQL_DECIMAL;
	else if (wider == CQL_FLOAT && (other == CQL_BIGINT || other == CQL_COUNTER))
		wider = CQL_DOUBLE;
	return cql_scalar_type(wider);
}

static bool
is_instant(const CqlType *type)
{
	return type != NULL && (type->kind == CQL_TIMESTAMP || type->kind == CQL_DATE);
}

static const CqlExpr *
bind_operand(CqlScope *scope, const CqlTerm *term, int i, const CqlType *type, const char *receiver)
{
	return cql_bind_argument(scope, term, i, type,
							 function_name(term->text[0], term->arguments.count), receiver);
}

/* A marker has the type of the other side, and a literal its own. */
static const CqlType *
type_beside(const CqlTerm *operand, const CqlExpr *other)
{
	return cql_unwrap(operand)->kind == CQL_TERM_MARKER ? other->type : NULL;
}

static void
bind_operands(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver,
			  const CqlExpr **operands)
{
	const CqlTerm *left = cql_argument(term, 0);
	const CqlTerm *right = cql_argument(term, 1);

	if (cql_is_untyped(left) && !cql_is_untyped(right) && !is_instant(wanted))
	{
		operands[1] = bind_operand(scope, term, 1, NULL, receiver);
		operands[0] = bind_operand(scope, term, 0, type_beside(left, operands[1]), receiver);
		return;
	}

	operands[0] = bind_operand(scope, term, 0, cql_is_untyped(left) ? wanted : NULL, receiver);
	if (is_instant(operands[0]->type))
		wanted = cql_scalar_type(CQL_DURATION);
	else if (!cql_is_untyped(left))
		wanted = type_beside(right, operands[0]);
	operands[1] = bind_operand(scope, term, 1, wanted, receiver);
}

static bool
is_integer_taken_away(const CqlTerm *term)
{
	return term->kind == CQL_TERM_OPERATOR && term->text[0] == '-' && term->arguments.count == 2 &&
		   cql_argument(term, 1)->kind == CQL_TERM_INTEGER;
}

/* To the grammar, 2022-05-06 is two subtractions. */
static void
check_not_bare_date(const CqlTerm *term, const char *receiver)
{
	if (!is_integer_taken_away(term) || !is_integer_taken_away(cql_argument(term, 0)))
		return;

	const CqlTerm *month = cql_argument(term, 0);

	if (cql_argument(month, 0)->kind == CQL_TERM_INTEGER)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("the date %s-%s-%s for %s has no quotes", cql_argument(month, 0)->text,
					   cql_argument(month, 1)->text, cql_argument(term, 1)->text, receiver),
				errhint("Write it in single quotes."));
}

const CqlExpr *
cql_bind_operator(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver)
{
	char op = term->text[0];
	const CqlExpr *operands[2] = {NULL, NULL};

	if (is_instant(wanted))
		check_not_bare_date(term, receiver);
	if (term->arguments.count == 2)
		bind_operands(scope, term, wanted, receiver, operands);
	else
		operands[0] = bind_operand(scope, term, 0, cql_is_untyped(term) ? wanted : NULL, receiver);

	const CqlType *left = operands[0]->type;
	const CqlType *right = operands[1] ? operands[1]->type : left;
	CqlExpr *expr;

	if (cql_is_number(left) && cql_is_number(right))
		expr = cql_expr(common_type(left, right), evaluate_numbers, operands[0], operands[1]);
	else if (is_instant(left) && right->kind == CQL_DURATION && (op == '+' || op == '-'))
		expr = cql_expr(left, evaluate_shift, operands[0], operands[1]);
	else if (cql_is_text(left) && cql_is_text(right) && op == '+')
		expr = cql_expr(cql_scalar_type(Max(left->kind, right->kind)), evaluate_concatenation,
						operands[0], operands[1]);
	else
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("operator %c does not apply to %s and %s", op, cql_format_type(left),
					   cql_format_type(right)));
	expr->code = (unsigned char) op;
	return expr;
}
