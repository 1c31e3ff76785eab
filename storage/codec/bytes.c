/*
 * bytes.c
 *	  The slow path of a growing buffer.
 */
#include "storage/codec/bytes.h"

void
lsm_buffer_grow(LsmBuffer *buffer, size_t more)
{
	size_t capacity = LSM_MAX(LSM_MAX(buffer->capacity * 2, 64), buffer->len + more + 1);
	uint8_t *data = lsm_env_alloc(buffer->arena, capacity);

	if (buffer->data != NULL)
	{
		memcpy(data, buffer->data, buffer->len);
		lsm_env_free(buffer->data);
	}
	buffer->data = data;
	buffer->capacity = capacity;
}
