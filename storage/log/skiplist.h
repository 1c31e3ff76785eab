/*
 * skiplist.h
 *	  The contents of a memtable: a node for each key, with its versions.
 *
 * The first bits of a key, which are a hash, choose one of many skip lists.  So
 * a search visits little but its own partition, and the lists in turn give all
 * keys in order.
 *
 * The caller holds the memtable's latch.  Nothing is freed before the whole
 * memtable is, so a pointer stays good for as long as the generation does.
 */
#ifndef LSM_LOG_SKIPLIST_H
#define LSM_LOG_SKIPLIST_H

#include "storage/log/pool.h"
#include "storage/record/record.h"

/* A longer body stays in the log. */
#define LSM_INLINE_BODY 1024

typedef struct LsmVersion
{
	uint64_t position; /* of its frame in the log */
	LsmXid xid;
	union
	{
		int64_t expiry;
		int64_t latest; /* of a range tombstone: the latest time of it and the older ones */
	};
	LsmPtr older;
	uint32_t cid;
	uint32_t len;	   /* of the encoded record */
	uint16_t body_len; /* 0 if the body is not here */
	uint8_t kind;
	uint8_t body[];
} LsmVersion;

typedef struct LsmNode
{
	LsmPtr newest;
	LsmPtr previous; /* in the same list */
	uint16_t key_len;
	uint16_t partition_len;
	uint8_t height;
	bool was_put;
	LsmPtr next[]; /* height of them, and then the key */
} LsmNode;

/* A record on its way from the log. */
typedef struct LsmEntry
{
	LsmRecord head;
	LsmSlice body;
	size_t len; /* as encoded */
	LsmSurvey survey;
} LsmEntry;

static inline LsmSlice
lsm_node_key(const LsmNode *node)
{
	return lsm_slice(node->next + node->height, node->key_len);
}

/* For a node of range tombstones; see LsmCover. */
extern LsmSlice lsm_node_reach(LsmPool *pool, const LsmNode *node);

/*
 * The first node at or after a key, the last before it, and a node's neighbours.
 * A node beyond the given bound may be missed.  NULL data is after every key.
 */
extern LsmPtr lsm_skiplist_from(LsmPool *pool, const LsmLists *lists, LsmSlice key, LsmSlice upper);
extern LsmPtr lsm_skiplist_before(LsmPool *pool, const LsmLists *lists, LsmSlice key,
								  LsmSlice lower);
extern LsmPtr lsm_skiplist_next(LsmPool *pool, const LsmLists *lists, const LsmNode *node,
								LsmSlice upper);
extern LsmPtr lsm_skiplist_previous(LsmPool *pool, const LsmLists *lists, const LsmNode *node,
									LsmSlice lower);

/* Asks the processor for the nodes that searches for these keys will start with. */
extern void lsm_skiplist_prefetch(LsmPool *pool, const LsmMemtable *memtable,
								  const LsmRecord *records, int count);

/* Adds the record at the memtable's position.  False, and no change, if out of room. */
extern bool lsm_skiplist_add(LsmPool *pool, LsmMemtable *memtable, const LsmEntry *entry);

/* Under the exclusive latch: takes a version out of its key's chain, unless it is the last. */
extern void lsm_skiplist_unlink(LsmPool *pool, LsmNode *node, LsmPtr version);

#endif /* LSM_LOG_SKIPLIST_H */
