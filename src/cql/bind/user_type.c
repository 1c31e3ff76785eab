/*
 * user_type.c
 *	  The literals of user-defined types, and their fields.
 */
#include "postgres.h"

#include "src/cql/bind/expr.h"

static const CqlValue *
evaluate_fields(const CqlExpr *expr, const CqlValue **items, const CqlInput *input)
{
	return cql_value(.items = items, .nitems = expr->narguments);
}

/* To the parser it is a map whose keys are columns. */
const CqlExpr *
cql_bind_fields(CqlScope *scope, const CqlTerm *term, const CqlType *type, const char *receiver)
{
	CqlExpr *expr = cql_expr(type, evaluate_fields, NULL, NULL);
	const char *marker_name = scope->marker_name;

	expr->strict = false;
	expr->narguments = type->nmembers;
	expr->arguments = (const CqlExpr **) palloc(sizeof(CqlExpr *) * type->nmembers);
	for (int i = 0; i < type->nmembers; i++)
		expr->arguments[i] = cql_constant(type->members[i], NULL);

	for (int i = 0; i < term->arguments.count; i += 2)
	{
		const CqlTerm *name = cql_argument(term, i);

		if (name->kind != CQL_TERM_COLUMN)
			ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("%s is not the name of a field of %s of type %s", cql_format_term(name),
						   receiver, cql_format_type(type)),
					name->kind == CQL_TERM_STRING ? errhint("Write it without single quotes.") : 0);

		int field = cql_find_field(type, name->text, false);

		scope->marker_name = psprintf("%s.%s", marker_name ? marker_name : "", name->text);
		expr->arguments[field] = cql_bind(scope, cql_argument(term, i + 1), type->members[field],
										  psprintf("field \"%s\"", name->text));
	}
	scope->marker_name = marker_name;
	return expr;
}

static const CqlValue *
evaluate_field(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return arguments[0]->items[expr->code];
}

const CqlExpr *
cql_bind_field(CqlScope *scope, const CqlTerm *term, const char *receiver)
{
	const CqlExpr *whole = cql_bind(scope, cql_argument(term, 0), NULL, receiver);
	int field = cql_find_field(whole->type, term->text, false);
	CqlExpr *expr = cql_expr(whole->type->members[field], evaluate_field, whole, NULL);

	expr->code = field;
	return expr;
}

const CqlExpr *
cql_field_subscript(const CqlType *type, const char *name, const CqlType **field_type)
{
	int field = cql_find_field(type, name, false);

	*field_type = type->members[field];
	return cql_constant(cql_scalar_type(CQL_INT), cql_value(.integer = field));
}
