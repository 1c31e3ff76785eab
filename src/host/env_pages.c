/*
 * env_pages.c
 *	  The seam's pages, in shared buffers and WAL.
 *
 * A page has PostgreSQL's standard header, and the engine's bytes lie between
 * it and pd_lower.  The rest is the "hole", which is zeros and is not logged.
 */
#include "postgres.h"

#include "access/rmgr.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "catalog/storage.h"
#include "miscadmin.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "storage/smgr.h"

#include "src/host/aside.h"
#include "src/host/env.h"

StaticAssertDecl(SizeOfPageHeaderData + LSM_PAGE_SIZE <= BLCKSZ, "wide_fdw needs 8 kB blocks");

uint32_t
lsm_env_page_count(LsmEnv *env)
{
	return smgrnblocks(RelationGetSmgr(env->rel), MAIN_FORKNUM);
}

/* The length that the file last had will do for a yes: a truncation forgets it. */
static bool
page_exists(LsmEnv *env, uint32 page)
{
	BlockNumber known = RelationGetSmgr(env->rel)->smgr_cached_nblocks[MAIN_FORKNUM];

	return (known != InvalidBlockNumber && page < known) || page < lsm_env_page_count(env);
}

const uint8_t *
lsm_env_pin(LsmEnv *env, uint32_t page)
{
	if (!page_exists(env, page))
		return NULL;

	ResourceOwner caller = wide_own_briefly();

	env->pinned = ReadBuffer(env->rel, page);
	CurrentResourceOwner = caller;
	LockBuffer(env->pinned, BUFFER_LOCK_SHARE);
	return (const uint8_t *) BufferGetPage(env->pinned) + SizeOfPageHeaderData;
}

void
lsm_env_unpin(LsmEnv *env)
{
	ResourceOwner caller = wide_own_briefly();

	UnlockReleaseBuffer(env->pinned);
	CurrentResourceOwner = caller;
}

static Buffer
blank_buffer(Relation rel, BlockNumber page)
{
	return ReadBufferExtended(rel, MAIN_FORKNUM, page, RBM_ZERO_AND_LOCK, NULL);
}

/* A locked buffer for a page whose old contents are of no interest. */
static Buffer
buffer_to_replace(LsmEnv *env, uint32 page)
{
	Buffer buffer = InvalidBuffer;

	if (!page_exists(env, page))
	{
		LockRelationForExtension(env->rel, ExclusiveLock);
		for (uint32 count = lsm_env_page_count(env); count <= page; count++)
		{
			if (BufferIsValid(buffer))
				UnlockReleaseBuffer(buffer);
			buffer = blank_buffer(env->rel, P_NEW);
		}
		UnlockRelationForExtension(env->rel, ExclusiveLock);
	}
	return BufferIsValid(buffer) ? buffer : blank_buffer(env->rel, page);
}

void
lsm_env_write(LsmEnv *env, uint32_t page, const void *data, size_t len)
{
	ResourceOwner caller = wide_own_briefly();
	Buffer buffer = buffer_to_replace(env, page);
	Page contents = BufferGetPage(buffer);

	START_CRIT_SECTION();
	PageInit(contents, BLCKSZ, 0);
	memcpy((char *) contents + SizeOfPageHeaderData, data, len);
	((PageHeader) contents)->pd_lower = SizeOfPageHeaderData + len;
	MarkBufferDirty(buffer);
	if (RelationNeedsWAL(env->rel))
		log_newpage_buffer(buffer, true);
	END_CRIT_SECTION();
	UnlockReleaseBuffer(buffer);
	CurrentResourceOwner = caller;
}

/* A part of a page, as a generic WAL record names it before giving its bytes. */
typedef struct Fragment
{
	OffsetNumber offset;
	OffsetNumber length;
} Fragment;

/*
 * GenericXLogFinish() would copy the page twice and compare it byte by byte to
 * find what we know, at several times the cost of a small append.
 */
static void
log_fragments(Buffer buffer, Fragment *fragments, int count)
{
	Page page = BufferGetPage(buffer);

	XLogBeginInsert();
	XLogRegisterBuffer(0, buffer, REGBUF_STANDARD);
	for (int i = 0; i < count; i++)
	{
		XLogRegisterBufData(0, (char *) &fragments[i], sizeof(Fragment));
		XLogRegisterBufData(0, (char *) page + fragments[i].offset, fragments[i].length);
	}

	XLogRecPtr lsn = XLogInsert(RM_GENERIC_ID, 0);

	PageSetLSN(page, lsn);
}

void
lsm_env_patch(LsmEnv *env, uint32_t page, const void *head, size_t head_len, size_t offset,
			  const void *data, size_t len)
{
	ResourceOwner caller = wide_own_briefly();
	Buffer buffer = ReadBuffer(env->rel, page);
	PageHeader header = (PageHeader) BufferGetPage(buffer);
	Fragment fragments[] = {
		{offsetof(PageHeaderData, pd_lower), sizeof(header->pd_lower)},
		{SizeOfPageHeaderData, head_len},
		{SizeOfPageHeaderData + offset, len},
	};

	LockBuffer(buffer, BUFFER_LOCK_EXCLUSIVE);
	START_CRIT_SECTION();
	memcpy((char *) header + fragments[1].offset, head, head_len);
	memcpy((char *) header + fragments[2].offset, data, len);
	header->pd_lower = fragments[2].offset + len;
	MarkBufferDirty(buffer);
	if (RelationNeedsWAL(env->rel))
		log_fragments(buffer, fragments, lengthof(fragments));
	END_CRIT_SECTION();
	UnlockReleaseBuffer(buffer);
	CurrentResourceOwner = caller;
}

typedef struct Cut
{
	LsmEnv *env;
	uint32 npages;
} Cut;

static void
cut_if_alone(void *arg)
{
	const Cut *cut = arg;
	LsmEnv *env = cut->env;

	if (!ConditionalLockRelation(env->rel, AccessExclusiveLock))
		return;

	/* No crash may bring back a manifest that names the pages. */
	lsm_env_pin(env, 0);

	XLogRecPtr manifest_lsn = BufferGetLSNAtomic(env->pinned);

	lsm_env_unpin(env);
	XLogFlush(manifest_lsn);
	RelationTruncate(env->rel, cut->npages);
}

/* A standby keeps the lock until it is sent the end of the (sub)transaction that took it. */
void
lsm_env_truncate(LsmEnv *env, uint32_t npages)
{
	Cut cut = {env, npages};

	wide_run_aside(cut_if_alone, &cut);
	XLogFlush(XactLastRecEnd);
}
