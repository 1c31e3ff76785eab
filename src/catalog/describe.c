/*
 * describe.c
 *	  Building and checking a WideTable.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/sysattr.h"
#include "catalog/partition.h"
#include "catalog/pg_partitioned_table.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "optimizer/optimizer.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/pg_locale.h"
#include "utils/syscache.h"

#include "src/catalog/describe.h"
#include "src/catalog/missing.h"
#include "src/catalog/options.h"
#include "src/catalog/snapshot.h"
#include "src/compat.h"
#include "src/types/domain.h"

#define BAD_DEFINITION errcode(ERRCODE_INVALID_TABLE_DEFINITION)

static Form_pg_attribute
find_column(Relation rel, const char *option, const char *name)
{
	AttrNumber attnum = get_attnum(RelationGetRelid(rel), name);

	if (attnum <= 0)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("column \"%s\" named in option \"%s\" does not exist", name, option));
	return TupleDescAttr(RelationGetDescr(rel), attnum - 1);
}

static void
add_key_column(WideTable *table, Relation rel, const char *option, const WideKeyName *name)
{
	Form_pg_attribute attribute = find_column(rel, option, name->name);
	WideColumn *column = &table->columns[attribute->attnum - 1];
	Oid collation = attribute->attcollation;
	const WideKeyType *type = wide_key_type(attribute->atttypid);

	if (column->key_index >= 0)
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
				errmsg("column \"%s\" named in option \"%s\" is already in the key", name->name,
					   option));
	if (type == NULL)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("column \"%s\" named in option \"%s\" has type %s, which cannot be in a key",
				   name->name, option, format_type_be(attribute->atttypid)),
			errhint(
				"Keys may be boolean, integers, floats, numeric, text, varchar, bytea, uuid, "
				"date, time, timestamps, inet, enums or wide.timeuuid, and arrays and composite types of those but enums."));
	if (OidIsValid(collation) && !get_collation_isdeterministic(collation))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("column \"%s\" named in option \"%s\" has a nondeterministic collation",
					   name->name, option),
				errdetail("Keys are equal only if their bytes are."));
	if (attribute->attgenerated)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("column \"%s\" named in option \"%s\" is generated", name->name, option),
				errhint("Key a view by the expression instead."));

	column->key_index = table->nkeys;
	table->keys[table->nkeys++] =
		(WideKeyColumn){.attnum = attribute->attnum,
						.base_type = getBaseType(attribute->atttypid),
						.collation = collation,
						.type = type,
						.descending = name->descending,
						.ordered = OidIsValid(collation) ? wide_collation_is_bytewise(collation)
														 : !wide_key_is_enum(type)};
}

static void
add_key(WideTable *table, Relation rel, List *options, const char *option, bool directions)
{
	const char *value = wide_option(options, option);
	ListCell *cell;

	foreach(cell, value != NULL ? wide_parse_columns(option, value, directions) : NIL)
		add_key_column(table, rel, option, lfirst(cell));
}

static void
read_column_options(WideTable *table, Form_pg_attribute attribute)
{
	List *options = GetForeignColumnOptions(table->relid, attribute->attnum);
	WideColumn *column = &table->columns[attribute->attnum - 1];
	const char *name = NameStr(attribute->attname);

	column->is_static = wide_bool_option(options, "static");
	table->has_statics |= column->is_static;
	if (column->is_static && (column->key_index >= 0 || attribute->attgenerated))
		ereport(ERROR, BAD_DEFINITION,
				errmsg("option \"static\" cannot be set on %s column \"%s\"",
					   column->key_index >= 0 ? "key" : "generated", name));
	if (column->is_static && table->nkeys == table->npartition)
		ereport(ERROR, BAD_DEFINITION,
				errmsg("option \"static\" of column \"%s\" needs a clustering key", name),
				errdetail("Without one, a partition has only one row."));

	wide_describe_missing(table, attribute->attnum, wide_option(options, "missing"));

	if (!wide_bool_option(options, "attributes"))
		return;
	if (getBaseType(attribute->atttypid) != JSONBOID)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("column \"%s\" with option \"attributes\" must have type jsonb", name));
	if (table->attributes_column != InvalidAttrNumber)
		ereport(ERROR, BAD_DEFINITION,
				errmsg("option \"attributes\" may be set on only one column"));
	table->attributes_column = attribute->attnum;
}

static void
read_ttl_column(WideTable *table, Relation rel, const char *value)
{
	Form_pg_attribute attribute =
		find_column(rel, "ttl_column", wide_parse_name("ttl_column", value));
	Oid type = getBaseType(attribute->atttypid);

	if (type != TIMESTAMPTZOID && type != INT4OID && type != INT8OID && type != FLOAT8OID &&
		type != NUMERICOID)
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("column \"%s\" named in option \"ttl_column\" has type %s",
				   NameStr(attribute->attname), format_type_be(attribute->atttypid)),
			errhint(
				"Use timestamptz, or integer, bigint, double precision or numeric for epoch seconds."));
	if (table->columns[attribute->attnum - 1].is_static ||
		attribute->attgenerated == ATTRIBUTE_GENERATED_VIRTUAL)
		ereport(ERROR, BAD_DEFINITION,
				errmsg("column \"%s\" named in option \"ttl_column\" is not stored with each row",
					   NameStr(attribute->attname)));
	table->ttl_column = attribute->attnum;
	table->ttl_type = type;
}

/* per_row says that the expression's value is stored with each row. */
static void
mark_read_by(WideTable *table, const char *expression, bool per_row)
{
	Bitmapset *read = NULL;
	bool reads_static = false;

	pull_varattnos(stringToNode(expression), 1, &read);
	for (int i = 0; i < table->natts; i++)
	{
		WideColumn *column = &table->columns[i];

		if (!bms_is_member(i + 1 - FirstLowInvalidHeapAttributeNumber, read) &&
			!bms_is_member(-FirstLowInvalidHeapAttributeNumber, read))
			continue;
		column->constrained = true;
		reads_static |= column->is_static;
		per_row |=
			!column->is_static && (column->key_index < 0 || column->key_index >= table->npartition);
	}
	table->statics_bind_rows |= reads_static && per_row;
}

static void
mark_constrained(WideTable *table, TupleDesc descriptor)
{
	const TupleConstr *constraints = descriptor->constr;

	for (int i = 0; constraints != NULL && i < constraints->num_check; i++)
		mark_read_by(table, constraints->check[i].ccbin, false);
	for (int i = 0; constraints != NULL && i < constraints->num_defval; i++)
		if (TupleDescAttr(descriptor, constraints->defval[i].adnum - 1)->attgenerated)
			mark_read_by(table, constraints->defval[i].adbin, true);
}

/* From the catalog, since a vacuum of the store must not wait for the parent's lock. */
static void
mark_partitioned_by(WideTable *table, Oid parent)
{
	HeapTuple tuple = SearchSysCache1(PARTRELID, ObjectIdGetDatum(parent));

	if (!HeapTupleIsValid(tuple))
		return;

	Form_pg_partitioned_table key = (Form_pg_partitioned_table) GETSTRUCT(tuple);
	Bitmapset *read = NULL;
	bool isnull;
	Datum expressions =
		SysCacheGetAttr(PARTRELID, tuple, Anum_pg_partitioned_table_partexprs, &isnull);

	if (!isnull)
		pull_varattnos(stringToNode(TextDatumGetCString(expressions)), 1, &read);
	for (int i = 0; i < key->partnatts; i++)
		read = bms_add_member(read, key->partattrs.values[i] - FirstLowInvalidHeapAttributeNumber);
	ReleaseSysCache(tuple);

	for (int attnum = 1; attnum <= table->natts; attnum++)
	{
		AttrNumber in_parent = get_attnum(parent, get_attname(table->relid, attnum, false));

		table->columns[attnum - 1].constrained |=
			in_parent > 0 && bms_is_member(in_parent - FirstLowInvalidHeapAttributeNumber, read);
	}
}

WideTable *
wide_describe_table(Relation rel)
{
	TupleDesc descriptor = RelationGetDescr(rel);
	List *options = GetForeignTable(RelationGetRelid(rel))->options;
	WideTable *table = palloc0(sizeof(WideTable));

	table->relid = RelationGetRelid(rel);
	table->natts = descriptor->natts;
	table->columns = palloc(table->natts * sizeof(WideColumn));
	table->keys = palloc(table->natts * sizeof(WideKeyColumn));
	for (int i = 0; i < table->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(descriptor, i);

		table->columns[i] =
			(WideColumn){.dropped = attribute->attisdropped,
						 .key_index = -1,
						 .constrained = attribute->attnotnull || attribute->attgenerated ||
										wide_domain_may_refuse_null(attribute->atttypid)};
		if (!attribute->attisdropped)
			table->columns[i].type = wide_cell_type(attribute);
	}

	add_key(table, rel, options, "partition_key", false);
	table->npartition = table->nkeys;
	if (table->npartition == 0)
		ereport(ERROR, errcode(ERRCODE_FDW_OPTION_NAME_NOT_FOUND),
				errmsg("wide table \"%s\" needs the option \"partition_key\"",
					   RelationGetRelationName(rel)));
	add_key(table, rel, options, "clustering_key", true);
	wide_key_shape(table->keys + table->npartition, table->nkeys - table->npartition,
				   &table->shape);

	for (int i = 0; i < table->natts; i++)
		if (!table->columns[i].dropped)
			read_column_options(table, TupleDescAttr(descriptor, i));
	mark_constrained(table, descriptor);
	foreach_oid(parent, rel->rd_rel->relispartition ? get_partition_ancestors(table->relid) : NIL)
		mark_partitioned_by(table, parent);
	for (int i = 0; i < table->natts; i++)
		table->constrained_statics |= table->columns[i].is_static && table->columns[i].constrained;

	if (wide_option(options, "default_ttl") != NULL)
		table->default_ttl = wide_parse_ttl("default_ttl", wide_option(options, "default_ttl"));
	if (wide_option(options, "ttl_column") != NULL)
		read_ttl_column(table, rel, wide_option(options, "ttl_column"));
	table->ttl_ignore_ancient = wide_bool_option(options, "ttl_ignore_ancient");
	table->altered_by = wide_last_altered_by(table->relid);
	table->strict = wide_is_strict(options);
	table->allow_filtering = wide_bool_option(options, "allow_filtering");
	table->allow_joins = wide_bool_option(options, "allow_joins");
	table->store_relid = wide_table_store(table->relid);
	table->is_view = wide_option(options, "source") != NULL;
	table->feeds = wide_feeds_of(table->relid);
	table->feed = wide_feed_options(table->relid);
	return table;
}
