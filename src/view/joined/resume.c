/*
 * resume.c
 *	  Bringing a denormalized copy back into step with its tables after a restore.
 *
 * A dump may have any part of a copy and its tables, so the copy's own records are
 * never taken.  It is restored as not built, and is filled from its query by the
 * statement that supplies the last thing it needs: a trigger, or a privilege of its
 * owner's.  A restore of data alone is followed by the triggers or, if it disables
 * them, made good when it enables them again.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/resowner.h"

#include "src/compat.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/resume.h"
#include "src/view/joined/statements.h"
#include "src/view/keyed/state.h"

/* As many as wide._follow_tables() makes. */
#define TRIGGERS_PER_TABLE 5

/*
 * The condition is WHEN ('name'::regclass IS NOT NULL).  That makes the trigger depend
 * on the view and follow it through renames and dumps, as no argument would.
 */
Oid
wide_trigger_source(const char *condition)
{
	Node *test = condition != NULL ? stringToNode(condition) : NULL;
	const Const *name =
		test != NULL && IsA(test, NullTest) ? (Const *) ((NullTest *) test)->arg : NULL;

	return name != NULL && IsA(name, Const) && name->consttype == REGCLASSOID
			   ? DatumGetObjectId(name->constvalue)
			   : InvalidOid;
}

bool
wide_is_followed_copy(Oid relid)
{
	WideViewOptions options = wide_view_options(relid);

	return options.denormalized && !options.manual;
}

/* The sources that a relation's triggers name.  A GRANT must not wait, so this takes no lock. */
static List *
sources_of(Oid relid)
{
	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	List *sources = NIL;
	ScanKeyData key;
	HeapTuple tuple;

	ScanKeyInit(&key, Anum_pg_trigger_tgrelid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(catalog, TriggerRelidNameIndexId, true, NULL, 1, &key);

	while ((tuple = systable_getnext(scan)) != NULL)
	{
		bool isnull;
		Datum condition =
			heap_getattr(tuple, Anum_pg_trigger_tgqual, RelationGetDescr(catalog), &isnull);
		Oid source = wide_trigger_source(isnull ? NULL : TextDatumGetCString(condition));

		if (OidIsValid(source))
			sources = list_append_unique_oid(sources, source);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return sources;
}

/* The source's backlog, if the table has all its triggers and they work; or else NULL. */
static WideBacklog *
backlog_if_followed(Oid relid, Oid source)
{
	Relation table = table_open(relid, AccessShareLock);
	int count = 0;
	int root = 0;

	for (int i = 0; table->trigdesc != NULL && i < table->trigdesc->numtriggers; i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (trigger->tgenabled != TRIGGER_DISABLED && trigger->tgnargs == 1 &&
			wide_trigger_source(trigger->tgqual) == source)
		{
			root = pg_strtoint32(trigger->tgargs[0]);
			count++;
		}
	}

	WideBacklog *backlog = count >= TRIGGERS_PER_TABLE ? wide_backlog(source, root, table) : NULL;

	table_close(table, NoLock);
	return backlog;
}

static void
set_state(Oid copy, WideViewState state)
{
	Relation rel = table_open(copy, ShareUpdateExclusiveLock);

	if (wide_view_options(copy).state != state)
		wide_view_set_state(rel, state);
	table_close(rel, NoLock);
}

/* As after a TRUNCATE.  A refresh would lock the tables, and deadlock with a parallel restore. */
static void
fill_if_followed(Oid copy, Oid source)
{
	const WideJoin *join = wide_followed_join(source);
	WideBacklog *backlog = NULL;

	for (int i = 0; i < join->ntables; i++)
		if ((backlog = backlog_if_followed(join->tables[i].relid, source)) == NULL)
			return;
	wide_backlog_add_truncate(backlog);
	set_state(copy, WIDE_VIEW_READY);
}

/* A copy that cannot be filled must not cost the restore its statement. */
static void
resume(Oid copy, Oid source)
{
	MemoryContext caller = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	/* Of two jobs that each supply a part, the second must see the first's. */
	LockRelationOid(copy, ShareUpdateExclusiveLock);
	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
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
static void
resume_copies_of(const RangeVar *table, bool even_if_ready)
{
	foreach_oid(source, sources_of(RangeVarGetRelid(table, NoLock, true)))
	{
		Oid copy = wide_source_view(source);
		WideViewOptions options = wide_view_options(copy);

		if (wide_is_followed_copy(copy) && options.refreshed != DT_NOBEGIN &&
			(even_if_ready || options.state != WIDE_VIEW_READY))
			resume(copy, source);
	}
}

void
wide_copies_after(Node *statement)
{
	if (IsA(statement, CreateForeignTableStmt))
	{
		const CreateStmt *create = (CreateStmt *) statement;
		Oid relid = RangeVarGetRelid(create->relation, NoLock, true);

		if (wide_is_followed_copy(relid) && wide_view_changed_here(relid))
			set_state(relid, WIDE_VIEW_FILLING);
	}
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
	}
}
