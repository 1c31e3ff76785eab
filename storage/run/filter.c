/*
 * filter.c
 *	  A blocked Bloom filter over a run's tokens.
 *
 * The filter is an array of 64-byte parts.  A token's bits all lie in one of
 * them, so a query reads and checks no more than that.
 */
#include "storage/run/filter.h"

#include "storage/run/cache.h"

#define LINE_SIZE 64
#define LINE_BITS ((uint64_t) (LINE_SIZE - LSM_CRC_SIZE) * 8)

/* Twelve bits a token, for about one false positive in two hundred. */
#define TOKENS_PER_LINE 40
#define PROBES 7

#define CHUNK_TOKENS 1000
#define LINES_PER_READ 64

/* A filter up to this long is cached, whole. */
#define SMALL_FILTER 4096

struct LsmTokenChunk
{
	LsmTokenChunk *next;
	int count;
	uint64_t tokens[CHUNK_TOKENS];
};

/* The tokens of a run that compaction cut share their high bits, so they are mixed again. */
static inline uint64_t
remix(uint64_t hash)
{
	return (hash ^ (hash >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t
scale_down(uint64_t hash, uint64_t range)
{
	return ((hash >> 32) * range) >> 32;
}

void
lsm_filter_add(LsmFilterWriter *writer, uint64_t token)
{
	LsmTokenChunk *chunk = writer->chunks;

	if (chunk != NULL && chunk->tokens[chunk->count - 1] == token)
		return;
	if (chunk == NULL || chunk->count == CHUNK_TOKENS)
	{
		chunk = lsm_env_alloc(writer->arena, sizeof(*chunk));
		chunk->next = writer->chunks;
		chunk->count = 0;
		writer->chunks = chunk;
	}
	chunk->tokens[chunk->count++] = token;
	writer->ntokens++;
}

static void
set_bits(uint8_t *lines, uint64_t nlines, uint64_t token)
{
	uint64_t hash = remix(token);
	uint8_t *line = lines + scale_down(hash, nlines) * LINE_SIZE;

	for (int i = 0; i < PROBES; i++)
	{
		hash = remix(hash);

		uint64_t bit = scale_down(hash, LINE_BITS);

		line[bit / 8] |= (uint8_t) (1 << (bit % 8));
	}
}

LsmStatus
lsm_filter_finish(LsmFilterWriter *writer, LsmOutput *output, LsmRunRoot *root)
{
	uint64_t nlines = writer->ntokens / TOKENS_PER_LINE + 1;
	uint8_t *lines = lsm_alloc_zero(writer->arena, nlines * LINE_SIZE);

	for (const LsmTokenChunk *chunk = writer->chunks; chunk != NULL; chunk = chunk->next)
	{
		lsm_env_check();
		for (int i = 0; i < chunk->count; i++)
			set_bits(lines, nlines, chunk->tokens[i]);
	}
	for (uint8_t *line = lines; line < lines + nlines * LINE_SIZE; line += LINE_SIZE)
		lsm_store32(line + LINE_SIZE - LSM_CRC_SIZE, lsm_env_crc(line, LINE_SIZE - LSM_CRC_SIZE));

	root->filter_offset = output->size;
	root->filter_len = nlines * LINE_SIZE;
	return lsm_output_write(output, lsm_slice(lines, root->filter_len));
}

static LsmStatus
check_extent(LsmSource *source, const LsmRunRoot *root)
{
	if (root->filter_len == 0 || root->filter_len % LINE_SIZE != 0 ||
		root->filter_offset > root->size || root->filter_len > root->size - root->filter_offset)
		return source->damaged(source, root->filter_offset, "filter lies outside its run");
	return LSM_OK;
}

static LsmStatus
read_lines(LsmSource *source, uint64_t offset, size_t len, uint8_t *lines)
{
	LSM_TRY(source->read(source, offset, len, lines));
	for (size_t at = 0; at < len; at += LINE_SIZE)
		if (!lsm_is_sealed(lines + at, LINE_SIZE))
			return source->damaged(source, offset + at, "checksum mismatch in filter");
	return LSM_OK;
}

static LsmStatus
fetch_line(LsmSource *source, const LsmRunRoot *root, uint64_t place, uint8_t *line)
{
	LsmSlice whole = lsm_cache_find(source, LSM_CACHED_FILTER, 0);
	uint8_t lines[SMALL_FILTER];

	if (whole.data == NULL || whole.len != root->filter_len)
	{
		if (root->filter_len > SMALL_FILTER ||
			!lsm_cache_admits(source, LSM_CACHED_FILTER, root->filter_len))
			return read_lines(source, root->filter_offset + place, LINE_SIZE, line);
		whole = lsm_slice(lines, root->filter_len);
		LSM_TRY(read_lines(source, root->filter_offset, whole.len, lines));
		lsm_cache_keep(source, LSM_CACHED_FILTER, 0, whole);
	}
	memcpy(line, whole.data + place, LINE_SIZE);
	return LSM_OK;
}

LsmStatus
lsm_run_may_hold(LsmSource *source, const LsmRunRoot *root, uint64_t token, bool *maybe)
{
	uint64_t hash = remix(token);
	uint64_t place = scale_down(hash, root->filter_len / LINE_SIZE) * LINE_SIZE;
	uint8_t line[LINE_SIZE];

	LSM_TRY(check_extent(source, root));
	LSM_TRY(fetch_line(source, root, place, line));
	*maybe = true;
	for (int i = 0; i < PROBES && *maybe; i++)
	{
		hash = remix(hash);

		uint64_t bit = scale_down(hash, LINE_BITS);

		*maybe = (line[bit / 8] >> (bit % 8)) & 1;
	}
	return LSM_OK;
}

LsmStatus
lsm_run_check_filter(LsmSource *source, const LsmRunRoot *root)
{
	uint8_t lines[LINES_PER_READ * LINE_SIZE];

	LSM_TRY(check_extent(source, root));
	for (uint64_t at = 0; at < root->filter_len; at += sizeof(lines))
	{
		lsm_env_check();
		LSM_TRY(read_lines(source, root->filter_offset + at,
						   LSM_MIN(sizeof(lines), root->filter_len - at), lines));
	}
	return LSM_OK;
}
