/*
 * unique.c
 *	  Keeping the declared key of a view unique.
 *
 * A unique view is stored as any other, with its base's key after the declared
 * one.  So duplicates are neighbours: records that share a prefix, and that will
 * at some time both be rows.  Expiry writes nothing, so the future counts too.
 *
 * As a statement ends it locks each prefix that it gave or took a record, and
 * only then reads the prefix's newest records.  Of two transactions that add
 * one, the second to lock waits for the first to end, and sees its record.  The
 * first cannot have seen the second's, and so does not wait for it.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/compat.h"
#include "src/range/span.h"
#include "src/row/key_text.h"
#include "src/row/keylock.h"
#include "src/view/keyed/message.h"
#include "src/view/keyed/record.h"
#include "src/view/keyed/unique.h"

typedef struct Lifetime
{
	int64 birth;
	int64 expiry;
} Lifetime;

typedef struct Checker
{
	const WideView *view;
	Relation rel;
	const WideTable *table;
	WideStore *store;
	LsmScan *scan;
	MemoryContext scratch;
} Checker;

void
wide_unique_note(WideSorted *keys, const LsmRecord *before, const LsmRecord *after)
{
	if (before != NULL && after != NULL && before->expiry == after->expiry &&
		wide_birth(before, PG_INT64_MIN) == wide_birth(after, PG_INT64_MIN))
		return;

	LsmRecord key = wide_view_tombstone(after ? after : before, 0);

	key.kind = after ? LSM_PUT : LSM_DELETE;
	wide_sorted_add(keys, &key);
}

static LsmSlice
declared_prefix(const Checker *checker, const LsmRecord *record)
{
	return wide_key_prefix(checker->table, wide_record_key(record), checker->view->nunique);
}

/* In the words of a unique index, which is what programs look for. */
static void
refuse(const Checker *checker, LsmSlice key)
{
	Relation base = RelationIdGetRelation(checker->view->base_relid);
	const char *name = RelationGetRelationName(checker->rel);

	ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("duplicate key value violates unique constraint \"%s\"", name),
			wide_may_see_source(checker->rel)
				? errdetail("Key %s already exists.",
							wide_describe_key(checker->rel, key, checker->view->nunique))
				: 0,
			errtableconstraint(base, name));
}

static void
check_range(const Checker *checker, const LsmRange *range)
{
	LsmSlice prefix = {0};
	List *lifetimes = NIL; /* of the records so far that have the prefix */

	wide_store_check(checker->store, lsm_scan_seek(checker->scan, range));
	for (;;)
	{
		const LsmRecord *record;

		CHECK_FOR_INTERRUPTS();
		wide_store_check(checker->store, lsm_scan_next(checker->scan, &record));
		if (record == NULL)
			return;

		MemoryContext caller = MemoryContextSwitchTo(checker->scratch);
		LsmSlice own = declared_prefix(checker, record);

		if (lifetimes == NIL || wide_bytes_compare(own, prefix) != 0)
		{
			MemoryContextReset(checker->scratch);
			prefix = wide_bytes_concat(own, (LsmSlice){0});
			lifetimes = NIL;
		}

		Lifetime *lifetime = palloc(sizeof(Lifetime));

		*lifetime = (Lifetime){wide_birth(record, PG_INT64_MIN), record->expiry};
		foreach_ptr(Lifetime, other, lifetimes)
		{
			if (lifetime->birth < other->expiry && other->birth < lifetime->expiry)
				refuse(checker, record->key);
		}
		lifetimes = lappend(lifetimes, lifetime);
		MemoryContextSwitchTo(caller);
	}
}

static Checker
begin_checker(const WideView *view, Relation rel, const WideVisibility *visibility)
{
	WideStore *store = wide_store_open(rel, AccessShareLock);

	return (Checker){
		view,
		rel,
		wide_table(rel),
		store,
		lsm_scan_create(store->db, wide_arena(CurrentMemoryContext),
						&(LsmScanOptions){.view = &visibility->view}),
		AllocSetContextCreate(CurrentMemoryContext, "wide unique key", ALLOCSET_SMALL_SIZES)};
}

static void
end_checker(const Checker *checker)
{
	MemoryContextDelete(checker->scratch);
	wide_store_close(checker->store);
}

/* The lock is on a key that no row has: a hash of the prefix, where a token would be. */
static void
lock_prefix(WideWriter *writer, LsmSlice prefix)
{
	uint64 key[2] = {hash_bytes_extended(prefix.data, (int) prefix.len, 0)};

	wide_writer_lock(writer, (WideKey){{(const uint8 *) key, sizeof(key)}, sizeof(key)});
}

void
wide_unique_check_keys(const WideView *view, Relation rel, Snapshot snapshot, WideWriter *writer,
					   WideSorted *keys)
{
	WideVisibility latest;

	wide_see_latest(&latest, snapshot);

	Checker checker = begin_checker(view, rel, &latest);

	for (const LsmRecord *key = wide_sorted_first(keys); key != NULL; key = wide_sorted_next(keys))
	{
		LsmSlice prefix = declared_prefix(&checker, key);

		lock_prefix(writer, prefix);
		if (key->kind == LSM_DELETE)
			continue;

		WideSpan span = wide_span_of_prefix(
			(LsmSlice){prefix.data + key->partition_len, prefix.len - key->partition_len});

		check_range(&checker,
					&(LsmRange){{prefix.data, key->partition_len}, span.lower, span.upper});
		if (span.upper.data != NULL)
			pfree((void *) span.upper.data);
	}
	end_checker(&checker);
}

void
wide_unique_check_all(const WideView *view, Relation rel, Snapshot snapshot)
{
	WideVisibility visibility;

	wide_see_snapshot_and_own(&visibility, snapshot);

	Checker checker = begin_checker(view, rel, &visibility);

	check_range(&checker, &(LsmRange){0});
	end_checker(&checker);
}
