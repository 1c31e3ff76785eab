/*
 * ranges.c
 *	  The parts of a store that a scan reads, given the values of its conditions.
 *
 * The terms are first worked into boxes, each with a choice for every key
 * column.  A row passes if it is in any box.  A box then gives every combination
 * of its partition key's values the same spans of clustering keys.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bswap.h"

#include "src/compat.h"
#include "src/range/bound.h"
#include "src/range/choice.h"
#include "src/range/ranges.h"

/* Lists on several columns multiply.  These bound what that can add to the longest. */
#define MAX_COMBINED_PARTITIONS 1000000
#define MAX_COMBINED_SPANS 10000

typedef struct Builder
{
	const WideKeyColumn *columns;
	int npartition;
	int nkeys;
	const WideTerm *term; /* the next one */
	const NullableDatum *value;
	StringInfoData scratch;
	WideRanges ranges;
} Builder;

static void
check_combinations(double count, double given)
{
	if (count > Max(given, MAX_COMBINED_PARTITIONS))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("conditions on the partition key have too many combinations"),
				errdetail("Lists on different columns may combine into at most %d partitions.",
						  MAX_COMBINED_PARTITIONS),
				errhint("Join the table to a list of the keys that are wanted."));
}

static List *
copy_boxes(const Builder *builder, List *boxes)
{
	Size size = builder->nkeys * sizeof(WideChoice);
	List *copies = NIL;

	foreach_ptr(WideChoice, box, boxes)
		copies = lappend(copies, memcpy(palloc(size), box, size));
	return copies;
}

/* Narrows boxes, in place, by the next term and its children.  Drops those left empty. */
static List *
narrow(Builder *builder, List *boxes)
{
	const WideTerm *term = builder->term++;

	CHECK_FOR_INTERRUPTS();
	if (term->kind == WIDE_TERM_AND)
	{
		for (int i = 0; i < term->nchildren; i++)
			boxes = narrow(builder, boxes);
		return boxes;
	}
	if (term->kind == WIDE_TERM_OR)
	{
		List *all = NIL;

		check_stack_depth();
		for (int i = 0; i < term->nchildren; i++)
		{
			all = list_concat(all, narrow(builder, copy_boxes(builder, boxes)));
			check_combinations(list_length(all), term->nchildren);
		}
		return all;
	}

	WideChoice choice = wide_choice(term, &builder->columns[term->key], *builder->value++,
									&builder->scratch, &builder->ranges.exact);
	int kept = 0;

	foreach_ptr(WideChoice, box, boxes)
	{
		box[term->key] = wide_choice_intersect(&box[term->key], &choice);
		if (!wide_choice_is_empty(&box[term->key]))
			lfirst(list_nth_cell(boxes, kept++)) = box;
	}
	return list_truncate(boxes, kept);
}

/*
 * Picks one combination of the values listed from column first up to end.  They
 * are numbered in key order, so the last column changes fastest.
 */
static const WideValue *
pick(const WideChoice *box, int column, int end, int combination)
{
	for (int i = end - 1; i > column; i--)
		combination /= box[i].nvalues;
	return &box[column].values[combination % box[column].nvalues];
}

/* A span for each combination of the listed columns that the clustering key starts with. */
static WidePart
box_spans(Builder *builder, const WideChoice *box)
{
	int first = builder->npartition;
	int end = first;
	int count = 1;

	while (end < builder->nkeys && box[end].listed &&
		   (count == 1 || box[end].nvalues == 1 || box[end].nvalues <= MAX_COMBINED_SPANS / count))
		count *= box[end++].nvalues;

	bool has_span = end < builder->nkeys && !box[end].listed;
	WideSpan last = has_span ? box[end].span : (WideSpan){0};
	WideSpan *spans = palloc_extended(count * sizeof(WideSpan), MCXT_ALLOC_HUGE);

	for (int i = end + has_span; i < builder->nkeys; i++)
		builder->ranges.exact &= wide_choice_is_open(&box[i]);

	for (int combination = 0; combination < count; combination++)
	{
		LsmSlice prefix = {0};

		CHECK_FOR_INTERRUPTS();
		for (int i = first; i < end; i++)
			prefix = wide_bytes_concat(prefix, pick(box, i, end, combination)->field);
		spans[combination] = wide_span_under(prefix, last);
	}
	return (WidePart){.spans = spans,
					  .nspans = wide_spans_coalesce(spans, count),
					  .one_key = first > 0 && end == builder->nkeys && count == 1};
}

/* Adds a part for each of a box's partitions. */
static void
add_box(Builder *builder, const WideChoice *box, Datum *datums)
{
	WidePart part = box_spans(builder, box);
	int count = 1;

	for (int i = 0; i < builder->npartition; i++)
		count *= box[i].nvalues;

	for (int combination = 0; combination < count; combination++)
	{
		CHECK_FOR_INTERRUPTS();
		if (builder->npartition > 0)
		{
			StringInfo key = &builder->scratch;

			for (int i = 0; i < builder->npartition; i++)
				datums[i] = pick(box, i, builder->npartition, combination)->datum;
			wide_key_partition(key, builder->columns, builder->npartition, datums);
			part.partition =
				wide_bytes_concat((LsmSlice){(uint8 *) key->data, key->len}, (LsmSlice){0});
		}
		builder->ranges.parts[builder->ranges.nparts++] = part;
	}
}

static int
count_parts(const Builder *builder, List *boxes)
{
	double total = 0;
	double given = 0;

	foreach_ptr(WideChoice, box, boxes)
	{
		double product = 1;
		int longest = 1;

		for (int i = 0; i < builder->npartition; i++)
		{
			product *= box[i].nvalues;
			longest = Max(longest, box[i].nvalues);
		}
		total += product;
		given = Max(given, longest);
	}
	check_combinations(total, given + list_length(boxes));
	return (int) total;
}

static int
compare_parts(const void *a, const void *b, void *arg)
{
	WidePartitionOrder order = *(const WidePartitionOrder *) arg;
	LsmSlice left = ((const WidePart *) a)->partition;
	LsmSlice right = ((const WidePart *) b)->partition;

	CHECK_FOR_INTERRUPTS();
	if (order == WIDE_BY_TOKEN || order == WIDE_MERGED)
		return wide_bytes_compare(left, right);

	left = (LsmSlice){left.data + LSM_TOKEN_SIZE, left.len - LSM_TOKEN_SIZE};
	right = (LsmSlice){right.data + LSM_TOKEN_SIZE, right.len - LSM_TOKEN_SIZE};
	return order == WIDE_BY_VALUE ? wide_bytes_compare(left, right)
								  : wide_bytes_compare(right, left);
}

/* Makes one part of several that have the same partition. */
static WidePart
unite(const WidePart *parts, int count)
{
	Size total = 0;

	for (int i = 0; i < count; i++)
		total += parts[i].nspans;

	WideSpan *spans = palloc(total * sizeof(WideSpan));
	int nspans = 0;

	for (int i = 0; i < count; i++)
	{
		memcpy(spans + nspans, parts[i].spans, parts[i].nspans * sizeof(WideSpan));
		nspans += parts[i].nspans;
	}
	return (WidePart){parts[0].partition, spans, wide_spans_coalesce(spans, nspans), false};
}

static void
sort_parts(WideRanges *ranges, WidePartitionOrder order)
{
	WidePart *parts = ranges->parts;
	int count = ranges->nparts;

	qsort_arg(parts, count, sizeof(WidePart), compare_parts, &order);
	ranges->nparts = 0;
	for (int first = 0, end = 1; first < count; first = end++)
	{
		while (end < count && wide_bytes_compare(parts[first].partition, parts[end].partition) == 0)
			end++;
		parts[ranges->nparts++] =
			end - first > 1 ? unite(parts + first, end - first) : parts[first];
	}
}

WideRanges
wide_ranges(const WideScanSpec *spec, const WideTable *table, const NullableDatum *values)
{
	Builder builder = {.columns = table->keys,
					   .npartition = table->npartition,
					   .nkeys = table->nkeys,
					   .term = spec->terms,
					   .value = values};
	WideKeyColumn token;

	/* A key starts with its token, as a clustering key does with its first column. */
	if (!spec->keyed)
	{
		token = wide_token_column();
		builder.columns = &token;
		builder.npartition = 0;
		builder.nkeys = 1;
	}
	initStringInfo(&builder.scratch);
	builder.ranges.exact = true;

	List *boxes = narrow(&builder, list_make1(palloc0(builder.nkeys * sizeof(WideChoice))));
	Datum *datums = palloc(builder.npartition * sizeof(Datum));

	builder.ranges.parts =
		palloc_extended(count_parts(&builder, boxes) * sizeof(WidePart), MCXT_ALLOC_HUGE);
	foreach_ptr(WideChoice, box, boxes)
		add_box(&builder, box, datums);
	if (builder.ranges.nparts > 1)
		sort_parts(&builder.ranges, spec->order.partitions);
	return builder.ranges;
}

static WideRanges
ranges_of_keys(const WideSpan *spans, int nspans, bool exact)
{
	WidePart *part = palloc(sizeof(WidePart));

	*part = (WidePart){.spans = spans, .nspans = nspans};
	return (WideRanges){part, nspans > 0, exact};
}

WideRanges
wide_whole_table(void)
{
	return ranges_of_keys(palloc0(sizeof(WideSpan)), 1, false);
}

static LsmSlice
slice_start(uint32 slice, uint32 count)
{
	uint64 *token = palloc(LSM_TOKEN_SIZE);

	*token = pg_hton64(PG_UINT64_MAX / count * slice);
	return (LsmSlice){(uint8 *) token, LSM_TOKEN_SIZE};
}

WideRanges
wide_ranges_slice(const WideRanges *ranges, uint32 slice, uint32 count)
{
	if (ranges->nparts == 0)
		return *ranges;

	const WidePart *all = ranges->parts;
	WideSpan within = {slice_start(slice, count),
					   slice + 1 < count ? slice_start(slice + 1, count) : (LsmSlice){0}};
	WideSpan *spans = palloc(all->nspans * sizeof(WideSpan));
	int nspans = 0;

	for (int i = 0; i < all->nspans; i++)
	{
		spans[nspans] = wide_span_intersect(all->spans[i], within);
		nspans += !wide_span_is_empty(spans[nspans]);
	}
	return ranges_of_keys(spans, nspans, ranges->exact);
}
