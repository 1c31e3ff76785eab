/*
 * cache.h
 *	  Remembering the statements of each denormalized copy, until the catalogs change.
 */
#ifndef WIDE_VIEW_JOINED_CACHE_H
#define WIDE_VIEW_JOINED_CACHE_H

#include "src/view/joined/statements.h"

/* Stands for the root where the caller has no trigger to say which, and so walks no edge. */
#define WIDE_ANY_ROOT (-1)

/*
 * The statements of the copy that a source view defines, with the join's tree under
 * that root.  They last as long as the current memory context, but may go stale.
 */
extern const WideCopyStatements *wide_copy_statements(Oid source, int root);

/* The same once the tables are locked in one mode, and then the copy in another. */
extern const WideCopyStatements *wide_lock_copy(Oid source, int root, LOCKMODE table_mode,
												LOCKMODE copy_mode);

/* The relation, which is one of the query's tables or a partition of one, as the copy sees it. */
typedef struct WideMember
{
	Oid relid;
	Oid table;			/* that the query names */
	Bitmapset *columns; /* its own numbers for those that the query reads, offset as
						   pull_varattnos() does */
} WideMember;

/* Any other relation is an error. */
extern const WideMember *wide_copy_member(const WideCopyStatements *statements, Oid relid);

#endif /* WIDE_VIEW_JOINED_CACHE_H */
