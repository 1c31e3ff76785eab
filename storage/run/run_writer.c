/*
 * run_writer.c
 *	  Writes a run: blocks with the index's nodes among them, then the symbol
 *	  tables and the filter.
 */
#include "storage/run/block.h"
#include "storage/run/filter.h"
#include "storage/run/index.h"

struct LsmRunWriter
{
	LsmOutput output;
	LsmBlockWriter *block;
	LsmIndexWriter *index;
	LsmFilterWriter filter;
	LsmLexiconWriter lexicons;
	LsmBuffer last_key;
	uint32_t last_partition_len; /* 0 before the first record */
};

LsmRunWriter *
lsm_run_writer(LsmArena *arena, LsmSink *sink, const LsmShape *shape)
{
	LsmRunWriter *writer = lsm_env_alloc(arena, sizeof(*writer));

	*writer = (LsmRunWriter){.output.sink = sink,
							 .filter.arena = arena,
							 .lexicons.arena = arena,
							 .last_key.arena = arena};
	writer->block = lsm_block_writer(arena, shape, &writer->lexicons);
	writer->index = lsm_index_writer(arena, &writer->output);
	return writer;
}

static LsmKinship
kinship_of(const LsmRunWriter *writer, const LsmRecord *record)
{
	const uint8_t *last = writer->last_key.data;
	size_t len = writer->last_partition_len;

	if (!lsm_equal(lsm_partition(record), lsm_slice(last, len)))
		return LSM_NEW_PARTITION;
	if (!lsm_equal(lsm_clustering(record), lsm_slice(last + len, writer->last_key.len - len)))
		return LSM_NEW_KEY;
	return LSM_OLDER_VERSION;
}

static LsmStatus
write_block(LsmRunWriter *writer, bool continued)
{
	LsmPart head;

	LSM_TRY(lsm_block_write(writer->block, continued, &writer->output, &head));
	return lsm_index_add(writer->index, lsm_buffer_slice(&writer->last_key), head);
}

LsmStatus
lsm_run_add(LsmRunWriter *writer, const LsmRecord *record)
{
	LsmKinship kinship = kinship_of(writer, record);

	if (!lsm_block_has_room(writer->block, record))
		LSM_TRY(write_block(writer, kinship == LSM_OLDER_VERSION));
	if (kinship == LSM_NEW_PARTITION)
		lsm_filter_add(&writer->filter, lsm_token(record));
	lsm_block_add(writer->block, record, kinship);
	lsm_buffer_set(&writer->last_key, record->key);
	writer->last_partition_len = record->partition_len;
	return LSM_OK;
}

LsmStatus
lsm_run_finish(LsmRunWriter *writer, LsmRunRoot *root)
{
	LSM_TRY(write_block(writer, false));
	LSM_TRY(lsm_index_finish(writer->index, lsm_buffer_slice(&writer->last_key), root));
	LSM_TRY(lsm_lexicon_write_tables(&writer->lexicons, &writer->output));
	LSM_TRY(lsm_filter_finish(&writer->filter, &writer->output, root));
	LSM_TRY(lsm_lexicon_write_list(&writer->lexicons, &writer->output));
	root->size = writer->output.size;
	return LSM_OK;
}
