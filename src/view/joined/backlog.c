/*
 * backlog.c
 *	  The changes to a copy's tables that this transaction has yet to carry into it.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "replication/logicalworker.h"
#include "storage/bufmgr.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/view/joined/backlog.h"
#include "src/view/joined/upkeep.h"

/* With more changes than this, it is no slower to compare the whole copy. */
#define MAX_CHANGES (16 * 1024 * 1024)

typedef struct Change
{
	Oid table;
	Oid relid; /* the same, or a partition of it */
	SubTransactionId subxact;
	ItemPointerData versions[WIDE_NSIDES]; /* invalid where there is none */
} Change;

typedef struct WideBacklog
{
	Oid source;
	int root;
	List *open;			 /* the subtransaction of each statement under way, innermost last */
	CommandId caught_up; /* the copy has every change of the commands before this one */

	Change *changes; /* as reported, so a subtransaction's are the last */
	int count;
	int capacity;
	CommandId first_command;
	bool matters; /* some change is to a column that the query reads */
	bool whole;	  /* the changes do not tell all that happened */
} WideBacklog;

/* In TopTransactionContext. */
static List *backlogs;

/* Statements and snapshots are in use, so a function of the query must not start another. */
static SubTransactionId upkeep_in = InvalidSubTransactionId;

static void
clear(WideBacklog *backlog)
{
	backlog->count = 0;
	backlog->first_command = InvalidCommandId;
	backlog->matters = false;
	backlog->whole = false;
}

static void
end_subtransaction(SubXactEvent event, SubTransactionId subxact, SubTransactionId parent, void *arg)
{
	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	if (upkeep_in >= subxact)
		upkeep_in = InvalidSubTransactionId;
	foreach_ptr(WideBacklog, backlog, backlogs)
	{
		while (backlog->open != NIL && (SubTransactionId) llast_int(backlog->open) >= subxact)
			backlog->open = list_delete_last(backlog->open);
		while (backlog->count > 0 && backlog->changes[backlog->count - 1].subxact >= subxact)
			backlog->count--;
		if (backlog->open == NIL && backlog->count == 0)
			clear(backlog);
	}
}

static void
end_transaction(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE)
		foreach_ptr(const WideBacklog, backlog, backlogs)
		{
			if (backlog->matters || backlog->whole)
				ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("cannot commit changes that a denormalized view has missed"),
						errdetail("A trigger that refers to \"%s\" is disabled or gone.",
								  get_rel_name(backlog->source)),
						errhint("Enable the trigger, or drop the view."));
		}
	else
	{
		backlogs = NIL;
		upkeep_in = InvalidSubTransactionId;
	}
}

static WideBacklog *
find_backlog(Oid source)
{
	foreach_ptr(WideBacklog, backlog, backlogs)
		if (backlog->source == source)
			return backlog;
	return NULL;
}

static WideBacklog *
backlog_of(const WideFollower *follower)
{
	static bool registered;
	WideBacklog *backlog = find_backlog(follower->source);

	if (upkeep_in != InvalidSubTransactionId)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"cannot change a table that is followed from within the query of a denormalized view"));
	if (backlog != NULL)
		return backlog;

	if (!registered)
	{
		RegisterXactCallback(end_transaction, NULL);
		RegisterSubXactCallback(end_subtransaction, NULL);
		registered = true;
	}

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	backlog = palloc(sizeof(WideBacklog));
	*backlog = (WideBacklog){.source = follower->source,
							 .root = follower->root,
							 .changes = palloc(16 * sizeof(Change)),
							 .capacity = 16};
	clear(backlog);
	backlogs = lappend(backlogs, backlog);
	MemoryContextSwitchTo(caller);
	return backlog;
}

/* ---- Carrying the changes over ---- */

static WideChanges *
sort_by_table(const WideBacklog *backlog, const WideJoin *join)
{
	WideChanges *changes = palloc(sizeof(WideChanges));

	changes->first_command = backlog->first_command;
	for (int side = 0; side < WIDE_NSIDES; side++)
	{
		changes->versions[side] = palloc(join->ntables * sizeof(WideCtids *));
		for (int table = 0; table < join->ntables; table++)
		{
			WideCtids *versions = changes->versions[side][table] = wide_ctids_create();

			for (Change *change = backlog->changes; change < backlog->changes + backlog->count;
				 change++)
				if (change->table == join->tables[table].relid &&
					ItemPointerIsValid(&change->versions[side]))
					wide_ctids_add(versions, (WideCtid){change->relid, change->versions[side]});
		}
	}
	return changes;
}

static void
catch_up(WideBacklog *backlog)
{
	if (backlog->open != NIL || (backlog->count == 0 && !backlog->whole))
		return;

	CommandCounterIncrement();
	if (backlog->matters || backlog->whole)
	{
		MemoryContext context =
			AllocSetContextCreate(CurrentMemoryContext, "wide_fdw upkeep", ALLOCSET_DEFAULT_SIZES);
		MemoryContext caller = MemoryContextSwitchTo(context);

		/* ExclusiveLock waits for all who have written the copy, and lets readers in. */
		const WideCopyStatements *statements =
			wide_lock_copy(backlog->source, backlog->root, AccessShareLock,
						   backlog->whole ? ExclusiveLock : RowExclusiveLock);

		upkeep_in = GetCurrentSubTransactionId();
		if (statements->state != WIDE_VIEW_FILLING)
			wide_bring_up_to_date(statements,
								  backlog->whole ? NULL : sort_by_table(backlog, statements->join));
		upkeep_in = InvalidSubTransactionId;
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(context);
	}
	backlog->caught_up = GetCurrentCommandId(false);
	clear(backlog);
}

/* ---- Hearing of them ---- */

void
wide_backlog_open_statement(const WideFollower *follower)
{
	WideBacklog *backlog = backlog_of(follower);
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	backlog->open = lappend_int(backlog->open, (int) GetCurrentSubTransactionId());
	MemoryContextSwitchTo(caller);
}

void
wide_backlog_close_statement(const WideFollower *follower)
{
	WideBacklog *backlog = backlog_of(follower);

	if (backlog->open != NIL)
		backlog->open = list_delete_last(backlog->open);
	catch_up(backlog);
}

bool
wide_backlog_is_open(Oid source)
{
	const WideBacklog *backlog = find_backlog(source);

	return backlog != NULL && backlog->open != NIL;
}

static bool
changes_columns(Relation table, const Bitmapset *columns, HeapTuple before, HeapTuple after)
{
	TupleDesc desc = RelationGetDescr(table);

	for (int member = -1; (member = bms_next_member(columns, member)) >= 0;)
	{
		int attnum = member + FirstLowInvalidHeapAttributeNumber;
		Form_pg_attribute column = TupleDescAttr(desc, attnum - 1);
		bool nulls[2];

		if (column->attgenerated == ATTRIBUTE_GENERATED_VIRTUAL)
			return true;

		Datum old = heap_getattr(before, attnum, desc, &nulls[0]);
		Datum new = heap_getattr(after, attnum, desc, &nulls[1]);

		if (nulls[0] != nulls[1] ||
			(!nulls[0] && !datumIsEqual(old, new, column->attbyval, column->attlen)))
			return true;
	}
	return false;
}

static void
append_change(WideBacklog *backlog, const WideMember *member, HeapTuple before, HeapTuple after)
{
	if (backlog->count == backlog->capacity)
	{
		backlog->changes = repalloc(backlog->changes, sizeof(Change) * 2 * backlog->capacity);
		backlog->capacity *= 2;
	}

	Change *change = &backlog->changes[backlog->count++];

	*change = (Change){
		.table = member->table, .relid = member->relid, .subxact = GetCurrentSubTransactionId()};
	if (before != NULL)
		change->versions[WIDE_BEFORE] = before->t_self;
	if (after != NULL)
		change->versions[WIDE_AFTER] = after->t_self;
}

void
wide_backlog_add_row(const WideFollower *follower, const WideMember *member, Relation table,
					 HeapTuple before, HeapTuple after)
{
	WideBacklog *backlog = backlog_of(follower);
	CommandId command =
		after ? HeapTupleHeaderGetCmin(after->t_data) : HeapTupleHeaderGetCmax(before->t_data);

	/*
	 * No snapshot shows the tables as the copy has them if a later command has
	 * overtaken this one, or if COPY FREEZE has made the row visible to all.
	 */
	if (command < backlog->caught_up || (after && HeapTupleHeaderXminFrozen(after->t_data)) ||
		backlog->count == MAX_CHANGES)
		backlog->whole = true;

	if (!backlog->whole)
	{
		/* Even an update that does not matter gives the row another ctid. */
		append_change(backlog, member, before, after);
		backlog->first_command = Min(backlog->first_command, command);
		backlog->matters = backlog->matters || before == NULL || after == NULL ||
						   changes_columns(table, member->columns, before, after);
	}

	/* Logical replication applies rows one by one, and fires no statement trigger. */
	if (IsLogicalWorker())
		catch_up(backlog);
}

void
wide_backlog_add_all(const WideFollower *follower)
{
	WideBacklog *backlog = backlog_of(follower);

	backlog->whole = true;
	catch_up(backlog);
}

/* The one place that the join has for a table, if it is in every row; or else -1. */
static int
steady_place(const WideJoin *join, Oid table)
{
	int place = -1;

	for (int i = 0; i < join->ntables; i++)
	{
		if (join->tables[i].relid != table)
			continue;
		if (place >= 0 || join->tables[i].group != 0)
			return -1;
		place = i;
	}
	return place;
}

static bool
has_pages(Oid partition)
{
	bool any = false;

	foreach_oid(relid, find_all_inheritors(partition, AccessShareLock, NULL))
	{
		Relation rel = table_open(relid, NoLock);

		any |= rel->rd_rel->relkind == RELKIND_RELATION && RelationGetNumberOfBlocks(rel) > 0;
		table_close(rel, NoLock);
	}
	return any;
}

void
wide_backlog_add_partition(const WideFollower *follower, Oid parent, Oid partition, WideSide side)
{
	if (!has_pages(partition))
		return;

	const WideCopyStatements *statements =
		wide_lock_copy(follower->source, follower->root, AccessShareLock, ExclusiveLock);
	int place = steady_place(statements->join, wide_copy_member(statements, parent)->table);

	if (place < 0 || backlog_of(follower)->open != NIL)
	{
		wide_backlog_add_all(follower);
		return;
	}
	CommandCounterIncrement();
	upkeep_in = GetCurrentSubTransactionId();
	wide_carry_partition(statements, place, partition, side);
	upkeep_in = InvalidSubTransactionId;
}
