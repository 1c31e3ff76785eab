/*
 * exchange.h
 *	  Giving a table the storage of another.
 */
#ifndef WIDE_CONVERT_EXCHANGE_H
#define WIDE_CONVERT_EXCHANGE_H

/*
 * The table becomes of the donor's kind, ordinary or wide, and gets its rows, options
 * and views.  The donor is dropped with what the table had.  Both are locked
 * exclusively and not open, have the same columns, and no index.  The table has no view.
 */
extern void wide_take_storage(Oid relid, Oid donor);

#endif /* WIDE_CONVERT_EXCHANGE_H */
