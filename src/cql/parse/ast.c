/*
 * ast.c
 *	  Building the nodes of a statement.
 *
 * Every node knows its depth, so that nothing which walks the tree can run out
 * of stack: "1 + 1 + ..." nests without a single bracket.
 */
#include <string.h>

#include "src/cql/parse/syntax.h"

void *
cql_copy(CqlParser *parser, const void *node, size_t size)
{
	return memcpy(parser->allocate(size), node, size);
}

/* A list has room up to the next power of two. */
CqlList
cql_append(CqlParser *parser, CqlList list, const void *item)
{
	if ((list.count & (list.count - 1)) == 0)
	{
		void **items =
			(void **) parser->allocate(sizeof(void *) * (list.count ? 2 * list.count : 1));

		for (int i = 0; i < list.count; i++)
			items[i] = list.items[i];
		list.items = items;
	}
	list.items[list.count++] = (void *) item;
	if (list.count > CQL_MAX_TERMS)
		cql_too_large(parser, "CQL statement has a list of more than 1000000 items");
	return list;
}

CqlList
cql_list1(CqlParser *parser, const void *item)
{
	return cql_append(parser, (CqlList){0}, item);
}

CqlList
cql_list2(CqlParser *parser, const void *first, const void *second)
{
	return cql_append(parser, cql_list1(parser, first), second);
}

CqlTerm *
cql_term(CqlParser *parser, CqlTermKind kind, const char *text, CqlList arguments)
{
	CqlTerm *term = cql_node(parser, CqlTerm, .kind = kind, .text = text, .arguments = arguments);

	cql_foreach(CqlTerm, argument, arguments)
	{
		if (argument->depth >= term->depth)
			term->depth = argument->depth + 1;
	}
	if (term->depth > CQL_MAX_DEPTH)
		cql_too_deep(parser);
	if (++parser->nterms > CQL_MAX_TERMS)
		cql_too_large(parser, "CQL statement has more than 1000000 terms");
	return term;
}

CqlTerm *
cql_leaf(CqlParser *parser, CqlTermKind kind, const char *text)
{
	return cql_term(parser, kind, text, (CqlList){0});
}

CqlTerm *
cql_marker(CqlParser *parser, const char *name)
{
	CqlTerm *term = cql_leaf(parser, CQL_TERM_MARKER, name);

	term->number = parser->markers.count;
	parser->markers = cql_append(parser, parser->markers, term);
	return term;
}

static bool
is_iso_duration(const char *name)
{
	size_t length = strlen(name);

	return name[0] == 'p' && strspn(name + 1, "0123456789ymwdths") == length - 1 &&
		   strpbrk(name, "0123456789") != NULL && strchr("ymwdhs", name[length - 1]) != NULL;
}

/* A sign is part of its literal, or the least value of a type could not be written. */
CqlTerm *
cql_negation(CqlParser *parser, CqlTerm *operand)
{
	/* P1Y2M is a name to the scanner, but nobody negates such a column. */
	if (operand->kind == CQL_TERM_COLUMN && is_iso_duration(operand->text))
		operand->kind = CQL_TERM_DURATION;

	bool signable = operand->kind == CQL_TERM_INTEGER || operand->kind == CQL_TERM_FLOAT ||
					operand->kind == CQL_TERM_DURATION;

	if (!signable || operand->text[0] == '-')
		return cql_term(parser, CQL_TERM_OPERATOR, "-", cql_list1(parser, operand));

	size_t size = strlen(operand->text) + 1;
	char *text = parser->allocate(size + 1);

	text[0] = '-';
	memcpy(text + 1, operand->text, size);
	operand->text = text;
	return operand;
}

CqlTerm *
cql_operation(CqlParser *parser, CqlTerm *left, const char *op, CqlTerm *right)
{
	return cql_term(parser, CQL_TERM_OPERATOR, op, cql_list2(parser, left, right));
}

CqlTerm *
cql_typed(CqlParser *parser, CqlTermKind kind, CqlTerm *term, CqlTypeName *type)
{
	CqlTerm *typed = cql_term(parser, kind, NULL, cql_list1(parser, term));

	typed->type = type;
	return typed;
}

/* "(int) 1" is a hint only once the 1 is seen, so its type has been parsed as a column. */
CqlTerm *
cql_hint(CqlParser *parser, CqlList hint, CqlTerm *term)
{
	const CqlTerm *name = hint.items[0];

	if (hint.count > 1 || name->kind != CQL_TERM_COLUMN)
		cql_syntax_error(parser);
	return cql_typed(parser, CQL_TERM_HINT, term, cql_type_name(parser, name->text, (CqlList){0}));
}

CqlTypeName *
cql_type_name(CqlParser *parser, const char *name, CqlList arguments)
{
	CqlTypeName *type = cql_node(parser, CqlTypeName, .name = name, .arguments = arguments);

	cql_foreach(CqlTypeName, argument, arguments)
	{
		if (argument->depth >= type->depth)
			type->depth = argument->depth + 1;
	}
	if (type->depth > CQL_MAX_DEPTH)
		cql_too_deep(parser);
	return type;
}

CqlTerm *
cql_slice(CqlParser *parser, CqlTerm *collection, CqlTerm *from, CqlTerm *to)
{
	CqlList arguments = cql_list1(parser, collection);

	if (from != NULL)
		arguments = cql_append(parser, arguments, from);
	if (to != NULL)
		arguments = cql_append(parser, arguments, to);

	CqlTerm *slice = cql_term(parser, CQL_TERM_SLICE, collection->text, arguments);

	slice->number = (from != NULL ? CQL_SLICE_FROM : 0) | (to != NULL ? CQL_SLICE_TO : 0);
	return slice;
}

CqlRelation *
cql_comparison(CqlParser *parser, CqlTerm *left, CqlOperator op, CqlTerm *right)
{
	if (op >= CQL_CONTAINS && (left->kind == CQL_TERM_ELEMENT || left->kind == CQL_TERM_FIELD))
		cql_malformed(parser, "CONTAINS takes a whole column, not an element or a field", NULL);
	return cql_node(parser, CqlRelation, left, op, right);
}

CqlList
cql_restrictions(CqlParser *parser, CqlList relations)
{
	cql_foreach(CqlRelation, relation, relations)
	{
		if (relation->left->kind == CQL_TERM_FIELD)
			cql_malformed(parser, "WHERE cannot restrict a field, and columns are not qualified",
						  "IF can test the fields of a user-defined type, and so can SQL.");
	}
	return relations;
}
