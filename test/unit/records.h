/*
 * records.h
 *	  Random records, comparing them, and runs of them in memory.
 */
#ifndef RECORDS_H
#define RECORDS_H

#include "fake_env.h"
#include "storage/run/run.h"

/* Random numbers or strings of one of the kinds that the codecs tell apart. */
typedef struct Series
{
	LsmCellKind kind;
	int style;
	int bits;
	uint64_t scale;
	uint64_t latest;
} Series;

extern Series random_series(LsmCellKind kind);
extern LsmSlice series_bytes(Series *series, LsmArena *arena);

/* Sets a cell's kind and value. */
extern void series_cell(Series *series, LsmArena *arena, LsmCell *cell);

typedef struct RecordList
{
	LsmShape shape;
	int count;
	LsmRecord *records; /* in key order, and versions newest first */
} RecordList;

/* Of a shape and with habits that are drawn at random too. */
extern RecordList random_records(LsmArena *arena, int count);

/* With one column of text, which earns a symbol table and may then change its habits. */
extern RecordList random_texts(LsmArena *arena, int count);

/* Checks that a record is well formed, and touches all that it points to. */
extern void check_form(const LsmRecord *record);

/* Checks what a cursor or scan gave for a record under a projection. */
extern void check_cells(const LsmRecord *found, const LsmRecord *expected,
						LsmProjection projection);

typedef struct MemoryRun
{
	LsmSource source;
	LsmSink sink;
	LsmBuffer bytes;
	LsmRunRoot root;
	uint64_t origin; /* of the bytes within the run */
	uint64_t floor;	 /* a read below it fails the test */
	int complaints;
} MemoryRun;

extern MemoryRun *memory_run(LsmArena *arena);
extern MemoryRun *memory_run_of(LsmArena *arena, const RecordList *list);

/* Reads every version in a range, and checks its form. */
extern LsmStatus walk_run(MemoryRun *run, LsmCursorOptions options);

#endif /* RECORDS_H */
