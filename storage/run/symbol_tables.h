/*
 * symbol_tables.h
 *	  The symbol tables of a run's columns.
 *
 * A column's first blocks are compressed with LZ4 and kept as a sample.  If the
 * run grows long enough, a table is learnt from them, and each later block uses
 * it if that is smaller.  The tables end the run, since its front may be given
 * away.
 */
#ifndef LSM_RUN_SYMBOL_TABLES_H
#define LSM_RUN_SYMBOL_TABLES_H

#include "storage/codec/symbols.h"
#include "storage/run/stream.h"

/* The first columns of a run to hold text are the ones that may have a table. */
#define LSM_MAX_LEXICONS 16

/* ---- Writing ---- */

/* One column's sample, and the table that is learnt from it. */
typedef struct LsmLexicon LsmLexicon;

/* One starts as {.arena = arena}. */
typedef struct LsmLexiconWriter
{
	LsmArena *arena;
	int count;
	LsmLexicon *lexicons[LSM_MAX_LEXICONS];
	LsmBuffer codes;
} LsmLexiconWriter;

typedef struct LsmCoded
{
	const uint16_t *codes;
	int width;
} LsmCoded;

/* Codes a block's strings as lsm_encode() does, if the column has a table and that pays. */
extern bool lsm_lexicon_encode(LsmLexiconWriter *writer, uint16_t column, LsmTexts texts,
							   uint64_t *starts, LsmCoded *coded);

/* Tells of strings that were stored some other way, in so many bytes. */
extern void lsm_lexicon_observe(LsmLexiconWriter *writer, uint16_t column, LsmTexts texts,
								size_t stored);

/* Writes the tables that were used; then comes the filter, and then their list. */
extern LsmStatus lsm_lexicon_write_tables(LsmLexiconWriter *writer, LsmOutput *output);
extern LsmStatus lsm_lexicon_write_list(const LsmLexiconWriter *writer, LsmOutput *output);

/* ---- Reading ---- */

typedef struct LsmLoadedTable LsmLoadedTable;

/* Reads each table when it is first asked for, and keeps it. */
typedef struct LsmLexiconReader
{
	const LsmRunBytes *input;
	LsmPart list_part;
	LsmBuffer list;
	LsmLoadedTable *tables;
} LsmLexiconReader;

extern void lsm_lexicon_reader_init(LsmLexiconReader *reader, LsmArena *arena,
									const LsmRunBytes *input, const LsmRunRoot *root);
extern LsmStatus lsm_lexicon_load(LsmLexiconReader *reader, uint16_t column,
								  const LsmSymbols **symbols);

#endif /* LSM_RUN_SYMBOL_TABLES_H */
