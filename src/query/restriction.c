/*
 * restriction.c
 *	  Looking through a query for row security, security barriers and column privileges.
 */
#include "postgres.h"

#include "access/relation.h"
#include "nodes/nodeFuncs.h"
#include "rewrite/rewriteHandler.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "src/query/restriction.h"

typedef struct Search
{
	List *seen; /* OIDs */
	StringInfoData found;
} Search;

static bool search_node(Node *node, void *arg);

static bool
is_granted_by_column(Relation rel)
{
	bool granted = false;

	for (int i = 0; i < RelationGetNumberOfAttributes(rel) && !granted; i++)
	{
		HeapTuple tuple = SearchSysCacheAttNum(RelationGetRelid(rel), (AttrNumber) (i + 1));
		bool isnull;

		if (!HeapTupleIsValid(tuple))
			continue;

		Datum datum = SysCacheGetAttr(ATTNUM, tuple, Anum_pg_attribute_attacl, &isnull);
		Acl *acl = isnull ? NULL : DatumGetAclP(datum);

		for (int j = 0; acl != NULL && j < ACL_NUM(acl); j++)
			granted |= (ACLITEM_GET_PRIVS(ACL_DAT(acl)[j]) & ACL_SELECT) != 0;
		ReleaseSysCache(tuple);
	}
	return granted;
}

static void
report(Search *search, Relation rel, const char *what)
{
	appendStringInfo(&search->found, "%s%s \"%s\" %s.", search->found.len > 0 ? " " : "",
					 rel->rd_rel->relkind == RELKIND_VIEW ? "View" : "Table",
					 RelationGetRelationName(rel), what);
}

static void
search_relation(Search *search, Oid relid)
{
	if (list_member_oid(search->seen, relid))
		return;
	search->seen = lappend_oid(search->seen, relid);

	Relation rel = relation_open(relid, AccessShareLock);
	bool is_view = rel->rd_rel->relkind == RELKIND_VIEW;

	if (rel->rd_rel->relrowsecurity)
		report(search, rel, "has row security");
	if (is_view && RelationIsSecurityView(rel))
		report(search, rel, "is a security barrier");
	if (is_granted_by_column(rel))
		report(search, rel, "shows some roles only some of its columns");
	if (is_view)
		search_node(copyObject((Node *) get_view_query(rel)), search);
	relation_close(rel, NoLock);
}

static bool
search_node(Node *node, void *arg)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, search_node, arg, QTW_EXAMINE_RTES_BEFORE);
	if (!IsA(node, RangeTblEntry))
		return expression_tree_walker(node, search_node, arg);
	if (((RangeTblEntry *) node)->rtekind == RTE_RELATION)
		search_relation(arg, ((RangeTblEntry *) node)->relid);
	return false;
}

char *
wide_query_restrictions(Query *query)
{
	Search search = {0};

	initStringInfo(&search.found);
	search_node((Node *) query, &search);
	return search.found.len > 0 ? search.found.data : NULL;
}
