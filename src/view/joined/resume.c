/*
 * resume.c
 *	  Bringing a denormalized copy back into step with its tables after a restore.
 *
 * A dump may have any part of a copy and its tables, so the copy's own records are
 * never taken.  It is restored as not built, and is filled from its query by the
 * statement that supplies the last thing it needs: a trigger, a view, an owner or a
 * privilege.  A restore of data alone is followed by the triggers or, if it disables
 * them, made good when it enables them again.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/resowner.h"

#include "src/catalog/link.h"
#include "src/catalog/lookup.h"
#include "src/compat.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/build.h"
#include "src/view/joined/cache.h"
#include "src/view/joined/resume.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/state.h"

bool
wide_is_followed_copy(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);

	return options.denormalized && !options.manual;
}

List *
wide_followed_copies(void)
{
	List *copies = NIL;

	foreach_oid(relid, wide_foreign_tables())
		if (wide_is_followed_copy(relid))
			copies = lappend_oid(copies, relid);
	return copies;
}

static void
set_state(Oid copy, WideViewState state)
{
	Relation rel = table_open(copy, ShareUpdateExclusiveLock);

	if (wide_view_options(copy).state != state)
		wide_view_set_state(rel, state);
	table_close(rel, NoLock);
}

/* While it and its table are empty it needs no store, which a restore may bring later. */
static void
fill_summary(Oid copy, Oid base)
{
	LockRelationOid(base, ShareLock);
	if (wide_was_ever_written(base) || wide_was_ever_written(copy))
		wide_copy_refresh(copy);
	else
		set_state(copy, WIDE_VIEW_READY);
}

/* As after a TRUNCATE.  A refresh would lock the tables, and deadlock with a parallel restore. */
static void
fill_if_followed(Oid copy, Oid source)
{
	if (OidIsValid(wide_summary_base(copy)))
	{
		fill_summary(copy, wide_summary_base(copy));
		return;
	}

	const WideShape *shape = wide_source_shape(source);
	WideFollower follower = {.source = source};

	/* While a view awaits a constraint, a restore has one that reads nothing in its place. */
	if (shape->join->irregular != NULL)
		return;
	for (int i = 0; i < shape->join->ntables; i++)
		if ((follower.root = wide_followed_root(source, shape->join->tables[i].relid)) < 0)
			return;
	set_state(copy, WIDE_VIEW_READY);
	wide_backlog_add_all(&follower);
}

/* A copy that cannot be filled must not cost the restore its statement. */
static void
resume(Oid copy, Oid source)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	/* A subtransaction cannot begin while the command has catalog changes pending. */
	CommandCounterIncrement();
	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		/*
		 * Of two jobs that each supply a part, the second must see the first's.  One that
		 * replaces a view holds it already, so all that the query reads is locked first.
		 */
		wide_source_shape(source);
		LockRelationOid(copy, ShareUpdateExclusiveLock);
		fill_if_followed(copy, source);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(caller);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(caller);
	CurrentResourceOwner = owner;

	if (error == NULL)
		return;
	if (error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	set_state(copy, WIDE_VIEW_FILLING);
	ereport(WARNING, errcode(error->sqlerrcode),
			errmsg("wide view \"%s\" cannot be filled yet", get_rel_name(copy)),
			errdetail_internal("%s", error->message),
			errhint("If wide.views still shows it as building, call wide.refresh_view()."));
}

/* One that wide.denormalize() is making has never been refreshed, and is left to that. */
static bool
awaits_filling(Oid copy)
{
	WideViewOptions options = wide_view_options(copy);

	return wide_is_followed_copy(copy) && options.refreshed != DT_NOBEGIN &&
		   options.state == WIDE_VIEW_FILLING;
}

static void
resume_copies_of(const RangeVar *table, bool even_if_ready)
{
	foreach_ptr(const WideFollower, follower, wide_followers(RangeVarGetRelid(table, NoLock, true)))
	{
		Oid copy = wide_source_view(follower->source);

		if (awaits_filling(copy) || (even_if_ready && wide_is_followed_copy(copy) &&
									 wide_view_options(copy).state != WIDE_VIEW_FILLING))
			resume(copy, follower->source);
	}
}

/* A summary needs only that it, its source and its table have one owner. */
static void
resume_if_summary(const RangeVar *name)
{
	Oid relid = RangeVarGetRelid(name, NoLock, true);
	Oid copy = get_rel_relkind(relid) == RELKIND_VIEW ? wide_source_view(relid) : relid;

	if (awaits_filling(copy) && OidIsValid(wide_summary_base(copy)))
		resume(copy, wide_view_source(copy));
}

static void
after_view(const ViewStmt *statement)
{
	resume_if_summary(statement->view);
	foreach_oid(copy, statement->replace ? wide_followed_copies() : NIL)
		if (awaits_filling(copy) &&
			wide_source_names(wide_view_source(copy),
							  RangeVarGetRelid(statement->view, NoLock, true)))
			resume(copy, wide_view_source(copy));
}

void
wide_resume_copies(Node *statement)
{
	if (IsA(statement, CreateForeignTableStmt))
	{
		const CreateStmt *create = (CreateStmt *) statement;
		Oid relid = RangeVarGetRelid(create->relation, NoLock, true);

		if (wide_is_followed_copy(relid) && wide_view_changed_here(relid))
			set_state(relid, WIDE_VIEW_FILLING);
		resume_if_summary(create->relation);
	}
	else if (IsA(statement, ViewStmt))
		after_view((ViewStmt *) statement);
	else if (IsA(statement, CreateTrigStmt))
		resume_copies_of(((CreateTrigStmt *) statement)->relation, false);
	else if (IsA(statement, GrantStmt))
	{
		const GrantStmt *grant = (GrantStmt *) statement;

		if (grant->is_grant && grant->objtype == OBJECT_TABLE &&
			grant->targtype == ACL_TARGET_OBJECT)
			foreach_node(RangeVar, table, grant->objects)
				resume_copies_of(table, false);
	}
	else if (IsA(statement, AlterTableStmt))
	{
		const AlterTableStmt *alter = (AlterTableStmt *) statement;

		foreach_node(AlterTableCmd, command, alter->cmds)
			if (command->subtype == AT_EnableTrigAll)
				resume_copies_of(alter->relation, true);
			else if (command->subtype == AT_ChangeOwner)
				resume_if_summary(alter->relation);
	}
}
