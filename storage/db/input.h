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
	int depth; /* of the layer in the manifest */
	bool is_log;
	bool on_ranges;
	bool has_bare_keys; /* if it is a run */
	LsmRunRoot root;
	uint8_t floor[LSM_TOKEN_SIZE]; /* a run's keys below this are gone */
	LsmXid writer;
	uint32_t writer_cid;
	LsmArena *arena;
	LsmCursor *cursor; /* NULL unless open */
	LsmArena *loans;   /* for borrowed values; NULL until there is one */
} LsmInput;

extern LsmInput lsm_input(Lsm *db, const LsmLayer *layer);
extern LsmInput lsm_input_on_ranges(Lsm *db, const LsmLayer *layer);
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

/* Gives the loaded version of a log its borrowed values, until the next load.  In borrow.c. */
extern LsmStatus lsm_input_fill(LsmInput *input);

static inline LsmStatus
lsm_input_load(LsmInput *input)
{
	LSM_TRY(input->cursor->ops->load(input->cursor));
	return input->is_log ? lsm_input_fill(input) : LSM_OK;
}

#endif /* LSM_DB_INPUT_H */
