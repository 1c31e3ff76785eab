/*
 * record.h
 *	  The text of a record, as a dump has it.  docs/format.md gives the grammar.
 */
#ifndef WIDE_LINE_RECORD_H
#define WIDE_LINE_RECORD_H

#include "fmgr.h"

#include "src/row/row.h"

#define WIDE_DUMP_VERSION "1"

/* The words for cells that have no column. */
#define WIDE_DUMP_MARKER "*marker"
#define WIDE_DUMP_BIRTH "*birth"
#define WIDE_DUMP_DELETED "*deleted"
#define WIDE_DUMP_DEADLINE "*deadline"

/* Those that add to the column before them. */
#define WIDE_DUMP_ELEMENTS "*elements"
#define WIDE_DUMP_HISTORY "*history"

/* ---- record_writer.c ---- */

typedef struct WideRecordWriter WideRecordWriter;

/* Lives in the current memory context, and does not need the table to stay open. */
extern WideRecordWriter *wide_record_writer(Relation rel);

/* Makes types print alike in any session.  Undo it with AtEOXact_GUC(). */
extern int wide_use_output_settings(void);

/* Appends a complete record that lives now.  False, with nothing appended, if no column is left. */
extern bool wide_record_write(WideRecordWriter *writer, const LsmRecord *record, int64 now,
							  StringInfo out);

/* Appends any version as it was written.  A tombstone has neither a marker nor a value. */
extern void wide_version_write(WideRecordWriter *writer, const LsmRecord *record, StringInfo out);

/* ---- record_reader.c ---- */

typedef struct WideRecordReader WideRecordReader;

/* Lives in the current memory context.  The table must stay open.  A dump has no tombstones. */
extern WideRecordReader *wide_record_reader(Relation rel, bool tombstones);

/* The few settings that change how such output is read. */
extern int wide_use_input_settings(void);

/*
 * Parses any text at all into a record and, in a slot, its values; both are good
 * until the next call, and while the current memory context is.  The caller
 * checks the constraints and then calls wide_finish_record().
 */
extern LsmRecord *wide_record_read(WideRecordReader *reader, const char *line,
								   TupleTableSlot *slot);

#endif /* WIDE_LINE_RECORD_H */
