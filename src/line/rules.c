/*
 * rules.c
 *	  Generated columns, NOT NULL, CHECK and the partition bound, for one record.
 *
 * A row and its partition's statics are separate records, which are written and
 * expire apart.  So ExecConstraints() would refuse sound dumps: a rule can be
 * held only against a record that has every column which the rule reads.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteHandler.h"
#include "utils/partcache.h"

#include "src/line/rules.h"
#include "src/compat.h"
#include "src/row/cells.h"

typedef enum RuleKind
{
	RULE_GENERATED,
	RULE_NOT_NULL,
	RULE_CHECK,
	RULE_BOUND
} RuleKind;

typedef struct Rule
{
	RuleKind kind;
	AttrNumber attnum; /* of the first two */
	const char *name;  /* of that column, or of the CHECK */
	ExprState *expression;
} Rule;

struct WideRules
{
	Relation rel;
	const WideTable *table;
	EState *estate;
	List *for_rows;
	List *for_statics;
};

static void
add_rule(WideRules *rules, Rule rule, Node *expression)
{
	const WideTable *table = rules->table;
	Bitmapset *read = NULL;
	bool reads_statics = false;
	bool reads_row = rule.kind == RULE_GENERATED;

	expression = expand_generated_columns_in_expr(expression, rules->rel, 1);
	pull_varattnos(expression, 1, &read);
	for (int i = 0; i < table->natts; i++)
	{
		const WideColumn *column = &table->columns[i];

		if (column->dropped || (!bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber, read) &&
								!bms_is_member(-FirstLowInvalidHeapAttributeNumber, read)))
			continue;
		if (column->is_static)
			reads_statics = true;
		else if (column->key_index < 0 || column->key_index >= table->npartition)
			reads_row = true;
	}

	Rule *kept = palloc(sizeof(Rule));

	*kept = rule;
	kept->expression = ExecPrepareExpr((Expr *) expression, rules->estate);
	if (!reads_statics)
		rules->for_rows = lappend(rules->for_rows, kept);
	else if (!reads_row && rule.kind == RULE_CHECK)
		rules->for_statics = lappend(rules->for_statics, kept);
}

static Node *
is_not_null(Form_pg_attribute attribute)
{
	NullTest *test = makeNode(NullTest);

	test->arg = (Expr *) makeVar(1, attribute->attnum, attribute->atttypid, attribute->atttypmod,
								 attribute->attcollation, 0);
	test->nulltesttype = IS_NOT_NULL;
	test->location = -1;
	return (Node *) test;
}

WideRules *
wide_rules_begin(Relation rel)
{
	WideRules *rules = palloc(sizeof(WideRules));
	TupleDesc descriptor = RelationGetDescr(rel);
	const TupleConstr *constraints = descriptor->constr;
	List *bound = RelationGetPartitionQual(rel);

	*rules = (WideRules){.rel = rel, .table = wide_table(rel), .estate = CreateExecutorState()};
	for (int i = 0; i < descriptor->natts; i++)
		if (TupleDescAttr(descriptor, i)->attgenerated == ATTRIBUTE_GENERATED_STORED)
			add_rule(rules, (Rule){.kind = RULE_GENERATED, .attnum = (AttrNumber) (i + 1)},
					 build_column_default(rel, i + 1));
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		if (attribute->attnotnull)
			add_rule(rules,
					 (Rule){.kind = RULE_NOT_NULL,
							.attnum = attribute->attnum,
							.name = pstrdup(NameStr(attribute->attname))},
					 is_not_null(attribute));
	}
	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
		if (wide_check_is_enforced(&constraints->check[i]))
			add_rule(rules,
					 (Rule){.kind = RULE_CHECK, .name = pstrdup(constraints->check[i].ccname)},
					 stringToNode(constraints->check[i].ccbin));
	if (bound != NIL)
		add_rule(rules, (Rule){.kind = RULE_BOUND}, (Node *) make_ands_explicit(bound));
	return rules;
}

void
wide_rules_end(WideRules *rules)
{
	FreeExecutorState(rules->estate);
}

static void
report_violation(Relation rel, const Rule *rule)
{
	const char *name = RelationGetRelationName(rel);

	if (rule->kind == RULE_NOT_NULL)
		ereport(
			ERROR, errcode(ERRCODE_NOT_NULL_VIOLATION),
			errmsg("null value in column \"%s\" of relation \"%s\" violates not-null constraint",
				   rule->name, name),
			errtablecol(rel, rule->attnum));
	if (rule->kind == RULE_CHECK)
		ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
				errmsg("new row for relation \"%s\" violates check constraint \"%s\"", name,
					   rule->name),
				errtableconstraint(rel, rule->name));
	ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
			errmsg("new row for relation \"%s\" violates partition constraint", name),
			errtable(rel));
}

LsmRecord *
wide_record_with_value(const WideTable *table, const LsmRecord *record, AttrNumber attnum,
					   const TupleTableSlot *slot)
{
	const LsmCell *old = wide_record_cell(record, attnum);
	LsmCell cell = {
		.column = attnum, .time = record->time, .expiry = wide_record_lifetime(table, record)};
	LsmRecord *copy = palloc(sizeof(LsmRecord) + (record->ncells + 1) * sizeof(LsmCell));

	*copy = *record;
	copy->cells = memcpy(copy + 1, record->cells, record->ncells * sizeof(LsmCell));
	if (old != NULL)
		cell = *old;
	cell.kind = LSM_CELL_NULL;
	if (!slot->tts_isnull[attnum - 1])
		wide_cell_set(&cell, &table->columns[attnum - 1].type, slot->tts_values[attnum - 1]);
	wide_set_cell(copy, cell);
	return copy;
}

LsmRecord *
wide_rules_apply(WideRules *rules, LsmRecord *record, TupleTableSlot *slot)
{
	bool statics = wide_is_statics(rules->table, wide_record_key(record));
	ExprContext *context = GetPerTupleExprContext(rules->estate);
	ListCell *cell;

	ResetExprContext(context);
	context->ecxt_scantuple = slot;
	slot->tts_tableOid = RelationGetRelid(rules->rel);
	foreach(cell, statics ? rules->for_statics : rules->for_rows)
	{
		const Rule *rule = lfirst(cell);
		bool isnull;
		Datum value = ExecEvalExprSwitchContext(rule->expression, context, &isnull);

		if (rule->kind == RULE_GENERATED)
		{
			slot->tts_values[rule->attnum - 1] = value;
			slot->tts_isnull[rule->attnum - 1] = isnull;
			record = wide_record_with_value(rules->table, record, rule->attnum, slot);
		}
		else if (!isnull && !DatumGetBool(value))
			report_violation(rules->rel, rule);
	}
	return record;
}
