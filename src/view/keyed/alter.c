/*
 * alter.c
 *	  Keeping views whole through DDL on them, their sources and their bases.
 *
 * What must follow a statement is done just before it, while the names and
 * owners that link the three still match.  If it then fails, all is undone.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/defrem.h"
#include "commands/tablecmds.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"

#include "src/catalog/lookup.h"
#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/catalog/owner.h"
#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/row/missing.h"
#include "src/view/keyed/activate.h"
#include "src/view/keyed/alter.h"
#include "src/view/keyed/build.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/spec.h"
#include "src/view/keyed/state.h"

/* Set while the statements are our own, which pass through states that a user's may not. */
static bool running_own_statement = false;

static void
run(const char *statement)
{
	bool before = running_own_statement;

	running_own_statement = true;
	PG_TRY();
	{
		SPI_connect();
		if (SPI_execute(statement, false, 0) != SPI_OK_UTILITY)
			elog(ERROR, "could not run \"%s\"", statement);
		SPI_finish();
	}
	PG_FINALLY();
	{
		running_own_statement = before;
	}
	PG_END_TRY();
}

/* Whether a relation is wide or a source, and the statement will not refuse it for its owner. */
static bool
concerns_us(Oid relid)
{
	return (wide_is_wide(relid) ||
			(get_rel_relkind(relid) == RELKIND_VIEW && OidIsValid(wide_source_view(relid)))) &&
		   object_ownercheck(RelationRelationId, relid, GetUserId());
}

/* The relation that a statement names, locked, if it concerns us. */
static Oid
target(const RangeVar *name, LOCKMODE mode)
{
	if (name == NULL || !concerns_us(RangeVarGetRelid(name, NoLock, true)))
		return InvalidOid;
	return RangeVarGetRelid(name, mode, true);
}

/* ---- Before a statement ---- */

static void
refuse_on_source(Oid source)
{
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("cannot change the source of wide view \"%s\"",
				   get_rel_name(wide_source_view(source))),
			errhint("It follows that view's schema and owner. For another definition, drop the "
					"view and make it again."));
}

static void
before_rename(const RenameStmt *statement)
{
	if (statement->subname != NULL)
		return;

	Oid relid = target(statement->relation, AccessExclusiveLock);
	Oid source = wide_view_source(relid);
	Oid view = wide_source_view(relid);

	if (OidIsValid(source))
	{
		char *name =
			ChooseRelationName(statement->newname, NULL, "source", get_rel_namespace(relid), false);

		RenameRelationInternal(source, name, true, false);
		wide_set_table_option(relid, "source", name);
	}
	else if (OidIsValid(view))
	{
		LockRelationOid(view, AccessExclusiveLock);
		wide_set_table_option(view, "source", statement->newname);
	}
}

static void
before_move(const AlterObjectSchemaStmt *statement)
{
	Oid relid = target(statement->relation, AccessExclusiveLock);
	Oid source = wide_view_source(relid);

	if (OidIsValid(source))
		run(psprintf("ALTER VIEW %s SET SCHEMA %s", wide_qualified_name(source),
					 quote_identifier(statement->newschema)));
	else if (OidIsValid(wide_source_view(relid)))
		refuse_on_source(relid);
}

static void
before_replace(const ViewStmt *statement)
{
	/* A view that turns out to be temporary needs no schema to be created in. */
	if (!statement->replace || !concerns_us(RangeVarGetRelid(statement->view, NoLock, true)))
		return;

	Oid relid =
		get_relname_relid(statement->view->relname, RangeVarGetCreationNamespace(statement->view));

	/* To break a loop of dependencies, pg_dump first makes a view that reads nothing. */
	if (concerns_us(relid) && !wide_is_wide(relid) &&
		wide_source_query(relid)->jointree->fromlist != NIL)
		refuse_on_source(relid);
}

static void
before_drop(const DropStmt *statement)
{
	ListCell *cell;

	if (statement->removeType != OBJECT_FOREIGN_TABLE)
		return;
	foreach(cell, statement->objects)
	{
		Oid relid = RangeVarGetRelid(makeRangeVarFromNameList(lfirst(cell)), NoLock, true);

		if (!concerns_us(relid) || !OidIsValid(wide_view_source(relid)))
			continue;
		LockRelationOid(relid, AccessExclusiveLock);

		/* What hangs on the source, as a denormalized view's triggers do, is part of the view. */
		ObjectAddress source = {RelationRelationId, wide_view_source(relid), 0};

		if (OidIsValid(source.objectId))
			performDeletion(&source, DROP_CASCADE, PERFORM_DELETION_QUIETLY);
	}
}

static void
give_away(const char *kind, Oid relid, Oid owner)
{
	run(psprintf("ALTER %s %s OWNER TO %s", kind, wide_qualified_name(relid),
				 quote_identifier(GetUserNameFromId(owner, false))));
}

/* A wide table's source, and its views and summaries with all of theirs. */
static void
give_away_dependents(Oid relid, Oid owner)
{
	Relation rel = table_open(relid, AccessExclusiveLock);
	List *views = NIL;

	foreach_ptr(const WideView, view, wide_views(rel))
		views = lappend_oid(views, view->relid);
	foreach_ptr(const WideSummaryView, summary, wide_summaries(rel))
		views = lappend_oid(views, summary->relid);
	table_close(rel, NoLock);

	if (OidIsValid(wide_view_source(relid)))
		give_away("VIEW", wide_view_source(relid), owner);
	foreach_oid(view, views)
	{
		give_away_dependents(view, owner);
		give_away("FOREIGN TABLE", view, owner);
	}
}

static void
before_owner_change(Oid relid, Oid owner)
{
	LockRelationOid(relid, AccessExclusiveLock);
	if (owner == wide_relation_owner(relid))
		return;
	if (!wide_is_wide(relid))
		refuse_on_source(relid);

	Oid own_base =
		OidIsValid(wide_view_base(relid)) ? wide_view_base(relid) : wide_summary_base(relid);

	if (OidIsValid(own_base))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("cannot change owner of wide view \"%s\"", get_rel_name(relid)),
				errhint("Change the owner of its base, \"%s\", instead.", get_rel_name(own_base)));
	give_away_dependents(relid, owner);
}

static void
refuse_on_view(Oid relid)
{
	ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
			errmsg("cannot change the definition of wide view \"%s\"", get_rel_name(relid)),
			errhint("Drop the view and make it again."));
}

static void
before_option_change(Oid relid, List *options)
{
	static const char *const of_views[] = {"source",	"refresh",	   "denormalized",	"building",
										   "refreshed", "all_columns", "unique_columns"};
	ListCell *cell;

	foreach(cell, options)
	{
		const char *name = lfirst_node(DefElem, cell)->defname;

		for (size_t i = 0; i < lengthof(of_views); i++)
			if (strcmp(name, of_views[i]) == 0)
				ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("cannot change option \"%s\" of wide table \"%s\"", name,
							   get_rel_name(relid)),
						errhint("Make a view with wide.create_view()."));
		if (wide_view_options(relid).source &&
			(strcmp(name, "default_ttl") == 0 || strcmp(name, "ttl_column") == 0))
			refuse_on_view(relid);
	}
}

/* As a dump does; the rules for any wide table then apply. */
static bool
restores_missing(List *options)
{
	return list_length(options) == 1 && linitial_node(DefElem, options)->arg != NULL &&
		   wide_option(options, "missing") != NULL;
}

static void
before_alter_command(Oid relid, const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_ChangeOwner:
			before_owner_change(relid, get_rolespec_oid(command->newowner, false));
			break;
		case AT_GenericOptions:
			before_option_change(relid, (List *) command->def);
			break;
		case AT_AlterColumnGenericOptions:
			if (wide_view_options(relid).source && !restores_missing((List *) command->def))
				refuse_on_view(relid);
			break;
		case AT_AddColumn:
		case AT_DropColumn:
		case AT_AlterColumnType:
		case AT_AddConstraint:
		case AT_SetNotNull:
		case AT_AddInherit:
			if (wide_view_options(relid).source)
				refuse_on_view(relid);
			break;
		default:
			break;
	}
}

static void
before_alter(const AlterTableStmt *statement)
{
	Oid relid = target(statement->relation, NoLock);
	ListCell *cell;

	foreach(cell, statement->cmds)
	{
		const AlterTableCmd *command = lfirst(cell);

		if (command->subtype == AT_AttachPartition)
		{
			Oid partition = target(castNode(PartitionCmd, command->def)->name, NoLock);

			if (wide_view_options(partition).source)
				refuse_on_view(partition);
		}
		else if (OidIsValid(relid))
			before_alter_command(relid, command);
	}
}

void
wide_views_before(Node *statement)
{
	if (running_own_statement)
		return;
	if (IsA(statement, RenameStmt))
		before_rename((RenameStmt *) statement);
	else if (IsA(statement, AlterObjectSchemaStmt))
		before_move((AlterObjectSchemaStmt *) statement);
	else if (IsA(statement, ViewStmt))
		before_replace((ViewStmt *) statement);
	else if (IsA(statement, DropStmt))
		before_drop((DropStmt *) statement);
	else if (IsA(statement, AlterTableStmt))
		before_alter((AlterTableStmt *) statement);
}

/* ---- After a statement ---- */

static List *
views_of(Oid relid)
{
	if (!wide_is_wide(relid))
		return NIL;

	Relation base = table_open(relid, AccessShareLock);
	List *views = wide_views(base);

	table_close(base, NoLock);
	return views;
}

/* Gives a view a column of its base.  Returns whether its stored rows must be written anew. */
static bool
add_column(const WideView *view, const char *name)
{
	AttrNumber attnum = get_attnum(view->base_relid, name);

	if (attnum <= 0 || view->column_of[attnum - 1] || get_attnum(view->relid, name))
		return false;

	WideSavedRole caller = wide_become_owner(view->owner);
	Oid source = wide_view_source(view->relid);
	Relation base = table_open(view->base_relid, NoLock);
	Form_pg_attribute column = TupleDescAttr(RelationGetDescr(base), attnum - 1);
	const char *missing = wide_get_missing(view->base_relid, attnum);
	bool instant = wide_column_may_be_missing(&wide_table(base)->columns[attnum - 1]);
	char *query = wide_source_with_column(source, base, attnum);
	char *collation = OidIsValid(column->attcollation)
						  ? psprintf(" COLLATE %s", generate_collation_name(column->attcollation))
						  : "";

	run(psprintf("ALTER FOREIGN TABLE %s ADD COLUMN %s %s%s", wide_qualified_name(view->relid),
				 quote_identifier(name),
				 format_type_with_typemod(column->atttypid, column->atttypmod), collation));
	table_close(base, NoLock);
	run(psprintf("CREATE OR REPLACE VIEW %s WITH (security_invoker) AS %s",
				 wide_qualified_name(source), query));
	wide_leave_owner(caller);

	if (missing != NULL && (instant || !view->manual))
	{
		Relation rel = table_open(view->relid, NoLock);

		wide_mark_filled(rel, get_attnum(view->relid, name), missing);
		table_close(rel, NoLock);
	}
	return missing != NULL && !instant;
}

static void
extend_views(Oid base, const char *column)
{
	ListCell *cell;

	foreach(cell, views_of(base))
	{
		const WideView *view = lfirst(cell);

		if (wide_view_options(view->relid).all_columns && add_column(view, column) &&
			!view->manual && view->state == WIDE_VIEW_READY)
			wide_view_refresh(view->relid);
	}
}

static void
after_alter_command(Oid relid, const AlterTableCmd *command)
{
	ListCell *cell;

	AlterTableType type = command->subtype;

	if (type == AT_ChangeOwner)
		wide_activate_view(relid);
	else if (type == AT_AddColumn)
		foreach(cell, find_all_inheritors(relid, NoLock, NULL))
			extend_views(lfirst_oid(cell), castNode(ColumnDef, command->def)->colname);
}

void
wide_views_after(Node *statement)
{
	if (running_own_statement)
		return;
	CommandCounterIncrement();

	if (IsA(statement, CreateForeignTableStmt))
		wide_activate_view(RangeVarGetRelid(((CreateStmt *) statement)->relation, NoLock, true));
	else if (IsA(statement, ViewStmt))
		wide_activate_view(RangeVarGetRelid(((ViewStmt *) statement)->view, NoLock, true));
	else if (IsA(statement, AlterTableStmt))
	{
		const AlterTableStmt *alter = (AlterTableStmt *) statement;
		Oid relid = RangeVarGetRelid(alter->relation, NoLock, true);
		ListCell *cell;

		if (OidIsValid(relid))
			foreach(cell, alter->cmds)
				after_alter_command(relid, lfirst(cell));
	}
}

void
wide_views_source_dropped(Oid schema, const char *name, bool cascade)
{
	ListCell *cell;

	foreach(cell, wide_views_naming(schema, name))
	{
		Oid view = lfirst_oid(cell);
		WideSavedRole caller = wide_become_owner(wide_relation_owner(view));

		ereport(NOTICE, errmsg("drop cascades to wide view %s", wide_qualified_name(view)));
		run(psprintf("DROP FOREIGN TABLE %s %s", wide_qualified_name(view),
					 cascade ? "CASCADE" : "RESTRICT"));
		wide_leave_owner(caller);
	}
}
