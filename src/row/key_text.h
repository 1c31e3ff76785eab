/*
 * key_text.h
 *	  How messages show the key of a row.
 */
#ifndef WIDE_ROW_KEY_TEXT_H
#define WIDE_ROW_KEY_TEXT_H

#include "src/catalog/table.h"

/* The first columns of a table's key, as "a, b". */
extern char *wide_key_names(Relation rel, int ncolumns);

/* The same with their values in a key, as "(a, b)=(1, 2)". */
extern char *wide_describe_key(Relation rel, LsmSlice key, int ncolumns);

#endif /* WIDE_ROW_KEY_TEXT_H */
