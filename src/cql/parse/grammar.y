/*
 * grammar.y
 *	  The grammar of CQL.
 *
 * One parse takes one statement.  Clauses that occur once write themselves into
 * parser->statement; only terms and lists travel on the stack.
 *
 * Terms, selectors and the sides of a relation share one syntax.  What may stand
 * where is decided later, when a message can name the column.
 */
%require "3.6"
%define api.pure full
%define api.prefix {cql_grammar_}
%define api.value.type union
%param {CqlParser *parser}
%expect 0

%code requires {
#include "src/cql/parse/syntax.h"
}

%code provides {
extern int cql_grammar_lex(CQL_GRAMMAR_STYPE *value, CqlParser *parser);
}

%code {
#include <string.h>

/* Enough for the deepest term that is allowed, so the stack never moves to the heap. */
#define YYINITDEPTH (8 * CQL_MAX_DEPTH)
#define YYMAXDEPTH YYINITDEPTH

#define STATEMENT (parser->statement)
#define DEFINITION (&parser->statement->definition)
#define NONE ((CqlList){0})
#define APPEND(list, item) ((list) = cql_append(parser, list, item))
#define NODE(type, ...) cql_node(parser, type, __VA_ARGS__)
#define NAMED(statement_kind, its_name) (STATEMENT->kind = (statement_kind), STATEMENT->name = (its_name))
#define REFUSE(message, hint) do { cql_unsupported(parser, message, hint); YYABORT; } while (0)

static void
cql_grammar_error(CqlParser *parser, const char *message)
{
	if (strcmp(message, "memory exhausted") == 0)
		cql_too_deep(parser);
	else
		cql_syntax_error(parser);
}

static const char *
system_function(CqlParser *parser, const CqlTerm *keyspace, const char *name)
{
	if (keyspace->kind != CQL_TERM_COLUMN || strcmp(keyspace->text, "system") != 0)
		cql_unsupported(parser, "user-defined functions are not supported", NULL);
	return name;
}

static CqlTerm *
cast(CqlParser *parser, const char *function, CqlTerm *term, CqlTypeName *type)
{
	if (strcmp(function, "cast") != 0)
		cql_syntax_error(parser);
	return cql_typed(parser, CQL_TERM_CAST, term, type);
}
}

%token END_OF_SCRIPT 0
%token LESS_EQUAL GREATER_EQUAL NOT_EQUAL PLUS_EQUAL MINUS_EQUAL DOTS
%token <const char *> NAME QUOTED_NAME STRING INTEGER FLOAT UUID BLOB DURATION

/* Reserved words.  RESERVED stands for those that no rule needs. */
%token <const char *> BOOLEAN
%token K_ADD K_ALLOW K_ALTER K_AND K_APPLY K_ASC K_BATCH K_BEGIN K_BY K_CREATE K_DELETE
%token K_DESC K_DESCRIBE K_DROP K_ENTRIES K_FROM K_FULL K_IF K_IN K_INDEX K_INFINITY K_INSERT
%token K_INTO K_IS K_KEYSPACE K_LIMIT K_MATERIALIZED K_NAN K_NOT K_NULL K_ON K_ORDER
%token K_PRIMARY K_RENAME K_SCHEMA K_SELECT K_SET K_TABLE K_TO K_TOKEN K_TRUNCATE K_UNLOGGED
%token K_UPDATE K_USE K_USING K_VIEW K_WHERE K_WITH
%token RESERVED

/* Words that can be names too. */
%token <const char *>
	K_AS K_CLUSTERING K_COMPACT K_CONTAINS K_COUNTER K_DEFAULT K_EXISTS K_FILTERING
	K_GROUP K_KEY K_KEYS K_ONLY K_PARTITION K_PER K_STATIC K_STORAGE K_TIMESTAMP K_TTL
	K_TYPE K_UNSET K_VALUES K_CUSTOM K_LIKE

/* Names that cql_grammar_lex() knows for keywords by their neighbours. */
%token K_JSON K_DISTINCT K_KEY_OF_MAP
%token <const char *> K_COMPOUND_HINT

/* A colon after parentheses and outside all braces, where it cannot be that of a map. */
%token COLON_AFTER_HINT

/* Put before the text by cql_parse_type(). */
%token ONLY_A_TYPE

%type <const char *> name function
%type <CqlName> qualified_name keyspace optional_keyspace
%type <CqlList> names terms optional_terms entries relations orderings types
%type <CqlList> selection selectors renames
%type <CqlTerm *> term primary hinted compound computed bound call constant marker count target
%type <CqlTypeName *> type
%type <CqlRelation *> relation
%type <CqlOperator> comparison
%type <CqlSelector *> selector
%type <CqlOrdering *> ordering
%type <CqlAssignment *> assignment
%type <bool> optional_static

%left '+' '-'
%left '*' '/' '%'
%precedence NEGATION

%%

/* Nothing past the semicolon is read, so the next parse starts there. */
script:
	  statement END_OF_SCRIPT					{ YYACCEPT; }
	| statement ';'								{ YYACCEPT; }
	| ONLY_A_TYPE type END_OF_SCRIPT			{ parser->type = $2; YYACCEPT; }
	;

statement:
	  select | write | batch | keyspace_statement | table_statement | view_statement
	| type_statement | index_statement | describe
	;

/* ---- Reading ---- */

select:
	K_SELECT json distinct selection K_FROM qualified_name optional_where
	group_by order_by partition_limit limit allow_filtering
		{ NAMED(CQL_SELECT, $6); STATEMENT->select.selectors = $4; }
	;

json: %empty | K_JSON							{ STATEMENT->select.json = true; } ;

distinct:
	  %empty
	| K_DISTINCT								{ STATEMENT->select.distinct = true; }
	;

selection:
	  '*'										{ $$ = NONE; }
	| selectors
	;

selectors:
	  selector									{ $$ = cql_list1(parser, $1); }
	| selectors ',' selector					{ $$ = cql_append(parser, $1, $3); }
	;

selector:
	  term										{ $$ = NODE(CqlSelector, $1, NULL); }
	| term K_AS name							{ $$ = NODE(CqlSelector, $1, $3); }
	;

optional_where: %empty | where ;

where: K_WHERE relations						{ STATEMENT->where = cql_restrictions(parser, $2); } ;

group_by:
	  %empty
	| K_GROUP K_BY terms						{ STATEMENT->select.group_by = $3; }
	;

order_by:
	  %empty
	| K_ORDER K_BY orderings					{ STATEMENT->select.order_by = $3; }
	;

orderings:
	  ordering									{ $$ = cql_list1(parser, $1); }
	| orderings ',' ordering					{ $$ = cql_append(parser, $1, $3); }
	;

ordering:
	  name										{ $$ = NODE(CqlOrdering, $1, false); }
	| name K_ASC								{ $$ = NODE(CqlOrdering, $1, false); }
	| name K_DESC								{ $$ = NODE(CqlOrdering, $1, true); }
	;

partition_limit:
	  %empty
	| K_PER K_PARTITION K_LIMIT count			{ STATEMENT->select.partition_limit = $4; }
	;

limit:
	  %empty
	| K_LIMIT count								{ STATEMENT->select.limit = $2; }
	;

allow_filtering:
	  %empty
	| K_ALLOW K_FILTERING						{ STATEMENT->select.allow_filtering = true; }
	;

relations:
	  relation									{ $$ = cql_list1(parser, $1); }
	| relations K_AND relation					{ $$ = cql_append(parser, $1, $3); }
	;

relation:
	  term comparison term						{ $$ = cql_comparison(parser, $1, $2, $3); }
	| term K_IN marker							{ $$ = NODE(CqlRelation, $1, CQL_IN, $3); }
	| term K_IN '(' optional_terms ')'
		{ $$ = NODE(CqlRelation, $1, CQL_IN, cql_term(parser, CQL_TERM_LIST, NULL, $4)); }
	| term K_IS K_NOT K_NULL					{ $$ = NODE(CqlRelation, $1, CQL_IS_NOT_NULL, NULL); }
	| '(' relation ')'							{ $$ = $2; }
	;

comparison:
	  '='										{ $$ = CQL_EQ; }
	| NOT_EQUAL									{ $$ = CQL_NE; }
	| '<'										{ $$ = CQL_LT; }
	| LESS_EQUAL								{ $$ = CQL_LE; }
	| '>'										{ $$ = CQL_GT; }
	| GREATER_EQUAL								{ $$ = CQL_GE; }
	| K_LIKE									{ $$ = CQL_LIKE; }
	| K_CONTAINS								{ $$ = CQL_CONTAINS; }
	| K_CONTAINS K_KEY_OF_MAP					{ $$ = CQL_CONTAINS_KEY; }
	;

/* ---- Writing ---- */

write:
	  K_INSERT K_INTO qualified_name row if_not_exists using
		{ NAMED(CQL_INSERT, $3); }
	| K_UPDATE qualified_name using K_SET assignments where conditions
		{ NAMED(CQL_UPDATE, $2); }
	| K_DELETE optional_deletions K_FROM qualified_name using_timestamp where conditions
		{ NAMED(CQL_DELETE, $4); }
	;

row:
	  '(' names ')' K_VALUES '(' terms ')'
		{ STATEMENT->write.columns = $2; STATEMENT->write.values = $6; }
	| K_JSON STRING omitted						{ STATEMENT->write.json = cql_leaf(parser, CQL_TERM_STRING, $2); }
	| K_JSON marker omitted						{ STATEMENT->write.json = $2; }
	;

omitted:
	  %empty
	| K_DEFAULT K_NULL
	| K_DEFAULT K_UNSET							{ STATEMENT->write.keep_unset = true; }
	;

using: %empty | K_USING parameters ;

parameters: parameter | parameters K_AND parameter ;

parameter:
	  K_TTL count								{ STATEMENT->write.ttl = $2; }
	| timestamp
	;

using_timestamp: %empty | K_USING timestamp ;

timestamp: K_TIMESTAMP count					{ STATEMENT->write.timestamp = $2; } ;

assignments:
	  assignment								{ APPEND(STATEMENT->write.assignments, $1); }
	| assignments ',' assignment				{ APPEND(STATEMENT->write.assignments, $3); }
	;

assignment:
	  target '=' term							{ $$ = NODE(CqlAssignment, $1, $3); }
	| target PLUS_EQUAL term					{ $$ = NODE(CqlAssignment, $1, cql_operation(parser, $1, "+", $3)); }
	| target MINUS_EQUAL term					{ $$ = NODE(CqlAssignment, $1, cql_operation(parser, $1, "-", $3)); }
	;

optional_deletions: %empty | deletions ;

deletions: deletion | deletions ',' deletion ;

deletion:
	target
		{ APPEND(STATEMENT->write.assignments, NODE(CqlAssignment, $1, cql_leaf(parser, CQL_TERM_NULL, "null"))); }
	;

conditions:
	  if_exists
	| K_IF relations							{ STATEMENT->write.conditions = $2; }
	;

batch:
	K_BEGIN batch_kind K_BATCH using			{ parser->batch = STATEMENT; }
	members K_APPLY K_BATCH						{ STATEMENT = parser->batch; STATEMENT->kind = CQL_BATCH; }
	;

batch_kind:
	  %empty
	| K_UNLOGGED								{ STATEMENT->write.batch_kind = CQL_UNLOGGED_BATCH; }
	| K_COUNTER									{ STATEMENT->write.batch_kind = CQL_COUNTER_BATCH; }
	;

members:
	  %empty
	| members new_member write optional_semicolon	{ cql_end_statement(parser); }
	;

new_member:
	%empty
		{
			cql_begin_statement(parser, &parser->token);
			APPEND(parser->batch->write.statements, STATEMENT);
		}
	;

optional_semicolon: %empty | ';' ;

/* ---- Defining ---- */

keyspace_statement:
	  K_USE keyspace							{ NAMED(CQL_USE, $2); }
	| K_CREATE keyspace_word if_not_exists keyspace optional_with
												{ NAMED(CQL_CREATE_KEYSPACE, $4); }
	| K_ALTER keyspace_word if_exists keyspace with
												{ NAMED(CQL_ALTER_KEYSPACE, $4); }
	| K_DROP keyspace_word if_exists keyspace	{ NAMED(CQL_DROP_KEYSPACE, $4); }
	;

keyspace_word: K_KEYSPACE | K_SCHEMA ;

table_statement:
	  K_CREATE K_TABLE if_not_exists qualified_name '(' elements ')' optional_with
												{ NAMED(CQL_CREATE_TABLE, $4); }
	| K_ALTER K_TABLE if_exists qualified_name alteration
												{ STATEMENT->name = $4; }
	| K_DROP K_TABLE if_exists qualified_name	{ NAMED(CQL_DROP_TABLE, $4); }
	| K_TRUNCATE qualified_name					{ NAMED(CQL_TRUNCATE, $2); }
	| K_TRUNCATE K_TABLE qualified_name			{ NAMED(CQL_TRUNCATE, $3); }
	;

elements: element | elements ',' | elements ',' element ;

element:
	  column
	| column K_PRIMARY K_KEY
		{
			CqlColumnDefinition *last = DEFINITION->columns.items[DEFINITION->columns.count - 1];

			DEFINITION->partition_key = cql_list1(parser, last->name);
			DEFINITION->nprimary_keys++;
		}
	| primary_key
	;

column:
	name type optional_static					{ APPEND(DEFINITION->columns, NODE(CqlColumnDefinition, $1, $2, $3)); }
	;

columns: column | columns ',' column ;

optional_static:
	  %empty									{ $$ = false; }
	| K_STATIC									{ $$ = true; }
	;

primary_key:
	K_PRIMARY K_KEY '(' partition_key clustering_key ')'
												{ DEFINITION->nprimary_keys++; }
	;

partition_key:
	  name										{ DEFINITION->partition_key = cql_list1(parser, $1); }
	| '(' names ')'								{ DEFINITION->partition_key = $2; }
	;

clustering_key:
	  %empty
	| ',' names									{ DEFINITION->clustering_key = $2; }
	;

alteration:
	  with										{ STATEMENT->kind = CQL_ALTER_TABLE; }
	| K_ADD if_no_column column					{ STATEMENT->kind = CQL_ADD_COLUMNS; }
	| K_ADD if_no_column '(' columns ')'		{ STATEMENT->kind = CQL_ADD_COLUMNS; }
	| K_DROP if_column dropped using_timestamp	{ STATEMENT->kind = CQL_DROP_COLUMNS; }
	| K_RENAME if_column renames				{ STATEMENT->kind = CQL_RENAME_COLUMNS; DEFINITION->names = $3; }
	| K_ALTER if_column name K_TYPE
		{ REFUSE("changing a column's type is not supported", "Add a new column, and drop the old one."); }
	;

dropped:
	  name										{ DEFINITION->names = cql_list1(parser, $1); }
	| '(' names ')'								{ DEFINITION->names = $2; }
	;

renames:
	  name K_TO name							{ $$ = cql_list2(parser, $1, $3); }
	| renames K_AND name K_TO name				{ $$ = cql_append(parser, cql_append(parser, $1, $3), $5); }
	;

optional_with: %empty | with ;

with: K_WITH option | with K_AND option ;

option:
	  name '=' term								{ APPEND(DEFINITION->options, NODE(CqlOption, $1, $3)); }
	| K_COMPACT K_STORAGE						{ APPEND(DEFINITION->options, NODE(CqlOption, "COMPACT STORAGE", NULL)); }
	| K_CLUSTERING K_ORDER K_BY '(' orderings ')'
												{ DEFINITION->order = $5; }
	;

type_statement:
	  K_CREATE K_TYPE if_not_exists qualified_name '(' fields ')'
												{ NAMED(CQL_CREATE_TYPE, $4); }
	| K_ALTER K_TYPE if_exists qualified_name K_ADD if_no_column field
												{ NAMED(CQL_ADD_FIELD, $4); }
	| K_ALTER K_TYPE if_exists qualified_name K_RENAME if_column renames
												{ NAMED(CQL_RENAME_FIELDS, $4); DEFINITION->names = $7; }
	| K_ALTER K_TYPE if_exists qualified_name K_ALTER
		{ REFUSE("changing a field's type is not supported", "Add a new field."); }
	| K_DROP K_TYPE if_exists qualified_name	{ NAMED(CQL_DROP_TYPE, $4); }
	;

fields: field | fields ',' | fields ',' field ;

field: name type								{ APPEND(DEFINITION->columns, NODE(CqlColumnDefinition, $1, $2, false)); } ;

view_statement:
	  K_CREATE K_MATERIALIZED K_VIEW if_not_exists qualified_name K_AS
	  K_SELECT selection K_FROM qualified_name optional_where primary_key optional_with
		{ NAMED(CQL_CREATE_VIEW, $5); STATEMENT->select.selectors = $8; DEFINITION->base = $10; }
	| K_ALTER K_MATERIALIZED K_VIEW if_exists qualified_name with
												{ NAMED(CQL_ALTER_VIEW, $5); }
	| K_DROP K_MATERIALIZED K_VIEW if_exists qualified_name
												{ NAMED(CQL_DROP_VIEW, $5); }
	;

index_statement:
	  K_CREATE custom K_INDEX if_not_exists index_name K_ON qualified_name '(' indexed ')'
	  index_class optional_with
												{ STATEMENT->kind = CQL_CREATE_INDEX; DEFINITION->base = $7; }
	| K_DROP K_INDEX if_exists qualified_name	{ NAMED(CQL_DROP_INDEX, $4); }
	;

custom: %empty | K_CUSTOM						{ DEFINITION->is_custom = true; } ;

index_name:
	  %empty
	| qualified_name							{ STATEMENT->name = $1; }
	;

indexed:
	  name										{ DEFINITION->names = cql_list1(parser, $1); }
	| index_kind '(' name ')'					{ DEFINITION->names = cql_list1(parser, $3); }
	;

index_kind:
	  K_KEYS									{ DEFINITION->index_kind = "keys"; }
	| K_VALUES									{ DEFINITION->index_kind = "values"; }
	| K_ENTRIES									{ DEFINITION->index_kind = "entries"; }
	| K_FULL									{ DEFINITION->index_kind = "full"; }
	;

index_class:
	  %empty
	| K_USING STRING							{ DEFINITION->index_class = $2; }
	;

describe: describe_word described internals ;

/* These are a table's id and its dropped columns, of which nothing is kept. */
internals:
	  %empty
	| K_WITH NAME
		{
			if (strcmp($2, "internals") != 0)
				cql_syntax_error(parser);
		}
	;

describe_word: K_DESCRIBE | K_DESC ;

described:
	  qualified_name							{ NAMED(CQL_DESCRIBE, $1); }
	| K_SCHEMA									{ STATEMENT->kind = CQL_DESCRIBE_SCHEMA; }
	| K_FULL K_SCHEMA							{ STATEMENT->kind = CQL_DESCRIBE_SCHEMA; }
	| K_KEYSPACE optional_keyspace				{ NAMED(CQL_DESCRIBE_KEYSPACE, $2); }
	| K_ONLY K_KEYSPACE optional_keyspace		{ NAMED(CQL_DESCRIBE_ONLY_KEYSPACE, $3); }
	| K_TYPE qualified_name						{ NAMED(CQL_DESCRIBE_TYPE, $2); }
	| K_TABLE qualified_name					{ NAMED(CQL_DESCRIBE_TABLE, $2); }
	| K_MATERIALIZED K_VIEW qualified_name		{ NAMED(CQL_DESCRIBE_VIEW, $3); }
	| K_INDEX qualified_name					{ NAMED(CQL_DESCRIBE_INDEX, $2); }
	;

if_exists: %empty | K_IF K_EXISTS				{ STATEMENT->if_exists = true; } ;

if_not_exists: %empty | K_IF K_NOT K_EXISTS		{ STATEMENT->if_not_exists = true; } ;

if_column: %empty | K_IF K_EXISTS				{ DEFINITION->if_column = true; } ;

if_no_column: %empty | K_IF K_NOT K_EXISTS		{ DEFINITION->if_column = true; } ;

/* ---- Terms, types and names ---- */

term:
	  primary
	| '-' term %prec NEGATION					{ $$ = cql_negation(parser, $2); }
	| term '+' term								{ $$ = cql_operation(parser, $1, "+", $3); }
	| term '-' term								{ $$ = cql_operation(parser, $1, "-", $3); }
	| term '*' term								{ $$ = cql_operation(parser, $1, "*", $3); }
	| term '/' term								{ $$ = cql_operation(parser, $1, "/", $3); }
	| term '%' term								{ $$ = cql_operation(parser, $1, "%", $3); }
	;

primary: constant | marker | target | compound | computed ;

compound:
	  '[' optional_terms ']'					{ $$ = cql_term(parser, CQL_TERM_LIST, NULL, $2); }
	| '{' optional_terms '}'					{ $$ = cql_term(parser, CQL_TERM_SET, NULL, $2); }
	| '{' entries '}'							{ $$ = cql_term(parser, CQL_TERM_MAP, NULL, $2); }
	| '(' terms ')'								{ $$ = cql_term(parser, CQL_TERM_TUPLE, NULL, $2); }
	| '(' terms ')' hinted						{ $$ = cql_hint(parser, $2, $4); }
	| '(' K_COMPOUND_HINT '<' types '>' ')' hinted
		{ $$ = cql_typed(parser, CQL_TERM_HINT, $7, cql_type_name(parser, $2, $4)); }
	;

/* Not what could also follow mere parentheses, as AS can, and the colon of a map. */
hinted:
	  constant
	| compound
	| '?'										{ $$ = cql_marker(parser, NULL); }
	| COLON_AFTER_HINT name						{ $$ = cql_marker(parser, $2); }
	| NAME										{ $$ = cql_leaf(parser, CQL_TERM_COLUMN, $1); }
	| QUOTED_NAME								{ $$ = cql_leaf(parser, CQL_TERM_COLUMN, $1); }
	| NAME '(' optional_terms ')'				{ $$ = cql_term(parser, CQL_TERM_CALL, $1, $3); }
	| NAME '(' term K_AS type ')'				{ $$ = cast(parser, $1, $3, $5); }
	;

/* These can be subscripted as a target can, but not assigned to. */
computed:
	  call
	| target '[' bound DOTS bound ']'			{ $$ = cql_slice(parser, $1, $3, $5); }
	| computed '[' bound DOTS bound ']'			{ $$ = cql_slice(parser, $1, $3, $5); }
	| computed '[' term ']'						{ $$ = cql_term(parser, CQL_TERM_ELEMENT, $1->text, cql_list2(parser, $1, $3)); }
	| computed '.' name							{ $$ = cql_term(parser, CQL_TERM_FIELD, $3, cql_list1(parser, $1)); }
	;

bound: term | %empty							{ $$ = NULL; } ;

call:
	  function '(' optional_terms ')'			{ $$ = cql_term(parser, CQL_TERM_CALL, $1, $3); }
	| function '(' '*' ')'
		{
			if (strcmp($1, "count") != 0)
				cql_malformed(parser, "only count takes *", NULL);
			$$ = cql_term(parser, CQL_TERM_CALL, $1, NONE);
		}
	| function '(' term K_AS type ')'			{ $$ = cast(parser, $1, $3, $5); }
	;

target:
	  name										{ $$ = cql_leaf(parser, CQL_TERM_COLUMN, $1); }
	| target '[' term ']'						{ $$ = cql_term(parser, CQL_TERM_ELEMENT, $1->text, cql_list2(parser, $1, $3)); }
	| target '.' name							{ $$ = cql_term(parser, CQL_TERM_FIELD, $3, cql_list1(parser, $1)); }
	;

function:
	  name
	| K_TOKEN									{ $$ = "token"; }
	| target '.' name							{ $$ = system_function(parser, $1, $3); }
	| target '.' K_TOKEN						{ $$ = system_function(parser, $1, "token"); }
	;

constant:
	  STRING									{ $$ = cql_leaf(parser, CQL_TERM_STRING, $1); }
	| INTEGER									{ $$ = cql_leaf(parser, CQL_TERM_INTEGER, $1); }
	| FLOAT										{ $$ = cql_leaf(parser, CQL_TERM_FLOAT, $1); }
	| K_NAN										{ $$ = cql_leaf(parser, CQL_TERM_FLOAT, "NaN"); }
	| K_INFINITY								{ $$ = cql_leaf(parser, CQL_TERM_FLOAT, "Infinity"); }
	| BOOLEAN									{ $$ = cql_leaf(parser, CQL_TERM_BOOLEAN, $1); }
	| UUID										{ $$ = cql_leaf(parser, CQL_TERM_UUID, $1); }
	| BLOB										{ $$ = cql_leaf(parser, CQL_TERM_BLOB, $1); }
	| DURATION									{ $$ = cql_leaf(parser, CQL_TERM_DURATION, $1); }
	| K_NULL									{ $$ = cql_leaf(parser, CQL_TERM_NULL, "null"); }
	;

marker:
	  '?'										{ $$ = cql_marker(parser, NULL); }
	| ':' name									{ $$ = cql_marker(parser, $2); }
	| ':' K_LIMIT								{ $$ = cql_marker(parser, "limit"); }
	;

count:
	  marker
	| INTEGER									{ $$ = cql_leaf(parser, CQL_TERM_INTEGER, $1); }
	| '-' INTEGER								{ $$ = cql_negation(parser, cql_leaf(parser, CQL_TERM_INTEGER, $2)); }
	;

optional_terms:
	  %empty									{ $$ = NONE; }
	| terms
	;

terms:
	  term										{ $$ = cql_list1(parser, $1); }
	| terms ',' term							{ $$ = cql_append(parser, $1, $3); }
	;

entries:
	  term ':' term								{ $$ = cql_list2(parser, $1, $3); }
	| entries ',' term ':' term					{ $$ = cql_append(parser, cql_append(parser, $1, $3), $5); }
	;

type:
	  name										{ $$ = cql_type_name(parser, $1, NONE); }
	| name '.' name								{ $$ = cql_type_name(parser, $3, NONE); $$->keyspace = $1; }
	| name '<' types '>'						{ $$ = cql_type_name(parser, $1, $3); }
	| K_SET '<' types '>'						{ $$ = cql_type_name(parser, "set", $3); }
	| name '<' types ',' INTEGER				{ $$ = NULL; REFUSE("vector types are not supported", NULL); }
	| STRING									{ $$ = NULL; REFUSE("custom types are not supported", NULL); }
	;

types:
	  type										{ $$ = cql_list1(parser, $1); }
	| types ',' type							{ $$ = cql_append(parser, $1, $3); }
	;

keyspace: name									{ $$ = (CqlName){NULL, $1}; } ;

optional_keyspace:
	  %empty									{ $$ = (CqlName){NULL, NULL}; }
	| keyspace
	;

qualified_name:
	  name										{ $$ = (CqlName){NULL, $1}; }
	| name '.' name								{ $$ = (CqlName){$1, $3}; }
	;

names:
	  name										{ $$ = cql_list1(parser, $1); }
	| names ',' name							{ $$ = cql_append(parser, $1, $3); }
	;

name:
	  NAME | QUOTED_NAME
	| K_AS | K_CLUSTERING | K_COMPACT | K_CONTAINS | K_COUNTER | K_DEFAULT | K_EXISTS
	| K_FILTERING | K_GROUP | K_KEY | K_KEYS | K_ONLY | K_PARTITION | K_PER
	| K_STATIC | K_STORAGE | K_TIMESTAMP | K_TTL | K_TYPE | K_UNSET | K_VALUES | K_CUSTOM | K_LIKE
	;
