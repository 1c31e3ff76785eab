/*
 * log_reader.c
 *	  Reading the frames of a log, which may be growing meanwhile.
 */
#include "storage/log/log.h"
#include "storage/record/record.h"

#define MAX_FRAME (LSM_MAX_RECORD_SIZE + LSM_MAX_KEY_SIZE + LSM_RECORD_OVERHEAD(LSM_MAX_CELLS))

static size_t
buffered(const LsmLogReader *reader)
{
	return reader->buffer->len - reader->consumed;
}

static LsmStatus
damaged(LsmLayerSource *source, uint64_t position, const char *what)
{
	return source->source.damaged(&source->source, position, what);
}

/* Adds to the buffer the rest of the page in which it ends. */
static LsmStatus
read_page(LsmLogReader *reader)
{
	LsmLayerSource *source = reader->source;
	LsmBuffer *buffer = reader->buffer;
	uint64_t offset = reader->position + buffered(reader);
	size_t skip = offset % LSM_PAYLOAD;
	LsmSlice payload;

	if (reader->consumed > 0)
	{
		memmove(buffer->data, buffer->data + reader->consumed, buffered(reader));
		buffer->len = buffered(reader);
		reader->consumed = 0;
	}

	uint8_t *to = lsm_buffer_reserve(buffer, LSM_PAYLOAD - skip);

	LSM_TRY(lsm_layer_source_find(source));
	LSM_TRY(lsm_page_pin(source->db, source->layer, offset / LSM_PAYLOAD, &payload));
	if (payload.len > skip)
		memcpy(to, payload.data + skip, payload.len - skip);
	lsm_env_unpin(source->db->env);

	if (payload.len < skip)
		return damaged(source, offset, "the log has shrunk");
	buffer->len += payload.len - skip;
	reader->at_end = payload.len < LSM_PAYLOAD;
	return LSM_OK;
}

static LsmStatus
fill(LsmLogReader *reader, size_t wanted)
{
	while (buffered(reader) < wanted && !reader->at_end)
		LSM_TRY(read_page(reader));
	return LSM_OK;
}

static LsmStatus
open_frame(LsmLayerSource *source, uint64_t position, const uint8_t *frame, size_t len,
		   LsmSlice *encoded)
{
	*encoded = lsm_slice(frame + LSM_FRAME_HEADER, len);
	if (lsm_load32(frame) != len || lsm_load32(frame + 4) != lsm_env_crc(encoded->data, len))
		return damaged(source, position, "a record has a wrong checksum");
	return LSM_OK;
}

LsmStatus
lsm_log_next(LsmLogReader *reader, LsmSlice *encoded)
{
	size_t len = 0;

	*encoded = lsm_slice(NULL, 0);
	LSM_TRY(fill(reader, LSM_FRAME_HEADER));
	if (buffered(reader) == 0)
		return LSM_OK;

	if (buffered(reader) >= LSM_FRAME_HEADER)
		len = lsm_load32(reader->buffer->data + reader->consumed);
	if (len <= MAX_FRAME)
		LSM_TRY(fill(reader, LSM_FRAME_HEADER + len));
	if (len > MAX_FRAME || buffered(reader) < LSM_FRAME_HEADER + len)
		return damaged(reader->source, reader->position, "a record has a wrong length");

	LSM_TRY(open_frame(reader->source, reader->position, reader->buffer->data + reader->consumed,
					   len, encoded));
	reader->consumed += LSM_FRAME_HEADER + len;
	reader->position += LSM_FRAME_HEADER + len;
	return LSM_OK;
}

LsmStatus
lsm_log_next_record(LsmLogReader *reader, LsmRecord *head, LsmSlice *body)
{
	uint64_t position = reader->position;
	LsmSlice encoded;

	LSM_TRY(lsm_log_next(reader, &encoded));
	if (encoded.data == NULL || !lsm_record_decode_head(encoded, head, body))
		return damaged(reader->source, position, "a record is malformed");
	return LSM_OK;
}

LsmStatus
lsm_log_fetch(LsmLayerSource *source, uint64_t position, size_t len, LsmBuffer *buffer,
			  LsmSlice *encoded)
{
	buffer->len = 0;

	uint8_t *frame = lsm_buffer_reserve(buffer, LSM_FRAME_HEADER + len);

	LSM_TRY(source->source.read(&source->source, position, LSM_FRAME_HEADER + len, frame));
	return open_frame(source, position, frame, len, encoded);
}
