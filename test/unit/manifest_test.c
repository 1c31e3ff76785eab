/*
 * manifest_test.c
 *	  The manifest's bytes, and how releases with other features get on with them.
 */
#include "fake_env.h"
#include "storage/file/handle.h"

#define BYTES(array) lsm_slice(array, sizeof(array))

/* Bits that no release has given out. */
#define LATER_BIT 55
#define LATER_BITS 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x40

/* clang-format off */
#define COUNTERS_AND_LABEL 9, 1, 2, 3, 4, 2, 'h', 'i'
#define ONE_RUN \
	1, 8, LSM_RUN, 5, 6, 7, 10, 1, 20, 21, \
	31, 32, 33, 34, 35, 36, \
	41, 42, 43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59
/* clang-format on */

static const uint8_t format_1[] = {COUNTERS_AND_LABEL, ONE_RUN};

static const LsmOptions options = {.log_size = 65536, .piece_size = 65536};

static bool
is_format_1(LsmManifest *manifest)
{
	LsmBuffer body = {.arena = manifest->arena};

	return lsm_manifest_encode(manifest, &body) == LSM_PLAIN_FORMAT &&
		   body.len == sizeof(format_1) && memcmp(body.data, format_1, body.len) == 0;
}

static void
test_format_1(void)
{
	LsmManifest manifest = {.arena = fake_arena()};
	LsmUnknownFeature unknown;

	CHECK_OK(lsm_manifest_decode(BYTES(format_1), LSM_PLAIN_FORMAT, &manifest, &unknown));

	const LsmRunRoot *root = &manifest.layers->root;
	const LsmSummary *run = &manifest.layers->summary;

	CHECK(root->size == 31 && root->index_offset == 32 && root->index_len == 33);
	CHECK(root->index_depth == 34 && root->filter_offset == 35 && root->filter_len == 36);
	CHECK(run->records == 41 && run->tombstones == 42 && run->superseded == 43);
	CHECK(run->partitions == 44 && run->min_token == 45 && run->max_token == 46);
	CHECK(run->bare_keys == 47 && run->min_clustering.high == 48 && run->min_clustering.low == 49);
	CHECK(run->max_clustering.high == 50 && run->max_clustering.low == 51);
	CHECK(run->min_xid == 52 && run->max_xid == 53 && run->max_time == 54 && run->max_dated == 55);
	CHECK(run->first_expiry == 56 && run->third_expiry == 57 && run->last_expiry == 58);
	CHECK(run->end_of_life == 59);
	CHECK(is_format_1(&manifest));
	lsm_env_arena_destroy(manifest.arena);
}

static void
test_unknown_ignorable(void)
{
	static const uint8_t later[] = {
		0, LATER_BITS, COUNTERS_AND_LABEL, 99, 3, 'a', 'b', 'c', 0, ONE_RUN, 98, 1, 7, 99, 0, 0};
	LsmArena *arena = fake_arena();
	LsmUnknownFeature unknown;
	LsmManifest manifest = {.arena = arena};

	CHECK_OK(lsm_manifest_decode(BYTES(later), LSM_FEATURES_FORMAT, &manifest, &unknown));
	CHECK(is_format_1(&manifest));
	for (size_t len = 0; len < sizeof(later); len++)
	{
		manifest = (LsmManifest){.arena = arena};
		CHECK(lsm_manifest_decode(lsm_slice(later, len), LSM_FEATURES_FORMAT, &manifest,
								  &unknown) == LSM_CORRUPT);
	}
	lsm_env_arena_destroy(arena);
}

/* What follows the names may be laid out in any way. */
static void
test_unknown_required(void)
{
	static const uint8_t later[] = {LATER_BITS, 0, 4, 'n', 'e', 'w', 0xff, 0xff};
	LsmManifest manifest = {0};
	LsmUnknownFeature unknown;

	CHECK(lsm_manifest_decode(BYTES(later), LSM_FEATURES_FORMAT, &manifest, &unknown) ==
		  LSM_WRONG_FORMAT);
	CHECK(unknown.bit == LATER_BIT && strcmp(unknown.name, "new?") == 0);
}

static void
test_fields(void)
{
	static const LsmField fields[] = {{1, 3, 0}, {200, 5, sizeof(uint64_t)}, {0}};
	uint64_t written[2] = {one_in(2) ? 0 : random_word(), random_word() >> random_below(64)};
	uint64_t read[2] = {0};
	LsmBuffer body = {.arena = fake_arena()};
	LsmFeatures features = {0};

	lsm_fields_add_features(fields, written, &features);
	CHECK(lsm_features_have(features, 3) == (written[0] != 0));
	CHECK(lsm_features_have(features, 5) == (written[1] != 0));
	lsm_fields_encode(fields, written, &body);

	LsmReader reader = lsm_reader(lsm_buffer_slice(&body));

	lsm_fields_decode(fields, read, &reader);
	CHECK(!reader.failed && lsm_remaining(&reader) == 0);
	CHECK(read[0] == written[0] && read[1] == written[1]);
	lsm_env_arena_destroy(body.arena);
}

static void
test_known_features(void)
{
#define LIST(constant, bit, required, name) constant,
	static const LsmFeature features[] = {LSM_FEATURES(LIST) LSM_MAX_FEATURES};
	LsmArena *arena = fake_arena();
	LsmEnv *env = fake_file_create();
	Lsm *writer = lsm_open(env, arena, &options);
	Lsm *reader = lsm_open(env, arena, &options);

	for (const LsmFeature *feature = features; *feature != LSM_MAX_FEATURES; feature++)
	{
		CHECK(!lsm_has_feature(reader, *feature));
		CHECK_OK(lsm_use_feature(writer, *feature));
		CHECK_OK(lsm_use_feature(reader, *feature));
		CHECK(lsm_has_feature(reader, *feature));
		CHECK(reader->manifest.version == writer->manifest.version);
	}
	fake_file_destroy(env);
	lsm_env_arena_destroy(arena);
}

static LsmStatus
require_later_feature(Lsm *db, LsmManifest *draft, void *arg)
{
	draft->features.required |= UINT64_C(1) << LATER_BIT;
	return LSM_OK;
}

static void
test_open_handle(void)
{
	LsmArena *arena = fake_arena();
	LsmEnv *env = fake_file_create();
	Lsm *later = lsm_open(env, arena, &options);
	Lsm *db = lsm_open(env, arena, &options);
	LsmSlice label;

	CHECK_OK(lsm_set_label(db, BYTES(format_1)));
	CHECK_OK(lsm_edit(later, require_later_feature, NULL));
	CHECK(lsm_get_label(db, arena, &label) == LSM_WRONG_FORMAT);
	CHECK(lsm_set_label(db, BYTES(format_1)) == LSM_WRONG_FORMAT);
	CHECK(strstr(lsm_last_error(db), "requires feature 55") != NULL);
	fake_file_destroy(env);
	lsm_env_arena_destroy(arena);
}

int
main(void)
{
	static const Test tests[] = {
		{"format 1 keeps its bytes", test_format_1, 1},
		{"an unknown ignorable feature is dropped", test_unknown_ignorable, 1},
		{"an unknown required feature is named", test_unknown_required, 1},
		{"fields are stored unless they are 0", test_fields, 200},
		{"each feature is taken once, when it is used", test_known_features, 1},
		{"an open handle refuses a feature that it lacks", test_open_handle, 1},
	};

	return run_tests(tests, LENGTH(tests));
}
