/*
 * result.c
 *	  The bodies of RESULT frames.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "src/cql/types/binary.h"
#include "src/wire/execute/result.h"

typedef enum MetadataFlag
{
	ONE_TABLE = 0x01,
	HAS_MORE_PAGES = 0x02,
	NO_METADATA = 0x04
} MetadataFlag;

/* Version 4 has no number for a duration, which goes by the name of its class. */
static const uint16 type_codes[] = {
	[CQL_DURATION] = 0x00, [CQL_ASCII] = 0x01,	 [CQL_BIGINT] = 0x02,	 [CQL_BLOB] = 0x03,
	[CQL_BOOLEAN] = 0x04,  [CQL_COUNTER] = 0x05, [CQL_DECIMAL] = 0x06,	 [CQL_DOUBLE] = 0x07,
	[CQL_FLOAT] = 0x08,	   [CQL_INT] = 0x09,	 [CQL_TIMESTAMP] = 0x0B, [CQL_UUID] = 0x0C,
	[CQL_TEXT] = 0x0D,	   [CQL_VARINT] = 0x0E,	 [CQL_TIMEUUID] = 0x0F,	 [CQL_INET] = 0x10,
	[CQL_DATE] = 0x11,	   [CQL_TIME] = 0x12,	 [CQL_SMALLINT] = 0x13,	 [CQL_TINYINT] = 0x14,
	[CQL_LIST] = 0x20,	   [CQL_MAP] = 0x21,	 [CQL_SET] = 0x22,		 [CQL_TUPLE] = 0x31,
	[CQL_UDT] = 0x30,
};

static void
put_type(StringInfo out, const CqlType *type)
{
	pq_sendint16(out, type_codes[type->kind]);
	if (type->kind == CQL_DURATION)
		wire_put_string(out, "org.apache.cassandra.db.marshal.DurationType");
	if (type->kind == CQL_UDT)
	{
		wire_put_string(out, type->keyspace);
		wire_put_string(out, type->name);
	}
	if (type->kind == CQL_TUPLE || type->kind == CQL_UDT)
		pq_sendint16(out, type->nmembers);
	for (int i = 0; i < type->nmembers; i++)
	{
		if (type->kind == CQL_UDT)
			wire_put_string(out, type->fields[i].name);
		put_type(out, type->members[i]);
	}
}

static void
put_table(StringInfo out, const CqlTable *table)
{
	wire_put_string(out, table ? table->keyspace : "system");
	wire_put_string(out, table ? table->name : "describe");
}

static void
put_columns(StringInfo out, const CqlTable *table, int ncolumns, const CqlResultColumn *columns,
			bool skip)
{
	pq_sendint32(out, skip ? NO_METADATA : ONE_TABLE);
	pq_sendint32(out, ncolumns);
	if (skip)
		return;
	put_table(out, table);
	for (int i = 0; i < ncolumns; i++)
	{
		wire_put_string(out, columns[i].name);
		put_type(out, columns[i].type);
	}
}

static void
begin_rows(CqlSink *sink, int ncolumns, const CqlResultColumn *columns)
{
	WireRows *rows = (WireRows *) sink;

	rows->ncolumns = ncolumns;
	rows->columns = columns;
	pq_sendint32(rows->out, WIRE_ROWS);
	rows->flags_at = rows->out->len;
	put_columns(rows->out, rows->table, ncolumns, columns, rows->skip_metadata);
	rows->count_at = rows->out->len;
	pq_sendint32(rows->out, 0);
}

static void
add_row(CqlSink *sink, const CqlValue **values)
{
	WireRows *rows = (WireRows *) sink;

	for (int i = 0; i < rows->ncolumns; i++)
		cql_encode_with_length(rows->out, rows->columns[i].type, values[i]);
	rows->count++;
	if (rows->out->len - rows->flags_at > WIRE_MAX_RESULT)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("result is larger than %ld MB", WIRE_MAX_RESULT / WIRE_MB),
				errhint("Ask for smaller pages."));
}

WireRows
wire_rows(StringInfo out, const CqlTable *table, bool skip_metadata)
{
	return (WireRows){
		.sink = {begin_rows, add_row}, .out = out, .table = table, .skip_metadata = skip_metadata};
}

/* The paging state is known last, but goes after the flags and the number of columns. */
void
wire_end_rows(WireRows *rows, LsmSlice paging_state)
{
	StringInfo out = rows->out;

	if (rows->columns == NULL)
	{
		pq_sendint32(out, WIRE_VOID);
		return;
	}
	wire_patch_int(out, rows->count_at, rows->count);
	if (paging_state.len == 0)
		return;

	int at = rows->flags_at + 8;
	int size = 4 + (int) paging_state.len;

	enlargeStringInfo(out, size);
	memmove(out->data + at + size, out->data + at, out->len - at);
	out->len += size;
	out->data[rows->flags_at + 3] |= HAS_MORE_PAGES;
	wire_patch_int(out, at, paging_state.len);
	memcpy(out->data + at + 4, paging_state.data, paging_state.len);
}

void
wire_put_signature(StringInfo out, const CqlPlan *plan)
{
	int npartition = plan->partition_markers ? plan->table->npartition : 0;

	pq_sendint32(out, 0);
	pq_sendint32(out, plan->nmarkers);
	pq_sendint32(out, npartition);
	for (int i = 0; i < npartition; i++)
		pq_sendint16(out, plan->partition_markers[i]);
	for (int i = 0; i < plan->nmarkers; i++)
	{
		const CqlMarker *marker = &plan->markers[i];

		put_table(out, marker->table ? marker->table : plan->table);
		wire_put_string(out, marker->name ? marker->name : "");
		put_type(out, marker->type ? marker->type : cql_scalar_type(CQL_BLOB));
	}
	put_columns(out, plan->table, plan->ncolumns, plan->columns, plan->kind != CQL_PLAN_READ);
}

uint32
wire_shape_of(const CqlPlan *plan)
{
	StringInfo signature = makeStringInfo();

	wire_put_signature(signature, plan);
	return hash_bytes((const unsigned char *) signature->data, signature->len);
}
