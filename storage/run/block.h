/*
 * block.h
 *	  Blocks: up to LSM_BLOCK_ROWS records, as a head and a part for each column.
 *
 *	  head := varint nrows, varint npartitions, byte continues,
 *			  ints tokens, strings partition keys, ints first rows,
 *			  byte nlanes, their widths, bits laned, ints for each lane, strings tails,
 *			  bits older, ints kinds, ints xids, ints cids, ints expiries, ints times,
 *			  varint ncolumns, (varint column, varint length, [the column]) for each
 *
 * A row is one version of a key.  Its clustering key is its lanes, if it is long
 * enough for them, and its tail.  The columns that are too long to lie in the
 * head follow it, in order.
 */
#ifndef LSM_RUN_BLOCK_H
#define LSM_RUN_BLOCK_H

#include "storage/run/column.h"
#include "storage/run/stream.h"

#define LSM_MAX_INLINE_COLUMN 48

/* Vectors are packed as signed numbers, and tokens and 8-byte lanes sort as unsigned. */
#define LSM_SIGN_BIT (UINT64_C(1) << 63)

/* The vectors that have an integer for each row, in their stored order. */
typedef enum LsmRowField
{
	LSM_ROW_KIND,
	LSM_ROW_XID,
	LSM_ROW_CID,
	LSM_ROW_EXPIRY,
	LSM_ROW_TIME,
	LSM_ROW_FIELDS
} LsmRowField;

/* ---- Writing ---- */

/* What a record shares with the one before it in the run. */
typedef enum LsmKinship
{
	LSM_NEW_PARTITION,
	LSM_NEW_KEY,
	LSM_OLDER_VERSION
} LsmKinship;

typedef struct LsmBlockWriter LsmBlockWriter;

extern LsmBlockWriter *lsm_block_writer(LsmArena *arena, const LsmShape *shape,
										LsmLexiconWriter *lexicons);

/* An empty block takes any record. */
extern bool lsm_block_has_room(const LsmBlockWriter *writer, const LsmRecord *record);
extern void lsm_block_add(LsmBlockWriter *writer, const LsmRecord *record, LsmKinship kinship);

/*
 * Writes the block, which must have a row, and starts another.  continued says
 * that the next will begin with an older version of this one's last key.
 */
extern LsmStatus lsm_block_write(LsmBlockWriter *writer, bool continued, LsmOutput *output,
								 LsmPart *part);

/* ---- Reading ---- */

typedef struct LsmBlock
{
	const LsmRunBytes *input;
	LsmProjection projection;
	LsmLexiconReader lexicons;

	LsmArena *arena; /* for what lasts as long as one block is open */

	LsmPart head;
	int nrows;
	bool continues; /* row 0 is an older version of the previous block's last key */
	LsmBits older;	/* the rows that an older version follows */
	LsmInts fields[LSM_ROW_FIELDS];

	/* The latest key; the rows from partition_start to partition_end share its partition. */
	LsmBuffer key;
	size_t partition_len;
	int partition;
	int partition_start;
	int partition_end;

	/* The token last searched for, the first partition that may have it (or -1), and its rows. */
	struct
	{
		uint64_t token;
		int partition;
		int start;
		int end;
	} sought;

	int npartitions;
	LsmInts tokens;
	LsmInts first_rows;
	LsmStrings partition_keys;
	LsmShape shape;
	LsmBits laned;
	LsmInts *lanes;
	LsmStrings tails;

	/* Nothing of the columns is read before the first load. */
	LsmReader directory;
	int ncolumns;
	LsmColumn *columns;
	LsmCell *cells;
} LsmBlock;

extern void lsm_block_init(LsmBlock *block, LsmArena *arena, const LsmRunBytes *input,
						   const LsmRunRoot *root, LsmProjection projection);

/* Reads a block's head, and checks its last key against the index's. */
extern LsmStatus lsm_block_open(LsmBlock *block, LsmPart head, LsmSlice last_key);

/* The first row whose key is at least the given one, or nrows. */
extern LsmStatus lsm_block_search(LsmBlock *block, LsmSlice key, int *row);

/* The same among the rows before end, or end. */
extern LsmStatus lsm_block_search_before(LsmBlock *block, LsmSlice key, int end, int *row);

/* Fills in a record but for its time and cells. */
extern LsmStatus lsm_block_get(LsmBlock *block, int row, LsmRecord *record);

/* Fills in those. */
extern LsmStatus lsm_block_load(LsmBlock *block, int row, LsmRecord *record);

/* Opens those of the projection, as the first load does. */
extern LsmStatus lsm_block_open_columns(LsmBlock *block);

/* Opens one column by itself, whatever the projection.  It lasts as long as the block is open. */
extern LsmStatus lsm_block_column(LsmBlock *block, uint16_t number, LsmColumn *column);

/* The first row from first on that is not settled (see LsmStride), or end. */
extern int lsm_block_settled_until(LsmBlock *block, int first, int end, int64_t now);

/* Gives a stride the records of so many settled rows.  One row must have been loaded. */
extern LsmStatus lsm_block_stride(LsmBlock *block, int first, int count, LsmStride *stride);

static inline LsmStatus
lsm_block_damaged(const LsmBlock *block, const char *what)
{
	return lsm_part_damaged(block->input, block->head.offset, what);
}

#endif /* LSM_RUN_BLOCK_H */
