/*
 * stream.c
 *	  Writing and reading the parts of a run.
 */
#include "storage/run/stream.h"

/* No part holds more than one oversized record and a block's worth of others. */
#define MAX_PART_SIZE (LSM_MAX_RECORD_SIZE + 4 * 1024 * 1024)

LsmStatus
lsm_output_write(LsmOutput *output, LsmSlice bytes)
{
	if (bytes.len > 0)
		LSM_TRY(output->sink->write(output->sink, bytes.data, bytes.len));
	output->size += bytes.len;
	return LSM_OK;
}

LsmStatus
lsm_parts_read(const LsmRunBytes *input, LsmPart span, LsmBuffer *to)
{
	if (span.len <= LSM_CRC_SIZE || span.len > MAX_PART_SIZE || span.offset > input->size ||
		span.len > input->size - span.offset)
		return lsm_part_damaged(input, span.offset, "part lies outside its run");

	to->len = 0;

	uint8_t *data = lsm_buffer_reserve(to, span.len + LSM_SLACK);

	LSM_TRY(input->source->read(input->source, span.offset, span.len, data));
	memset(data + span.len, 0, LSM_SLACK);
	to->len = span.len;
	return LSM_OK;
}

LsmStatus
lsm_part_within(const LsmRunBytes *input, LsmPart span, const uint8_t *data, LsmPart part,
				LsmSlice *contents)
{
	*contents = lsm_slice(data + (part.offset - span.offset), part.len - LSM_CRC_SIZE);
	if (!lsm_is_sealed(contents->data, part.len))
		return lsm_part_damaged(input, part.offset, "checksum mismatch");
	return LSM_OK;
}

LsmStatus
lsm_part_read(const LsmRunBytes *input, LsmPart part, LsmBuffer *to)
{
	LsmSlice contents;

	LSM_TRY(lsm_parts_read(input, part, to));
	LSM_TRY(lsm_part_within(input, part, to->data, part, &contents));
	to->len = contents.len;
	return LSM_OK;
}
