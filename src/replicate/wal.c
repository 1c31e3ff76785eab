/*
 * wal.c
 *	  Logging an INSERT or a TRUNCATE of a store, for logical decoding alone.
 *
 * Decoding understands only a heap's records, and a resource manager of our own
 * would need preloading.  So these are a heap's records, which replay finds
 * nothing to do for.
 */
#include "postgres.h"

#include "access/heapam_xlog.h"
#include "access/htup_details.h"
#include "access/xact.h"
#include "access/xlog.h"
#include "access/xloginsert.h"
#include "miscadmin.h"
#include "storage/bufpage.h"

#include "src/compat.h"
#include "src/replicate/wal.h"

static HeapTuple
form_row(Relation store, const char *tag, const char *body, int length)
{
	Size tag_length = strlen(tag);
	text *value = palloc(VARHDRSZ + tag_length + length);

	SET_VARSIZE(value, VARHDRSZ + tag_length + length);
	memcpy(VARDATA(value), tag, tag_length); /* NOLINT(bugprone-not-null-terminated-result) */
	memcpy(VARDATA(value) + tag_length, body, length);

	HeapTuple row =
		heap_form_tuple(RelationGetDescr(store), &(Datum){PointerGetDatum(value)}, &(bool){false});

	pfree(value);
	return row;
}

/*
 * The record is as a heap's first insert into a page after a checkpoint: it has the
 * row, for decoding, and an image of the page, which is all that replay looks at.
 * The page is the root of the free space map, which a store never uses, and the
 * image is that of an empty map: a page header.
 */
void
wide_log_insert(Relation store, const char *tag, const char *text, int length)
{
	static PGAlignedBlock empty;
	HeapTuple row = form_row(store, tag, text, length);
	xl_heap_insert insert = {.offnum = FirstOffsetNumber, .flags = XLH_INSERT_CONTAINS_NEW_TUPLE};
	xl_heap_header header = {.t_infomask2 = row->t_data->t_infomask2,
							 .t_infomask = row->t_data->t_infomask,
							 .t_hoff = row->t_data->t_hoff};

	Assert(length <= WIDE_MAX_LOGGED_TEXT);
	if (PageIsNew(empty.data))
		PageInit(empty.data, BLCKSZ, 0);
	GetCurrentTransactionId();

	XLogBeginInsert();
	XLogRegisterData((char *) &insert, SizeOfHeapInsert);
	XLogRegisterBlock(0, &store->rd_locator, FSM_FORKNUM, 0, empty.data,
					  REGBUF_FORCE_IMAGE | REGBUF_STANDARD | REGBUF_KEEP_DATA);
	XLogRegisterBufData(0, (char *) &header, SizeOfHeapHeader);
	XLogRegisterBufData(0, (char *) row->t_data + SizeofHeapTupleHeader,
						(int) (row->t_len - SizeofHeapTupleHeader));
	XLogSetRecordFlags(XLOG_INCLUDE_ORIGIN);
	XLogInsert(RM_HEAP_ID, XLOG_HEAP_INSERT);
	heap_freetuple(row);
}

/* For a heap too, this record serves only decoding. */
void
wide_log_truncate(Relation store)
{
	xl_heap_truncate truncate = {.dbId = MyDatabaseId, .nrelids = 1};
	Oid relid = RelationGetRelid(store);

	GetCurrentTransactionId();
	XLogBeginInsert();
	XLogRegisterData((char *) &truncate, SizeOfHeapTruncate);
	XLogRegisterData((char *) &relid, sizeof(Oid));
	XLogSetRecordFlags(XLOG_INCLUDE_ORIGIN);
	XLogInsert(RM_HEAP_ID, XLOG_HEAP_TRUNCATE);
}
