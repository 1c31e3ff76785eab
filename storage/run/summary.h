/*
 * summary.h
 *	  What the manifest knows of a run's contents without reading it.
 */
#ifndef LSM_RUN_SUMMARY_H
#define LSM_RUN_SUMMARY_H

#include "storage/codec/bytes.h"

/* The first 16 bytes of a key, padded with zeros: a <= b implies the same of these. */
typedef struct LsmPrefix
{
	uint64_t high;
	uint64_t low;
} LsmPrefix;

#define LSM_PREFIX_MIN ((LsmPrefix){0, 0})
#define LSM_PREFIX_MAX ((LsmPrefix){UINT64_MAX, UINT64_MAX})

static inline LsmPrefix
lsm_prefix(LsmSlice bytes)
{
	uint8_t padded[16] = {0};
	const uint8_t *from = bytes.data;

	if (bytes.len < sizeof(padded))
	{
		for (size_t i = 0; i < bytes.len; i++)
			padded[i] = bytes.data[i];
		from = padded;
	}
	return (LsmPrefix){lsm_load_be64(from), lsm_load_be64(from + 8)};
}

static inline bool
lsm_prefix_less(LsmPrefix a, LsmPrefix b)
{
	return a.high != b.high ? a.high < b.high : a.low < b.low;
}

/* The manifest keeps it: a new member needs a line in the fields of manifest.c. */
typedef struct LsmSummary
{
	uint64_t records;
	uint64_t tombstones;
	uint64_t superseded; /* locks, and versions under another of their key */
	uint64_t partitions;
	uint64_t min_token; /* a compaction raises it: what lies below is gone */
	uint64_t max_token;
	uint64_t bare_keys;
	LsmPrefix min_clustering; /* of the keys that are not bare */
	LsmPrefix max_clustering;
	LsmXid min_xid; /* both LSM_FROZEN if every record is */
	LsmXid max_xid;
	int64_t max_time;	  /* of a record or, but in a run of release 1.0.0, an undated cell */
	int64_t max_dated;	  /* the latest time of a dated cell */
	int64_t first_expiry; /* of any row or value; LSM_NEVER if none expires */
	int64_t third_expiry; /* when about a third of the rows have lost something */
	int64_t last_expiry;  /* the last that is not LSM_NEVER */
	int64_t end_of_life;  /* when no row is left */
} LsmSummary;

#define LSM_EXPIRY_SAMPLES 64

typedef struct LsmSummarizer
{
	LsmSummary summary;
	LsmBuffer last_key;
	int64_t samples[LSM_EXPIRY_SAMPLES]; /* of every stride'th record */
	int nsamples;
	uint64_t stride;
} LsmSummarizer;

extern void lsm_summarizer_init(LsmSummarizer *summarizer, LsmArena *arena);
extern void lsm_summarizer_add(LsmSummarizer *summarizer, const LsmRecord *record);
extern LsmSummary lsm_summarizer_finish(LsmSummarizer *summarizer);

/* False only if no record has the key, or the two runs share no key. */
extern bool lsm_summary_may_hold(const LsmSummary *summary, const LsmRecord *record);
extern bool lsm_summary_overlaps(const LsmSummary *a, const LsmSummary *b);

#endif /* LSM_RUN_SUMMARY_H */
