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

/* An expression's detail is its state over no rows, less the value and the context. */
struct CqlAggregate
{
	int number;				 /* among its scope's */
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
};

static const CqlValue *
number(const CqlType *type, int64 integer)
{
	return cql_convert_number(cql_scalar_type(CQL_BIGINT), type, cql_value(.integer = integer));
}

/* The value points to nothing in the state. */
static void
keep(CqlAggregate *state, const CqlValue *value)
{
	MemoryContext old = MemoryContextSwitchTo(state->context);

	MemoryContextReset(state->context);
	state->value = cql_copy_value(state->type, value);
	MemoryContextSwitchTo(old);
}

/* Cassandra adds (value - mean) / count, rounded half to even at the scale of the difference. */
static const CqlValue *
next_mean(const CqlAggregate *state, const CqlValue *value)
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
add_real(CqlAggregate *state, double real)
{
	double corrected = real - state->correction;
	double sum = state->sum + corrected;

	state->correction = (sum - state->sum) - corrected;
	state->sum = sum;
	state->plain_sum += real;
}

CqlAggregate *
cql_begin_aggregates(const CqlScope *scope)
{
	CqlAggregate *states = palloc(sizeof(CqlAggregate) * list_length(scope->aggregates));

	foreach_ptr(CqlExpr, aggregate, scope->aggregates)
	{
		CqlAggregate *state = &states[foreach_current_index(aggregate)];

		*state = *(const CqlAggregate *) aggregate->detail;
		if (aggregate->code != COUNT)
			state->context =
				AllocSetContextCreate(CurrentMemoryContext, "CQL aggregate", ALLOCSET_SMALL_SIZES);
		if (aggregate->code >= SUM)
			keep(state, number(state->type, 0));
	}
	return states;
}

static void
add_row(const CqlExpr *aggregate, CqlAggregate *state, const CqlInput *input)
{
	if (state->argument == NULL)
	{
		state->count++;
		return;
	}

	const CqlValue *value = cql_evaluate(state->argument, input);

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
	else if (cql_is_real(state->type))
		add_real(state, value->real);
	else if (aggregate->code == AVERAGE && state->type->kind == CQL_DECIMAL)
		keep(state, next_mean(state, value));
	else
		keep(state, cql_calculate(state->type, '+', state->value,
								  cql_convert_number(aggregate->type, state->type, value)));
}

void
cql_add_to_aggregates(const CqlScope *scope, const CqlInput *input)
{
	foreach_ptr(CqlExpr, aggregate, scope->aggregates)
		add_row(aggregate, &input->aggregates[foreach_current_index(aggregate)], input);
}

static const CqlValue *
evaluate_aggregate(const CqlExpr *aggregate, const CqlValue **arguments, const CqlInput *input)
{
	const CqlAggregate *state =
		&input->aggregates[((const CqlAggregate *) aggregate->detail)->number];
	int64 divisor = aggregate->code == AVERAGE ? Max(state->count, 1) : 1;

	if (aggregate->code == COUNT)
		return cql_value(.integer = state->count);
	if (aggregate->code < SUM || state->type->kind == CQL_DECIMAL)
		return state->value;
	if (cql_is_real(state->type))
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

	CqlAggregate *state = palloc0(sizeof(CqlAggregate));

	state->argument = bind_argument(scope, term, function);
	state->number = list_length(scope->aggregates);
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
