/*
 * item.h
 *	  A JSON object as the columns of a row.
 */
#ifndef WIDE_API_ITEM_H
#define WIDE_API_ITEM_H

#include "utils/jsonb.h"
#include "utils/rel.h"

/* The arrays are by attnum - 1. */
typedef struct WideItem
{
	bool *given;
	Datum *values;
	bool *nulls;
} WideItem;

/*
 * An item to insert.  Its undeclared fields become the value of the attributes
 * column.  It may lack a key column only if that has a default.
 */
extern WideItem wide_item_parse(Relation rel, Jsonb *item);

/* An object that holds the whole key and nothing else. */
extern WideItem wide_item_parse_key(Relation rel, Jsonb *key);

#endif /* WIDE_API_ITEM_H */
