/*
 * policy.c
 *	  The compaction policy.
 *
 * It is size-tiered: FANOUT tiers of like size become one, so a row is rewritten
 * once for each fourfold growth of the table.  Beside that, tiers are merged to
 * the bottom when much of the store may be garbage, and what has expired is
 * dropped, whole runs at a time where that can be waited for.  Last, tiers are
 * merged once reads have lost as much time to them as the merge will take.
 */
#include "storage/db/policy.h"

#include "storage/file/page.h"

#define FANOUT 4
#define SIZE_RATIO 2.5	 /* a tier up to this many times another's size is like it */
#define SMALL_PAGES 32	 /* all tiers up to this size are alike */
#define MAX_TIERS 16	 /* beyond this, the cheapest are merged whatever their sizes */
#define MIN_GARBAGE 1000 /* fewer dead records are not worth a compaction */

/* All is merged when one record in so many is dead. */
#define GARBAGE_DIVISOR 5
#define THOROUGH_DIVISOR 50

/* To be thorough is also to merge all for so many tombstones in one partition, whose reads pass
 * them. */
#define CROWD 10000

/* Opening a run for one read costs about as much as passing so many tombstones. */
#define TOMBSTONES_PER_DETOUR 16

/* Rewriting a page costs about as much as so many detours. */
#define DETOURS_PER_PAGE 128

/* The policy looks at no more than the newest tiers that fit here. */
#define TIERS_SEEN 64

typedef struct Tier
{
	int first;
	int count;
	bool is_log;
	double pages;
	uint64_t records;
	uint64_t garbage; /* that a merge to the bottom would be rid of */
	bool crowded;	  /* with such tombstones */
	int64_t first_expiry;
	int64_t end_of_life;
	int64_t max_time;
} Tier;

static const LsmJob no_job = {LSM_JOB_NONE, 0, 0};

static void
add_to_tier(Tier *tier, const Tier *part)
{
	tier->count += part->count;
	tier->pages += part->pages;
	tier->records += part->records;
	tier->garbage += part->garbage;
	tier->crowded |= part->crowded;
	tier->first_expiry = LSM_MIN(tier->first_expiry, part->first_expiry);
	tier->end_of_life = LSM_MAX(tier->end_of_life, part->end_of_life);
	tier->max_time = LSM_MAX(tier->max_time, part->max_time);
}

static int
list_tiers(const LsmManifest *manifest, const LsmHorizon *horizon, Tier *tiers)
{
	int ntiers = 0;

	for (int i = 0, depth = lsm_manifest_depth(manifest); i < depth; i++)
	{
		const LsmLayer *layer = &manifest->layers[i];
		const LsmSummary *summary = &layer->summary;
		bool settled = summary->max_xid < horizon->xmin;
		Tier part = {.first = i,
					 .count = 1,
					 .is_log = lsm_is_log(layer),
					 .pages = lsm_layer_pages(layer),
					 .records = summary->records,
					 .garbage = settled ? summary->tombstones + summary->superseded : 0,
					 .crowded =
						 settled && summary->tombstones >= CROWD * LSM_MAX(summary->partitions, 1),
					 .first_expiry = summary->first_expiry,
					 .end_of_life = summary->end_of_life,
					 .max_time = summary->max_time};

		if (i > 0 && layer->tier == layer[-1].tier)
			add_to_tier(&tiers[ntiers - 1], &part);
		else if (ntiers < TIERS_SEEN)
			tiers[ntiers++] = part;
		else
			break;
	}
	return ntiers;
}

static LsmJob
rewrite_of(const Tier *tier)
{
	return (LsmJob){LSM_JOB_REWRITE, tier->first, tier->count};
}

static bool
overlaps_older(const LsmManifest *manifest, int index, int first_older)
{
	for (int i = first_older, depth = lsm_manifest_depth(manifest); i < depth; i++)
		if (lsm_is_log(&manifest->layers[i]) ||
			lsm_summary_overlaps(&manifest->layers[index].summary, &manifest->layers[i].summary))
			return true;
	return false;
}

/* Whether a wait until end is short beside the lifetime of rows written by max_time. */
static bool
ends_soon(int64_t from, int64_t end, int64_t max_time)
{
	return end != LSM_NEVER &&
		   ((double) end - (double) from) * 4 <= (double) end - (double) max_time;
}

static LsmJob
tend_run(const LsmManifest *manifest, const LsmHorizon *horizon, int index)
{
	const LsmLayer *run = &manifest->layers[index];
	const LsmSummary *summary = &run->summary;
	int64_t now = horizon->time;

	if (run->kind != LSM_RUN || summary->max_xid >= horizon->xmin)
		return no_job;
	if (run->writer != LSM_FROZEN && lsm_may_freeze(horizon, run->writer))
		return (LsmJob){LSM_JOB_SETTLE, index, 1};
	if (summary->first_expiry > now)
		return no_job;
	if (summary->end_of_life <= now)
		return (LsmJob){overlaps_older(manifest, index, index + 1) ? LSM_JOB_REWRITE : LSM_JOB_DROP,
						index, 1};
	if ((summary->third_expiry <= now || summary->last_expiry <= now) &&
		!ends_soon(now, summary->end_of_life, summary->max_time))
		return (LsmJob){LSM_JOB_REWRITE, index, 1};
	return no_job;
}

/* Merging rows that expire far apart would keep their runs from being dropped whole. */
static bool
spoils_expiry(const Tier *merged)
{
	return merged->end_of_life != LSM_NEVER && merged->first_expiry != LSM_NEVER &&
		   merged->pages > FANOUT * SMALL_PAGES &&
		   !ends_soon(merged->first_expiry, merged->end_of_life, merged->max_time);
}

static LsmJob
merge_alike(const Tier *tiers, int ntiers)
{
	for (int start = 0; start < ntiers; start++)
	{
		Tier merged = tiers[start];
		double largest = LSM_MAX(merged.pages, SMALL_PAGES / SIZE_RATIO);
		LsmJob job = no_job;

		for (int end = start + 1; !merged.is_log && end < ntiers; end++)
		{
			Tier wider = merged;

			add_to_tier(&wider, &tiers[end]);
			if (tiers[end].is_log || tiers[end].pages > largest * SIZE_RATIO ||
				spoils_expiry(&wider))
				break;
			largest = LSM_MAX(largest, tiers[end].pages);
			merged = wider;

			/* One large tier is not worth rewriting for the sake of small ones under it. */
			if (end - start + 1 >= FANOUT &&
				(largest <= SMALL_PAGES || merged.pages >= 2 * largest))
				job = rewrite_of(&merged);
		}
		if (job.kind != LSM_JOB_NONE)
			return job;
	}
	return no_job;
}

/* Records above the oldest tier that may replace some of its own. */
static uint64_t
count_overlapping(const LsmManifest *manifest, int first, const Tier *oldest)
{
	uint64_t records = 0;

	for (int i = first; i < oldest->first; i++)
		if (overlaps_older(manifest, i, oldest->first))
			records += manifest->layers[i].summary.records;
	return records;
}

static LsmJob
merge_to_bottom(const LsmManifest *manifest, const Tier *tiers, int ntiers, bool thorough)
{
	if (ntiers == 0 || ntiers == TIERS_SEEN || tiers[ntiers - 1].is_log)
		return no_job;

	const Tier *oldest = &tiers[ntiers - 1];
	Tier merged = *oldest;

	for (int i = ntiers - 2; i >= 0 && !tiers[i].is_log; i--)
	{
		add_to_tier(&merged, &tiers[i]);
		merged.first = tiers[i].first;
	}
	if ((thorough && merged.crowded) ||
		(merged.garbage >= MIN_GARBAGE &&
		 merged.garbage * (thorough ? THOROUGH_DIVISOR : GARBAGE_DIVISOR) >= merged.records))
		return rewrite_of(&merged);
	if (merged.pages > FANOUT * SMALL_PAGES && merged.first < oldest->first &&
		!spoils_expiry(&merged) &&
		count_overlapping(manifest, merged.first, oldest) * 2 >= oldest->records)
		return rewrite_of(&merged);
	return no_job;
}

static LsmJob
merge_cheapest(const Tier *tiers, int ntiers)
{
	Tier best = {0};

	for (int i = 0; ntiers > MAX_TIERS && i + 1 < ntiers; i++)
	{
		Tier pair = tiers[i];

		add_to_tier(&pair, &tiers[i + 1]);
		if (!tiers[i].is_log && !tiers[i + 1].is_log &&
			(best.count == 0 || pair.pages < best.pages))
			best = pair;
	}
	return best.count > 0 ? rewrite_of(&best) : no_job;
}

uint64_t
lsm_detours(const LsmScanStats *stats, uint64_t seeks)
{
	return stats->runs_opened - LSM_MIN(stats->runs_opened, seeks) +
		   stats->tombstones / TOMBSTONES_PER_DETOUR;
}

/* As many of the newest tiers as the detours pay for. */
static LsmJob
merge_for_readers(const Tier *tiers, int ntiers, uint64_t detours)
{
	int start = 0;
	LsmJob job = no_job;
	Tier merged;

	while (start < ntiers && tiers[start].is_log)
		start++;
	for (int end = start; end < ntiers && !tiers[end].is_log; end++)
	{
		if (end == start)
			merged = tiers[end];
		else
			add_to_tier(&merged, &tiers[end]);
		if (LSM_MAX(merged.pages, SMALL_PAGES) * DETOURS_PER_PAGE > (double) detours ||
			spoils_expiry(&merged))
			break;
		if (end > start || (end == ntiers - 1 && merged.garbage >= MIN_GARBAGE))
			job = rewrite_of(&merged);
	}
	return job;
}

LsmJob
lsm_choose_job(const LsmManifest *manifest, const LsmHorizon *horizon)
{
	Tier tiers[TIERS_SEEN];
	int ntiers = list_tiers(manifest, horizon, tiers);
	LsmJob job = no_job;

	/* Oldest first, since dropping a run may leave a newer one with nothing to hide. */
	for (int i = manifest->nlayers - 1; i >= 0 && job.kind == LSM_JOB_NONE; i--)
		job = tend_run(manifest, horizon, i);
	if (job.kind == LSM_JOB_NONE)
		job = merge_to_bottom(manifest, tiers, ntiers, horizon->thorough);
	if (job.kind == LSM_JOB_NONE)
		job = merge_alike(tiers, ntiers);
	if (job.kind == LSM_JOB_NONE)
		job = merge_cheapest(tiers, ntiers);
	if (job.kind == LSM_JOB_NONE)
		job = merge_for_readers(tiers, ntiers, horizon->detours);
	return job;
}
