/*
 * fake_file.c
 *	  The fake's files: pages, locks and claims.
 *
 * A page is poisoned unless it is pinned, so that ASan sees a pointer into it
 * that outlives the pin.  Each write saves what it replaces, for a crash.
 */
#include <sanitizer/asan_interface.h>
#include <stdlib.h>
#include <string.h>

#include "fake_env.h"

/* Beyond this the disk is full. */
#define MAX_PAGES (1 << 16)

struct FakeUndo
{
	FakeUndo *next;
	uint32_t page;
	uint8_t *image; /* NULL if the page was all zeros */
};

static LsmEnv *files;

/* What a page holds that the file grew past but nobody wrote. */
static uint8_t zero_page[LSM_PAGE_SIZE];

/* A copy of an image, not yet poisoned. */
static uint8_t *
copy_image(const uint8_t *image)
{
	uint8_t *copy = calloc(1, LSM_PAGE_SIZE);

	CHECK(copy != NULL);
	if (image != NULL)
	{
		ASAN_UNPOISON_MEMORY_REGION(image, LSM_PAGE_SIZE);
		memcpy(copy, image, LSM_PAGE_SIZE);
		ASAN_POISON_MEMORY_REGION(image, LSM_PAGE_SIZE);
	}
	return copy;
}

static void
grow(LsmEnv *env, uint32_t npages)
{
	if (npages > env->capacity)
	{
		env->capacity = npages * 2;

		uint8_t **pages = realloc((void *) env->pages, env->capacity * sizeof(uint8_t *));

		CHECK(pages != NULL);
		env->pages = pages;
	}
	while (env->npages < npages)
		env->pages[env->npages++] = NULL;
}

static void
install(LsmEnv *env, uint32_t page, uint8_t *image)
{
	FakeUndo *undo = malloc(sizeof(*undo));

	CHECK(undo != NULL);
	grow(env, page + 1);
	*undo = (FakeUndo){env->undo, page, env->pages[page]};
	env->undo = undo;
	env->nundo++;
	env->pages[page] = image;
	ASAN_POISON_MEMORY_REGION(image, LSM_PAGE_SIZE);
}

LsmEnv *
fake_file_create(void)
{
	LsmEnv *env = calloc(1, sizeof(*env));

	CHECK(env != NULL);
	env->next = files;
	return files = env;
}

LsmEnv *
fake_file_copy(const LsmEnv *env)
{
	LsmEnv *copy = fake_file_create();

	grow(copy, env->npages);
	for (uint32_t page = 0; page < env->npages; page++)
		if (env->pages[page] != NULL)
			install(copy, page, copy_image(env->pages[page]));
	fake_file_sync(copy);
	return copy;
}

static void
shrink(LsmEnv *env, uint32_t npages)
{
	fake_file_sync(env);
	while (env->npages > npages)
		free(env->pages[--env->npages]);
}

void
fake_file_destroy(LsmEnv *env)
{
	LsmEnv **link = &files;

	while (*link != env)
		link = &(*link)->next;
	*link = env->next;
	shrink(env, 0);
	free((void *) env->pages);
	free(env);
}

/* The file keeps its length, as one that was extended before its pages were logged does. */
void
fake_file_crash(LsmEnv *env, int lost)
{
	for (int i = 0; env->undo != NULL; i++)
	{
		FakeUndo *undo = env->undo;

		if (i < lost)
		{
			free(env->pages[undo->page]);
			env->pages[undo->page] = undo->image;
		}
		else
			free(undo->image);
		env->undo = undo->next;
		free(undo);
	}
	env->nundo = 0;
}

void
fake_file_sync(LsmEnv *env)
{
	fake_file_crash(env, 0);
}

void
fake_file_flip(LsmEnv *env, uint32_t page, size_t offset, uint8_t bits)
{
	uint8_t *image = copy_image(env->pages[page]);

	image[offset] ^= bits;
	install(env, page, image);
	fake_file_sync(env);
}

bool
fake_files_release(void)
{
	bool held = fake_process->pinned != NULL;

	if (held)
		lsm_env_unpin(NULL);
	for (LsmEnv *env = files; env != NULL; env = env->next)
	{
		for (int lock = 0; lock < LENGTH(env->locks); lock++)
			if (env->locks[lock] == fake_process)
			{
				env->locks[lock] = NULL;
				held = true;
			}
		for (int i = env->nclaims - 1; i >= 0; i--)
			if (env->claims[i].owner == fake_process)
			{
				env->claims[i] = env->claims[--env->nclaims];
				held = true;
			}
	}
	return held;
}

/* ---- Pages ---- */

uint32_t
lsm_env_page_count(LsmEnv *env)
{
	fake_call();
	return env->npages;
}

const uint8_t *
lsm_env_pin(LsmEnv *env, uint32_t page)
{
	fake_call();
	if (page >= env->npages)
		return NULL;
	fake_process->pinned = env->pages[page] != NULL ? env->pages[page] : zero_page;
	ASAN_UNPOISON_MEMORY_REGION(fake_process->pinned, LSM_PAGE_SIZE);
	return fake_process->pinned;
}

void
lsm_env_unpin(LsmEnv *env)
{
	CHECK(fake_process->pinned != NULL);
	ASAN_POISON_MEMORY_REGION(fake_process->pinned, LSM_PAGE_SIZE);
	fake_process->pinned = NULL;
}

void
lsm_env_write(LsmEnv *env, uint32_t page, const void *data, size_t len)
{
	fake_call();
	CHECK(len <= LSM_PAGE_SIZE);
	if (page >= MAX_PAGES)
		fake_fail();
	install(env, page, memcpy(copy_image(NULL), data, len));
}

void
lsm_env_patch(LsmEnv *env, uint32_t page, const void *head, size_t head_len, size_t offset,
			  const void *data, size_t len)
{
	fake_call();
	CHECK(page < env->npages && env->pages[page] != NULL);
	CHECK(head_len <= offset && offset + len <= LSM_PAGE_SIZE);

	uint8_t *image = copy_image(env->pages[page]);

	memcpy(image, head, head_len);
	if (len > 0)
		memcpy(image + offset, data, len);
	install(env, page, image);
}

void
lsm_env_truncate(LsmEnv *env, uint32_t npages)
{
	fake_call();
	if (!env->refuses_truncation)
		shrink(env, npages);
}

/* ---- Locks and claims ---- */

bool
lsm_env_lock(LsmEnv *env, LsmLock lock, bool wait)
{
	lsm_env_check();
	for (int later = (int) lock; later < LENGTH(env->locks); later++)
		CHECK(env->locks[later] != fake_process);
	while (env->locks[lock] != NULL)
	{
		if (!wait)
			return false;
		CHECK(fake_pause != NULL);
		fake_pause(FAKE_AWAITS_LOCK);
	}
	env->locks[lock] = fake_process;
	return true;
}

void
lsm_env_unlock(LsmEnv *env, LsmLock lock)
{
	CHECK(env->locks[lock] == fake_process);
	env->locks[lock] = NULL;
}

static int
find_claim(const LsmEnv *env, uint64_t id)
{
	int i = env->nclaims - 1;

	while (i >= 0 && env->claims[i].id != id)
		i--;
	return i;
}

void
lsm_env_claim(LsmEnv *env, uint64_t id)
{
	fake_call();
	CHECK(env->nclaims < FAKE_MAX_CLAIMS && find_claim(env, id) < 0);
	env->claims[env->nclaims++] = (FakeClaim){id, fake_process};
}

void
lsm_env_unclaim(LsmEnv *env, uint64_t id)
{
	fake_call();

	int i = find_claim(env, id);

	CHECK(i >= 0 && env->claims[i].owner == fake_process);
	env->claims[i] = env->claims[--env->nclaims];
}

bool
lsm_env_is_claimed(LsmEnv *env, uint64_t id)
{
	fake_call();
	return find_claim(env, id) >= 0;
}
