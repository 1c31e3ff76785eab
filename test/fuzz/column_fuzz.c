/*
 * column_fuzz.c
 *	  A block's column, and so every kind of vector, read in three orders that must agree.
 *
 *	  input := varint nrows - 1, slice symbol table, column
 */
#include "storage/run/column.h"
#include "stored.h"

static void
sample_coded(LsmBuffer *input, int nrows)
{
	Series text = {.kind = LSM_CELL_BYTES, .style = 5, .bits = 1};
	LsmStringList list = lsm_string_list(input->arena);
	LsmEncoder *encoder = lsm_env_alloc(input->arena, sizeof(*encoder));
	LsmBuffer table = {.arena = input->arena};
	uint64_t starts[LSM_MAX_INTS];

	lsm_words_push(&list.ends, 0);
	for (int i = 0; i < nrows; i++)
		lsm_string_list_add(&list, series_bytes(&text, input->arena));

	uint8_t *end = lsm_buffer_reserve(&list.bytes, LSM_MAX_SYMBOL_LEN);
	uint16_t *codes = lsm_env_alloc(input->arena, list.bytes.len * sizeof(uint16_t));
	LsmTexts texts = {end - list.bytes.len, lsm_words(&list.ends), nrows};

	lsm_encoder_train(encoder, texts, input->arena);
	lsm_encode(encoder, texts, codes, starts);
	lsm_symbols_put(&table, encoder);
	lsm_put_slice(input, lsm_buffer_slice(&table));

	/* Bytes, all present, all valued, none dated; no dictionary, coded. */
	lsm_put_bytes(input, (uint8_t[]){LSM_CELL_BYTES, 1, 1, 0, 0, 11}, 6);
	lsm_ints_put(input, starts, nrows + 1, NULL);
	lsm_put_varint(input, LSM_MIN(list.bytes.len, 120));
	lsm_put_varint(input, starts[nrows]);
	lsm_put_byte(input, (uint8_t) encoder->width);
	lsm_codes_put(input, codes, starts[nrows], encoder->width);
}

static void
sample(LsmBuffer *input)
{
	int nrows = random_between(1, one_in(8) ? LSM_BLOCK_ROWS : 80);

	lsm_put_varint(input, (uint64_t) nrows - 1);
	if (one_in(8))
	{
		sample_coded(input, nrows);
		return;
	}

	RecordList list = random_records(input->arena, nrows);
	LsmColumnWriter *writer = lsm_column_writer(input->arena, 0);

	for (int row = 0; row < nrows; row++)
	{
		const LsmRecord *record = &list.records[row];

		if (record->ncells > 0 && lsm_column_accepts(writer, record->cells))
			lsm_column_add(writer, record, record->cells, row, row / 20);
	}
	lsm_put_varint(input, 0);
	lsm_column_put(input, writer, nrows, NULL);
}

STORED_FUZZER(sample, 8192)

static uint64_t
digest(LsmColumn *column, int row)
{
	LsmCell cell;

	if (!lsm_column_get(column, row, 0, &cell))
		return 0;
	if (cell.kind != LSM_CELL_ABSENT)
		lsm_column_get_time(column, row, 0, &cell);

	uint64_t sum = cell.kind + 3 * (uint64_t) cell.time + 5 * (uint64_t) cell.expiry;

	if (cell.kind != LSM_CELL_BYTES)
		return sum + (uint64_t) cell.word;
	return cell.len == 0 ? sum : sum + cell.len + cell.bytes[0] + cell.bytes[cell.len - 1];
}

static void
read_column(LsmArena *arena, LsmReader in)
{
	int nrows = (int) (lsm_get_varint(&in) % LSM_BLOCK_ROWS) + 1;
	LsmSlice table = stored_copy(arena, lsm_get_slice(&in), LSM_SLACK);
	LsmSlice bytes = stored_copy(arena, lsm_get_bytes(&in, lsm_remaining(&in)), LSM_SLACK);
	LsmSymbols symbols;
	LsmColumn column;
	uint64_t digests[LSM_BLOCK_ROWS];

	if (!lsm_column_open(&column, 0, bytes, nrows, arena))
		return;
	if (column.kind == LSM_CELL_BYTES && column.strings.code_width > 0)
	{
		if (!lsm_symbols_open(&symbols, table) || symbols.width != column.strings.code_width)
			return;
		column.strings.symbols = &symbols;
	}
	for (int row = 0; row < nrows; row++)
		digests[row] = digest(&column, row);
	for (int row = nrows - 1; row >= 0; row--)
		CHECK(digest(&column, row) == digests[row]);
	for (int i = 0; i < 16; i++)
		CHECK(digest(&column, i * 389 % nrows) == digests[i * 389 % nrows]);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	LsmArena *arena = fake_arena();

	read_column(arena, lsm_reader(lsm_slice(data, size)));
	lsm_env_arena_destroy(arena);
	return 0;
}
