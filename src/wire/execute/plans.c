/*
 * plans.c
 *	  A worker's plans of the statements that clients have prepared.
 *
 * This is only a cache: every job brings the texts of its statements.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "src/cql/system/system.h"
#include "src/wire/execute/plans.h"
#include "src/wire/execute/result.h"

#define MAX_CACHE_SIZE (64 * WIRE_MB)

typedef struct Entry
{
	WireId id;
	CqlPlan *plan; /* in a memory context of its own */
	uint32 shape;
	Size size;
	dlist_node by_use;
} Entry;

static HTAB *entries = NULL;
static dlist_head latest_first = DLIST_STATIC_INIT(latest_first);
static Size cache_size = 0;

bool
wire_is_qualified(const CqlStatement *statement)
{
	CqlStatementKind kind = statement->kind;

	cql_foreach(CqlStatement, member, statement->write.statements)
	{
		if (!wire_is_qualified(member))
			return false;
	}
	return kind == CQL_BATCH || kind == CQL_USE ||
		   (kind >= CQL_CREATE_KEYSPACE && kind <= CQL_DROP_KEYSPACE) ||
		   statement->name.keyspace != NULL || statement->definition.base.keyspace != NULL;
}

CqlPlan *
wire_plan(WireBytes text, const char *keyspace)
{
	const CqlStatement *statement = cql_parse_one(text.data, text.length);

	if (*keyspace == '\0' && statement->kind < CQL_DESCRIBE && !wire_is_qualified(statement))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_SCHEMA), errmsg("no keyspace has been specified"),
				errhint("Run USE, or write keyspace.name."));
	return cql_prepare_statement(
		statement, (CqlNamespace){*keyspace ? keyspace : NULL, cql_find_system_table});
}

static void
forget(Entry *entry)
{
	MemoryContextDelete(GetMemoryChunkContext(entry->plan));
	cache_size -= entry->size;
	dlist_delete(&entry->by_use);
	hash_search(entries, &entry->id, HASH_REMOVE, NULL);
}

static Entry *
enter(const WireStatement *statement)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "CQL plan", ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	CqlPlan *plan =
		wire_plan((WireBytes){statement->text, statement->length}, NameStr(statement->keyspace));

	MemoryContextSwitchTo(caller);

	uint32 shape = wire_shape_of(plan);
	Entry *entry = hash_search(entries, &statement->id, HASH_ENTER, NULL);

	entry->plan = plan;
	entry->shape = shape;
	entry->size = MemoryContextMemAllocated(context, true);
	cache_size += entry->size;
	dlist_push_head(&latest_first, &entry->by_use);
	MemoryContextSetParent(context, CacheMemoryContext);
	return entry;
}

bool
wire_load_plan(const WireStatement *statement)
{
	if (unlikely(entries == NULL))
	{
		HASHCTL control = {.keysize = sizeof(WireId), .entrysize = sizeof(Entry)};

		entries = hash_create("CQL plans", 64, &control, HASH_ELEM | HASH_BLOBS);
	}

	Entry *entry = hash_search(entries, &statement->id, HASH_FIND, NULL);

	if (entry != NULL && cql_plan_is_current(entry->plan))
		dlist_move_head(&latest_first, &entry->by_use);
	else
	{
		if (entry != NULL)
			forget(entry);
		entry = enter(statement);
	}
	return entry->shape == statement->shape;
}

const CqlPlan *
wire_loaded_plan(WireBytes id)
{
	const Entry *entry = dlist_head_element(Entry, by_use, &latest_first);

	if (memcmp(&entry->id, id.data, sizeof(WireId)) != 0)
		entry = hash_search(entries, id.data, HASH_FIND, NULL);
	return entry->plan;
}

void
wire_trim_plans(void)
{
	while (cache_size > MAX_CACHE_SIZE)
		forget(dlist_tail_element(Entry, by_use, &latest_first));
}
