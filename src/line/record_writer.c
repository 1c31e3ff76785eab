/*
 * record_writer.c
 *	  From a stored record to its text.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"

#include "src/line/record.h"

struct WideRecordWriter
{
	const WideTable *table;
	char **names; /* by attnum - 1, and quoted where they must be */
	FmgrInfo *outputs;
	TupleTableSlot *slot;
};

static void
append_quoted(StringInfo out, const char *value, char quote)
{
	const char *next;

	appendStringInfoChar(out, quote);
	for (; (next = strchr(value, quote)) != NULL; value = next + 1)
	{
		appendBinaryStringInfo(out, value, (int) (next + 1 - value));
		appendStringInfoChar(out, quote);
	}
	appendStringInfoString(out, value);
	appendStringInfoChar(out, quote);
}

/* Not quote_identifier(), which follows a setting and the server's keywords. */
static char *
quote_name(const char *name)
{
	StringInfoData quoted;

	if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '\0')
		return pstrdup(name);
	initStringInfo(&quoted);
	append_quoted(&quoted, name, '"');
	return quoted.data;
}

WideRecordWriter *
wide_record_writer(Relation rel)
{
	WideRecordWriter *writer = palloc(sizeof(WideRecordWriter));
	TupleDesc descriptor = CreateTupleDescCopy(RelationGetDescr(rel));

	writer->table = wide_table(rel);
	writer->names = palloc0(descriptor->natts * sizeof(char *));
	writer->outputs = palloc0(descriptor->natts * sizeof(FmgrInfo));
	writer->slot = MakeSingleTupleTableSlot(descriptor, &TTSOpsVirtual);
	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);
		Oid function;
		bool varlena;

		if (attribute->attisdropped)
			continue;
		getTypeOutputInfo(attribute->atttypid, &function, &varlena);
		fmgr_info(function, &writer->outputs[i]);
		writer->names[i] = quote_name(NameStr(attribute->attname));
	}
	return writer;
}

int
wide_use_output_settings(void)
{
	static const char *const settings[][2] = {
		{"DateStyle", "ISO"},		 {"IntervalStyle", "postgres"},	  {"TimeZone", "UTC0"},
		{"extra_float_digits", "3"}, {"bytea_output", "hex"},		  {"lc_monetary", "C"},
		{"search_path", ""},		 {"quote_all_identifiers", "off"}};
	int level = NewGUCNestLevel();

	for (size_t i = 0; i < lengthof(settings); i++)
		set_config_option(settings[i][0], settings[i][1], PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_SAVE, true, 0, false);
	return level;
}

static void
append_integer(StringInfo out, char prefix, int64 value)
{
	char digits[MAXINT8LEN + 1];

	appendStringInfoChar(out, prefix);
	appendBinaryStringInfo(out, digits, pg_lltoa(value, digits));
}

static void
append_stamp(StringInfo out, const LsmCell *cell)
{
	appendStringInfoChar(out, ' ');
	append_integer(out, '@', cell->time);
	if (cell->dated)
		appendStringInfoChar(out, '!');
	if (cell->expiry != LSM_NEVER)
		append_integer(out, '/', cell->expiry);
}

static void
append_column(WideRecordWriter *writer, int index, StringInfo out)
{
	const TupleTableSlot *slot = writer->slot;

	appendStringInfoChar(out, ' ');
	appendStringInfoString(out, writer->names[index]);
	if (slot->tts_isnull[index])
		return;
	appendStringInfoChar(out, '=');
	append_quoted(out, OutputFunctionCall(&writer->outputs[index], slot->tts_values[index]), '\'');
}

static const char *
cell_name(const WideRecordWriter *writer, int column)
{
	switch (column)
	{
		case WIDE_CELL_MARKER:
			return WIDE_DUMP_MARKER;
		case WIDE_CELL_BIRTH:
			return WIDE_DUMP_BIRTH;
		case WIDE_CELL_DELETED:
			return WIDE_DUMP_DELETED;
		case WIDE_CELL_DEADLINE:
			return WIDE_DUMP_DEADLINE;
		default:
			return column <= writer->table->natts ? writer->names[column - 1] : NULL;
	}
}

/* stamp is the last one written, which holds until the next. */
static void
append_cell(WideRecordWriter *writer, const LsmCell *cell, LsmCell *stamp, StringInfo out)
{
	const char *name = cell_name(writer, cell->column);

	if (name == NULL)
		return;
	if (cell->time != stamp->time || cell->dated != stamp->dated || cell->expiry != stamp->expiry)
	{
		*stamp = *cell;
		append_stamp(out, stamp);
	}
	if (cell->column == WIDE_CELL_MARKER || cell->column > writer->table->natts)
		appendStringInfo(out, " %s", name);
	else
		append_column(writer, cell->column - 1, out);
}

static void
append_elements(const WideRecordWriter *writer, const LsmRecord *record, const LsmCell *cell,
				int64 now, StringInfo out)
{
	if (cell->column == WIDE_CELL_MARKER || cell->column > writer->table->natts ||
		writer->names[cell->column - 1] == NULL)
		return;

	const WideCellType *type = &writer->table->columns[cell->column - 1].type;
	const LsmCell *history = type->compound != WIDE_NOT_COMPOUND
								 ? wide_record_cell(record, WIDE_CELL_HISTORY + cell->column)
								 : NULL;

	if (wide_cell_is_stamped(cell, type))
	{
		WideCompound compound = wide_compound_get(cell, type, now);

		appendStringInfoString(out, " " WIDE_DUMP_ELEMENTS);
		for (int i = 0; i < compound.count; i++)
			append_stamp(out, &compound.stamps[i]);
	}
	if (history == NULL)
		return;
	appendStringInfoString(out, " " WIDE_DUMP_HISTORY " ");
	append_quoted(out,
				  history->kind == LSM_CELL_BYTES
					  ? pnstrdup((const char *) history->bytes, history->len)
					  : "",
				  '\'');
}

static void
append_record(WideRecordWriter *writer, const LsmRecord *record, int64 now, bool new_marker,
			  StringInfo out)
{
	const WideTable *table = writer->table;
	bool statics = wide_is_statics(table, wide_record_key(record));
	LsmCell stamp = {.column = WIDE_CELL_MARKER, .time = record->time, .expiry = record->expiry};

	wide_record_to_slot_at(table, record, NULL, now, writer->slot);
	appendStringInfoString(out, statics ? WIDE_DUMP_VERSION " statics" : WIDE_DUMP_VERSION " row");
	append_stamp(out, &stamp);
	for (int i = 0; i < (statics ? table->npartition : table->nkeys); i++)
		if (wide_record_cell(record, table->keys[i].attnum) == NULL)
			append_column(writer, table->keys[i].attnum - 1, out);
	if (new_marker)
		appendStringInfoString(out, " " WIDE_DUMP_MARKER);
	for (int i = 0; i < record->ncells; i++)
	{
		if (!new_marker || record->cells[i].column != WIDE_CELL_MARKER)
			append_cell(writer, &record->cells[i], &stamp, out);
		append_elements(writer, record, &record->cells[i], now, out);
	}
}

bool
wide_record_write(WideRecordWriter *writer, const LsmRecord *record, int64 now, StringInfo out)
{
	bool statics = wide_is_statics(writer->table, wide_record_key(record));
	int64 lifetime = wide_record_lifetime(writer->table, record);

	if (statics && lifetime == PG_INT64_MIN)
		return false;

	/* A row that lives by the cell of a dropped column gets a marker in its place. */
	append_record(writer, record, now, !statics && lifetime < record->expiry, out);
	return true;
}

void
wide_version_write(WideRecordWriter *writer, const LsmRecord *record, StringInfo out)
{
	if (record->kind != LSM_PUT || !wide_record_write(writer, record, PG_INT64_MIN, out))
		append_record(writer, record, PG_INT64_MIN, false, out);
}
