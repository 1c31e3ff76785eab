/*
 * aggregate.c
 *	  count, min, max, sum and avg.
 *
 * As in Cassandra, the last two have the type of their argument, and give 0 for
 * no rows.
 */
#include "postgres.h"

#include <math.h>

#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "src/cql/bind/expr.h"

typedef enum Function
{
	COUNT,
	MINIMUM,
	MAXIMUM,
	SUM,
	AVERAGE
} Function;

static const char *const names[] = {"count", "min", "max", "sum", "avg"};

typedef struct State
{
	const CqlExpr *argument; /* NULL for count(*) */
	int64 count;

	/* Reals are summed with Kahan's correction, which infinities upset. */
	double sum;
	double correction;
	double plain_sum;

	/* For all else: the least, the greatest or the sum so far, or the mean of decimals. */
	const CqlType *type;
	const CqlValue *value;
	MemoryContext context;
} State;

static bool
is_real(const CqlType *type)
{
	return type->kind == CQL_FLOAT || type->kind == CQL_DOUBLE;
}

static const CqlValue *
number(const CqlType *type, int64 integer)
{
	return cql_convert_number(cql_scalar_type(CQL_BIGINT), type, cql_value(.integer = integer));
}

/* The value points to nothing in the state. */
static void
keep(State *state, const CqlValue *value)
{
	MemoryContext old = MemoryContextSwitchTo(state->context);

	MemoryContextReset(state->context);
	state->value = cql_copy_value(state->type, value);
	MemoryContextSwitchTo(old);
}

/* Cassandra moves the mean by (value - mean) / count, rounded half to even at the scale of that
 * difference. */
static const CqlValue *
next_mean(const State *state, const CqlValue *value)
{
	const CqlType *type = state->type;
	const CqlValue *difference = cql_calculate(type, '-', value, state->value);
	Datum scale = DirectFunctionCall1(numeric_scale, NumericGetDatum(difference->numeric));
	const CqlValue *exact = cql_calculate(type, '/', difference, number(type, state->count));
	const CqlValue *away = cql_value(.numeric = DatumGetNumeric(DirectFunctionCall2(
										 numeric_round, NumericGetDatum(exact->numeric), scale)));
	const CqlValue *toward = cql_value(.numeric = DatumGetNumeric(DirectFunctionCall2(
										   numeric_trunc, NumericGetDatum(exact->numeric), scale)));
	const char *digits =
		DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(toward->numeric)));
	bool tie = cql_compare(type, cql_calculate(type, '-', away, exact),
						   cql_calculate(type, '-', exact, toward)) == 0;

	return cql_calculate(type, '+', state->value,
						 tie && digits[strlen(digits) - 1] % 2 == 0 ? toward : away);
}

static void
add_real(State *state, double real)
{
	double corrected = real - state->correction;
	double sum = state->sum + corrected;

	state->correction = (sum - state->sum) - corrected;
	state->sum = sum;
	state->plain_sum += real;
}

void
cql_aggregate_reset(const CqlExpr *aggregate)
{
	State *state = aggregate->detail;

	state->count = 0;
	state->sum = state->correction = state->plain_sum = 0;
	keep(state, aggregate->code >= SUM ? number(state->type, 0) : NULL);
}

void
cql_aggregate_add(const CqlExpr *aggregate, CqlRow row)
{
	State *state = aggregate->detail;

	if (state->argument == NULL)
	{
		state->count++;
		return;
	}

	const CqlValue *value = cql_evaluate(state->argument, row);

	if (value == NULL)
		return;
	state->count++;

	if (aggregate->code == MINIMUM || aggregate->code == MAXIMUM)
	{
		int order = cql_compare(state->type, value, state->value);

		if (state->value == NULL || (aggregate->code == MINIMUM ? order < 0 : order > 0))
			keep(state, value);
	}
	else if (aggregate->code == COUNT)
		return;
	else if (is_real(state->type))
		add_real(state, value->real);
	else if (aggregate->code == AVERAGE && state->type->kind == CQL_DECIMAL)
		keep(state, next_mean(state, value));
	else
		keep(state, cql_calculate(state->type, '+', state->value,
								  cql_convert_number(aggregate->type, state->type, value)));
}

static const CqlValue *
evaluate_aggregate(const CqlExpr *aggregate, const CqlValue **arguments, CqlRow row)
{
	const State *state = aggregate->detail;
	int64 divisor = aggregate->code == AVERAGE ? Max(state->count, 1) : 1;

	if (aggregate->code == COUNT)
		return cql_value(.integer = state->count);
	if (aggregate->code < SUM || state->type->kind == CQL_DECIMAL)
		return state->value;
	if (is_real(state->type))
	{
		double sum = isnan(state->sum + state->correction) ? state->plain_sum
														   : state->sum + state->correction;

		return cql_convert_number(state->type, state->type,
								  cql_value(.real = sum / (double) divisor));
	}
	return cql_convert_number(
		state->type, aggregate->type,
		cql_calculate(state->type, '/', state->value, number(state->type, divisor)));
}

static const CqlExpr *
bind_argument(CqlScope *scope, const CqlTerm *term, Function function)
{
	int count = term->arguments.count;

	if (function == COUNT &&
		(count == 0 || (count == 1 && cql_argument(term, 0)->kind == CQL_TERM_INTEGER)))
		return NULL;
	if (count != 1)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("function %s takes one argument", term->text));

	int before = list_length(scope->aggregates);
	const CqlExpr *argument = cql_bind(scope, cql_argument(term, 0), NULL, "an aggregate");

	if (list_length(scope->aggregates) > before)
		ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR), errmsg("aggregates cannot be nested"));
	if (function >= SUM && !cql_is_number(argument->type))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("function %s takes a number, not type %s", term->text,
					   cql_format_type(argument->type)));
	return argument;
}

const CqlExpr *
cql_bind_aggregate(CqlScope *scope, const CqlTerm *term)
{
	Function function = COUNT;

	while (strcmp(term->text, names[function]) != 0)
	{
		if (function++ == AVERAGE)
			return NULL;
	}
	if (!scope->selecting)
		ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR),
				errmsg("aggregate %s can only be selected", term->text));

	State *state = palloc0(sizeof(State));

	state->argument = bind_argument(scope, term, function);
	state->context =
		AllocSetContextCreate(CurrentMemoryContext, "CQL aggregate", ALLOCSET_SMALL_SIZES);
	state->type = function == COUNT ? cql_scalar_type(CQL_BIGINT) : state->argument->type;

	CqlExpr *aggregate = cql_expr(state->type, evaluate_aggregate, NULL, NULL);

	/* A sum may wrap around, but a mean must not. */
	if (function == AVERAGE && cql_is_whole(state->type))
		state->type = cql_scalar_type(CQL_VARINT);
	aggregate->code = (int) function;
	aggregate->detail = state;
	scope->aggregates = lappend(scope->aggregates, aggregate);
	return aggregate;
}
