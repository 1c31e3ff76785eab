/*
 * rules.c
 *	  What the writer must be told to merge a statement's values as CQL does.
 */
#include "postgres.h"

#include "src/cql/run/elements.h"
#include "src/cql/run/rules.h"
#include "src/cql/types/binary.h"
#include "src/row/cells.h"

typedef struct Rules
{
	WideMergeRules rules;
	const CqlMutation *mutation;
	const WideChange *change;
	Bitmapset *assigned;
} Rules;

int
cql_compare_encoded(const CqlType *type, const CqlValue *a, const CqlValue *b)
{
	StringInfo x = makeStringInfo();
	StringInfo y = makeStringInfo();

	if (a != NULL)
		cql_encode(x, type, a);
	if (b != NULL)
		cql_encode(y, type, b);

	int order = memcmp(x->data, y->data, Min(x->len, y->len));

	return order != 0 ? order : x->len - y->len;
}

static const CqlColumn *
column_at(const Rules *self, int attnum)
{
	const CqlColumn *column = self->mutation->scope.table->columns;

	while (column->attnum != attnum)
		column++;
	return column;
}

static int
compare_values(const WideMergeRules *rules, AttrNumber attnum, Datum a, Datum b)
{
	const CqlColumn *column = column_at((const Rules *) rules, attnum);

	return cql_compare_encoded(column->type, cql_from_datum(column->type, column->sql_type, a),
							   cql_from_datum(column->type, column->sql_type, b));
}

static bool
is_as_given(const WideChange *change, const WideElementMerge *merge)
{
	int index = merge->write.column - 1;
	LsmCell given = {.kind = LSM_CELL_NULL};

	if (!change->nulls[index])
		wide_cell_set(&given, merge->type, change->values[index]);
	return wide_same_value(&given, &merge->write);
}

static void
merge_elements(const WideMergeRules *rules, WideElementMerge *merge)
{
	const Rules *self = (const Rules *) rules;
	const CqlColumn *column = column_at(self, merge->write.column);
	bool as_given = is_as_given(self->change, merge);

	if (as_given && !bms_is_member(column->attnum, self->assigned))
		cql_merge_changes(column, self->mutation->changes, merge);
	else
		cql_merge_assignment(column, as_given && self->mutation->statement->kind == CQL_DELETE,
							 merge);
}

/* A domain's constraints are about the whole value, so that is what gets a time and an expiry. */
static bool
is_merged_by_element(const CqlMutation *mutation, const CqlChange *change, Relation rel)
{
	const CqlColumn *column = change->column;

	if (!cql_has_elements(column->type))
		return false;
	if (TupleDescAttr(RelationGetDescr(rel), column->attnum - 1)->atttypid == column->sql_type)
		return true;
	if (change->kind != CQL_ASSIGN && mutation->options.ttl != 0)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"single elements of column \"%s\" cannot have a TTL, because its type is a domain",
				column->name),
			errhint("Assign the whole value."));
	return false;
}

void
cql_set_merge_rules(WideChange *change, const CqlMutation *mutation, Relation rel)
{
	bool deletes_on_tie = mutation->as_cassandra && mutation->statement->kind == CQL_DELETE;
	Rules self = {.rules = {.compare = mutation->as_cassandra ? compare_values : NULL,
							.merge = merge_elements},
				  .mutation = mutation,
				  .change = change};

	foreach_ptr(CqlChange, each, mutation->changes)
	{
		AttrNumber attnum = each->column->attnum;

		if (!is_merged_by_element(mutation, each, rel))
			continue;
		self.rules.collections = bms_add_member(self.rules.collections, attnum);
		if (each->kind == CQL_ASSIGN)
			self.assigned = bms_add_member(self.assigned, attnum);
		if (each->kind != CQL_ASSIGN || deletes_on_tie)
			self.rules.edited = bms_add_member(self.rules.edited, attnum);
	}
	if (mutation->as_cassandra || self.rules.collections != NULL)
		change->options.rules = memcpy(palloc(sizeof(Rules)), &self, sizeof(Rules));
}
