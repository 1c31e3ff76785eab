/*
 * select.c
 *	  Turning the rows of a SELECT into its result: groups, limits and pages.
 *
 * Rows come in key order, so a group or a partition has ended when the next
 * begins.  Only a merge of several partitions holds more than one row.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "src/cql/run/read.h"
#include "src/cql/run/select.h"

/*
 * The first row of the next page.  In a merge the place has only a key, the one
 * that is merged by.  As bytes, big-endian:
 *
 *	  emitted (8), passed (8), combination (8), partition_len (4), stored_len (4), key
 */
typedef struct Position
{
	int64 emitted;
	int64 passed; /* rows or groups of its partition; in a merge, rows with its key */
	CqlPlace place;
} Position;

#define POSITION_HEADER_SIZE 32

/* As a combination: the page before was full, but had the last row. */
#define PAST_THE_END PG_INT64_MAX

/* A row of a merge's result that waits for its place. */
typedef struct Pending
{
	const CqlValue **values;
	LsmSlice key;
	int arrival;
} Pending;

typedef struct Selection
{
	const CqlQuery *query;
	CqlInput input;
	CqlSink *sink;
	CqlPage *page;
	MemoryContext context;

	Position from;
	int64 emitted; /* on all pages */
	int64 page_end;
	int64 limit;
	int64 partition_limit;

	StringInfoData partition; /* its key; unused unless the scan is placed */
	int64 in_partition;		  /* rows or groups begun */
	CqlRow group;			  /* its first row, or NULL */
	MemoryContext group_context;

	List *pending;
	int64 held;	 /* of those, from this partition */
	int64 equal; /* rows so far with the key of from */
} Selection;

static void
save_position(Selection *selection, int64 passed, const CqlPlace *place)
{
	MemoryContext caller = MemoryContextSwitchTo(selection->context);
	StringInfo bytes = makeStringInfo();

	pq_sendint64(bytes, selection->emitted);
	pq_sendint64(bytes, passed);
	pq_sendint64(bytes, place->combination);
	pq_sendint32(bytes, place->partition_len);
	pq_sendint32(bytes, place->stored_len);
	appendBinaryStringInfo(bytes, (const char *) place->key.data, (int) place->key.len);
	selection->page->next = cql_bytes(bytes);
	MemoryContextSwitchTo(caller);
}

static bool
parse_position(LsmSlice from, Position *position)
{
	StringInfoData bytes = {.data = (char *) from.data, .len = (int) from.len};
	CqlPlace *place = &position->place;

	if (from.len < POSITION_HEADER_SIZE || from.len > (Size) 2 * LSM_MAX_KEY_SIZE)
		return false;
	position->emitted = pq_getmsgint64(&bytes);
	position->passed = pq_getmsgint64(&bytes);
	place->combination = pq_getmsgint64(&bytes);
	place->partition_len = pq_getmsgint(&bytes, 4);
	place->stored_len = pq_getmsgint(&bytes, 4);
	place->key = (LsmSlice){from.data + bytes.cursor, from.len - bytes.cursor};
	return position->passed >= 0 && position->passed <= position->emitted &&
		   position->emitted < PG_INT64_MAX / 2 && place->combination >= 0 &&
		   place->partition_len <= place->stored_len && place->stored_len <= place->key.len;
}

static const CqlValue **
evaluate_outputs(Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;
	const CqlValue **values = cql_new_items(query->noutputs);

	selection->input.row = row;
	for (int i = 0; i < query->noutputs; i++)
		values[i] = cql_evaluate(query->outputs[i], &selection->input);
	return values;
}

/* A partition's lone statics have no clustering key, and so come first. */
static LsmSlice
merge_key(const CqlQuery *query, CqlRow row)
{
	const CqlTable *table = query->scope.table;
	StringInfo key = makeStringInfo();

	for (int i = table->npartition; i < query->merge_end && row[i] != NULL; i++)
		cql_append_sort_field(key, table, i, cql_column_datum(&table->columns[i], row[i]));
	return cql_bytes(key);
}

static int
compare_merge_keys(const CqlQuery *query, LsmSlice a, LsmSlice b)
{
	return query->reverse ? wide_bytes_compare(b, a) : wide_bytes_compare(a, b);
}

static void
hold_back(Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;
	LsmSlice key = merge_key(query, row);
	int order = selection->page->from.len > 0
					? compare_merge_keys(query, key, selection->from.place.key)
					: 1;

	if (order < 0 || (order == 0 && selection->equal++ < selection->from.passed))
		return;

	const CqlValue **values = evaluate_outputs(selection, row);
	MemoryContext caller = MemoryContextSwitchTo(selection->context);
	Pending *pending = palloc(sizeof(Pending));

	*pending = (Pending){cql_new_items(query->noutputs), wide_bytes_concat(key, (LsmSlice){0}),
						 list_length(selection->pending)};
	for (int i = 0; i < query->noutputs; i++)
		pending->values[i] = cql_copy_value(query->columns[i].type, values[i]);
	selection->pending = lappend(selection->pending, pending);
	selection->held++;
	MemoryContextSwitchTo(caller);
}

static void
output(Selection *selection, CqlRow row)
{
	if (selection->query->merge_end > 0)
		hold_back(selection, row);
	else
	{
		selection->sink->row(selection->sink, evaluate_outputs(selection, row));
		selection->emitted++;
	}
}

static CqlDemand
take_row(Selection *selection, CqlRow row, const CqlPlace *place)
{
	if (selection->in_partition >= selection->partition_limit)
		return CQL_WANT_NEXT_PARTITION;
	if (selection->emitted == selection->page_end)
	{
		save_position(selection, selection->in_partition, place);
		return CQL_WANT_NO_MORE;
	}
	output(selection, row);
	if (selection->emitted == selection->limit)
		return CQL_WANT_NO_MORE;

	/* No partition can give a merge more than a page, and the first row of the next. */
	selection->in_partition++;
	if (selection->held > selection->page_end - selection->emitted)
		selection->in_partition = selection->partition_limit;
	return selection->in_partition == selection->partition_limit ? CQL_WANT_NEXT_PARTITION
																 : CQL_WANT_MORE;
}

static bool
is_in_group(const Selection *selection, CqlRow row)
{
	const CqlQuery *query = selection->query;

	for (int i = 0; selection->group != NULL && i < query->ngrouped; i++)
	{
		if (cql_compare(query->scope.table->columns[i].type, row[i], selection->group[i]) != 0)
			return false;
	}
	return selection->group != NULL;
}

static void
begin_group(Selection *selection, CqlRow row)
{
	MemoryContext caller = MemoryContextSwitchTo(selection->group_context);

	MemoryContextReset(selection->group_context);
	selection->group = cql_copy_row(&selection->query->scope, row);
	selection->input.aggregates = cql_begin_aggregates(&selection->query->scope);
	MemoryContextSwitchTo(caller);
}

static void
end_group(Selection *selection)
{
	if (selection->group != NULL)
		output(selection, selection->group);
	selection->group = NULL;
}

static CqlDemand
take_into_group(Selection *selection, CqlRow row, const CqlPlace *place)
{
	if (!is_in_group(selection, row))
	{
		end_group(selection);
		if (selection->emitted == selection->limit)
			return CQL_WANT_NO_MORE;
		if (selection->in_partition >= selection->partition_limit)
			return CQL_WANT_NEXT_PARTITION;
		if (selection->emitted == selection->page_end)
		{
			save_position(selection, selection->in_partition, place);
			return CQL_WANT_NO_MORE;
		}
		begin_group(selection, row);
		selection->in_partition++;
	}
	selection->input.row = row;
	cql_add_to_aggregates(&selection->query->scope, &selection->input);
	return CQL_WANT_MORE;
}

/* Whether a row is the first to be seen of its partition. */
static bool
enters_partition(Selection *selection, const CqlPlace *place)
{
	const CqlPlace *from = &selection->from.place;
	LsmSlice partition = {place->key.data, place->partition_len};

	if (wide_bytes_compare(partition, cql_bytes(&selection->partition)) == 0)
		return false;
	resetStringInfo(&selection->partition);
	appendBinaryStringInfo(&selection->partition, (const char *) partition.data,
						   (int) partition.len);
	selection->in_partition =
		wide_bytes_compare(partition, (LsmSlice){from->key.data, from->partition_len}) == 0
			? selection->from.passed
			: 0;
	selection->held = 0;
	return true;
}

static CqlDemand
handle_row(void *arg, CqlRow row, const CqlPlace *place)
{
	Selection *selection = arg;

	if (selection->partition.data != NULL && !enters_partition(selection, place) &&
		selection->query->distinct)
		return CQL_WANT_NEXT_PARTITION;
	return (selection->query->grouping ? take_into_group : take_row)(selection, row, place);
}

static int
compare_pending(const void *a, const void *b, void *query)
{
	const Pending *x = lfirst((const ListCell *) a);
	const Pending *y = lfirst((const ListCell *) b);
	int order = compare_merge_keys(query, x->key, y->key);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : x->arrival - y->arrival;
}

static void
emit_merged(Selection *selection)
{
	Position last = selection->from;
	MemoryContext scratch =
		AllocSetContextCreate(selection->context, "CQL row", ALLOCSET_DEFAULT_SIZES);

	qsort_arg(selection->pending->elements, list_length(selection->pending), sizeof(ListCell),
			  compare_pending, (void *) selection->query);
	MemoryContextSwitchTo(scratch);
	foreach_ptr(Pending, pending, selection->pending)
	{
		if (wide_bytes_compare(pending->key, last.place.key) != 0)
			last = (Position){.place.key = pending->key};
		if (selection->emitted == selection->page_end)
			save_position(selection, last.passed, &(CqlPlace){.key = pending->key});
		if (selection->emitted == selection->page_end)
			break;
		selection->sink->row(selection->sink, pending->values);
		MemoryContextReset(scratch);
		last.passed++;
		if (++selection->emitted == selection->limit)
			break;
	}
	MemoryContextSwitchTo(selection->context);
}

/*
 * A merge goes on in every partition at once.  It can seek to its key where that
 * is as the store has it, and the rows before it need not be counted.
 */
static WideSpan
span_to_merge(const Selection *selection)
{
	const CqlQuery *query = selection->query;
	const CqlTable *table = query->scope.table;
	WideSpan equal = wide_span_of_prefix(selection->from.place.key);

	if (query->grouping || query->partition_limit != NULL ||
		cql_first_ranked(table, 0) < query->merge_end || (query->reverse && table->has_statics))
		return (WideSpan){0};
	return query->reverse ? (WideSpan){.upper = equal.upper} : (WideSpan){.lower = equal.lower};
}

static int64
limit_value(const CqlExpr *expr, const CqlInput *input, const char *clause)
{
	if (expr == NULL || cql_is_unset(expr, input))
		return PG_INT64_MAX;

	const CqlValue *limit = cql_evaluate(expr, input);

	if (limit == NULL || limit->integer <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_ROW_COUNT_IN_LIMIT_CLAUSE),
				errmsg("%s must be positive", clause));
	return limit->integer;
}

static void
set_bounds(Selection *selection)
{
	const CqlQuery *query = selection->query;
	const CqlPage *page = selection->page;

	selection->limit = limit_value(query->limit, &selection->input, "LIMIT");
	selection->partition_limit =
		limit_value(query->partition_limit, &selection->input, "PER PARTITION LIMIT");
	if (query->merge_end > 0)
		selection->partition_limit = Min(selection->partition_limit, selection->limit);

	if (page->from.len > 0 && (!parse_position(page->from, &selection->from) ||
							   selection->from.emitted >= selection->limit))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid paging state"));
	selection->emitted = selection->from.emitted;
	selection->page_end = page->size > 0 ? selection->emitted + page->size : PG_INT64_MAX;
}

void
cql_select(const CqlQuery *query, const CqlValue *const *values, CqlPage *page, CqlSink *sink)
{
	Selection selection = {.query = query,
						   .input.values = values,
						   .sink = sink,
						   .page = page,
						   .context = CurrentMemoryContext};
	CqlScan scan = {.scope = &query->scope,
					.where = cql_fill_where(query->where, &selection.input),
					.reverse = query->reverse,
					.handler = handle_row,
					.arg = &selection};

	set_bounds(&selection);
	page->next = (LsmSlice){0};
	if (page->from.len > 0 && query->merge_end > 0)
		scan.within = span_to_merge(&selection);
	else if (page->from.len > 0)
		scan.from = &selection.from.place;
	scan.placed = page->size > 0 || query->distinct || selection.partition_limit != PG_INT64_MAX;
	if (scan.placed)
		initStringInfo(&selection.partition);
	if (query->grouping)
		selection.group_context =
			AllocSetContextCreate(selection.context, "CQL group", ALLOCSET_DEFAULT_SIZES);

	sink->begin(sink, query->noutputs, query->columns);

	bool is_total = query->grouping && query->ngrouped == 0;

	if (is_total || selection.from.place.combination != PAST_THE_END)
		cql_read(&scan);
	if (is_total && selection.group == NULL)
		begin_group(&selection, cql_new_row(&query->scope));
	end_group(&selection);
	if (selection.pending != NIL)
		emit_merged(&selection);

	/* Cassandra's full pages always have a next, and clients ask for it without looking. */
	if (page->next.len == 0 && selection.emitted == selection.page_end &&
		selection.emitted < selection.limit && !is_total)
		save_position(&selection, 0,
					  &(CqlPlace){.combination = PAST_THE_END, .key = {(const uint8 *) "", 0}});
}
