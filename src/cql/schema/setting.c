/*
 * setting.c
 *	  Cassandra's options of keyspaces and tables: their values, defaults and storage.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_class.h"
#include "catalog/pg_namespace.h"
#include "commands/comment.h"
#include "commands/defrem.h"
#include "foreign/foreign.h"
#include "nodes/makefuncs.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "src/catalog/options.h"
#include "src/cql/bind/mutation.h"
#include "src/cql/parse/parser.h"
#include "src/cql/schema/schema.h"
#include "src/cql/schema/setting.h"

#define KEYSPACE_LINE "CQL keyspace WITH "

#define PERCENTILE "0*[1-9][0-9]?([.][0-9]*)?p(ercentile)?"
#define MILLIS "[0-9]+([.][0-9]*)?ms"
#define SPECULATION \
	"(?i)always|never|none|" PERCENTILE "|" MILLIS "|m(in|ax)[(] *(" PERCENTILE " *, *" MILLIS \
	"|" MILLIS " *, *" PERCENTILE ") *[)]"

typedef struct Rule
{
	const char *name;
	CqlKind kind;
	const char *initial; /* as CQL; NULL for none */
	double least;		 /* of a number */
	double most;
	const char *pattern; /* of a text */
	bool (*check)(List **entries, CqlRefusal *refusal);
} Rule;

typedef struct Setting
{
	CqlSetting shown;
	const Rule *rule;
	const CqlValue *initial;
} Setting;

static const Rule keyspace_rules[] = {
	{"replication", CQL_MAP, .initial = "{'class': 'SimpleStrategy'}",
	 .check = cql_check_replication},
	{"durable_writes", CQL_BOOLEAN, .initial = "true"},
	{0},
};

static const Rule table_rules[] = {
	{"id", CQL_UUID, .initial = NULL},
	{"additional_write_policy", CQL_TEXT, "'99p'", .pattern = SPECULATION},
	{"allow_auto_snapshot", CQL_BOOLEAN, .initial = "true"},
	{"bloom_filter_fp_chance", CQL_DOUBLE, "0.01", .least = 6.72e-5, .most = 1},
	{"caching", CQL_MAP, "{'keys': 'ALL'}", .check = cql_check_caching},
	{"cdc", CQL_BOOLEAN, .initial = "false"},
	{"comment", CQL_TEXT, .initial = "''"},
	{"compaction", CQL_MAP, "{'class': 'SizeTieredCompactionStrategy'}",
	 .check = cql_check_compaction},
	{"compression", CQL_MAP, "{'class': 'LZ4Compressor'}", .check = cql_check_compression},
	{"memtable", CQL_TEXT, "'default'", .pattern = "default|skiplist|trie"},
	{"crc_check_chance", CQL_DOUBLE, "1", .most = 1},
	{"default_time_to_live", CQL_INT, "0", .most = CQL_MAX_TTL},
	{"extensions", CQL_MAP, .initial = "{}"},
	{"gc_grace_seconds", CQL_INT, "864000", .most = PG_INT32_MAX},
	{"incremental_backups", CQL_BOOLEAN, .initial = "true"},
	{"max_index_interval", CQL_INT, "2048", .least = 1, .most = PG_INT32_MAX},
	{"memtable_flush_period_in_ms", CQL_INT, "0", .most = PG_INT32_MAX},
	{"min_index_interval", CQL_INT, "128", .least = 1, .most = PG_INT32_MAX},
	{"read_repair", CQL_TEXT, "'BLOCKING'", .pattern = "(?i)none|blocking"},
	{"speculative_retry", CQL_TEXT, "'99p'", .pattern = SPECULATION},
	{0},
};

static const CqlType *
text_map_type(void)
{
	static const CqlType *members[2];
	static const CqlType type = {
		.kind = CQL_MAP, .frozen = true, .nmembers = 2, .members = members};

	members[0] = members[1] = cql_scalar_type(CQL_TEXT);
	return &type;
}

const CqlValue *
cql_text_map(List *entries)
{
	const CqlValue **items = cql_new_items(2 * list_length(entries));
	int count = 0;

	foreach_ptr(DefElem, entry, entries)
	{
		items[count++] = cql_text_value(entry->defname);
		items[count++] = cql_text_value(defGetString(entry));
	}
	return cql_compound_value(text_map_type(), items, count);
}

static bool
read_map(const Rule *rule, const CqlTerm *term, const CqlValue **value, CqlRefusal *refusal)
{
	List *entries = NIL;

	if (term->kind != CQL_TERM_MAP && (term->kind != CQL_TERM_SET || term->arguments.count > 0))
		return cql_refuse(refusal, ERRCODE_SYNTAX_ERROR, "option %s takes a map", rule->name);
	if (term->arguments.count > CQL_MAX_CLAUSES)
		return cql_misconfigured(refusal, "option %s has too many keys", rule->name);
	for (int i = 0; i < term->arguments.count; i += 2)
	{
		const CqlTerm *key = cql_argument(term, i);
		const CqlTerm *entry = cql_argument(term, i + 1);

		if (key->kind >= CQL_TERM_NULL || entry->kind >= CQL_TERM_NULL)
			return cql_refuse(refusal, ERRCODE_SYNTAX_ERROR, "option %s takes a map of constants",
							  rule->name);
		if (wide_option(entries, key->text) != NULL)
			return cql_refuse(refusal, ERRCODE_SYNTAX_ERROR, "option %s has key \"%s\" twice",
							  rule->name, key->text);
		entries = lappend(entries, makeDefElem((char *) key->text,
											   (Node *) makeString((char *) entry->text), -1));
	}
	if (rule->check != NULL && !rule->check(&entries, refusal))
		return false;

	/* Cassandra forgets extensions too. */
	*value = cql_text_map(rule->check ? entries : NIL);
	return true;
}

/* Cassandra has one spelling for each of the words that it reads in any case. */
static const char *
respell(const Rule *rule, const char *text)
{
	char *lower = asc_tolower(text, strlen(text));
	char *suffix = strstr(lower, "ercentile");

	if (rule->pattern == NULL || rule->pattern[0] != '(')
		return text;
	if (suffix != NULL)
		memmove(suffix, suffix + strlen("ercentile"), strlen(suffix + strlen("ercentile")) + 1);
	if (strcmp(lower, "none") == 0 && strcmp(rule->name, "read_repair") != 0)
		return "NEVER";
	for (char *at = lower; isalpha((unsigned char) *at); at++)
		*at = (char) pg_ascii_toupper(*at);
	return lower;
}

/* NULL if it has not the form of one; then nothing is in range either. */
static const CqlValue *
parse_scalar(const Rule *rule, const char *text, bool *is_in_range)
{
	double number;

	*is_in_range = true;
	switch (rule->kind)
	{
		case CQL_BOOLEAN:
			if (!cql_text_matches(text, "(?i)true|yes|1|false|no|0"))
				return NULL;
			return cql_value(.integer = strchr("tTyY1", text[0]) != NULL);
		case CQL_UUID:
			*is_in_range = cql_text_matches(text, "(?i)[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}");
			return *is_in_range ? cql_parse_scalar(cql_scalar_type(CQL_UUID), text, rule->name)
								: cql_text_value(text);
		case CQL_INT:
			if (!cql_is_number_within(text, true, PG_INT32_MIN, PG_INT32_MAX, &number))
				return NULL;
			*is_in_range = number >= rule->least && number <= rule->most;
			return cql_value(.integer = (int64) number);
		case CQL_DOUBLE:
			if (!cql_is_number_within(text, false, -HUGE_VAL, HUGE_VAL, &number))
				return NULL;
			*is_in_range = number >= rule->least && number <= rule->most;
			return cql_value(.real = number);
		default:
			*is_in_range = rule->pattern == NULL || cql_text_matches(text, rule->pattern);
			return cql_text_value(respell(rule, text));
	}
}

static bool
read_scalar(const Rule *rule, const CqlTerm *term, const CqlValue **value, CqlRefusal *refusal)
{
	bool is_in_range;

	if (term->kind >= CQL_TERM_NULL && term->kind != CQL_TERM_COLUMN)
		return cql_refuse(refusal, ERRCODE_SYNTAX_ERROR, "option %s takes a constant", rule->name);
	*value = parse_scalar(rule, term->text, &is_in_range);
	if (*value == NULL || !is_in_range)
		return cql_refuse(refusal, *value ? ERRCODE_CONFIG_FILE_ERROR : ERRCODE_SYNTAX_ERROR,
						  "invalid value \"%s\" for option %s", term->text, rule->name);
	return true;
}

CqlSetting *
cql_find_setting(List *settings, const char *name)
{
	foreach_ptr(CqlSetting, setting, settings)
	{
		if (strcmp(setting->name, name) == 0)
			return setting;
	}
	return NULL;
}

bool
cql_change_setting(List *settings, const CqlOption *option, CqlRefusal *refusal)
{
	Setting *setting = (Setting *) cql_find_setting(settings, option->name);
	const CqlValue *value;

	if (setting == NULL)
		return cql_refuse(refusal, ERRCODE_SYNTAX_ERROR, "unknown option \"%s\"", option->name);
	if (!(setting->rule->kind == CQL_MAP ? read_map : read_scalar)(setting->rule, option->value,
																   &value, refusal))
		return false;
	setting->shown.value = value;
	setting->shown.is_given = true;
	return true;
}

/* Takes what it can from the text of a WITH. */
static void
change_settings(List *settings, const char *with)
{
	const char *text = psprintf("ALTER TABLE t WITH %s", with);
	const CqlStatement *statement = cql_parse_next(cql_parser_create(text, strlen(text), palloc0));
	CqlRefusal refusal;

	if (statement == NULL)
		return;
	cql_foreach(CqlOption, option, statement->definition.options)
		cql_change_setting(settings, option, &refusal);
}

/* The defaults are worked out once, in *initial. */
static List *
default_settings(const Rule *rules, List **initial)
{
	List *settings = NIL;

	if (*initial == NIL)
	{
		MemoryContext caller = MemoryContextSwitchTo(
			AllocSetContextCreate(CacheMemoryContext, "CQL defaults", ALLOCSET_SMALL_SIZES));
		List *made = NIL;

		for (const Rule *rule = rules; rule->name != NULL; rule++)
		{
			Setting *setting = palloc0(sizeof(Setting));

			setting->rule = rule;
			setting->shown.name = rule->name;
			setting->shown.type =
				rule->kind == CQL_MAP ? text_map_type() : cql_scalar_type(rule->kind);
			made = lappend(made, setting);
			if (rule->initial != NULL)
				change_settings(made, psprintf("%s = %s", rule->name, rule->initial));
			setting->initial = setting->shown.value;
			setting->shown.is_given = false;
		}
		*initial = made;
		MemoryContextSwitchTo(caller);
	}
	foreach_ptr(Setting, setting, *initial)
		settings = lappend(settings, memcpy(palloc(sizeof(Setting)), setting, sizeof(Setting)));
	return settings;
}

/* The line of a schema's comment that has its settings, or else the comment's end. */
static char *
keyspace_line(char *comment)
{
	char *line = comment;

	while (*line != '\0' && strncmp(line, KEYSPACE_LINE, strlen(KEYSPACE_LINE)) != 0)
		line += strcspn(line, "\n") + (strchr(line, '\n') != NULL);
	return line;
}

List *
cql_keyspace_settings(Oid schema)
{
	static List *initial = NIL;
	List *settings = default_settings(keyspace_rules, &initial);
	char *comment = GetComment(schema, NamespaceRelationId, 0);
	char *line = comment ? keyspace_line(comment) : "";

	if (*line != '\0')
		change_settings(settings, pnstrdup(line, strcspn(line, "\n")) + strlen(KEYSPACE_LINE));
	return settings;
}

/* These two have homes of their own, where SQL sees them. */
static bool
is_native(const CqlSetting *setting)
{
	return strcmp(setting->name, "comment") == 0 ||
		   strcmp(setting->name, "default_time_to_live") == 0;
}

List *
cql_table_settings(const CqlTable *table)
{
	static List *initial = NIL;
	List *settings = default_settings(table_rules, &initial);

	if (table == NULL || !OidIsValid(table->relid))
		return settings;

	const char *kept = wide_option(GetForeignTable(table->relid)->options, "cql_options");
	const char *comment = GetComment(table->relid, RelationRelationId, 0);
	CqlSetting *remark = cql_find_setting(settings, "comment");
	CqlSetting *ttl = cql_find_setting(settings, "default_time_to_live");

	if (kept != NULL)
		change_settings(settings, kept);
	remark->is_given = comment != NULL;
	remark->value = cql_text_value(comment ? comment : "");
	ttl->is_given = table->default_ttl > 0;
	ttl->value = cql_value(.integer = Min(-cql_floor_divide(-table->default_ttl, USECS_PER_SEC),
										  CQL_MAX_TTL));
	return settings;
}

const char *
cql_format_setting(const CqlSetting *setting)
{
	const CqlValue *value = setting->value;
	StringInfo out = makeStringInfo();

	if (setting->type->kind != CQL_MAP)
		return psprintf("%s = %s", setting->name, cql_format_literal(setting->type, value));

	appendStringInfo(out, "%s = {", setting->name);
	for (int i = 0; i < value->nitems; i += 2)
		appendStringInfo(out, "%s%s: %s", i > 0 ? ", " : "",
						 cql_format_literal(setting->type->members[0], value->items[i]),
						 cql_format_literal(setting->type->members[1], value->items[i + 1]));
	appendStringInfoChar(out, '}');
	return out->data;
}

/* NULL if all have their defaults. */
static const char *
format_changed(List *settings)
{
	StringInfo out = makeStringInfo();

	foreach_ptr(CqlSetting, setting, settings)
	{
		if (!is_native(setting) &&
			cql_compare(setting->type, setting->value, ((Setting *) setting)->initial) != 0)
			appendStringInfo(out, "%s%s", out->len > 0 ? " AND " : "", cql_format_setting(setting));
	}
	return out->len > 0 ? out->data : NULL;
}

void
cql_keep_keyspace_settings(Oid schema, List *settings)
{
	const char *changed = format_changed(settings);
	char *comment = GetComment(schema, NamespaceRelationId, 0);

	comment = comment ? comment : "";

	const char *line = keyspace_line(comment);
	const char *after = line + strcspn(line, "\n");
	int before = (int) (line - comment) - (line > comment && line[-1] == '\n');

	if (changed == NULL && *line == '\0')
		return;
	line = changed ? psprintf("%s" KEYSPACE_LINE "%s", before > 0 ? "\n" : "", changed) : "";
	cql_run_ddl(psprintf("COMMENT ON SCHEMA %s IS %s", quote_identifier(get_namespace_name(schema)),
						 quote_literal_cstr(psprintf("%.*s%s%s", before, comment, line, after))));
}

void
cql_keep_table_settings(const CqlTable *table, List *settings)
{
	cql_set_option(table, NULL, "cql_options", format_changed(settings));
}
