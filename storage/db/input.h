/*
 * input.h
 *	  A cursor on one layer, of whatever kind, with what the manifest adds to it.
 */
#ifndef LSM_DB_INPUT_H
#define LSM_DB_INPUT_H

#include "storage/file/page.h"

/* It copies what it needs of the layer, and must not move once it is open. */
typedef struct LsmInput
{
	LsmLayerSource source;
	bool is_log;
	bool has_bare_keys; /* if it is a run */
	LsmRunRoot root;
	uint8_t floor[LSM_TOKEN_SIZE]; /* a run's keys below this are gone */
	LsmXid writer;
	uint32_t writer_cid;
	LsmArena *arena;
	LsmCursor *cursor; /* NULL unless open */
} LsmInput;

extern LsmInput lsm_input(Lsm *db, const LsmLayer *layer);
extern void lsm_input_open(LsmInput *input, LsmArena *parent, const LsmCursorOptions *options);
extern void lsm_input_close(LsmInput *input);

/* Whether the layer may hold a token, by its Bloom filter. */
extern LsmStatus lsm_input_may_hold(LsmInput *input, uint64_t token, bool *maybe);

/*
 * Whether the version that the cursor is on, whose transaction has this status, is
 * nothing to anybody: an ended lock or an aborted write.  A log then forgets it.
 */
extern bool lsm_input_sheds(const LsmInput *input, LsmXidStatus status);

/* The version that the cursor is on. */
static inline LsmRecord *
lsm_input_record(const LsmInput *input)
{
	LsmRecord *record = &input->cursor->record;

	if (input->writer != LSM_FROZEN)
	{
		record->xid = input->writer;
		record->cid = input->writer_cid;
	}
	return record;
}

static inline LsmStatus
lsm_input_load(const LsmInput *input)
{
	return input->cursor->ops->load(input->cursor);
}

#endif /* LSM_DB_INPUT_H */
