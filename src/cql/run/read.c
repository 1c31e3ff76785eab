/*
 * read.c
 *	  Reading the rows that a WHERE matches, in Cassandra's order.
 *
 * That is the store's order, with two exceptions: uuids in a clustering key, and
 * rows that an index of 1.0.0 finds.  There the keys are found first, sorted a group at a
 * time, and their rows then fetched.  Filters are tested as the rows arrive.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/xact.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "src/cql/run/key_sort.h"
#include "src/cql/run/probe.h"
#include "src/cql/run/read.h"
#include "src/cql/run/times.h"
#include "src/exec/read.h"
#include "src/view/keyed/view.h"

/* Passing over so many rows of a partition costs about as much as seeking the next. */
#define ROWS_PER_SEEK 16

typedef struct Reader
{
	const CqlScan *scan;
	const CqlWhere *where;
	CqlProbe probe;
	WideRead read;
	WideRows *rows;
	MemoryContext row_context;
	CqlRow row;
	bool loose; /* rows must be tested against the slice */

	CqlPlace place;
	const CqlPlace *from; /* while in its combination */
	CqlDemand demand;

	/* Keys that agree before the column ranked are a group.  Through an unordered index, all are.
	 */
	int ranked;
	CqlKeySort *sort; /* NULL where the store's order will do */
	StringInfoData group;
} Reader;

static const CqlValue *
field_value(const Reader *reader, const CqlField *field, const TupleTableSlot *slot)
{
	int index = field->column->attnum - 1;

	if (field->kind != CQL_FIELD_VALUE)
		return cql_read_times(reader->rows, field, slot);
	return slot->tts_isnull[index]
			   ? NULL
			   : cql_from_datum(field->type, field->column->sql_type, slot->tts_values[index]);
}

static bool
passes_filters(const Reader *reader)
{
	foreach_ptr(CqlPredicate, filter, reader->where->filters)
	{
		if (!cql_predicate_holds(filter, reader->row))
			return false;
	}
	return !reader->loose || cql_slice_holds(reader->where, reader->row);
}

/* Whether no more of this combination's rows are wanted. */
static bool
is_satisfied(const Reader *reader)
{
	return reader->demand == CQL_WANT_NO_MORE ||
		   (reader->demand == CQL_WANT_NEXT_PARTITION && reader->where->keyed);
}

static bool
is_unordered(const Reader *reader)
{
	return reader->probe.view != NULL && !reader->probe.ordered;
}

/* The next page cuts that field out of the place's key, which it cannot trust enough to parse. */
static void
place_omitted_field(Reader *reader, LsmSlice key)
{
	const uint8 *at = key.data + LSM_TOKEN_SIZE;

	if (reader->probe.omitted == NULL)
		return;
	for (int i = 0; i < reader->probe.omitted->position; i++)
		wide_key_skip(&reader->where->table->keys[i], &at, key.data + key.len);
	reader->place.combination = at - key.data;
}

static void
give_row(Reader *reader, const TupleTableSlot *slot)
{
	const CqlScan *scan = reader->scan;
	MemoryContext caller = MemoryContextSwitchTo(reader->row_context);

	CHECK_FOR_INTERRUPTS();
	foreach_ptr(CqlField, field, scan->scope->fields)
		reader->row[field->place] = field_value(reader, field, slot);
	reader->demand = passes_filters(reader) ? scan->handler(scan->arg, reader->row, &reader->place)
											: CQL_WANT_MORE;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(reader->row_context);
}

static void
give_stored_row(Reader *reader, const TupleTableSlot *slot)
{
	if (reader->read.keys)
	{
		WideKey key = wide_read_key(reader->rows);

		reader->place.key = key.bytes;
		reader->place.partition_len = key.partition_len;
		reader->place.stored_len = key.bytes.len;
		place_omitted_field(reader, key.bytes);
	}
	give_row(reader, slot);
}

static void
read_in_stored_order(Reader *reader, LsmRange range)
{
	const TupleTableSlot *slot;
	int unwanted = 0;

	wide_read_seek(reader->rows, &range);
	while (!is_satisfied(reader) && (slot = wide_read_next(reader->rows)) != NULL)
	{
		give_stored_row(reader, slot);
		unwanted = reader->demand == CQL_WANT_NEXT_PARTITION ? unwanted + 1 : 0;
		if (unwanted > ROWS_PER_SEEK && reader->read.keys)
		{
			LsmSlice partition = {reader->place.key.data, reader->place.partition_len};

			range.lower = wide_span_of_prefix(partition).upper;
			if (range.lower.data == NULL ||
				wide_span_is_empty((WideSpan){range.lower, range.upper}))
				return;
			wide_read_seek(reader->rows, &range);
			pfree((void *) range.lower.data);
			unwanted = 0;
		}
	}
}

static void
read_in_index_order(Reader *reader, LsmRange range)
{
	WideKey key;

	wide_read_seek_keys(reader->rows, &range);
	while (!is_satisfied(reader) && wide_read_next_key(reader->rows, &key))
	{
		const TupleTableSlot *slot = wide_read_get(reader->rows, key);

		if (slot != NULL)
			give_stored_row(reader, slot);
	}
}

static bool
has_wanted_token(const CqlWhere *where, LsmSlice key)
{
	uint64 prefix;

	memcpy(&prefix, key.data, sizeof(prefix));

	int64 token = wide_token_from_key(pg_ntoh64(prefix));

	return where->tokens_wrap ? token >= where->tokens[0] || token <= where->tokens[1]
							  : token >= where->tokens[0] && token <= where->tokens[1];
}

static bool
is_reached(const Reader *reader, const CqlPlace *place)
{
	int order = reader->from ? wide_bytes_compare(place->key, reader->from->key) : 0;

	return reader->scan->reverse ? order <= 0 : order >= 0;
}

static void
give_group(Reader *reader)
{
	WideKey key;

	while (!is_satisfied(reader) && cql_next_sorted(reader->sort, &key, &reader->place))
	{
		const TupleTableSlot *slot = wide_read_get(reader->rows, key);

		place_omitted_field(reader, key.bytes);
		if (slot != NULL)
			give_row(reader, slot);
	}
	cql_reset_key_sort(reader->sort);
	resetStringInfo(&reader->group);
}

static void
read_in_sorted_order(Reader *reader, LsmRange range)
{
	WideKey key;

	wide_read_seek_keys(reader->rows, &range);
	while (!is_satisfied(reader) && wide_read_next_key(reader->rows, &key))
	{
		MemoryContext caller = MemoryContextSwitchTo(reader->row_context);
		CqlPlace place = cql_rank_key(reader->sort, key);
		LsmSlice group = {key.bytes.data, is_unordered(reader) ? 1 : place.stored_len};

		MemoryContextSwitchTo(caller);
		MemoryContextReset(reader->row_context);
		CHECK_FOR_INTERRUPTS();
		if (!is_reached(reader, &place) || !has_wanted_token(reader->where, key.bytes))
			continue;
		if (reader->group.len > 0 && !is_unordered(reader) &&
			wide_bytes_compare(group, cql_bytes(&reader->group)) != 0)
			give_group(reader);
		if (reader->group.len == 0)
			appendBinaryStringInfo(&reader->group, (const char *) group.data, (int) group.len);
		cql_sort_ranked_key(reader->sort);
	}
	if (reader->group.len > 0)
		give_group(reader);
}

/* What is left to read of a part, whose spans start after so many bytes of a key. */
static WideSpan
span_left(const Reader *reader, Size skipped)
{
	const CqlPlace *from = reader->from;

	if (from == NULL || from->stored_len <= skipped)
		return reader->scan->within;

	WideSpan group =
		wide_span_of_prefix((LsmSlice){from->key.data + skipped, from->stored_len - skipped});

	return reader->scan->reverse ? (WideSpan){.upper = group.upper}
								 : (WideSpan){.lower = group.lower};
}

static void
read_part(Reader *reader, WidePart part)
{
	WideSpan left = span_left(reader, part.partition.len);

	for (int i = 0; i < part.nspans && !is_satisfied(reader); i++)
	{
		WideSpan span =
			wide_span_intersect(part.spans[reader->scan->reverse ? part.nspans - 1 - i : i], left);

		if (!wide_span_is_empty(span))
			(reader->sort ? read_in_sorted_order : read_in_stored_order)(
				reader, (LsmRange){part.partition, span.lower, span.upper});
	}
}

static void
read_key(Reader *reader, const CqlKeys *keys)
{
	WidePart part = cql_key_part(keys);

	if (part.nspans == 0 || !has_wanted_token(reader->where, part.partition))
		return;
	if (reader->where->nbound < reader->where->table->nkeys)
	{
		read_part(reader, part);
		return;
	}

	const TupleTableSlot *slot = wide_read_get(
		reader->rows,
		(WideKey){wide_bytes_concat(part.partition, part.spans[0].lower), part.partition.len});

	if (slot != NULL)
		give_stored_row(reader, slot);
}

static void
read_keys(Reader *reader)
{
	CqlKeys keys = cql_keys(reader->where, reader->scan->reverse);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext scratch =
		keys.count > 1 ? AllocSetContextCreate(caller, "CQL key", ALLOCSET_DEFAULT_SIZES) : caller;
	int64 *next = &reader->place.combination;

	MemoryContextSwitchTo(scratch);
	for (*next = reader->from ? reader->from->combination : 0;
		 *next < keys.count && reader->demand != CQL_WANT_NO_MORE; (*next)++)
	{
		reader->demand = CQL_WANT_MORE;
		cql_choose_key(&keys, *next);
		read_key(reader, &keys);
		if (reader->demand == CQL_WANT_NEXT_PARTITION)
			*next += keys.per_partition - 1 - (*next % keys.per_partition);
		reader->from = NULL;
		if (scratch != caller)
			MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
}

/* The least key of an ordered index that the place to start from allows. */
static LsmSlice
start_in_index(const Reader *reader)
{
	const CqlPlace *from = reader->from;

	if (from == NULL)
		return (LsmSlice){0};
	if (reader->probe.omitted == NULL || from->combination >= from->stored_len)
		return (LsmSlice){from->key.data, from->stored_len};

	Size after =
		Min(from->combination + reader->probe.partition.len - LSM_TOKEN_SIZE, from->stored_len);

	return wide_bytes_concat((LsmSlice){from->key.data, from->combination},
							 (LsmSlice){from->key.data + after, from->stored_len - after});
}

static void
read_index(Reader *reader, WideSpan tokens)
{
	LsmSlice partition = reader->probe.partition;

	if (partition.data == NULL)
		return;

	WideSpan span = reader->probe.ordered
						? wide_span_intersect(tokens, (WideSpan){.lower = start_in_index(reader)})
						: (WideSpan){0};

	if (!wide_span_is_empty(span))
		(reader->sort ? read_in_sorted_order
					  : read_in_index_order)(reader, (LsmRange){partition, span.lower, span.upper});
}

static void
read_tokens(Reader *reader)
{
	const int64 *tokens = reader->where->tokens;
	uint64 ends[2] = {pg_hton64(wide_token_to_key(tokens[0])),
					  pg_hton64(wide_token_to_key(tokens[1]))};
	WideSpan span = {
		{(const uint8 *) &ends[0], tokens[0] == PG_INT64_MIN ? 0 : LSM_TOKEN_SIZE},
		wide_span_of_prefix((LsmSlice){(const uint8 *) &ends[1], LSM_TOKEN_SIZE}).upper};

	if (reader->probe.view != NULL)
		read_index(reader, span);
	else
		read_part(reader, (WidePart){.spans = &span, .nspans = 1});
}

static void
begin_reading(Reader *reader, Relation rel)
{
	const CqlWhere *where = reader->where;
	const CqlTable *table = where->table;
	bool indexed = !where->keyed && where->uses_index;
	Bitmapset *tested = cql_key_attnums(where);
	Bitmapset *columns = NULL;

	foreach_ptr(CqlField, field, reader->scan->scope->fields)
	{
		columns = bms_add_member(columns, field->column->attnum);
		reader->read.times |= field->kind != CQL_FIELD_VALUE;
	}

	/* An order that is asked for tells something of the columns that it is by. */
	for (int i = 0; i < table->nkeys && (where->keyed || indexed || reader->ranked < table->nkeys);
		 i++)
		tested = bms_add_member(tested, table->columns[i].attnum);

	if (indexed)
		reader->probe = cql_open_probe(where, reader->read.lone_statics);
	reader->read.view = reader->probe.view;
	reader->read.column_of = reader->probe.column_of;
	reader->read.columns = columns;
	reader->read.tested = tested;
	reader->rows = wide_read_begin(rel, GetActiveSnapshot(), &reader->read);
	wide_check_readable(rel, GetUserId(), GetActiveSnapshot());

	if (is_unordered(reader) || reader->ranked < table->nkeys)
	{
		reader->sort = cql_begin_key_sort(table, reader->ranked, reader->scan->reverse);
		initStringInfo(&reader->group);
	}
}

static void
read_store(const CqlScan *scan)
{
	const CqlWhere *where = scan->where;
	Relation rel = table_open(where->table->relid, AccessShareLock);
	Reader reader = {
		.scan = scan,
		.where = where,
		.read = {.keys = scan->placed,
				 .reverse = scan->reverse,
				 .lone_statics = !cql_restriction_of(where, CQL_CLUSTERING_KEY) &&
								 !cql_restriction_of(where, CQL_REGULAR)},
		.row_context =
			AllocSetContextCreate(CurrentMemoryContext, "CQL row", ALLOCSET_DEFAULT_SIZES),
		.row = cql_new_row(scan->scope),
		.loose = cql_slice_is_loose(where),
		.from = scan->from,
		.ranked = cql_first_ranked(where->table, where->nbound),
	};

	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());
	begin_reading(&reader, rel);
	if (where->keyed)
		read_keys(&reader);
	else
		read_tokens(&reader);

	if (reader.sort != NULL)
		cql_end_key_sort(reader.sort);
	wide_read_end(reader.rows);
	PopActiveSnapshot();
	if (reader.read.view != NULL)
		table_close(reader.read.view, NoLock);
	table_close(rel, NoLock);
	MemoryContextDelete(reader.row_context);
}

void
cql_read(const CqlScan *scan)
{
	(scan->where->table->source ? scan->where->table->source : read_store)(scan);
}

CqlRow
cql_copy_row(const CqlScope *scope, CqlRow row)
{
	CqlRow copy = cql_new_row(scope);

	foreach_ptr(CqlField, field, scope->fields)
		copy[field->place] = cql_copy_value(field->type, row[field->place]);
	return copy;
}

typedef struct FirstRow
{
	const CqlScope *scope;
	MemoryContext context;
	CqlRow row;
} FirstRow;

static CqlDemand
keep_first(void *arg, CqlRow row, const CqlPlace *place)
{
	FirstRow *first = arg;
	MemoryContext caller = MemoryContextSwitchTo(first->context);

	first->row = cql_copy_row(first->scope, row);
	MemoryContextSwitchTo(caller);
	return CQL_WANT_NO_MORE;
}

CqlRow
cql_read_first(const CqlScope *scope, const CqlValue **key, int nbound)
{
	const CqlExpr **exprs = (const CqlExpr **) palloc(sizeof(CqlExpr *) * nbound);
	FirstRow first = {scope, CurrentMemoryContext, NULL};

	for (int i = 0; i < nbound; i++)
		exprs[i] = cql_constant(scope->table->columns[i].type, key[i]);
	cql_read(&(CqlScan){.scope = scope,
						.where = cql_fill_where(cql_where_key(scope->table, exprs, nbound), NULL),
						.handler = keep_first,
						.arg = &first});
	return first.row;
}
