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

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/indexing.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_class.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/syscache.h"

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

void
wide_set_missing(Oid relid, AttrNumber attnum, const char *option)
{
	bool present = wide_get_missing(relid, attnum) != NULL;

	if (option == NULL && !present)
		return;

	Relation catalog = table_open(AttributeRelationId, RowExclusiveLock);
	HeapTuple tuple = SearchSysCacheCopy2(ATTNUM, ObjectIdGetDatum(relid), Int16GetDatum(attnum));
	DefElem *change = makeDefElem("missing", NULL, -1);
	int column = Anum_pg_attribute_attfdwoptions;
	bool isnull;
	Datum array = heap_getattr(tuple, column, RelationGetDescr(catalog), &isnull);

	change->defaction = DEFELEM_DROP;
	if (option != NULL)
	{
		change->arg = (Node *) makeString(pstrdup(option));
		change->defaction = present ? DEFELEM_SET : DEFELEM_ADD;
	}
	array = transformGenericOptions(AttributeRelationId, isnull ? (Datum) 0 : array,
									list_make1(change), InvalidOid);
	isnull = array == (Datum) 0;
	tuple =
		heap_modify_tuple_by_cols(tuple, RelationGetDescr(catalog), 1, &column, &array, &isnull);
	CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
	table_close(catalog, RowExclusiveLock);
	CommandCounterIncrement();
}

TransactionId
wide_last_altered_by(Oid relid)
{
	HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for relation %u", relid);

	TransactionId xid = HeapTupleHeaderGetXmin(tuple->t_data);

	ReleaseSysCache(tuple);
	return xid;
}

/* A relation's number of columns as a snapshot sees it, or -1 if it does not see the relation. */
static int
natts_in_snapshot(Oid relid, Snapshot snapshot)
{
	Relation catalog = table_open(RelationRelationId, AccessShareLock);
	ScanKeyData key;

	ScanKeyInit(&key, Anum_pg_class_oid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(relid));

	SysScanDesc scan = systable_beginscan(catalog, ClassOidIndexId, true, snapshot, 1, &key);
	HeapTuple tuple = systable_getnext(scan);
	int natts = tuple != NULL ? ((Form_pg_class) GETSTRUCT(tuple))->relnatts : -1;

	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return natts;
}

int
wide_columns_in_snapshot(const WideTable *table, Snapshot snapshot)
{
	if (TransactionIdPrecedes(table->altered_by, snapshot->xmin))
		return table->natts;

	int natts = natts_in_snapshot(table->relid, snapshot);

	return natts >= 0 ? natts : table->natts;
}

void
wide_check_store_in_snapshot(Relation rel, const WideTable *table, Snapshot snapshot)
{
	if (!TransactionIdPrecedes(table->altered_by, snapshot->xmin) &&
		natts_in_snapshot(table->store_relid, snapshot) < 0 &&
		natts_in_snapshot(table->relid, snapshot) >= 0)
		ereport(
			ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access to wide table \"%s\"", RelationGetRelationName(rel)),
			errdetail("Its rows were rewritten after the snapshot was taken."));
}
