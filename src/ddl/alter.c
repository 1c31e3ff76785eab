/*
 * alter.c
 *	  Working out what an ALTER asks of a table's stored rows.
 */
#include "postgres.h"

#include "access/table.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"

#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/compat.h"
#include "src/ddl/alter.h"
#include "src/ddl/fill.h"
#include "src/ddl/key_dependencies.h"
#include "src/ddl/refuse.h"
#include "src/ddl/retype.h"
#include "src/ddl/revise.h"
#include "src/feed/expire.h"
#include "src/host/store.h"
#include "src/view/keyed/view.h"

bool
wide_alter_has(const AlterTableStmt *statement, AlterTableType type)
{
	foreach_node(AlterTableCmd, command, statement->cmds)
		if (command->subtype == type)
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
	foreach_node(AlterTableCmd, command, statement->cmds)
		if (recurses(command))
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
	before->missing = palloc0(descriptor->natts * sizeof(char *));
	before->using = palloc0(descriptor->natts * sizeof(Node *));
	for (int i = 0; i < descriptor->natts; i++)
	{
		if (wide_attribute_is_never_null(descriptor, i))
			before->never_null = bms_add_member(before->never_null, i + 1);
		if (before->table->columns[i].filled)
			before->missing[i] = wide_get_missing(relid, (AttrNumber) (i + 1));
	}

	/* The label will be written anew, which must not cover up a mismatch. */
	if (wide_alter_has(statement, AT_AddColumn) && OidIsValid(before->table->store_relid))
		wide_store_close(wide_store_open(rel, AccessShareLock));

	/* A new store gets no expired values, so the feeds must hear of them first. */
	if (wide_alter_has(statement, AT_AlterColumnType) && before->table->feeds != NIL)
		wide_settle_all(rel);
	wide_retype_begin(rel, before, statement);
	if (wide_alter_has(statement, AT_DropColumn) || wide_alter_has(statement, AT_AlterColumnType))
		wide_unbind_keys(before->table);
	table_close(rel, NoLock);
	return before;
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

/* Every row has the missing value of a new column. */
static bool
was_never_null(const WideBefore *before, const WideTable *table, int index)
{
	return index < before->descriptor->natts ? bms_is_member(index + 1, before->never_null)
											 : wide_column_may_be_missing(&table->columns[index]);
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

/* With all, those that held before too, since values have changed. */
static void
plan_checks(WideRevision *revision, const WideBefore *before, bool all)
{
	const WideTable *table = wide_table(revision->rel);
	TupleDesc descriptor = RelationGetDescr(revision->rel);
	const TupleConstr *constraints = descriptor->constr;

	for (int i = 0; i < descriptor->natts; i++)
		if (wide_attribute_is_never_null(descriptor, i) && table->columns[i].key_index < 0 &&
			(all || !was_never_null(before, table, i)))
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

static bool
moves_deadlines(const WideTable *old, const WideTable *new)
{
	return old->ttl_column != new->ttl_column ||
		   (new->ttl_column != InvalidAttrNumber && old->ttl_ignore_ancient &&
			!new->ttl_ignore_ancient);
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
	return moves_deadlines(old, new);
}

static void
revise_rows(Relation rel, const WideBefore *before, const AlterTableStmt *statement, bool retyped)
{
	WideRevision revision = {.rel = rel,
							 .retime = expires_differently(before->table, wide_table(rel))};

	wide_plan_fills(&revision, before, statement);
	plan_checks(&revision, before, retyped || wide_alter_has(statement, AT_SetExpression));

	const WideTable *table = wide_table(rel);
	bool tells = table->ttl_column != InvalidAttrNumber && moves_deadlines(before->table, table) &&
				 !wide_holds_nothing(rel);
	uint64 expired = wide_revise(&revision);

	if (tells)
		ereport(expired > 0 ? WARNING : NOTICE,
				errmsg_plural("%llu row of wide table \"%s\" expires at once",
							  "%llu rows of wide table \"%s\" expire at once", expired,
							  (unsigned long long) expired, RelationGetRelationName(rel)),
				expired > 0 ? errdetail("Column \"%s\" has a time that has passed.",
										get_attname(table->relid, table->ttl_column, false))
							: 0);
}

void
wide_alter_end(const WideBefore *before, const AlterTableStmt *statement)
{
	Relation rel = table_open(before->table->relid, NoLock);
	Oid store = before->table->store_relid;

	wide_refuse_misreading(rel, before);
	wide_guard_missing(rel, before);
	if (wide_alter_has(statement, AT_DropColumn) || wide_alter_has(statement, AT_AlterColumnType))
		wide_bind_keys(before->table);

	/* pg_dump locks no foreign table, so it is by the store that it keeps the table still. */
	if (OidIsValid(store) && CheckRelationLockedByMe(rel, AccessExclusiveLock, false))
		LockRelationOid(store, AccessExclusiveLock);

	bool retyped = wide_alter_has(statement, AT_AlterColumnType) && wide_retype_rows(rel, before);

	if (OidIsValid(store) && wide_alter_has(statement, AT_AddColumn))
		wide_store_relabel(rel);
	if (retyped)
		wide_set_all_alarms(rel, wide_table(rel)->feeds);

	/* A view gets its rows from its source. */
	if (wide_view_options(RelationGetRelid(rel)).source == NULL)
		revise_rows(rel, before, statement, retyped);
	table_close(rel, NoLock);
	wide_retype_end(before);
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
