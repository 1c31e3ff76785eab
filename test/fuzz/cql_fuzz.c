/*
 * cql_fuzz.c
 *	  Any script parses or has a fault with a place, and no tree is too deep.
 *
 * Each statement's memory is freed before the next is parsed, as in the server,
 * so that a pointer kept from one to the next is caught.
 */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "src/cql/parse/parser.h"

typedef struct Allocation
{
	struct Allocation *older;
	max_align_t memory[];
} Allocation;

static Allocation *newest;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void *
allocate(size_t size)
{
	Allocation *allocation = calloc(1, sizeof(Allocation) + size);

	assert(allocation != NULL);
	allocation->older = newest;
	newest = allocation;
	return allocation->memory;
}

static void
free_since(const Allocation *mark)
{
	while (newest != mark)
	{
		Allocation *older = newest->older;

		free(newest);
		newest = older;
	}
}

static void
check_term(const CqlTerm *term, int depth)
{
	assert(depth <= CQL_MAX_DEPTH);
	assert(term->kind > CQL_TERM_NULL || strlen(term->text) < CQL_MAX_SCRIPT_SIZE);
	assert(term->kind != CQL_TERM_MAP || term->arguments.count % 2 == 0);
	assert(term->kind != CQL_TERM_HINT || term->type->name != NULL);
	cql_foreach(CqlTerm, argument, term->arguments)
		check_term(argument, depth + 1);
}

static void
check_relations(CqlList relations)
{
	cql_foreach(CqlRelation, relation, relations)
	{
		check_term(relation->left, 0);
		if (relation->op != CQL_IS_NOT_NULL)
			check_term(relation->right, 0);
	}
}

static void
check_statement(const CqlStatement *statement)
{
	assert(statement->line >= 1);
	check_relations(statement->where);
	check_relations(statement->write.conditions);
	cql_foreach(CqlSelector, selector, statement->select.selectors)
		check_term(selector->term, 0);
	cql_foreach(CqlTerm, value, statement->write.values)
		check_term(value, 0);
	cql_foreach(CqlAssignment, assignment, statement->write.assignments)
		check_term(assignment->value, 0);
	cql_foreach(CqlStatement, member, statement->write.statements)
	{
		assert(member->kind >= CQL_INSERT && member->kind <= CQL_DELETE);
		check_statement(member);
	}
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (memchr(data, '\0', size) != NULL)
		return -1;

	CqlParser *parser = cql_parser_create((const char *) data, size, allocate);
	const Allocation *mark = newest;
	const CqlStatement *statement;

	while ((statement = cql_parse_next(parser)) != NULL)
	{
		check_statement(statement);
		free_since(mark);
	}

	const CqlFault *fault = cql_parser_fault(parser);

	if (fault != NULL)
	{
		assert(strlen(fault->message) < 200);
		assert(fault->line >= 1 && (size_t) fault->line <= size + 1);
		assert(fault->column >= 1 && (size_t) fault->column <= size + 1);
	}
	free_since(NULL);
	return 0;
}
