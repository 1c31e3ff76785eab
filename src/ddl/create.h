/*
 * create.h
 *	  Checking a new wide table and giving it a store.
 */
#ifndef WIDE_DDL_CREATE_H
#define WIDE_DDL_CREATE_H

extern void wide_table_created(Oid relid);

#endif /* WIDE_DDL_CREATE_H */
