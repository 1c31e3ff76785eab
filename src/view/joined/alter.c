/*
 * alter.c
 *	  Keeping immediate copies right through DDL on what they read.
 *
 * A partition that comes or goes brings or takes its rows, and fires no trigger.
 * A view that is replaced, or a constraint that is dropped, changes what a query means.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_trigger.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "src/catalog/table.h"
#include "src/compat.h"
#include "src/view/joined/alter.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/resume.h"
#include "src/view/joined/triggers.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/state.h"

/* ---- Changes to what a query means ---- */

const char *
wide_follower_obstacle(Oid relid)
{
	foreach_ptr(const WideFollower, follower, wide_followers(relid))
		if (wide_source_names(follower->source, relid))
			return wide_table_obstacle(relid);
	return wide_storage_obstacle(relid);
}

/* One that a restore has yet to fill may lack parts, and is judged when it is filled. */
static bool
is_at_work(Oid source)
{
	Oid copy = wide_source_view(source);

	return wide_is_followed_copy(copy) && wide_view_options(copy).state != WIDE_VIEW_FILLING;
}

static void
refuse(Oid source, const char *detail, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("cannot make this change while wide view \"%s\" follows its query",
				   get_rel_name(wide_source_view(source))),
			errdetail_internal("%s", detail),
			errhint("%s", hint != NULL ? hint : "Drop the view first; wide.views lists it."));
}

static void
check_still_followable(Oid source)
{
	if (!is_at_work(source))
		return;

	const char *obstacle = wide_source_shape(source)->obstacle;

	if (obstacle != NULL)
		refuse(source, psprintf("The view could not follow it afterwards. %s", obstacle), NULL);
}

static void
before_replace(const ViewStmt *statement)
{
	Oid view = statement->replace ? RangeVarGetRelid(statement->view, NoLock, true) : InvalidOid;

	if (get_rel_relkind(view) != RELKIND_VIEW ||
		!object_ownercheck(RelationRelationId, view, GetUserId()) ||
		get_rel_namespace(view) != RangeVarGetCreationNamespace(statement->view))
		return;

	/* A copy that is being made holds the view, and must be seen. */
	LockRelationOid(view, AccessExclusiveLock);
	foreach_oid(copy, wide_followed_copies())
		if (wide_view_source(copy) != view && wide_source_names(wide_view_source(copy), view) &&
			is_at_work(wide_view_source(copy)))
			refuse(wide_view_source(copy),
				   psprintf("The query reads view \"%s\".", get_rel_name(view)), NULL);
}

/* ---- Partitions ---- */

/* A partition that lost a trigger, and so may be gone. */
typedef struct Loss
{
	Oid relid;
	WideFollower follower;
} Loss;

/* In TopMemoryContext.  A statement that failed may have left some, which do no harm. */
static List *losses;
static object_access_hook_type next_access_hook;

/* A partition may go with its schema or its owner, and by then nothing says whose it was. */
static void
note_dropped_trigger(ObjectAccessType access, Oid class, Oid object, int part, void *arg)
{
	if (next_access_hook != NULL)
		next_access_hook(access, class, object, part, arg);
	if (access != OAT_DROP || class != TriggerRelationId)
		return;

	Relation catalog = table_open(TriggerRelationId, AccessShareLock);
	HeapTuple tuple = get_catalog_object_by_oid(catalog, Anum_pg_trigger_oid, object);
	const FormData_pg_trigger *form = tuple != NULL ? (Form_pg_trigger) GETSTRUCT(tuple) : NULL;

	if (form != NULL && OidIsValid(form->tgparentid))
	{
		Loss loss = {form->tgrelid, wide_trigger_follower(tuple, RelationGetDescr(catalog))};
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		if (OidIsValid(loss.follower.source))
			losses = lappend(losses, memcpy(palloc(sizeof(Loss)), &loss, sizeof(Loss)));
		MemoryContextSwitchTo(caller);
	}
	table_close(catalog, AccessShareLock);
}

static void
after_dropped_partitions(void)
{
	List *redone = NIL;

	while (losses != NIL)
	{
		Loss loss = *(Loss *) llast(losses);

		pfree(llast(losses));
		losses = list_delete_last(losses);
		if (SearchSysCacheExists1(RELOID, ObjectIdGetDatum(loss.relid)) ||
			list_member_oid(redone, loss.follower.source) || !is_at_work(loss.follower.source))
			continue;
		redone = lappend_oid(redone, loss.follower.source);
		wide_backlog_add_all(&loss.follower);
	}
}

static void
before_detach(Oid parent, const PartitionCmd *command)
{
	if (command->concurrent && object_ownercheck(RelationRelationId, parent, GetUserId()))
		foreach_ptr(const WideFollower, follower, wide_followers(parent))
			refuse(
				follower->source,
				"The partition would leave the table in one transaction, and the view in another.",
				"Detach it without CONCURRENTLY.");
}

static void
after_partition(Oid parent, const RangeVar *name, bool attached)
{
	Oid partition = RangeVarGetRelid(name, NoLock, true);

	if (!OidIsValid(partition))
		return;
	foreach_ptr(const WideFollower, follower, wide_followers(parent))
	{
		check_still_followable(follower->source);
		if (attached)
			wide_follow_partition(follower, partition);
		else
			wide_leave_partition(follower, partition);
		if (is_at_work(follower->source))
			wide_backlog_add_partition(follower, parent, partition,
									   attached ? WIDE_AFTER : WIDE_BEFORE);
	}
}

/* With IF NOT EXISTS, the name may be another table's. */
static void
after_create(const CreateStmt *create, const char *schema)
{
	RangeVar name = *create->relation;

	name.schemaname = schema != NULL ? pstrdup(schema) : name.schemaname;

	Oid relid = create->partbound != NULL ? RangeVarGetRelid(&name, NoLock, true) : InvalidOid;

	foreach_ptr(const WideFollower, follower,
				get_rel_relispartition(relid) ? wide_followers(relid) : NIL)
		wide_follow_partition(follower, relid);
}

/* ---- Any statement ---- */

static void
check_copies_of(Oid relid)
{
	if (!wide_is_wide(relid))
	{
		foreach_ptr(const WideFollower, follower, wide_followers(relid))
			check_still_followable(follower->source);
		return;
	}

	Relation base = table_open(relid, AccessShareLock);

	foreach_ptr(const WideSummaryView, summary, wide_summaries(base))
		check_still_followable(summary->source);
	table_close(base, NoLock);
}

static void
after_alter_command(Oid relid, const AlterTableCmd *command)
{
	switch (command->subtype)
	{
		case AT_AttachPartition:
		case AT_DetachPartition:
			after_partition(relid, castNode(PartitionCmd, command->def)->name,
							command->subtype == AT_AttachPartition);
			break;
		case AT_EnableTrig:
		case AT_EnableTrigAll:
		case AT_EnableTrigUser:
			CommandCounterIncrement();
			wide_fire_always(relid);
			break;
		case AT_DropNotNull:
		case AT_DropConstraint:
		case AT_EnableRowSecurity:
		case AT_GenericOptions:
		case AT_AlterColumnGenericOptions:
			check_copies_of(relid);
			break;
		default:
			break;
	}
}

void
wide_copies_before(Node *statement)
{
	static bool watching;

	if (!watching)
	{
		next_access_hook = object_access_hook;
		object_access_hook = note_dropped_trigger;
		watching = true;
	}
	if (IsA(statement, ViewStmt))
		before_replace((ViewStmt *) statement);
	else if (IsA(statement, AlterTableStmt))
	{
		const AlterTableStmt *alter = (AlterTableStmt *) statement;

		foreach_node(AlterTableCmd, command, alter->cmds)
		{
			Oid parent = command->subtype == AT_DetachPartition
							 ? RangeVarGetRelid(alter->relation, NoLock, true)
							 : InvalidOid;

			if (OidIsValid(parent))
				before_detach(parent, castNode(PartitionCmd, command->def));
		}
	}
}

void
wide_copies_after(Node *statement)
{
	after_dropped_partitions();
	if (IsA(statement, CreateStmt))
		after_create((CreateStmt *) statement, NULL);
	else if (IsA(statement, CreateSchemaStmt))
	{
		const CreateSchemaStmt *schema = (CreateSchemaStmt *) statement;

		foreach_ptr(Node, element, schema->schemaElts)
			if (IsA(element, CreateStmt))
				after_create((CreateStmt *) element, schema->schemaname
														 ? schema->schemaname
														 : get_rolespec_name(schema->authrole));
	}
	else if (IsA(statement, AlterTableStmt))
	{
		const AlterTableStmt *alter = (AlterTableStmt *) statement;
		Oid relid = RangeVarGetRelid(alter->relation, NoLock, true);

		foreach_node(AlterTableCmd, command, OidIsValid(relid) ? alter->cmds : NIL)
			after_alter_command(relid, command);
	}
	wide_resume_copies(statement);
}
