/*
 * record.c
 *	  Encoding, decoding and copying single records.
 *
 *	head:	key length (2), partition length (2), key, kind | EXPIRES (1),
 *			xid (varint), cid (varint), expiry (8, with EXPIRES)
 *	body:	time (8), number of cells (varint), cells
 *	cell:	column (varint), kind | flags (1), time (8, with OWN_TIME),
 *			expiry (8, with OWN_EXPIRY), value
 *	value:	nothing, a zigzag varint, a double (8), a varint length and bytes, or
 *			if it is borrowed its length and its place (varints)
 */
#include "storage/record/record.h"

#define RECORD_EXPIRES 0x80

#define CELL_KIND 0x07
#define CELL_DATED 0x08
#define CELL_OWN_TIME 0x10
#define CELL_OWN_EXPIRY 0x20

static size_t
value_bytes(const LsmRecord *record)
{
	size_t size = 0;

	for (int i = 0; i < record->ncells; i++)
		if (record->cells[i].kind == LSM_CELL_BYTES)
			size += record->cells[i].len;
	return size;
}

size_t
lsm_record_bound(const LsmRecord *record)
{
	return LSM_RECORD_OVERHEAD(record->ncells) + record->key.len + value_bytes(record);
}

static uint8_t *
store_word(uint8_t *to, int64_t word)
{
	lsm_store64(to, (uint64_t) word);
	return to + 8;
}

static uint8_t *
store_bytes(uint8_t *to, const uint8_t *bytes, size_t len)
{
	if (len > 0)
		memcpy(to, bytes, len);
	return to + len;
}

static uint8_t *
encode_cell(uint8_t *to, const LsmCell *cell, const LsmRecord *record)
{
	bool own_time = cell->time != record->time;
	bool own_expiry = cell->expiry != record->expiry;

	to = lsm_store_varint(to, cell->column);
	*to++ = cell->kind | (cell->dated ? CELL_DATED : 0) | (own_time ? CELL_OWN_TIME : 0) |
			(own_expiry ? CELL_OWN_EXPIRY : 0);
	if (own_time)
		to = store_word(to, cell->time);
	if (own_expiry)
		to = store_word(to, cell->expiry);

	switch (cell->kind)
	{
		case LSM_CELL_INT:
			return lsm_store_varint(to, lsm_zigzag(cell->word));
		case LSM_CELL_FLOAT:
			return store_word(to, cell->word);
		case LSM_CELL_BYTES:
			return store_bytes(lsm_store_varint(to, cell->len), cell->bytes, cell->len);
		case LSM_CELL_BORROWED:
			return lsm_store_varint(lsm_store_varint(to, cell->len), (uint64_t) cell->word);
		default:
			return to;
	}
}

uint8_t *
lsm_record_encode(uint8_t *to, const LsmRecord *record)
{
	bool expires = record->expiry != LSM_NEVER;

	lsm_store32(to, (uint32_t) record->key.len | record->partition_len << 16);
	to = store_bytes(to + 4, record->key.data, record->key.len);
	*to++ = (uint8_t) (record->kind | (expires ? RECORD_EXPIRES : 0));
	to = lsm_store_varint(to, record->xid);
	to = lsm_store_varint(to, record->cid);
	if (expires)
		to = store_word(to, record->expiry);

	to = store_word(to, record->time);
	to = lsm_store_varint(to, (uint64_t) record->ncells);
	for (int i = 0; i < record->ncells; i++)
		to = encode_cell(to, &record->cells[i], record);
	return to;
}

bool
lsm_record_decode_head(LsmSlice encoded, LsmRecord *record, LsmSlice *body)
{
	LsmReader reader = lsm_reader(encoded);
	uint32_t lengths = lsm_get32(&reader);

	record->key = lsm_get_bytes(&reader, lengths & 0xffff);
	record->partition_len = lengths >> 16;

	uint8_t tag = lsm_get_byte(&reader);

	if ((tag & ~RECORD_EXPIRES) > LSM_DELETE_RANGE)
		return false;
	record->kind = tag & ~RECORD_EXPIRES;
	record->xid = lsm_get_varint(&reader);
	record->cid = (uint32_t) lsm_get_varint(&reader);
	record->expiry = (tag & RECORD_EXPIRES) ? (int64_t) lsm_get64(&reader) : LSM_NEVER;
	*body = lsm_slice(reader.at, lsm_remaining(&reader));

	return !reader.failed && record->key.len <= LSM_MAX_KEY_SIZE &&
		   record->partition_len >= LSM_TOKEN_SIZE && record->partition_len <= record->key.len;
}

static inline bool
decode_cell(LsmReader *reader, const LsmRecord *record, LsmCell *cell)
{
	uint64_t column = lsm_get_varint(reader);
	uint8_t tag = lsm_get_byte(reader);

	cell->column = (uint16_t) column;
	cell->kind = tag & CELL_KIND;
	cell->dated = (tag & CELL_DATED) != 0;
	cell->time = (tag & CELL_OWN_TIME) ? (int64_t) lsm_get64(reader) : record->time;
	cell->expiry = (tag & CELL_OWN_EXPIRY) ? (int64_t) lsm_get64(reader) : record->expiry;
	cell->len = 0;
	cell->word = 0;

	if (cell->kind == LSM_CELL_INT)
		cell->word = lsm_unzigzag(lsm_get_varint(reader));
	else if (cell->kind == LSM_CELL_FLOAT)
		cell->word = (int64_t) lsm_get64(reader);
	else if (cell->kind == LSM_CELL_BYTES)
	{
		LsmSlice value = lsm_get_slice(reader);

		cell->bytes = value.data;
		cell->len = (uint32_t) value.len;
	}
	else if (cell->kind == LSM_CELL_BORROWED)
	{
		cell->len = (uint32_t) lsm_get_varint(reader);
		cell->word = (int64_t) lsm_get_varint(reader);
	}
	else if (cell->kind != LSM_CELL_NULL)
		return false;
	return !reader->failed && column <= UINT16_MAX;
}

bool
lsm_record_survey(const LsmRecord *head, LsmSlice body, LsmSurvey *survey)
{
	LsmReader reader = lsm_reader(body);
	LsmRecord record = {.time = (int64_t) lsm_get64(&reader), .expiry = head->expiry};
	uint64_t ncells = lsm_get_varint(&reader);

	*survey = (LsmSurvey){.latest = INT64_MIN};
	for (uint64_t i = 0; i < ncells; i++)
	{
		LsmCell cell;

		if (!decode_cell(&reader, &record, &cell))
			return false;
		survey->latest = LSM_MAX(survey->latest, cell.time);
		if (cell.kind == LSM_CELL_BORROWED)
			survey->borrowed += cell.len;
		else if (i == 0 && cell.kind == LSM_CELL_BYTES)
			survey->first = lsm_slice(cell.bytes, cell.len);
	}
	return !reader.failed &&
		   (head->kind != LSM_DELETE_RANGE || survey->first.len <= LSM_MAX_KEY_SIZE);
}

/* Lays out the projection's cells at to, from the record's own. */
static void
project(LsmRecord *record, const LsmProjection *projection, LsmCell *to)
{
	const LsmCell *cell = record->cells;
	const LsmCell *end = cell + record->ncells;

	for (int i = 0; i < projection->ncolumns; i++)
	{
		uint16_t column = projection->columns[i];

		while (cell < end && cell->column < column)
			cell++;
		if (cell < end && cell->column == column)
			to[i] = *cell;
		else
			to[i] = (LsmCell){.column = column, .kind = LSM_CELL_ABSENT, .expiry = LSM_NEVER};
	}
	record->cells = to;
	record->ncells = projection->ncolumns;
}

bool
lsm_record_decode_body(LsmSlice body, const LsmProjection *projection, LsmBuffer *space,
					   LsmRecord *record)
{
	LsmReader reader = lsm_reader(body);

	record->time = (int64_t) lsm_get64(&reader);

	uint64_t ncells = lsm_get_varint(&reader);

	if (reader.failed || ncells > LSM_MAX_CELLS)
		return false;

	LsmCell *cells = (LsmCell *) lsm_buffer_reserve(
		space, (ncells + (size_t) projection->ncolumns) * sizeof(LsmCell));

	for (uint64_t i = 0; i < ncells; i++)
		if (!decode_cell(&reader, record, &cells[i]) ||
			(i > 0 && cells[i].column <= cells[i - 1].column))
			return false;

	record->cells = cells;
	record->ncells = (int) ncells;
	if (projection->columns != NULL)
		project(record, projection, cells + ncells);
	return lsm_remaining(&reader) == 0;
}

LsmRecord *
lsm_record_copy(LsmArena *arena, const LsmRecord *record)
{
	size_t fixed = sizeof(LsmRecord) + (size_t) record->ncells * sizeof(LsmCell);
	LsmRecord *copy = lsm_env_alloc(arena, fixed + record->key.len + value_bytes(record));
	uint8_t *to = (uint8_t *) copy + fixed;

	*copy = *record;
	copy->cells = (LsmCell *) (copy + 1);
	copy->key.data = to;
	to = store_bytes(to, record->key.data, record->key.len);

	for (int i = 0; i < record->ncells; i++)
	{
		const LsmCell *cell = &record->cells[i];

		copy->cells[i] = *cell;
		if (cell->kind == LSM_CELL_BYTES)
		{
			copy->cells[i].bytes = to;
			to = store_bytes(to, cell->bytes, cell->len);
		}
	}
	return copy;
}
