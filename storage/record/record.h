/*
 * record.h
 *	  One record as bytes, as logs, memtables and batches hold it.
 */
#ifndef LSM_RECORD_RECORD_H
#define LSM_RECORD_RECORD_H

#include "storage/codec/bytes.h"

/* Beyond its key and values, a record takes no more than this. */
#define LSM_RECORD_OVERHEAD(ncells) (48 + 32 * (size_t) (ncells))

static inline bool
lsm_is_lock(LsmKind kind)
{
	return kind == LSM_LOCK || kind == LSM_SHARE;
}

static inline bool
lsm_sees(const LsmView *view, LsmXid xid, uint32_t cid)
{
	return xid == LSM_FROZEN || view->sees(view, xid, cid);
}

static const LsmProjection lsm_all_cells = {NULL, 0};

/* No less than what lsm_record_encode() writes. */
extern size_t lsm_record_bound(const LsmRecord *record);

/* Returns the byte after the record. */
extern uint8_t *lsm_record_encode(uint8_t *to, const LsmRecord *record);

/* The key of a record that this process encoded. */
static inline LsmSlice
lsm_encoded_key(const uint8_t *encoded)
{
	return lsm_slice(encoded + 4, encoded[0] | (size_t) encoded[1] << 8);
}

/* Decodes all but the time and the cells, whose bytes are the body. */
extern bool lsm_record_decode_head(LsmSlice encoded, LsmRecord *record, LsmSlice *body);

/* Decodes the rest.  The array of cells lies in space; their bytes, in body. */
extern bool lsm_record_decode_body(LsmSlice body, const LsmProjection *projection, LsmBuffer *space,
								   LsmRecord *record);

/* What a memtable notes of a record's cells. */
typedef struct LsmSurvey
{
	int64_t latest;	   /* time of any */
	uint64_t borrowed; /* bytes */
	LsmSlice first;	   /* the value of the first, if that is bytes */
} LsmSurvey;

extern bool lsm_record_survey(const LsmRecord *head, LsmSlice body, LsmSurvey *survey);

#endif /* LSM_RECORD_RECORD_H */
