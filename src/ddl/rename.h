/*
 * rename.h
 *	  Making a store and the options follow their table's names and owner.
 */
#ifndef WIDE_DDL_RENAME_H
#define WIDE_DDL_RENAME_H

/* Each is given a wide table that the statement has locked and just changed. */
extern void wide_follow_name(Oid relid);
extern void wide_follow_schema(Oid relid);
extern void wide_follow_owner(Oid relid);
extern void wide_follow_column(Oid relid, const char *old_name, const char *new_name);

#endif /* WIDE_DDL_RENAME_H */
