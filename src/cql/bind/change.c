/*
 * change.c
 *	  Assignments, increments and changes to the elements of collections.
 */
#include "postgres.h"

#include "common/int.h"

#include "src/compat.h"
#include "src/cql/bind/change.h"

static CqlChange *
new_change(const CqlColumn *column, CqlChangeKind kind, const CqlExpr *element,
		   const CqlExpr *value)
{
	CqlChange *change = palloc(sizeof(CqlChange));

	*change = (CqlChange){.column = column, .kind = kind, .element = element, .expr = value};
	return change;
}

CqlChange *
cql_assignment(const CqlColumn *column, const CqlExpr *value)
{
	return new_change(column, CQL_ASSIGN, NULL, value);
}

static void
check_has_elements(const CqlColumn *column, bool allowed)
{
	if (!allowed || !cql_is_unfrozen(column->type))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column \"%s\" of type %s cannot be changed in that way", column->name,
					   cql_format_type(column->type)),
				cql_is_number(column->type)
					? errhint("Only a counter can be incremented without an IF.")
					: 0);
}

static CqlChange *
bind_element(const CqlScope *scope, const CqlColumn *column, const CqlAssignment *assignment,
			 bool deleting)
{
	const CqlType *type = column->type;

	check_has_elements(column, deleting || type->kind != CQL_SET);

	const CqlExpr *element = cql_bind_value(
		scope, cql_argument(assignment->target, 1),
		type->kind == CQL_LIST ? cql_scalar_type(CQL_INT) : type->members[0], "a subscript",
		psprintf(type->kind == CQL_LIST ? "idx(%s)" : "key(%s)", column->name));

	return new_change(column, CQL_ASSIGN_ELEMENT, element,
					  cql_bind_value(scope, assignment->value, type->members[type->nmembers - 1],
									 cql_label(column), psprintf("value(%s)", column->name)));
}

static CqlChange *
bind_field(const CqlScope *scope, const CqlColumn *column, const CqlAssignment *assignment)
{
	const char *name = assignment->target->text;
	const CqlType *type;
	const CqlExpr *position = cql_field_subscript(column->type, name, &type);

	if (column->type->frozen)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column \"%s\" is frozen, so its fields cannot be changed one by one",
					   column->name),
				errhint("Assign the whole value."));
	return new_change(column, CQL_ASSIGN_ELEMENT, position,
					  cql_bind_value(scope, assignment->value, type, cql_label(column),
									 psprintf("%s.%s", column->name, name)));
}

static const CqlColumn *
target_column(const CqlScope *scope, const CqlTerm *target)
{
	const CqlTerm *column = target->kind == CQL_TERM_COLUMN ? target : cql_argument(target, 0);

	if (column->kind != CQL_TERM_COLUMN)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("cannot change %s, which is inside a frozen value", cql_format_term(target)),
				errhint("Assign the whole of %s.", cql_format_term(column)));
	return cql_find_column(scope->table, column->text, false);
}

static CqlChange *
bind_increment(const CqlScope *scope, const CqlColumn *column, CqlChangeKind kind,
			   const CqlTerm *operand, bool conditional)
{
	const CqlType *type = column->type;
	bool adds_to_scalar =
		conditional && kind == CQL_ADD && (cql_is_number(type) || cql_is_text(type));

	if (!adds_to_scalar && (type->kind != CQL_COUNTER || kind == CQL_PREPEND))
		check_has_elements(column, kind != CQL_PREPEND || type->kind == CQL_LIST);
	if (type->kind == CQL_MAP && kind == CQL_SUBTRACT)
		type = cql_collection_type(CQL_SET, type->members[0]);
	return new_change(column, kind, NULL,
					  cql_bind_value(scope, operand, type, cql_label(column), column->name));
}

static bool
names_column(const CqlTerm *term, const CqlColumn *column)
{
	return term->kind == CQL_TERM_COLUMN && strcmp(term->text, column->name) == 0;
}

CqlChange *
cql_bind_change(const CqlScope *scope, const CqlStatement *statement,
				const CqlAssignment *assignment)
{
	const CqlColumn *column = target_column(scope, assignment->target);
	bool deleting = statement->kind == CQL_DELETE;
	bool conditional = statement->if_exists || statement->write.conditions.count > 0;
	const CqlTerm *value = assignment->value;

	if (cql_is_key(column))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot change key column \"%s\"", column->name),
			column->type->kind == CQL_COUNTER
				? errhint("Keep the counter outside the key, and key a materialized view by it.")
				: errhint("Delete the row, and insert it under its new key."));
	if (assignment->target->kind == CQL_TERM_ELEMENT)
		return bind_element(scope, column, assignment, deleting);
	if (assignment->target->kind == CQL_TERM_FIELD)
		return bind_field(scope, column, assignment);

	if (value->kind == CQL_TERM_OPERATOR && value->arguments.count == 2 &&
		strchr("+-", value->text[0]))
	{
		bool plus = value->text[0] == '+';

		if (names_column(cql_argument(value, 0), column))
			return bind_increment(scope, column, plus ? CQL_ADD : CQL_SUBTRACT,
								  cql_argument(value, 1), conditional);
		if (plus && names_column(cql_argument(value, 1), column))
			return bind_increment(scope, column, CQL_PREPEND, cql_argument(value, 0), conditional);
	}

	if (column->type->kind == CQL_COUNTER && !deleting)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot set counter \"%s\"", column->name),
				errhint("Write %s = %s + 1.", cql_quote_name(column->name),
						cql_quote_name(column->name)));
	return cql_assignment(
		column, cql_bind_value(scope, value, column->type, cql_label(column), column->name));
}

CqlChange *
cql_fill_change(const CqlChange *change, bool deleting, const CqlInput *input)
{
	const CqlColumn *column = change->column;

	/* Only a DELETE from a list may leave its subscript unset. */
	if (deleting && column->type->kind == CQL_LIST && change->element != NULL &&
		cql_is_unset(change->element, input))
		return NULL;

	const CqlValue *subscript = change->element ? cql_evaluate(change->element, input) : NULL;

	if (change->element != NULL && subscript == NULL)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("the subscript of column \"%s\" cannot be null", column->name));
	if (cql_is_unset(change->expr, input))
		return NULL;

	const CqlValue *value = cql_evaluate(change->expr, input);
	bool increments = change->kind != CQL_ASSIGN && change->kind != CQL_ASSIGN_ELEMENT;

	if (increments && value == NULL && cql_is_scalar(column->type))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("cannot add null to column \"%s\"", column->name));
	if (increments && value == NULL)
		value = cql_value(.nitems = 0);
	if (change->kind == CQL_ASSIGN)
		value = cql_null_if_empty(column->type, value);

	CqlChange *filled = new_change(column, change->kind, change->element, change->expr);

	filled->subscript = subscript;
	filled->value = value;
	return filled;
}

static const CqlValue *
change_counter(List *changes, const CqlValue *before)
{
	int64 count = before ? before->integer : 0;

	foreach_ptr(const CqlChange, change, changes)
	{
		if (change->kind == CQL_ADD ? pg_add_s64_overflow(count, change->value->integer, &count)
									: pg_sub_s64_overflow(count, change->value->integer, &count))
			ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
					errmsg("counter \"%s\" is out of range", change->column->name));
	}
	return cql_value(.integer = count);
}

/* A null stays null. */
static const CqlValue *
add_to_scalar(const CqlChange *change, const CqlValue *before)
{
	if (before == NULL)
		return NULL;
	if (cql_is_number(change->column->type))
		return cql_calculate(change->column->type, '+', before, change->value);
	return cql_concatenate(before, change->value);
}

const CqlValue *
cql_apply_changes(const CqlColumn *column, List *changes, const CqlValue *before)
{
	List *own = NIL;
	ListCell *cell;

	foreach(cell, changes)
	{
		const CqlChange *change = lfirst(cell);

		if (change->column == column && change->kind == CQL_ASSIGN)
			return change->value;
		if (change->column == column)
			own = lappend(own, lfirst(cell));
	}
	if (column->type->kind == CQL_COUNTER)
		return change_counter(own, before);
	foreach(cell, own)
		before = add_to_scalar(lfirst(cell), before);
	return before;
}
