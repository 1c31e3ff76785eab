/*
 * diff.c
 *	  Comparing what a view holds with what it should.
 *
 * The records that the source gives are sorted by key, and merged with a scan of
 * the view.  A refresh, the end of a concurrent build and wide.verify() differ
 * only in what they do about a difference.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/host/store.h"
#include "src/row/reader.h"
#include "src/types/clock.h"
#include "src/view/keyed/definition.h"
#include "src/view/keyed/derive.h"
#include "src/view/keyed/diff.h"
#include "src/view/keyed/record.h"

/*
 * The source's records in key order.  A batch keeps one record of each key, so
 * those of a query, which may repeat a key, get a serial number after it.
 */
typedef struct SortedRecords
{
	Relation rel;
	LsmBatch *batch;
	Bitmapset *timed;
	bool numbered;
	uint64 count;
	StringInfoData key; /* the last one added, and then the last one read */
	LsmRecord record;
} SortedRecords;

void
wide_view_spool(LsmBatch *batch, const LsmRecord *record)
{
	lsm_batch_add(batch, record);
	if (lsm_batch_memory(batch) > (Size) maintenance_work_mem * 1024)
		lsm_batch_spill(batch);
}

/* The right to read a view is not the right to read what it does not yet hold. */
static bool
may_see_source(Relation rel)
{
	Oid base = wide_view_base(RelationGetRelid(rel));

	return has_privs_of_role(GetUserId(), rel->rd_rel->relowner) ||
		   (OidIsValid(base) && pg_class_aclcheck(base, GetUserId(), ACL_SELECT) == ACLCHECK_OK);
}

/* A key as messages show one: "(a, b)=(1, 2)". */
static char *
describe_key(Relation rel, LsmSlice key)
{
	const WideTable *table = wide_table(rel);
	const uint8 *at = key.data + LSM_TOKEN_SIZE;
	StringInfo names = makeStringInfo();
	StringInfo values = makeStringInfo();

	for (int i = 0; i < table->nkeys; i++)
	{
		const WideKeyColumn *column = &table->keys[i];
		Form_pg_attribute attribute = TupleDescAttr(RelationGetDescr(rel), column->attnum - 1);
		const char *separator = i > 0 ? ", " : "";
		Oid output;
		bool is_varlena;

		getTypeOutputInfo(attribute->atttypid, &output, &is_varlena);
		appendStringInfo(names, "%s%s", separator, quote_identifier(NameStr(attribute->attname)));
		appendStringInfo(
			values, "%s%s", separator,
			OidOutputFunctionCall(output, wide_key_read(column, &at, key.data + key.len)));
	}
	return psprintf("(%s)=(%s)", names->data, values->data);
}

static void
add_record(void *arg, const LsmRecord *record)
{
	SortedRecords *sorted = arg;
	LsmRecord entry = *record;

	if (sorted->numbered)
	{
		resetStringInfo(&sorted->key);
		appendBinaryStringInfo(&sorted->key, (const char *) record->key.data,
							   (int) record->key.len);
		appendBinaryStringInfo(&sorted->key, (const char *) &sorted->count, sizeof(sorted->count));
		entry.key = (LsmSlice){(const uint8 *) sorted->key.data, sorted->key.len};
	}
	sorted->count++;
	wide_view_spool(sorted->batch, &entry);
}

static void
sort_source(SortedRecords *sorted, Relation rel, Snapshot snapshot)
{
	*sorted = (SortedRecords){.rel = rel,
							  .batch = lsm_batch_create(wide_arena(CurrentMemoryContext)),
							  .numbered = wide_view_options(RelationGetRelid(rel)).denormalized};
	initStringInfo(&sorted->key);
	if (sorted->numbered)
		wide_derive_from_query(rel, snapshot, add_record, sorted);
	else
		sorted->timed = wide_derive_from_base(rel, snapshot, add_record, sorted);
	resetStringInfo(&sorted->key);
	lsm_batch_rewind(sorted->batch);
}

static const LsmRecord *
next_wanted(SortedRecords *sorted)
{
	const LsmRecord *entry = lsm_batch_next(sorted->batch);

	if (entry == NULL || !sorted->numbered)
		return entry;

	LsmSlice key = {entry->key.data, entry->key.len - sizeof(sorted->count)};

	if (wide_compare_keys(key, (LsmSlice){(const uint8 *) sorted->key.data, sorted->key.len}) == 0)
		ereport(
			ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
			errmsg("the key of wide view \"%s\" does not tell its rows apart",
				   RelationGetRelationName(sorted->rel)),
			may_see_source(sorted->rel)
				? errdetail("Key %s is duplicated.", describe_key(sorted->rel, key))
				: 0,
			errhint("Add a column that differs, such as a primary key, to the clustering key."));
	resetStringInfo(&sorted->key);
	appendBinaryStringInfo(&sorted->key, (const char *) key.data, (int) key.len);
	sorted->record = *entry;
	sorted->record.key = key;
	return &sorted->record;
}

static void
merge(SortedRecords *sorted, Snapshot snapshot, WideDifference report, void *arg)
{
	Relation rel = sorted->rel;
	WideReader *reader = wide_reader_begin(rel, snapshot, &(WideReadOptions){.complete = true});
	int64 now = wide_now();

	wide_reader_seek(reader, &(LsmRange){0});

	const LsmRecord *stored = wide_reader_next_record(reader);
	const LsmRecord *wanted = next_wanted(sorted);

	while (stored || wanted)
	{
		int order = !wanted ? -1 : !stored ? 1 : wide_compare_keys(stored->key, wanted->key);

		if (order != 0 || !wide_same_row(stored, wanted, now, sorted->timed))
			report(arg, order <= 0 ? stored : NULL, order >= 0 ? wanted : NULL);
		if (order <= 0)
			stored = wide_reader_next_record(reader);
		if (order >= 0)
			wanted = next_wanted(sorted);
		CHECK_FOR_INTERRUPTS();
	}
	wide_reader_end(reader);
}

void
wide_view_diff(Relation rel, Snapshot snapshot, WideDifference report, void *arg)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "wide view diff", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	SortedRecords sorted;

	sort_source(&sorted, rel, snapshot);
	merge(&sorted, snapshot, report, arg);
	lsm_batch_destroy(sorted.batch);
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

	verifier->report(verifier->arg,
					 verifier->shows_keys
						 ? psprintf("row %s %s", describe_key(verifier->rel, key), fault)
						 : psprintf("a row %s", fault));
	MemoryContextSwitchTo(caller);
	MemoryContextReset(verifier->fault_context);
}

void
wide_view_verify(Relation rel, LsmReport report, void *arg)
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
		rel, report, arg, may_see_source(rel),
		AllocSetContextCreate(CurrentMemoryContext, "wide view fault", ALLOCSET_DEFAULT_SIZES)};

	wide_view_diff(rel, snapshot, report_difference, &verifier);
	MemoryContextDelete(verifier.fault_context);
	UnregisterSnapshot(snapshot);
}
