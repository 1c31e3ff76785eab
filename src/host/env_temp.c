/*
 * env_temp.c
 *	  The seam's temporary files.
 *
 * Any nested statement may be the one that makes a batch spill, so a file is
 * the top transaction's.  It is closed with its arena, or when that transaction
 * ends, since the memory of a failed statement may outlast it.
 */
#include "postgres.h"

#include "commands/tablespace.h"
#include "lib/ilist.h"
#include "storage/fd.h"
#include "utils/wait_event.h"

#include "src/host/env.h"

struct LsmTemp
{
	File file; /* -1 once it is closed */
	dlist_node link;
	MemoryContextCallback on_reset;
};

static dlist_head open_files = DLIST_STATIC_INIT(open_files);

void
lsm_env_temp_close(LsmTemp *temp)
{
	File file = temp->file;

	if (file < 0)
		return;
	temp->file = -1;
	dlist_delete(&temp->link);
	FileClose(file);
}

static void
close_with_arena(void *temp)
{
	lsm_env_temp_close(temp);
}

void
wide_close_temp_files(void)
{
	while (!dlist_is_empty(&open_files))
		lsm_env_temp_close(dlist_head_element(LsmTemp, link, &open_files));
}

LsmTemp *
lsm_env_temp(LsmArena *arena)
{
	LsmTemp *temp = lsm_env_alloc(arena, sizeof(*temp));
	ResourceOwner caller = CurrentResourceOwner;

	PrepareTempTablespaces();
	CurrentResourceOwner = TopTransactionResourceOwner;
	temp->file = OpenTemporaryFile(false);
	CurrentResourceOwner = caller;

	dlist_push_head(&open_files, &temp->link);
	temp->on_reset = (MemoryContextCallback){.func = close_with_arena, .arg = temp};
	MemoryContextRegisterResetCallback((MemoryContext) arena, &temp->on_reset);
	return temp;
}

void
lsm_env_temp_write(LsmTemp *temp, uint64_t offset, const void *data, size_t len)
{
	if (FileWrite(temp->file, unconstify(void *, data), (int) len, (off_t) offset,
				  WAIT_EVENT_BUFFILE_WRITE) != (int) len)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not write to file \"%s\": %m", FilePathName(temp->file)));
}

void
lsm_env_temp_read(LsmTemp *temp, uint64_t offset, void *data, size_t len)
{
	if (FileRead(temp->file, data, (int) len, (off_t) offset, WAIT_EVENT_BUFFILE_READ) != (int) len)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read from file \"%s\": %m", FilePathName(temp->file)));
}
