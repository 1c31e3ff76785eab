/*
 * expr.c
 *	  Settling the types of terms, and evaluating them.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "src/cql/bind/expr.h"
#include "src/cql/parse/parser.h"

static CqlExpr *
expr_with_room(const CqlType *type, CqlEvaluator evaluate, int narguments)
{
	CqlExpr *expr = palloc0(sizeof(CqlExpr));

	expr->type = type;
	expr->evaluate = evaluate;
	expr->narguments = narguments;
	if (narguments > 0)
		expr->arguments = (const CqlExpr **) palloc(sizeof(CqlExpr *) * narguments);
	return expr;
}

CqlExpr *
cql_expr(const CqlType *type, CqlEvaluator evaluate, const CqlExpr *first, const CqlExpr *second)
{
	CqlExpr *expr = expr_with_room(type, evaluate, first == NULL ? 0 : 1 + (second != NULL));

	expr->strict = true;
	for (int i = 0; i < expr->narguments; i++)
		expr->arguments[i] = i == 0 ? first : second;
	return expr;
}

const CqlValue *
cql_evaluate(const CqlExpr *expr, const CqlInput *input)
{
	const CqlValue **arguments = expr->narguments > 0 ? cql_new_items(expr->narguments) : NULL;

	for (int i = 0; i < expr->narguments; i++)
	{
		arguments[i] = cql_evaluate(expr->arguments[i], input);
		if (arguments[i] == NULL && expr->strict)
			return NULL;
	}
	return expr->evaluate(expr, arguments, input);
}

static const CqlValue *
evaluate_constant(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return expr->detail;
}

const CqlExpr *
cql_constant(const CqlType *type, const CqlValue *value)
{
	CqlExpr *expr = cql_expr(type, evaluate_constant, NULL, NULL);

	expr->detail = (void *) value;
	return expr;
}

static const CqlValue *
evaluate_marker(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	if (input->values[expr->code] == CQL_UNSET)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the value for %s cannot be unset", (const char *) expr->detail));
	return input->values[expr->code];
}

int
cql_marker_of(const CqlExpr *expr)
{
	return expr->evaluate == evaluate_marker ? expr->code : -1;
}

bool
cql_is_unset(const CqlExpr *expr, const CqlInput *input)
{
	return cql_marker_of(expr) >= 0 && input->values[expr->code] == CQL_UNSET;
}

static const CqlField *
find_field(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind)
{
	foreach_ptr(CqlField, known, scope->fields)
	{
		if (known->column->position == column->position && known->kind == kind)
			return known;
	}

	CqlField *field = palloc(sizeof(CqlField));

	*field = (CqlField){column, kind, column->type, column->position};
	if (kind != CQL_FIELD_VALUE)
	{
		field->type = cql_scalar_type(kind == CQL_FIELD_TTL ? CQL_INT : CQL_BIGINT);
		if (cql_has_elements(column->type))
			field->type = cql_collection_type(CQL_LIST, field->type);
		field->place = scope->table->ncolumns + list_length(scope->fields);
	}
	scope->fields = lappend(scope->fields, field);
	return field;
}

int
cql_field(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind)
{
	return find_field(scope, column, kind)->place;
}

CqlRow
cql_new_row(const CqlScope *scope)
{
	return cql_new_items(scope->table->ncolumns + list_length(scope->fields));
}

static const CqlValue *
evaluate_field(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return input->row[expr->code];
}

const CqlExpr *
cql_field_expr(CqlScope *scope, const CqlColumn *column, CqlFieldKind kind)
{
	const CqlField *field = find_field(scope, column, kind);
	CqlExpr *expr = cql_expr(field->type, evaluate_field, NULL, NULL);

	expr->code = field->place;
	return expr;
}

const CqlTerm *
cql_unwrap(const CqlTerm *term)
{
	while (term->kind == CQL_TERM_TUPLE && term->arguments.count == 1)
		term = cql_argument(term, 0);
	return term;
}

bool
cql_is_untyped(const CqlTerm *term)
{
	if (term->kind != CQL_TERM_OPERATOR && term->kind < CQL_TERM_LIST)
		return term->kind <= CQL_TERM_MARKER;
	cql_foreach(CqlTerm, argument, term->arguments)
	{
		if (!cql_is_untyped(argument))
			return false;
	}
	return true;
}

static void
check_typed(const CqlType *type, const CqlTerm *term)
{
	if (type == NULL)
		ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
				errmsg("cannot tell the type of %s", cql_format_term(term)),
				errhint("Put a type before it, as in (int) 1."));
}

static void
check_fits(bool fits, const CqlTerm *term, const CqlType *type, const char *receiver)
{
	if (fits)
		return;

	bool is_string = term->kind == CQL_TERM_STRING && cql_is_scalar(type);
	bool quoted = is_string && cql_is_bare_constant(term->text, palloc0);
	bool bad_uuid = is_string && !quoted && (type->kind == CQL_UUID || type->kind == CQL_TIMEUUID);
	bool bare = term->kind < CQL_TERM_NULL && (cql_is_text(type) || type->kind == CQL_INET);

	ereport(
		ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
		errmsg("%s does not fit %s of type %s", cql_format_term(term), receiver,
			   cql_format_type(type)),
		quoted ? errhint("Write it without quotes.") : 0,
		bad_uuid
			? errhint(
				  "A uuid has groups of 8, 4, 4, 4 and 12 hexadecimal digits, joined by hyphens, and no quotes.")
			: 0,
		bare ? errhint("Write it in single quotes.") : 0);
}

/* The type of a literal that has nothing to go by. */
static const CqlType *
natural_type(const CqlTerm *term)
{
	static const CqlKind kinds[] = {
		[CQL_TERM_STRING] = CQL_TEXT,		[CQL_TERM_INTEGER] = CQL_INT,
		[CQL_TERM_FLOAT] = CQL_DOUBLE,		[CQL_TERM_BOOLEAN] = CQL_BOOLEAN,
		[CQL_TERM_UUID] = CQL_UUID,			[CQL_TERM_BLOB] = CQL_BLOB,
		[CQL_TERM_DURATION] = CQL_DURATION,
	};

	if (term->kind == CQL_TERM_UUID && term->text[14] == '1')
		return cql_scalar_type(CQL_TIMEUUID);
	if (term->kind == CQL_TERM_INTEGER)
	{
		errno = 0;

		int64 integer = strtoi64(term->text, NULL, 10);

		if (errno != 0 || integer != (int32) integer)
			return cql_scalar_type(errno != 0 ? CQL_VARINT : CQL_BIGINT);
	}
	return cql_scalar_type(kinds[term->kind]);
}

static bool
literal_fits(CqlTermKind literal, const CqlType *type)
{
	bool point_in_time = type->kind >= CQL_TIMESTAMP && type->kind <= CQL_TIME;

	switch (literal)
	{
		case CQL_TERM_STRING:
			return cql_is_text(type) || type->kind == CQL_INET || point_in_time;
		case CQL_TERM_INTEGER:
			return cql_is_number(type) || point_in_time;
		case CQL_TERM_FLOAT:
			return cql_is_number(type) && !cql_is_whole(type);
		case CQL_TERM_BOOLEAN:
			return type->kind == CQL_BOOLEAN;
		case CQL_TERM_UUID:
			return type->kind == CQL_UUID || type->kind == CQL_TIMEUUID;
		case CQL_TERM_BLOB:
			return type->kind == CQL_BLOB;
		default:
			return type->kind == CQL_DURATION;
	}
}

static const CqlValue *
evaluate_timestamp(const CqlExpr *expr, const CqlValue **arguments, const CqlInput *input)
{
	return cql_parse_scalar(expr->type, expr->detail, "a timestamp");
}

static const CqlExpr *
bind_literal(const CqlTerm *term, const CqlType *type, const char *receiver)
{
	check_fits(literal_fits(term->kind, type), term, type, receiver);

	const CqlValue *value = cql_parse_scalar(type, term->text, receiver);

	if (type->kind != CQL_TIMESTAMP || term->kind != CQL_TERM_STRING)
		return cql_constant(type, value);

	/* It may be 'now', or in the session's zone, and a plan outlasts both. */
	CqlExpr *expr = cql_expr(type, evaluate_timestamp, NULL, NULL);

	expr->detail = (void *) term->text;
	return expr;
}

static const CqlExpr *
bind_marker(const CqlScope *scope, const CqlTerm *term, const CqlType *type, const char *receiver)
{
	CqlExpr *expr = cql_expr(type, evaluate_marker, NULL, NULL);

	check_typed(type, term);

	/* The statements of a batch each bind its timestamp. */
	if (scope->markers[term->number].type == NULL)
		scope->markers[term->number] = (CqlMarker){term->text ? term->text : scope->marker_name,
												   type, scope->table, receiver, false};
	expr->code = term->number;
	expr->detail = (void *) receiver;
	return expr;
}

static const CqlValue *
evaluate_compound(const CqlExpr *expr, const CqlValue **items, const CqlInput *input)
{
	for (int i = 0; i < expr->narguments && expr->type->kind != CQL_TUPLE; i++)
	{
		if (items[i] == NULL)
			ereport(
				ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the collection for %s cannot hold a null", (const char *) expr->detail));
	}
	return cql_compound_value(expr->type, items, expr->narguments);
}

/* The type of a collection or a tuple that has nothing to go by but its first items. */
static const CqlType *
compound_type_of(CqlScope *scope, const CqlTerm *term, CqlKind kind, const CqlExpr **items,
				 const char *receiver)
{
	int nmembers = kind == CQL_TUPLE ? term->arguments.count : 1 + (kind == CQL_MAP);
	CqlType *type = cql_compound_type(kind, nmembers, true);

	check_typed(term->arguments.count > 0 ? type : NULL, term);
	for (int i = 0; i < nmembers; i++)
	{
		items[i] = cql_bind(scope, cql_argument(term, i), NULL, receiver);
		type->members[i] = items[i]->type;
	}
	return type;
}

static const CqlExpr *
bind_compound(CqlScope *scope, const CqlTerm *term, const CqlType *type, const char *receiver)
{
	CqlKind kind = CQL_LIST + (term->kind - CQL_TERM_LIST);
	int count = term->arguments.count;
	int bound = 0;

	if (kind == CQL_SET && count == 0 && type != NULL && type->kind == CQL_MAP)
		kind = CQL_MAP;
	if (type != NULL)
		check_fits(type->kind == kind && (kind != CQL_TUPLE || count <= type->nmembers), term, type,
				   receiver);

	CqlExpr *expr =
		expr_with_room(type, evaluate_compound, type && kind == CQL_TUPLE ? type->nmembers : count);

	if (type == NULL)
	{
		expr->type = compound_type_of(scope, term, kind, expr->arguments, receiver);
		bound = expr->type->nmembers;
	}
	for (int i = bound; i < expr->narguments; i++)
	{
		const CqlType *item_type = cql_item_type(expr->type, i);

		expr->arguments[i] = i < count ? cql_bind(scope, cql_argument(term, i), item_type, receiver)
									   : cql_constant(item_type, NULL);
	}
	expr->detail = (void *) receiver;
	return expr;
}

static const CqlExpr *
bind_column(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver)
{
	/* P1Y2M is a name to the scanner. */
	if (wanted != NULL && wanted->kind == CQL_DURATION && term->text[0] == 'p' &&
		!cql_find_column(scope->table, term->text, true))
		return cql_constant(wanted, cql_parse_scalar(wanted, term->text, receiver));

	if (!scope->selecting)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("%s needs a value, not the name \"%s\"", receiver, term->text),
				errhint("Strings are written in single quotes."));
	return cql_field_expr(scope, cql_find_column(scope->table, term->text, false), CQL_FIELD_VALUE);
}

static const CqlExpr *
bind_cast(CqlScope *scope, const CqlTerm *term, const char *receiver)
{
	const CqlExpr *from = cql_bind(scope, cql_argument(term, 0), NULL, receiver);
	const CqlType *type = cql_resolve_type(term->type, scope->table->schema);
	const CqlExpr *cast = cql_cast(from, type);

	if (cast == NULL)
		ereport(ERROR, errcode(ERRCODE_CANNOT_COERCE),
				errmsg("cannot cast type %s to %s", cql_format_type(from->type),
					   cql_format_type(type)));
	return cast;
}

/* The result may still have another type than the wanted one. */
static const CqlExpr *
bind_term(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver)
{
	switch (term->kind)
	{
		case CQL_TERM_NULL:
			check_typed(wanted, term);
			return cql_constant(wanted, NULL);
		case CQL_TERM_MARKER:
			return bind_marker(scope, term, wanted, receiver);
		case CQL_TERM_COLUMN:
			return bind_column(scope, term, wanted, receiver);
		case CQL_TERM_CALL:
			return cql_bind_call(scope, term, wanted, receiver);
		case CQL_TERM_OPERATOR:
			return cql_bind_operator(scope, term, wanted, receiver);
		case CQL_TERM_CAST:
			return bind_cast(scope, term, receiver);
		case CQL_TERM_HINT:
			return cql_bind(scope, cql_argument(term, 0),
							cql_resolve_type(term->type, scope->table->schema), receiver);
		case CQL_TERM_ELEMENT:
		case CQL_TERM_SLICE:
			return cql_bind_elements(scope, term, receiver);
		case CQL_TERM_FIELD:
			return cql_bind_field(scope, term, receiver);
		case CQL_TERM_TUPLE:
			if (term->arguments.count == 1 && (wanted == NULL || wanted->kind != CQL_TUPLE))
				return bind_term(scope, cql_argument(term, 0), wanted, receiver);
			return bind_compound(scope, term, wanted, receiver);
		case CQL_TERM_LIST:
		case CQL_TERM_SET:
		case CQL_TERM_MAP:
			if (term->kind == CQL_TERM_MAP && wanted != NULL && wanted->kind == CQL_UDT)
				return cql_bind_fields(scope, term, wanted, receiver);
			return bind_compound(scope, term, wanted, receiver);
		default:
			return bind_literal(term, wanted ? wanted : natural_type(term), receiver);
	}
}

const CqlExpr *
cql_bind(CqlScope *scope, const CqlTerm *term, const CqlType *wanted, const char *receiver)
{
	CHECK_FOR_INTERRUPTS();
	check_stack_depth();

	const CqlExpr *expr = bind_term(scope, term, wanted, receiver);

	return wanted == NULL || expr->type == wanted ? expr : cql_coerce(expr, wanted, term, receiver);
}

const CqlExpr *
cql_bind_argument(CqlScope *scope, const CqlTerm *term, int i, const CqlType *wanted,
				  const char *function, const char *receiver)
{
	const char *outer = scope->marker_name;

	scope->marker_name = psprintf("arg%d(system.%s)", i, function);

	const CqlExpr *expr = cql_bind(scope, cql_argument(term, i), wanted, receiver);

	scope->marker_name = outer;
	return expr;
}

const CqlExpr *
cql_bind_value(const CqlScope *scope, const CqlTerm *term, const CqlType *type,
			   const char *receiver, const char *name)
{
	CqlScope without_columns = {
		.table = scope->table, .markers = scope->markers, .marker_name = name};

	return cql_bind(&without_columns, term, type, receiver);
}
