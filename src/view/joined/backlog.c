/*
 * backlog.c
 *	  The changes to a copy's tables that this transaction has yet to carry into it.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/sysattr.h"
#include "access/xact.h"
#include "replication/logicalworker.h"
#include "storage/lmgr.h"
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
	Oid relid;
	SubTransactionId subxact;
	ItemPointerData versions[WIDE_NSIDES]; /* invalid where there is none */
} Change;

struct WideBacklog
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
};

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
	ListCell *cell;

	if (event != SUBXACT_EVENT_ABORT_SUB)
		return;
	if (upkeep_in >= subxact)
		upkeep_in = InvalidSubTransactionId;
	foreach(cell, backlogs)
	{
		WideBacklog *backlog = lfirst(cell);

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
	ListCell *cell;

	if (event == XACT_EVENT_PRE_COMMIT || event == XACT_EVENT_PRE_PREPARE)
		foreach(cell, backlogs)
		{
			const WideBacklog *backlog = lfirst(cell);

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
find_backlog(Oid source, int root)
{
	static bool registered;
	ListCell *cell;

	foreach(cell, backlogs)
		if (((WideBacklog *) lfirst(cell))->source == source)
			return lfirst(cell);

	if (!registered)
	{
		RegisterXactCallback(end_transaction, NULL);
		RegisterSubXactCallback(end_subtransaction, NULL);
		registered = true;
	}

	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
	WideBacklog *backlog = palloc(sizeof(WideBacklog));

	*backlog = (WideBacklog){
		.source = source, .root = root, .changes = palloc(16 * sizeof(Change)), .capacity = 16};
	clear(backlog);
	backlogs = lappend(backlogs, backlog);
	MemoryContextSwitchTo(caller);
	return backlog;
}

/* Where the join has a table, the first time; or -1. */
static int
position_of(const WideCopyStatements *statements, Relation table)
{
	for (int i = 0; i < statements->join->ntables; i++)
		if (statements->join->tables[i].relid == RelationGetRelid(table))
			return i;
	return -1;
}

WideBacklog *
wide_backlog(Oid source, int root, Relation table)
{
	if (upkeep_in != InvalidSubTransactionId)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot change table \"%s\" from within the query of a denormalized view",
					   RelationGetRelationName(table)));
	if (position_of(wide_copy_statements(source, root), table) < 0)
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("view \"%s\" does not read table \"%s\"", get_rel_name(source),
					   RelationGetRelationName(table)));
	return find_backlog(source, root);
}

/* ---- Carrying the changes over ---- */

/*
 * The tables are locked before the copy, so that TRUNCATE of one never waits
 * for the copy while its holder waits for the table.  Waiting may have brought
 * news of DDL, so the statements are looked up again.
 */
static const WideCopyStatements *
lock_statements(const WideBacklog *backlog)
{
	LockRelationOid(backlog->source, AccessShareLock);

	const WideCopyStatements *statements = wide_copy_statements(backlog->source, backlog->root);

	for (int i = 0; i < statements->join->ntables; i++)
		LockRelationOid(statements->join->tables[i].relid, AccessShareLock);
	LockRelationOid(statements->copy, backlog->whole ? ExclusiveLock : RowExclusiveLock);
	return wide_copy_statements(backlog->source, backlog->root);
}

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
				if (change->relid == join->tables[table].relid &&
					ItemPointerIsValid(&change->versions[side]))
					wide_ctids_add(versions, &change->versions[side]);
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
		const WideCopyStatements *statements = lock_statements(backlog);

		upkeep_in = GetCurrentSubTransactionId();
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
wide_backlog_open_statement(WideBacklog *backlog)
{
	MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);

	backlog->open = lappend_int(backlog->open, (int) GetCurrentSubTransactionId());
	MemoryContextSwitchTo(caller);
}

void
wide_backlog_close_statement(WideBacklog *backlog)
{
	if (backlog->open != NIL)
		backlog->open = list_delete_last(backlog->open);
	catch_up(backlog);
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
append_change(WideBacklog *backlog, Relation table, HeapTuple before, HeapTuple after)
{
	if (backlog->count == backlog->capacity)
	{
		backlog->changes = repalloc(backlog->changes, sizeof(Change) * 2 * backlog->capacity);
		backlog->capacity *= 2;
	}

	Change *change = &backlog->changes[backlog->count++];

	*change = (Change){.relid = RelationGetRelid(table), .subxact = GetCurrentSubTransactionId()};
	if (before != NULL)
		change->versions[WIDE_BEFORE] = before->t_self;
	if (after != NULL)
		change->versions[WIDE_AFTER] = after->t_self;
}

void
wide_backlog_add_row(WideBacklog *backlog, Relation table, HeapTuple before, HeapTuple after)
{
	const WideCopyStatements *statements = wide_copy_statements(backlog->source, backlog->root);
	const Bitmapset *columns = statements->tables[position_of(statements, table)].columns;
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
		append_change(backlog, table, before, after);
		backlog->first_command = Min(backlog->first_command, command);
		backlog->matters = backlog->matters || before == NULL || after == NULL ||
						   changes_columns(table, columns, before, after);
	}

	/* Logical replication applies rows one by one, and fires no statement trigger. */
	if (IsLogicalWorker())
		catch_up(backlog);
}

void
wide_backlog_add_truncate(WideBacklog *backlog)
{
	backlog->whole = true;
	catch_up(backlog);
}
