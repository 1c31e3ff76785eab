/*
 * missing.c
 *	  The option "missing".
 *
 *	option := "computed" | "i" decimal | "f" decimal | "x" hex
 *
 * It has a cell's word or bytes, and not the value's text, which renaming an
 * enum's label or changing a setting would make unreadable.  Since no type's
 * input function checks those bytes, only the extension may set the option.
 */
#include "postgres.h"

#include "foreign/foreign.h"
#include "utils/builtins.h"

#include "src/catalog/missing.h"
#include "src/catalog/options.h"

/* A row of pg_attribute must fit in a page. */
#define MAX_VALUE_SIZE 2000

char *
wide_missing_option(const LsmCell *cell)
{
	if (cell->kind != LSM_CELL_BYTES)
		return psprintf("%c%lld", cell->kind == LSM_CELL_INT ? 'i' : 'f', (long long) cell->word);
	if (cell->len > MAX_VALUE_SIZE)
		return NULL;

	char *option = palloc0(2 * (Size) cell->len + 2);

	option[0] = 'x';
	hex_encode((const char *) cell->bytes, cell->len, option + 1);
	return option;
}

static LsmCell
parse_cell(AttrNumber attnum, const char *option)
{
	LsmCell cell = {.column = attnum, .expiry = LSM_NEVER};

	if (option[0] == 'i' || option[0] == 'f')
	{
		cell.kind = option[0] == 'i' ? LSM_CELL_INT : LSM_CELL_FLOAT;
		cell.word = pg_strtoint64(option + 1);
	}
	else if (option[0] == 'x')
	{
		char *bytes = palloc(strlen(option));

		cell.kind = LSM_CELL_BYTES;
		cell.len = hex_decode(option + 1, strlen(option + 1), bytes);
		cell.bytes = (const uint8 *) bytes;
	}
	else
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid value for option \"%s\": \"%s\"", "missing", option));
	return cell;
}

void
wide_describe_missing(WideTable *table, AttrNumber attnum, const char *option)
{
	WideColumn *column = &table->columns[attnum - 1];

	if (option == NULL)
		return;
	table->has_filled = column->filled = true;
	if (strcmp(option, WIDE_MISSING_COMPUTED) == 0)
		return;
	column->missing = parse_cell(attnum, option);
	table->nmissing += wide_column_may_be_missing(column);
}

const char *
wide_get_missing(Oid relid, AttrNumber attnum)
{
	return wide_option(GetForeignColumnOptions(relid, attnum), "missing");
}
