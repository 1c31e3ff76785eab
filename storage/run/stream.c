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
lsm_part_read(const LsmRunBytes *input, LsmPart part, LsmBuffer *to)
{
	if (part.len <= LSM_CRC_SIZE || part.len > MAX_PART_SIZE || part.offset > input->size ||
		part.len > input->size - part.offset)
		return lsm_part_damaged(input, part.offset, "part lies outside its run");

	to->len = 0;

	uint8_t *data = lsm_buffer_reserve(to, part.len + LSM_SLACK);

	LSM_TRY(input->source->read(input->source, part.offset, part.len, data));
	if (!lsm_is_sealed(data, part.len))
		return lsm_part_damaged(input, part.offset, "checksum mismatch");
	memset(data + part.len, 0, LSM_SLACK);
	to->len = part.len - LSM_CRC_SIZE;
	return LSM_OK;
}
