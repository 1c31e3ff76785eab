/*
 * fill.c
 *	  Defaults and generated values for rows that are already stored.
 */
#include "postgres.h"

#include "catalog/heap.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteHandler.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/fill.h"
#include "src/row/missing.h"

/* A dump sets the option, but has the value in each of its rows. */
void
wide_guard_missing(Relation rel, const WideBefore *before)
{
	for (int i = 0; i < RelationGetNumberOfAttributes(rel); i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), i);

		if (attribute->attisdropped)
			continue;

		const char *old = i < before->descriptor->natts ? before->missing[i] : NULL;
		const char *new = wide_get_missing(RelationGetRelid(rel), attribute->attnum);

		if (old == NULL || new == NULL ? old == new : strcmp(old, new) == 0)
			continue;
		if (!wide_holds_nothing(rel))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot change option \"missing\" of column \"%s\" of wide table \"%s\"",
						   NameStr(attribute->attname), RelationGetRelationName(rel)),
					errdetail("It has the value of the rows that are older than the column."));
		wide_set_column_option(RelationGetRelid(rel), (AttrNumber) (i + 1), "missing", NULL);
	}
}

/* The definition of a new column whose default the same statement went on to change. */
static const ColumnDef *
overridden_definition(const AlterTableStmt *statement, const char *name)
{
	const ColumnDef *definition = NULL;
	bool overridden = false;

	foreach_ptr(const AlterTableCmd, command, statement->cmds)
	{
		if (command->subtype == AT_AddColumn &&
			strcmp(castNode(ColumnDef, command->def)->colname, name) == 0)
			definition = castNode(ColumnDef, command->def);
		overridden |= command->subtype == AT_ColumnDefault && command->def != NULL &&
					  strcmp(command->name, name) == 0;
	}
	return overridden ? definition : NULL;
}

static Node *
declared_default(const ColumnDef *definition, Form_pg_attribute attribute)
{
	foreach_node(Constraint, constraint, definition->constraints)
		if (constraint->contype == CONSTR_DEFAULT)
			return cookDefault(make_parsestate(NULL), constraint->raw_expr, attribute->atttypid,
							   attribute->atttypmod, definition->colname, 0);
	return get_typdefault(attribute->atttypid);
}

/* What stored rows get in a new column, or NULL.  A domain has its say even on a null. */
static Expr *
first_value(Relation rel, Form_pg_attribute attribute, const AlterTableStmt *statement)
{
	const ColumnDef *definition = overridden_definition(statement, NameStr(attribute->attname));
	Node *value = definition != NULL ? declared_default(definition, attribute)
									 : build_column_default(rel, attribute->attnum);

	if (value == NULL && DomainHasConstraints(attribute->atttypid))
		value = (Node *) makeNullConst(getBaseType(attribute->atttypid), -1, InvalidOid);
	if (value == NULL)
		return NULL;
	return (Expr *) coerce_to_target_type(NULL, value, exprType(value), attribute->atttypid,
										  attribute->atttypmod, COERCION_ASSIGNMENT,
										  COERCE_IMPLICIT_CAST, -1);
}

static Node *
expression_of(TupleDesc descriptor, AttrNumber attnum)
{
	const TupleConstr *constraints = descriptor->constr;

	for (int i = 0; constraints != NULL && i < constraints->num_defval; i++)
		if (constraints->defval[i].adnum == attnum)
			return stringToNode(constraints->defval[i].adbin);
	return NULL;
}

/* As in a heap, a default that is not volatile is computed once, and no row is written for it. */
static void
fill_new_column(WideRevision *revision, AttrNumber attnum, Expr *value)
{
	const WideColumn *column = &wide_table(revision->rel)->columns[attnum - 1];
	Node *bare = strip_implicit_coercions((Node *) value);
	const char *option = NULL;

	/* Only a domain can object to that, and only if there is a row. */
	if (IsA(bare, Const) && ((Const *) bare)->constisnull)
	{
		wide_revise_fill(revision, attnum, value);
		return;
	}
	if (!contain_volatile_functions((Node *) expression_planner(value)))
	{
		Const *constant = castNode(
			Const, evaluate_expr(expression_planner(value), exprType((Node *) value),
								 exprTypmod((Node *) value), exprCollation((Node *) value)));
		LsmCell cell;

		if (constant->constisnull)
			return;
		wide_cell_set(&cell, &column->type, constant->constvalue);
		option = wide_missing_option(&cell);
		value = (Expr *) constant;
	}
	if (option == NULL || column->is_static)
		wide_revise_fill(revision, attnum, value);
	wide_mark_filled(revision->rel, attnum, option != NULL ? option : WIDE_MISSING_COMPUTED);
}

/* Generated columns come last, since they may read the others. */
void
wide_plan_fills(WideRevision *revision, const WideBefore *before, const AlterTableStmt *statement)
{
	Relation rel = revision->rel;
	TupleDesc descriptor = CreateTupleDescCopyConstr(RelationGetDescr(rel));

	if (wide_holds_nothing(rel))
		return;
	for (int i = before->descriptor->natts; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);
		Expr *value = attribute->attgenerated ? NULL : first_value(rel, attribute, statement);

		if (value != NULL)
			fill_new_column(revision, attribute->attnum, value);
		else if (attribute->attgenerated == ATTRIBUTE_GENERATED_STORED)
			wide_mark_filled(rel, attribute->attnum, WIDE_MISSING_COMPUTED);
	}
	for (int attnum = 1; attnum <= descriptor->natts; attnum++)
		if (TupleDescAttr(descriptor, attnum - 1)->attgenerated == ATTRIBUTE_GENERATED_STORED &&
			!equal(expression_of(before->descriptor, attnum), expression_of(descriptor, attnum)))
			wide_revise_fill(revision, attnum, (Expr *) build_column_default(rel, attnum));
}
