/*
 * alter.c
 *	  Working out what an ALTER asks of a table's stored rows.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/heap.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteHandler.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/alter.h"
#include "src/ddl/key_dependencies.h"
#include "src/ddl/refuse.h"
#include "src/ddl/revise.h"
#include "src/host/store.h"
#include "src/view/keyed/view.h"

bool
wide_alter_has(const AlterTableStmt *statement, AlterTableType type)
{
	ListCell *cell;

	foreach(cell, statement->cmds)
		if (lfirst_node(AlterTableCmd, cell)->subtype == type)
			return true;
	return false;
}

/* A foreign key is added under a weaker lock, and never to a wide table. */
static bool
recurses(const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_AddConstraint:
			return castNode(Constraint, command->def)->contype != CONSTR_FOREIGN;
		case AT_AddColumn:
		case AT_DropColumn:
		case AT_AlterColumnType:
		case AT_SetNotNull:
		case AT_ValidateConstraint:
			return true;
		default:
			return command->subtype == AT_SetExpression;
	}
}

bool
wide_alter_recurses(const AlterTableStmt *statement)
{
	ListCell *cell;

	foreach(cell, statement->cmds)
		if (recurses(lfirst(cell)))
			return true;
	return false;
}

bool
wide_alter_concerns_rows(const AlterTableStmt *statement)
{
	return wide_alter_recurses(statement) || wide_alter_has(statement, AT_GenericOptions) ||
		   wide_alter_has(statement, AT_AlterColumnGenericOptions);
}

WideBefore *
wide_alter_begin(Oid relid, const AlterTableStmt *statement)
{
	Relation rel = table_open(relid, NoLock);
	TupleDesc descriptor = RelationGetDescr(rel);
	WideBefore *before = palloc0(sizeof(WideBefore));

	before->table = wide_table(rel);
	before->descriptor = CreateTupleDescCopyConstr(descriptor);
	for (int i = 0; i < descriptor->natts; i++)
		if (wide_attribute_is_never_null(descriptor, i))
			before->never_null = bms_add_member(before->never_null, i + 1);

	/* The label will be written anew, which must not cover up a mismatch. */
	if (wide_alter_has(statement, AT_AddColumn) && OidIsValid(before->table->store_relid))
		wide_store_close(wide_store_open(rel, AccessShareLock));
	if (wide_alter_has(statement, AT_DropColumn) || wide_alter_has(statement, AT_AlterColumnType))
		wide_unbind_keys(before->table);
	table_close(rel, NoLock);
	return before;
}

/* ---- Filling columns ---- */

/* The definition of a new column whose default the same statement went on to change. */
static const ColumnDef *
overridden_definition(const AlterTableStmt *statement, const char *name)
{
	const ColumnDef *definition = NULL;
	bool overridden = false;
	ListCell *cell;

	foreach(cell, statement->cmds)
	{
		const AlterTableCmd *command = lfirst(cell);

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
	ListCell *cell;

	foreach(cell, definition->constraints)
		if (lfirst_node(Constraint, cell)->contype == CONSTR_DEFAULT)
			return cookDefault(make_parsestate(NULL), lfirst_node(Constraint, cell)->raw_expr,
							   attribute->atttypid, attribute->atttypmod, definition->colname, 0);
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

/* Generated columns come last, since they may read the others. */
static void
plan_fills(WideRevision *revision, const WideBefore *before, const AlterTableStmt *statement)
{
	Relation rel = revision->rel;
	TupleDesc descriptor = RelationGetDescr(rel);

	for (int i = before->descriptor->natts; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);
		Expr *value = attribute->attgenerated ? NULL : first_value(rel, attribute, statement);

		if (value != NULL)
			wide_revise_fill(revision, attribute->attnum, value);
	}
	for (int attnum = 1; attnum <= descriptor->natts; attnum++)
		if (TupleDescAttr(descriptor, attnum - 1)->attgenerated == ATTRIBUTE_GENERATED_STORED &&
			!equal(expression_of(before->descriptor, attnum), expression_of(descriptor, attnum)))
			wide_revise_fill(revision, attnum, (Expr *) build_column_default(rel, attnum));
}

/* ---- Checking constraints ---- */

static void
check_not_null(WideRevision *revision, Form_pg_attribute attribute)
{
	NullTest *test = makeNode(NullTest);

	test->arg = (Expr *) makeVar(1, attribute->attnum, attribute->atttypid, attribute->atttypmod,
								 attribute->attcollation, 0);
	test->nulltesttype = IS_NOT_NULL;
	test->location = -1;
	wide_revise_check(revision, (Expr *) test, ERRCODE_NOT_NULL_VIOLATION,
					  psprintf("column \"%s\" of relation \"%s\" contains null values",
							   NameStr(attribute->attname), RelationGetRelationName(revision->rel)),
					  NULL);
}

static bool
was_valid(const WideBefore *before, const ConstrCheck *check)
{
	const TupleConstr *old = before->descriptor->constr;

	for (int i = 0; old != NULL && i < old->num_check; i++)
		if (old->check[i].ccvalid &&
			equal(stringToNode(old->check[i].ccbin), stringToNode(check->ccbin)))
			return true;
	return false;
}

/* With all, those that held before too, since a generated value has changed. */
static void
plan_checks(WideRevision *revision, const WideBefore *before, bool all)
{
	const WideTable *table = wide_table(revision->rel);
	TupleDesc descriptor = RelationGetDescr(revision->rel);
	const TupleConstr *constraints = descriptor->constr;

	for (int i = 0; i < descriptor->natts; i++)
		if (wide_attribute_is_never_null(descriptor, i) && table->columns[i].key_index < 0 &&
			(all || !bms_is_member(i + 1, before->never_null)))
			check_not_null(revision, TupleDescAttr(descriptor, i));

	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
	{
		const ConstrCheck *check = &constraints->check[i];

		if (check->ccvalid && (all || !was_valid(before, check)))
			wide_revise_check(
				revision, stringToNode(check->ccbin), ERRCODE_CHECK_VIOLATION,
				psprintf("check constraint \"%s\" of relation \"%s\" is violated by some row",
						 check->ccname, RelationGetRelationName(revision->rel)),
				pstrdup(check->ccname));
	}
}

/*
 * A cell that a new constraint reads must last as long as its row.  That is seen
 * to even if the constraint is NOT VALID, since VALIDATE lets writers go on.
 */
static bool
expires_differently(const WideTable *old, const WideTable *new)
{
	for (int i = 0; i < old->natts; i++)
		if (new->columns[i].constrained &&
			!old->columns[i].constrained &&new->columns[i].key_index < 0)
			return true;
	return old->ttl_column != new->ttl_column;
}

static void
revise_rows(Relation rel, const WideBefore *before, const AlterTableStmt *statement)
{
	WideRevision revision = {.rel = rel,
							 .retime = expires_differently(before->table, wide_table(rel))};

	plan_fills(&revision, before, statement);
	plan_checks(&revision, before, wide_alter_has(statement, AT_SetExpression));
	wide_revise(&revision);
}

void
wide_alter_end(const WideBefore *before, const AlterTableStmt *statement)
{
	Relation rel = table_open(before->table->relid, NoLock);
	Oid store = before->table->store_relid;

	wide_refuse_misreading(rel, before);
	if (wide_alter_has(statement, AT_DropColumn) || wide_alter_has(statement, AT_AlterColumnType))
		wide_bind_keys(before->table);

	/* pg_dump locks no foreign table, so it is by the store that it keeps the table still. */
	if (OidIsValid(store) && CheckRelationLockedByMe(rel, AccessExclusiveLock, false))
		LockRelationOid(store, AccessExclusiveLock);
	if (OidIsValid(store) && wide_alter_has(statement, AT_AddColumn))
		wide_store_relabel(rel);

	/* A view gets its rows from its source. */
	if (wide_view_options(RelationGetRelid(rel)).source == NULL)
		revise_rows(rel, before, statement);
	table_close(rel, NoLock);
}

void
wide_column_dropped(Oid relid)
{
	const char *option = wide_option(GetForeignTable(relid)->options, "ttl_column");

	if (option == NULL || get_attnum(relid, wide_parse_name("ttl_column", option)) > 0)
		return;

	Relation rel = table_open(relid, AccessExclusiveLock);

	ereport(NOTICE, errmsg("drop cascades to option \"ttl_column\" of wide table \"%s\"",
						   RelationGetRelationName(rel)));
	wide_set_table_option(relid, "ttl_column", NULL);
	wide_revise(&(WideRevision){.rel = rel, .retime = true});
	table_close(rel, NoLock);
}
