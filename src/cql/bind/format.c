/*
 * format.c
 *	  Writing terms, names and literals as CQL.
 */
#include "postgres.h"

#include "src/cql/bind/expr.h"

static void format_term(StringInfo out, const CqlTerm *term);

static void
format_arguments(StringInfo out, const CqlTerm *term, const char *brackets)
{
	appendStringInfoChar(out, brackets[0]);
	for (int i = 0; i < term->arguments.count; i++)
	{
		if (i > 0)
			appendStringInfoString(out, term->kind == CQL_TERM_MAP && i % 2 == 1 ? ": " : ", ");
		format_term(out, cql_argument(term, i));
	}
	appendStringInfoChar(out, brackets[1]);
}

static void
format_call(StringInfo out, const CqlTerm *term)
{
	const char *name = term->text;

	if (strcmp(name, "count") == 0 &&
		(term->arguments.count == 0 || cql_argument(term, 0)->kind == CQL_TERM_INTEGER))
	{
		appendStringInfoString(out, name);
		return;
	}
	if (strcmp(name, "ttl") != 0 && strcmp(name, "writetime") != 0 &&
		strcmp(name, "maxwritetime") != 0)
		appendStringInfoString(out, "system.");
	appendStringInfoString(out, name);
	format_arguments(out, term, "()");
}

static void
format_type_name(StringInfo out, const CqlTypeName *type)
{
	appendStringInfoString(out, type->name);
	for (int i = 0; i < type->arguments.count; i++)
	{
		appendStringInfoString(out, i == 0 ? "<" : ", ");
		format_type_name(out, type->arguments.items[i]);
	}
	if (type->arguments.count > 0)
		appendStringInfoChar(out, '>');
}

static void
format_term(StringInfo out, const CqlTerm *term)
{
	switch (term->kind)
	{
		case CQL_TERM_STRING:
			cql_print_quoted(out, term->text, '\'');
			break;
		case CQL_TERM_MARKER:
			appendStringInfoChar(out, '?');
			break;
		case CQL_TERM_CALL:
			format_call(out, term);
			break;
		case CQL_TERM_OPERATOR:
			if (term->arguments.count == 2)
				format_term(out, cql_argument(term, 0));
			appendStringInfo(out, term->arguments.count == 2 ? " %s " : "%s", term->text);
			format_term(out, cql_argument(term, term->arguments.count - 1));
			break;
		case CQL_TERM_CAST:
			appendStringInfoString(out, "cast(");
			format_term(out, cql_argument(term, 0));
			appendStringInfo(out, " as %s)", term->type->name);
			break;
		case CQL_TERM_HINT:
			appendStringInfoChar(out, '(');
			format_type_name(out, term->type);
			appendStringInfoChar(out, ')');
			format_term(out, cql_argument(term, 0));
			break;
		case CQL_TERM_ELEMENT:
			format_term(out, cql_argument(term, 0));
			appendStringInfoChar(out, '[');
			format_term(out, cql_argument(term, 1));
			appendStringInfoChar(out, ']');
			break;
		case CQL_TERM_SLICE:
			format_term(out, cql_argument(term, 0));
			appendStringInfoChar(out, '[');
			if (term->number & CQL_SLICE_FROM)
				format_term(out, cql_argument(term, 1));
			appendStringInfoString(out, "..");
			if (term->number & CQL_SLICE_TO)
				format_term(out, cql_argument(term, term->arguments.count - 1));
			appendStringInfoChar(out, ']');
			break;
		case CQL_TERM_FIELD:
			format_term(out, cql_argument(term, 0));
			appendStringInfo(out, ".%s", term->text);
			break;
		case CQL_TERM_LIST:
			format_arguments(out, term, "[]");
			break;
		case CQL_TERM_SET:
		case CQL_TERM_MAP:
			format_arguments(out, term, "{}");
			break;
		case CQL_TERM_TUPLE:
			format_arguments(out, term, "()");
			break;
		default:
			appendStringInfoString(out, term->text);
	}
}

const char *
cql_format_term(const CqlTerm *term)
{
	if (term->kind == CQL_TERM_COLUMN)
		return term->text;

	StringInfo text = makeStringInfo();

	format_term(text, term);
	return text->data;
}

static const char *
format_items(const CqlType *type, const CqlValue *value)
{
	const char *brackets = type->kind == CQL_LIST ? "[]" : type->kind == CQL_TUPLE ? "()" : "{}";
	StringInfo text = makeStringInfo();

	for (int i = 0; i < value->nitems; i++)
	{
		if (i > 0)
			appendStringInfoString(text, type->kind == CQL_MAP && i % 2 == 1 ? ": " : ", ");
		if (type->kind == CQL_UDT)
			appendStringInfo(text, "%s: ", cql_quote_name(type->fields[i].name));
		appendStringInfoString(text, cql_format_literal(cql_item_type(type, i), value->items[i]));
	}
	return psprintf("%c%s%c", brackets[0], text->data, brackets[1]);
}

const char *
cql_format_literal(const CqlType *type, const CqlValue *value)
{
	if (value == NULL)
		return "null";
	if (!cql_is_scalar(type))
		return format_items(type, value);

	StringInfo text = makeStringInfo();

	cql_print_scalar(text, type, value);
	if (!cql_is_text(type) && type->kind != CQL_INET &&
		(type->kind < CQL_TIMESTAMP || type->kind > CQL_TIME))
		return text->data;

	StringInfo quoted = makeStringInfo();

	cql_print_quoted(quoted, text->data, '\'');
	return quoted->data;
}
