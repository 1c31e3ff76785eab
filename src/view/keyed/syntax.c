/*
 * syntax.c
 *	  Parsing the pieces of SQL that define a view, with PostgreSQL's parser.
 *
 * No rule of its grammar reads "expression AS name DESC".  So the scanner alone
 * cuts a key into items and takes off their directions, and the grammar reads
 * what is left of each as it reads an expression of PL/pgSQL.
 */
#include "postgres.h"

#include "common/keywords.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "parser/parse_relation.h"
#include "parser/parse_target.h"
#include "parser/parser.h"
#include "parser/scanner.h"
#include "rewrite/rewriteManip.h"

#include "src/view/keyed/syntax.h"

typedef struct Token
{
	int code;
	int offset;
} Token;

/* Makes an error's position refer to the text, rather than to the user's statement. */
static void
point_into_text(void *text)
{
	int position = geterrposition();

	if (position > 0)
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(text);
	}
}

static void
push_text(ErrorContextCallback *callback, const char *text)
{
	*callback = (ErrorContextCallback){error_context_stack, point_into_text, (void *) text};
	error_context_stack = callback;
}

static List *
scan(const char *text)
{
	ErrorContextCallback callback;
	core_yy_extra_type extra;
	core_YYSTYPE value;
	List *tokens = NIL;

	push_text(&callback, text);

	core_yyscan_t scanner = scanner_init(text, &extra, &ScanKeywords, ScanKeywordTokens);

	for (;;)
	{
		Token *token = palloc(sizeof(Token));

		token->code = core_yylex(&value, &token->offset, scanner);
		if (token->code == 0)
			break;
		tokens = lappend(tokens, token);
	}
	scanner_finish(scanner);
	error_context_stack = callback.previous;
	return tokens;
}

/* Whether the token that is so far from the end is a keyword. */
static bool
ends_with(List *tokens, int distance, const char *keyword)
{
	int index = list_length(tokens) - distance;

	return index > 0 && ((Token *) list_nth(tokens, index))->code ==
							ScanKeywordTokens[ScanKeywordLookup(keyword, &ScanKeywords)];
}

/* Cuts text at the commas that are in no parentheses or brackets. */
static List *
split(const char *text, List *tokens)
{
	List *items = NIL;
	int start = 0;
	int depth = 0;
	ListCell *cell;

	foreach(cell, tokens)
	{
		const Token *token = lfirst(cell);

		depth += token->code == '(' || token->code == '[';
		depth -= token->code == ')' || token->code == ']';
		if (token->code == ',' && depth == 0)
		{
			items = lappend(items, pnstrdup(text + start, token->offset - start));
			start = token->offset + 1;
		}
	}
	return lappend(items, pstrdup(text + start));
}

/* Reads text as a select list of one item, with no other clause. */
static ResTarget *
parse_target(const char *text, const char *what)
{
	RawStmt *raw = linitial_node(RawStmt, raw_parser(text, RAW_PARSE_PLPGSQL_EXPR));
	const SelectStmt *select = castNode(SelectStmt, raw->stmt);
	SelectStmt *bare = makeNode(SelectStmt);

	bare->targetList = select->targetList;
	bare->limitOption = select->limitOption;
	if (list_length(select->targetList) != 1 || !equal(select, bare))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid %s of a wide view", what),
				errdetail("\"%s\" is not one expression.", text));

	ResTarget *target = linitial_node(ResTarget, select->targetList);

	/* Only a select list can expand it. */
	if (IsA(target->val, ColumnRef) && IsA(llast(((ColumnRef *) target->val)->fields), A_Star))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid %s of a wide view", what),
				errhint("Name the columns in place of \"*\"."));
	return target;
}

static Node *
analyze(Relation base, const char *text, Node *raw, ParseExprKind kind)
{
	ParseState *state = make_parsestate(NULL);

	state->p_sourcetext = text;
	addNSItemToQuery(state,
					 addRangeTableEntryForRelation(state, base, AccessShareLock, NULL, false, true),
					 false, true, true);

	Node *expr = transformExpr(state, raw, kind);

	if (kind == EXPR_KIND_INDEX_PREDICATE)
		expr = coerce_to_boolean(state, expr, "filter");
	assign_expr_collations(state, expr);
	free_parsestate(state);
	return expr;
}

/* A key's expression keeps the rules for those of an index, except that it may return a set. */
static Node *
analyze_key(Relation base, const char *text, Node *raw)
{
	Node *expr = analyze(base, text, copyObject(raw), EXPR_KIND_SELECT_TARGET);

	if (checkExprHasSubLink(expr) || contain_aggs_of_level(expr, 0) || contain_windowfuncs(expr))
		return analyze(base, text, raw, EXPR_KIND_INDEX_EXPRESSION); /* which says what is wrong */
	return expr;
}

static WideKeyItem *
parse_item(Relation base, char *text, const char *what)
{
	WideKeyItem *item = palloc0(sizeof(WideKeyItem));
	List *tokens = scan(text);

	if (tokens == NIL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid %s of a wide view", what),
				errdetail("It has a comma too many."));
	if ((ends_with(tokens, 1, "asc") || ends_with(tokens, 1, "desc")) &&
		!ends_with(tokens, 2, "as"))
	{
		item->direction = ends_with(tokens, 1, "desc") ? SORTBY_DESC : SORTBY_ASC;
		text[((Token *) llast(tokens))->offset] = '\0';
		tokens = list_delete_last(tokens);
	}

	ErrorContextCallback callback;

	push_text(&callback, text);

	ResTarget *target = parse_target(text, what);

	/* A name without AS is far more likely a column whose comma was forgotten. */
	if (target->name && !ends_with(tokens, 2, "as"))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid %s of a wide view", what),
				errdetail("A comma or AS is missing before \"%s\".", target->name));
	if (IsA(target->val, RowExpr))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid %s of a wide view", what),
				errhint("List the columns without parentheses."));

	item->expr = analyze_key(base, text, target->val);
	item->name = target->name ? target->name : FigureIndexColname(target->val);
	if (item->name == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_DEFINITION),
				errmsg("an expression in the %s of a wide view needs a name", what),
				errhint("Write \"%s AS name\".", text + ((Token *) linitial(tokens))->offset));
	error_context_stack = callback.previous;
	return item;
}

List *
wide_parse_key(Relation base, const char *text, const char *what)
{
	List *tokens = scan(text);
	List *items = NIL;
	ListCell *cell;

	if (tokens != NIL)
		foreach(cell, split(text, tokens))
			items = lappend(items, parse_item(base, lfirst(cell), what));
	return items;
}

Node *
wide_parse_filter(Relation base, const char *text)
{
	if (scan(text) == NIL)
		return NULL;

	ErrorContextCallback callback;

	push_text(&callback, text);

	ResTarget *target = parse_target(text, "filter");

	if (target->name)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid filter of a wide view"),
				errdetail("The condition ends before \"%s\".", target->name));

	Node *filter = analyze(base, text, target->val, EXPR_KIND_INDEX_PREDICATE);

	error_context_stack = callback.previous;
	return filter;
}

char *
wide_parse_select(const char *query)
{
	ErrorContextCallback callback;

	push_text(&callback, query);

	List *statements = raw_parser(query, RAW_PARSE_DEFAULT);

	error_context_stack = callback.previous;
	if (list_length(statements) != 1 || !IsA(linitial_node(RawStmt, statements)->stmt, SelectStmt))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the query of a wide view must be one SELECT"));

	const RawStmt *raw = linitial(statements);
	const char *start = query + raw->stmt_location;

	return raw->stmt_len > 0 ? pnstrdup(start, raw->stmt_len) : pstrdup(start);
}
