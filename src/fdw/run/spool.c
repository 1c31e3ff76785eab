/*
 * spool.c
 *	  Keys by offset.  The newest are in memory, and what outgrows work_mem is in a temporary file.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/buffile.h"

#include "src/compat.h"
#include "src/fdw/run/spool.h"

typedef struct KeyHeader
{
	uint32 len;
	uint32 partition_len;
} KeyHeader;

struct WideSpool
{
	MemoryContext context;
	ResourceOwner owner;
	BufFile *file;
	uint64 spilled; /* bytes in the file */
	StringInfoData tail;
	StringInfoData read_back;
};

WideSpool *
wide_spool_begin(ResourceOwner owner)
{
	WideSpool *spool = palloc0(sizeof(WideSpool));

	spool->context = CurrentMemoryContext;
	spool->owner = owner;
	initStringInfo(&spool->tail);
	initStringInfo(&spool->read_back);
	return spool;
}

void
wide_spool_end(WideSpool *spool)
{
	if (spool->file != NULL)
		BufFileClose(spool->file);
}

uint64
wide_spool_size(const WideSpool *spool)
{
	return spool->spilled + spool->tail.len;
}

static void
seek_file(WideSpool *spool, uint64 offset)
{
	if (BufFileSeek(spool->file, 0, (off_t) offset, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not seek in the temporary file of row keys: %m"));
}

static void
spill(WideSpool *spool)
{
	MemoryContext caller = MemoryContextSwitchTo(spool->context);
	ResourceOwner owner = CurrentResourceOwner;

	CurrentResourceOwner = spool->owner;
	if (spool->file == NULL)
		spool->file = BufFileCreateTemp(false);
	CurrentResourceOwner = owner;

	seek_file(spool, spool->spilled);
	BufFileWrite(spool->file, spool->tail.data, spool->tail.len);
	spool->spilled += spool->tail.len;
	resetStringInfo(&spool->tail);
	MemoryContextSwitchTo(caller);
}

uint64
wide_spool_add(WideSpool *spool, WideKey key)
{
	KeyHeader header = {key.bytes.len, key.partition_len};
	uint64 offset = wide_spool_size(spool);

	if ((Size) spool->tail.len >= Min((Size) work_mem * 1024, MaxAllocSize / 2))
		spill(spool);
	enlargeStringInfo(&spool->tail, (int) (sizeof(header) + key.bytes.len));
	appendBinaryStringInfo(&spool->tail, (const char *) &header, sizeof(header));
	appendBinaryStringInfo(&spool->tail, (const char *) key.bytes.data, (int) key.bytes.len);
	return offset;
}

/* NULL unless the bytes are all in the file, or all in memory, as an entry's are. */
static const char *
read_bytes(WideSpool *spool, uint64 offset, Size len)
{
	if (offset >= spool->spilled)
		return offset + len <= wide_spool_size(spool) ? spool->tail.data + (offset - spool->spilled)
													  : NULL;
	if (offset + len > spool->spilled || len > LSM_MAX_KEY_SIZE)
		return NULL;
	enlargeStringInfo(&spool->read_back, (int) len);
	seek_file(spool, offset);
	BufFileReadExact(spool->file, spool->read_back.data, len);
	return spool->read_back.data;
}

bool
wide_spool_get(WideSpool *spool, uint64 offset, WideKey *key)
{
	KeyHeader header;
	const char *bytes = read_bytes(spool, offset, sizeof(header));

	if (bytes == NULL)
		return false;
	memcpy(&header, bytes, sizeof(header));
	bytes = read_bytes(spool, offset + sizeof(header), header.len);
	*key = (WideKey){{(const uint8 *) bytes, header.len}, header.partition_len};
	return bytes != NULL;
}
