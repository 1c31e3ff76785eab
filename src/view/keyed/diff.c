/*
 * diff.c
 *	  Comparing what a view holds with what it should.
 *
 * The records that the source gives are sorted by key, and merged with those of
 * the view.  A refresh, the end of a concurrent build, wide.verify() and the upkeep
 * of a denormalized view differ only in what they do about a difference.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/row/key_text.h"
#include "src/row/reader.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/diff.h"
#include "src/view/keyed/message.h"

/* Fails if the next record has the key of the last. */
static const LsmRecord *
next_wanted(const WideDiff *diff, const LsmRecord *last, StringInfo key)
{
	resetStringInfo(key);
	appendBinaryStringInfo(key, (const char *) last->key.data, (int) last->key.len);

	const LsmRecord *next = wide_sorted_next(diff->wanted);

	if (next && wide_bytes_compare(next->key, (LsmSlice){(const uint8 *) key->data, key->len}) == 0)
		wide_refuse_duplicate(diff->view, next->key, diff->shows_keys);
	return next;
}

void
wide_diff(const WideDiff *diff, WideDifference report, void *arg)
{
	WideReader *reader = NULL;
	StringInfo key = makeStringInfo();
	int64 now = wide_now();

	if (diff->stored == NULL)
	{
		reader =
			wide_reader_begin(diff->view, diff->snapshot, &(WideReadOptions){.complete = true});
		wide_reader_seek(reader, &(LsmRange){0});
	}

	const LsmRecord *stored =
		reader ? wide_reader_next_record(reader) : wide_sorted_first(diff->stored);
	const LsmRecord *wanted = wide_sorted_first(diff->wanted);

	while (stored || wanted)
	{
		int order = !wanted ? -1 : !stored ? 1 : wide_bytes_compare(stored->key, wanted->key);

		if (order != 0 || !wide_same_row(stored, wanted, now, diff->timed))
			report(arg, order <= 0 ? stored : NULL, order >= 0 ? wanted : NULL);
		if (order <= 0)
			stored = reader ? wide_reader_next_record(reader) : wide_sorted_next(diff->stored);
		if (order >= 0)
			wanted = next_wanted(diff, wanted, key);
		CHECK_FOR_INTERRUPTS();
	}
	if (reader)
		wide_reader_end(reader);
}

void
wide_view_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide view diff", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	WideDiff diff = {.view = rel,
					 .snapshot = snapshot,
					 .wanted = wide_sorted_begin(maintenance_work_mem),
					 .shows_keys = wide_may_see_source(rel)};

	if (wide_view_options(RelationGetRelid(rel)).denormalized)
		wide_derive_from_query(rel, snapshot, wide_sorted_add, diff.wanted);
	else
		diff.timed = wide_derive_from_base(rel, snapshot, wide_sorted_add, diff.wanted);
	wide_diff(&diff, report, arg);
	wide_sorted_end(diff.wanted);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(context);
}

typedef struct Verifier
{
	Relation rel;
	LsmReport report;
	void *arg;
	bool shows_keys;
	MemoryContext fault_context;
} Verifier;

static void
report_difference(void *arg, const LsmRecord *stored, const LsmRecord *wanted)
{
	const Verifier *verifier = arg;
	MemoryContext caller = MemoryContextSwitchTo(verifier->fault_context);
	const char *fault = !stored	  ? "is in the source, but not in the view"
						: !wanted ? "is in the view, but not in the source"
								  : "differs between the view and the source";
	LsmSlice key = (stored ? stored : wanted)->key;

	verifier->report(
		verifier->arg,
		verifier->shows_keys
			? psprintf("row %s %s",
					   wide_describe_key(verifier->rel, key, wide_table(verifier->rel)->nkeys),
					   fault)
			: psprintf("a row %s", fault));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(verifier->fault_context);
}

void
wide_view_verify_by(Relation rel, WideViewDiff diff, LsmReport report, void *arg)
{
	Oid relid = RelationGetRelid(rel);
	WideViewOptions options = wide_view_options(relid);

	if (options.source == NULL)
		return;
	if (options.state != WIDE_VIEW_READY)
	{
		report(arg, "the view has not been built");
		return;
	}
	if (!OidIsValid(options.denormalized ? wide_view_source(relid) : wide_view_base(relid)))
	{
		report(arg, "the view has no source");
		return;
	}
	if (!options.denormalized)
		LockRelationOid(wide_view_base(relid), AccessShareLock);

	/* The transaction's own snapshot may be older than the view. */
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	Verifier verifier = {
		rel, report, arg, wide_may_see_source(rel),
		AllocSetContextCreate(CurrentMemoryContext, "wide view fault", ALLOCSET_DEFAULT_SIZES)};

	diff(rel, snapshot, report_difference, &verifier);
	MemoryContextDelete(verifier.fault_context);
	UnregisterSnapshot(snapshot);
}

void
wide_view_verify(Relation rel, LsmReport report, void *arg)
{
	wide_view_verify_by(rel, wide_view_diff, report, arg);
}
