/*
 * summary.c
 *	  Summarizing the records of a run as they are written.
 */
#include "storage/run/summary.h"

#include <stdlib.h>

#include "storage/record/record.h"

void
lsm_summarizer_init(LsmSummarizer *summarizer, LsmArena *arena)
{
	*summarizer = (LsmSummarizer){
		.summary = {.min_clustering = LSM_PREFIX_MAX,
					.max_time = INT64_MIN,
					.max_dated = INT64_MIN,
					.first_expiry = LSM_NEVER,
					.last_expiry = INT64_MIN,
					.end_of_life = INT64_MIN},
		.last_key = {.arena = arena},
		.stride = 1,
	};
}

static void
add_key(LsmSummarizer *summarizer, const LsmRecord *record)
{
	LsmSummary *summary = &summarizer->summary;
	LsmSlice last = lsm_buffer_slice(&summarizer->last_key);

	if (lsm_is_lock(record->kind) || lsm_equal(last, record->key))
		summary->superseded++;

	last.len = LSM_MIN(last.len, record->partition_len);
	if (!lsm_equal(last, lsm_partition(record)))
	{
		summary->max_token = lsm_token(record);
		if (summary->partitions++ == 0)
			summary->min_token = summary->max_token;
	}
	lsm_buffer_set(&summarizer->last_key, record->key);

	if (record->key.len == record->partition_len)
	{
		summary->bare_keys++;
		return;
	}

	LsmPrefix prefix = lsm_prefix(lsm_clustering(record));

	if (lsm_prefix_less(prefix, summary->min_clustering))
		summary->min_clustering = prefix;
	if (lsm_prefix_less(summary->max_clustering, prefix))
		summary->max_clustering = prefix;
}

/* Notes that something expires, and returns the earlier of it and first. */
static int64_t
add_expiry(LsmSummary *summary, int64_t expiry, int64_t first)
{
	if (expiry == LSM_NEVER)
		return first;
	summary->last_expiry = LSM_MAX(summary->last_expiry, expiry);
	return LSM_MIN(first, expiry);
}

/* Returns when the record first loses something. */
static int64_t
add_times(LsmSummary *summary, const LsmRecord *record)
{
	int64_t first = LSM_NEVER;

	summary->max_time = LSM_MAX(summary->max_time, record->time);
	if (record->kind == LSM_PUT)
	{
		summary->end_of_life = LSM_MAX(summary->end_of_life, record->expiry);
		first = add_expiry(summary, record->expiry, first);
	}
	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		if (cell->dated)
			summary->max_dated = LSM_MAX(summary->max_dated, cell->time);
		else
			summary->max_time = LSM_MAX(summary->max_time, cell->time);
		if (cell->expiry < record->expiry && cell->kind != LSM_CELL_NULL)
			first = add_expiry(summary, cell->expiry, first);
	}
	summary->first_expiry = LSM_MIN(summary->first_expiry, first);
	return first;
}

/* Keeps evenly spaced samples, thinning them out whenever they fill the array. */
static void
add_sample(LsmSummarizer *summarizer, int64_t expiry)
{
	summarizer->samples[summarizer->nsamples++] = expiry;
	if (summarizer->nsamples < LSM_EXPIRY_SAMPLES)
		return;
	summarizer->nsamples /= 2;
	for (size_t i = 0; i < LSM_EXPIRY_SAMPLES / 2; i++)
		summarizer->samples[i] = summarizer->samples[2 * i];
	summarizer->stride *= 2;
}

void
lsm_summarizer_add(LsmSummarizer *summarizer, const LsmRecord *record)
{
	LsmSummary *summary = &summarizer->summary;
	int64_t first_expiry = add_times(summary, record);

	add_key(summarizer, record);
	if ((summary->records++ & (summarizer->stride - 1)) == 0)
		add_sample(summarizer, first_expiry);
	if (record->kind == LSM_DELETE)
		summary->tombstones++;

	if (record->xid != LSM_FROZEN)
	{
		if (summary->min_xid == LSM_FROZEN || record->xid < summary->min_xid)
			summary->min_xid = record->xid;
		summary->max_xid = LSM_MAX(summary->max_xid, record->xid);
	}
}

static int
compare_times(const void *a, const void *b)
{
	int64_t x = *(const int64_t *) a;
	int64_t y = *(const int64_t *) b;

	return (x > y) - (x < y);
}

LsmSummary
lsm_summarizer_finish(LsmSummarizer *summarizer)
{
	qsort(summarizer->samples, (size_t) summarizer->nsamples, sizeof(int64_t), compare_times);
	summarizer->summary.third_expiry = summarizer->samples[summarizer->nsamples / 3];
	return summarizer->summary;
}

bool
lsm_summary_may_hold(const LsmSummary *summary, const LsmRecord *record)
{
	uint64_t token = lsm_token(record);

	if (token < summary->min_token || token > summary->max_token)
		return false;
	if (record->key.len == record->partition_len)
		return summary->bare_keys > 0;

	LsmPrefix prefix = lsm_prefix(lsm_clustering(record));

	return !lsm_prefix_less(prefix, summary->min_clustering) &&
		   !lsm_prefix_less(summary->max_clustering, prefix);
}

bool
lsm_summary_overlaps(const LsmSummary *a, const LsmSummary *b)
{
	if (a->max_token < b->min_token || b->max_token < a->min_token)
		return false;
	if (a->bare_keys > 0 && b->bare_keys > 0)
		return true;
	return !lsm_prefix_less(a->max_clustering, b->min_clustering) &&
		   !lsm_prefix_less(b->max_clustering, a->min_clustering);
}
