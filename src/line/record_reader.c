/*
 * record_reader.c
 *	  From the text of a record, which anybody may have written, to the record.
 *
 * No stored byte comes from the text: values pass through their types' input
 * functions, and the key and the record's expiry are worked out anew.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "parser/scansup.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "src/line/record.h"

#define SPACE " \t\r\n"
#define SHOWN_BYTES 40

typedef struct SpecialCell
{
	const char *name;
	uint16 column;
} SpecialCell;

static const SpecialCell special_cells[] = {{WIDE_DUMP_MARKER, WIDE_CELL_MARKER},
											{WIDE_DUMP_BIRTH, WIDE_CELL_BIRTH},
											{WIDE_DUMP_DELETED, WIDE_CELL_DELETED},
											{WIDE_DUMP_DEADLINE, WIDE_CELL_DEADLINE}};

struct WideRecordReader
{
	Relation rel;
	const WideTable *table;
	bool tombstones;  /* are let through */
	FmgrInfo *inputs; /* by attnum - 1 */
	Oid *parameters;
	StringInfoData key;
	int nplaces;
	LsmCell *cells; /* a place for each that there can be, in order */
	int last_index; /* of the last column found; the next is likely to follow it */

	const char *at;
	const char *item; /* where the one being read began */
	bool statics;
	LsmCell stamp;
	LsmCell *column; /* the cell of the last column, or NULL */
	LsmRecord record;
};

WideRecordReader *
wide_record_reader(Relation rel, bool tombstones)
{
	WideRecordReader *reader = palloc0(sizeof(WideRecordReader));
	const WideTable *table = wide_table(rel);

	reader->rel = rel;
	reader->table = table;
	reader->tombstones = tombstones;
	reader->inputs = palloc0(table->natts * sizeof(FmgrInfo));
	reader->parameters = palloc0(table->natts * sizeof(Oid));
	reader->nplaces = 2 * table->natts + (int) lengthof(special_cells);
	reader->cells = palloc(reader->nplaces * sizeof(LsmCell));
	initStringInfo(&reader->key);
	for (int i = 0; i < table->natts; i++)
	{
		Oid function;

		if (table->columns[i].dropped)
			continue;
		getTypeInputInfo(TupleDescAttr(RelationGetDescr(rel), i)->atttypid, &function,
						 &reader->parameters[i]);
		fmgr_info(function, &reader->inputs[i]);
	}
	return reader;
}

int
wide_use_input_settings(void)
{
	static const char *const settings[][2] = {
		{"array_nulls", "on"}, {"lc_monetary", "C"}, {"xmloption", "content"}};
	int level = NewGUCNestLevel();

	for (size_t i = 0; i < lengthof(settings); i++)
		if (strcmp(GetConfigOption(settings[i][0], false, false), settings[i][1]) != 0)
			set_config_option(settings[i][0], settings[i][1], PGC_USERSET, PGC_S_SESSION,
							  GUC_ACTION_SAVE, true, 0, false);
	return level;
}

static int
shown_length(const char *item)
{
	return pg_mbcliplen(item, (int) strcspn(item, SPACE), SHOWN_BYTES);
}

static void
malformed(const WideRecordReader *reader, const char *reason)
{
	const char *item = reader->item;

	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("malformed record for wide table \"%s\"", RelationGetRelationName(reader->rel)),
			*item == '\0' ? errdetail("%s.", reason)
						  : errdetail("%s, at \"%.*s\".", reason, shown_length(item), item));
}

/* False at the end of the text. */
static bool
next_item(WideRecordReader *reader)
{
	reader->item = reader->at += strspn(reader->at, SPACE);
	return *reader->at != '\0';
}

static bool
take(WideRecordReader *reader, char c)
{
	if (*reader->at != c)
		return false;
	reader->at++;
	return true;
}

static bool
take_word(WideRecordReader *reader, const char *word)
{
	size_t length = strcspn(reader->at, SPACE);

	if (length != strlen(word) || pg_strncasecmp(reader->at, word, length) != 0)
		return false;
	reader->at += length;
	return true;
}

/* The opening quote has been taken. */
static char *
read_quoted(WideRecordReader *reader, char quote)
{
	const char *start = reader->at;

	do
	{
		reader->at = strchr(reader->at, quote);
		if (reader->at == NULL)
			malformed(reader, "A quote is not closed");
		reader->at++;
	} while (take(reader, quote));

	char *value = palloc(reader->at - start);
	char *out = value;

	for (const char *in = start; in < reader->at - 1; in += *in == quote ? 2 : 1)
		*out++ = *in;
	*out = '\0';
	return value;
}

static int64
read_instant(WideRecordReader *reader)
{
	char *end;

	errno = 0;

	int64 instant = strtoi64(reader->at, &end, 10);

	if (end == reader->at || errno != 0 ||
		!(IS_VALID_TIMESTAMP(instant) || TIMESTAMP_NOT_FINITE(instant)))
		malformed(reader, "A time is missing or out of range");
	reader->at = end;
	return instant;
}

/* The "@" has been taken. */
static LsmCell
read_stamp(WideRecordReader *reader, LsmCellKind kind)
{
	LsmCell stamp = {.kind = kind, .time = read_instant(reader)};

	stamp.dated = take(reader, '!');
	stamp.expiry = take(reader, '/') ? read_instant(reader) : LSM_NEVER;
	return stamp;
}

static void
read_head(WideRecordReader *reader)
{
	next_item(reader);
	if (!take_word(reader, WIDE_DUMP_VERSION))
	{
		if (!isdigit((unsigned char) *reader->at))
			malformed(reader, "A record must start with its format version");
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("record has unknown format version \"%.*s\"", shown_length(reader->item),
					   reader->item),
				errhint("Install the release of wide_fdw that wrote it, or a later one."));
	}

	next_item(reader);
	reader->statics = take_word(reader, "statics");
	if (!reader->statics && !take_word(reader, "row"))
		malformed(reader, "Expected \"row\" or \"statics\"");
	if (reader->statics && !reader->table->has_statics)
		malformed(reader, "The table has no static columns");

	next_item(reader);
	if (!take(reader, '@'))
		malformed(reader, "Expected the record's write time");
	reader->stamp = read_stamp(reader, LSM_CELL_NULL);
	reader->column = NULL;
	reader->record = (LsmRecord){.time = reader->stamp.time, .cells = reader->cells};
}

static LsmCell *
add_cell(WideRecordReader *reader, int place, uint16 column)
{
	LsmCell *cell = &reader->cells[place];

	if (cell->kind != LSM_CELL_ABSENT)
		malformed(reader, "A cell is given twice");
	*cell = reader->stamp;
	cell->column = column;
	return cell;
}

static void
read_special_cell(WideRecordReader *reader)
{
	for (int i = 0; i < (int) lengthof(special_cells); i++)
		if (take_word(reader, special_cells[i].name))
		{
			uint16 column = special_cells[i].column;

			if (column == WIDE_CELL_MARKER && reader->statics)
				malformed(reader, "Statics have no marker");
			add_cell(reader, column == WIDE_CELL_MARKER ? 0 : reader->table->natts + i, column);
			return;
		}
	malformed(reader, "There is no such kind of cell");
}

static char *
read_name(WideRecordReader *reader)
{
	if (take(reader, '"'))
		return read_quoted(reader, '"');

	int length = (int) strcspn(reader->at, SPACE "='\"");

	if (length == 0)
		malformed(reader, "Expected a column name");
	reader->at += length;
	return downcase_truncate_identifier(reader->item, length, false);
}

static int
find_column(WideRecordReader *reader, const char *name)
{
	const WideTable *table = reader->table;

	for (int tried = 0; tried < table->natts; tried++)
	{
		int index = reader->last_index = (reader->last_index + 1) % table->natts;

		if (!table->columns[index].dropped &&
			strcmp(NameStr(TupleDescAttr(RelationGetDescr(reader->rel), index)->attname), name) ==
				0)
			return index;
	}
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
			errmsg("column \"%s\" of wide table \"%s\" does not exist", name,
				   RelationGetRelationName(reader->rel)));
}

static void
read_column(WideRecordReader *reader, TupleTableSlot *slot)
{
	const WideTable *table = reader->table;
	int index = find_column(reader, read_name(reader));
	const WideColumn *column = &table->columns[index];
	bool in_partition_key = column->key_index >= 0 && column->key_index < table->npartition;

	if (column->is_static != reader->statics && !in_partition_key)
		malformed(reader, reader->statics ? "Statics hold only static columns"
										  : "A row holds no static columns");
	reader->column = add_cell(reader, index + 1, index + 1);
	if (!take(reader, '='))
		return;
	if (!take(reader, '\''))
		malformed(reader, "A value must be in single quotes");
	slot->tts_values[index] = InputFunctionCall(
		&reader->inputs[index], read_quoted(reader, '\''), reader->parameters[index],
		TupleDescAttr(slot->tts_tupleDescriptor, index)->atttypmod);
	slot->tts_isnull[index] = false;
}

static const WideCellType *
type_with_elements(const WideRecordReader *reader)
{
	const WideColumn *column =
		reader->column != NULL ? &reader->table->columns[reader->column->column - 1] : NULL;

	if (column == NULL || column->type.compound == WIDE_NOT_COMPOUND || column->key_index >= 0)
		malformed(reader, "It does not follow a column that has elements");
	return &column->type;
}

static void
read_elements(WideRecordReader *reader, const TupleTableSlot *slot)
{
	const WideCellType *type = type_with_elements(reader);
	int index = reader->column->column - 1;

	if (slot->tts_isnull[index])
		malformed(reader, "A null has no elements");

	WideCompound compound = wide_compound(slot->tts_values[index], type, reader->column);

	if (compound.count == 0)
		malformed(reader, "The value has no elements");
	for (int i = 0; i < compound.count; i++)
	{
		next_item(reader);
		if (!take(reader, '@'))
			malformed(reader, "Expected a write time for each element");
		compound.stamps[i] = read_stamp(reader, LSM_CELL_BYTES);
	}
	wide_compound_set(reader->column, type, compound);
}

static void
read_history(WideRecordReader *reader)
{
	type_with_elements(reader);

	int attnum = reader->column->column;
	LsmCell *cell = add_cell(reader, reader->nplaces - reader->table->natts + attnum - 1,
							 WIDE_CELL_HISTORY + attnum);

	next_item(reader);
	if (!take(reader, '\''))
		malformed(reader, "A history must be in single quotes");

	const char *text = read_quoted(reader, '\'');

	cell->kind = *text != '\0' ? LSM_CELL_BYTES : LSM_CELL_NULL;
	cell->bytes = (const uint8 *) text;
	cell->len = strlen(text);
	cell->expiry = LSM_NEVER;
}

/* Closes the gaps between the cells, and gives them their values. */
static void
gather_cells(WideRecordReader *reader, const TupleTableSlot *slot)
{
	const WideTable *table = reader->table;
	LsmRecord *record = &reader->record;

	for (int place = 0; place < reader->nplaces; place++)
	{
		LsmCell cell = reader->cells[place];
		int index = place - 1;

		if (cell.kind == LSM_CELL_ABSENT)
			continue;
		if (cell.kind == LSM_CELL_NULL && index >= 0 && index < table->natts &&
			!slot->tts_isnull[index])
		{
			const WideColumn *column = &table->columns[index];
			Datum value = slot->tts_values[index];

			if (column->key_index >= 0 &&
				(reader->statics || !wide_key_is_lossy(&table->keys[column->key_index], value)))
				continue;
			wide_cell_set(&cell, &column->type, value);
		}
		record->cells[record->ncells++] = cell;
	}
}

LsmRecord *
wide_record_read(WideRecordReader *reader, const char *line, TupleTableSlot *slot)
{
	const WideTable *table = reader->table;

	ExecClearTuple(slot);
	memset(slot->tts_isnull, true, table->natts);
	memset(reader->cells, 0, reader->nplaces * sizeof(LsmCell));
	reader->at = line;
	read_head(reader);
	while (next_item(reader))
	{
		if (take(reader, '@'))
			reader->stamp = read_stamp(reader, LSM_CELL_NULL);
		else if (*reader->at != '*')
			read_column(reader, slot);
		else if (take_word(reader, WIDE_DUMP_ELEMENTS))
			read_elements(reader, slot);
		else if (take_word(reader, WIDE_DUMP_HISTORY))
			read_history(reader);
		else
			read_special_cell(reader);
	}
	ExecStoreVirtualTuple(slot);

	WideKey key =
		wide_row_key_prefix(reader->rel, table, reader->statics ? table->npartition : table->nkeys,
							slot->tts_values, slot->tts_isnull, &reader->key);

	reader->record.key = key.bytes;
	reader->record.partition_len = key.partition_len;
	gather_cells(reader, slot);
	if (!reader->tombstones && wide_record_lifetime(table, &reader->record) == PG_INT64_MIN)
		malformed(reader, "The record has neither a marker nor a value");
	return &reader->record;
}
