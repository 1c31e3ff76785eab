/*
 * log.h
 *	  The log: records in the order of their writing, each with a checksum.
 *
 *	frame:	length of the record (4), its CRC (4), the record
 *
 * A log ends in the first page that is not full.  An append writes its later
 * pages first and the old last page last, so that readers and crashes see all
 * of it or none.
 */
#ifndef LSM_LOG_LOG_H
#define LSM_LOG_LOG_H

#include "storage/file/page.h"

#define LSM_FRAME_HEADER 8

/* ---- Writing, under LSM_LOCK_WRITE with a fresh manifest ---- */

extern void lsm_log_frame(LsmBuffer *frames, const LsmRecord *record);

/* Appends to the open log, starting one if need be, and seals it when full. */
extern LsmStatus lsm_log_append(Lsm *db, LsmSlice frames);

/* Sees to it that there is an open log, which the manifest says may have range tombstones. */
extern LsmStatus lsm_log_admit_ranges(Lsm *db);

/* Seals the open log, if there is one. */
extern LsmStatus lsm_log_seal(Lsm *db);

/* The same, taking the lock. */
extern LsmStatus lsm_log_rotate(Lsm *db);

/* ---- Reading ---- */

typedef struct LsmLogReader
{
	LsmLayerSource *source;
	uint64_t position; /* of the next frame */
	LsmBuffer *buffer;
	size_t consumed; /* the buffer's bytes from here on lie at position */
	bool at_end;
} LsmLogReader;

/* Gives the next record's bytes, good until the next call; NULL at the end. */
extern LsmStatus lsm_log_next(LsmLogReader *reader, LsmSlice *encoded);

/* The same for a record that must be there, decoded as by lsm_record_decode_head(). */
extern LsmStatus lsm_log_next_record(LsmLogReader *reader, LsmRecord *head, LsmSlice *body);

/* Reads the record of len bytes whose frame is at position. */
extern LsmStatus lsm_log_fetch(LsmLayerSource *source, uint64_t position, size_t len,
							   LsmBuffer *buffer, LsmSlice *encoded);

#endif /* LSM_LOG_LOG_H */
