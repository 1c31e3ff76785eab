/*
 * receive.c
 *	  From the messages of a statement to its lines.
 *
 * The parts wait for the last, so that the statement is written as one: a load
 * goes straight into runs, and unique views are checked when all its rows are in.
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/resowner.h"
#include "utils/tuplestore.h"

#include "src/replicate/receive.h"

/* They go with their subtransaction: a streamed one may be rolled back between two of them. */
typedef struct Parts
{
	MemoryContext context;
	Oid store_relid;
	SubTransactionId subxact;
	Tuplestorestate *rows;
	MemoryContextCallback on_delete;
} Parts;

struct WideChanges
{
	Parts *parts; /* NULL once they have been read */
	TupleTableSlot *slot;
	char *part;		  /* the one being read */
	const char *rest; /* NULL once it is being read */
	const char *at;	  /* NULL at the end */
	StringInfoData line;
};

static Parts *waiting = NULL;

static void
forget_parts(void *parts)
{
	if (waiting == parts)
		waiting = NULL;
}

static Parts *
parts_for(Relation store)
{
	if (waiting != NULL && (waiting->store_relid != RelationGetRelid(store) ||
							waiting->subxact != GetCurrentSubTransactionId()))
		ereport(ERROR, errcode(ERRCODE_PROTOCOL_VIOLATION),
				errmsg("message for store \"%s\" came amid the parts of another",
					   RelationGetRelationName(store)));
	return waiting;
}

static Parts *
begin_parts(Relation store)
{
	MemoryContext context =
		AllocSetContextCreate(CurTransactionContext, "wide received parts", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	ResourceOwner caller_owner = CurrentResourceOwner;
	Parts *parts = palloc(sizeof(Parts));

	CurrentResourceOwner = CurTransactionResourceOwner;
	*parts = (Parts){.context = context,
					 .store_relid = RelationGetRelid(store),
					 .subxact = GetCurrentSubTransactionId(),
					 .rows = tuplestore_begin_heap(false, false, work_mem),
					 .on_delete = {.func = forget_parts, .arg = parts}};
	CurrentResourceOwner = caller_owner;
	MemoryContextRegisterResetCallback(context, &parts->on_delete);
	MemoryContextSwitchTo(caller);
	return parts;
}

void
wide_receive_part(Relation store, const char *part)
{
	Datum value = CStringGetTextDatum(part);

	if (parts_for(store) == NULL)
		waiting = begin_parts(store);
	tuplestore_putvalues(waiting->rows, RelationGetDescr(store), &value, &(bool){false});
	pfree(DatumGetPointer(value));
}

WideChanges *
wide_receive_changes(Relation store, const char *rest)
{
	WideChanges *changes = palloc(sizeof(WideChanges));

	*changes = (WideChanges){.parts = parts_for(store), .rest = rest, .at = ""};
	waiting = NULL;
	if (changes->parts != NULL)
		changes->slot = MakeSingleTupleTableSlot(RelationGetDescr(store), &TTSOpsMinimalTuple);
	initStringInfo(&changes->line);
	return changes;
}

/* NULL after the last. */
static const char *
next_message(WideChanges *changes)
{
	Parts *parts = changes->parts;
	const char *rest = changes->rest;

	if (parts != NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(parts->context);
		bool found = tuplestore_gettupleslot(parts->rows, true, false, changes->slot);

		if (changes->part != NULL)
			pfree(changes->part);
		changes->part =
			found ? TextDatumGetCString(slot_getattr(changes->slot, 1, &(bool){false})) : NULL;
		MemoryContextSwitchTo(caller);
		if (found)
			return changes->part;
		ExecDropSingleTupleTableSlot(changes->slot);
		tuplestore_end(parts->rows);
		MemoryContextDelete(parts->context);
		changes->parts = NULL;
	}
	changes->rest = NULL;
	return rest;
}

/* A line ends at a newline outside quotes.  A doubled quote closes and opens again. */
const char *
wide_next_change(WideChanges *changes)
{
	char quote = '\0';

	if (changes->at == NULL)
		return NULL;
	resetStringInfo(&changes->line);
	while (changes->at != NULL)
	{
		const char *start = changes->at;
		const char *at = start;

		for (; *at != '\0' && (*at != '\n' || quote != '\0'); at++)
			if (*at == quote)
				quote = '\0';
			else if (quote == '\0' && (*at == '\'' || *at == '"'))
				quote = *at;
		appendBinaryStringInfo(&changes->line, start, (int) (at - start));
		if (*at == '\n')
		{
			changes->at = at + 1;
			break;
		}
		changes->at = next_message(changes);
	}
	return changes->line.data;
}
