/*
 * strategy.c
 *	  The options that are maps: replication, compaction, compression and caching.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "commands/defrem.h"
#include "nodes/makefuncs.h"
#include "regex/regex.h"
#include "utils/builtins.h"
#include "utils/formatting.h"

#include "src/catalog/options.h"
#include "src/cql/schema/setting.h"

#define WHOLE "[+]?[0-9]{1,18}"
#define POSITIVE "[+]?0*[1-9][0-9]{0,8}"
#define FRACTION "[+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?"
#define TRUTH "[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]"
#define SIZE "[0-9.]+ *[KMGT]?i?B"
#define ANY ".*"

/* A key of a map, with the classes that know it and its values, both as regular expressions. */
typedef struct Key
{
	const char *name;
	const char *classes;
	const char *values;
} Key;

#define TIERED "(SizeTiered|Leveled|TimeWindow).*"

static const Key compaction_keys[] = {
	{"base_shard_count", "Unified.*", POSITIVE},
	{"bucket_high", TIERED, FRACTION},
	{"bucket_low", TIERED, FRACTION},
	{"compaction_window_size", "TimeWindow.*", POSITIVE},
	{"compaction_window_unit", "TimeWindow.*", "MINUTES|HOURS|DAYS"},
	{"enabled", ANY, TRUTH},
	{"expired_sstable_check_frequency_seconds", "(TimeWindow|Unified).*", WHOLE},
	{"fanout_size", "Leveled.*", POSITIVE},
	{"flush_size_override", "Unified.*", SIZE},
	{"log_all", ANY, TRUTH},
	{"max_sstables_to_compact", "Unified.*", "-?[0-9]+"},
	{"max_threshold", ANY, POSITIVE},
	{"min_sstable_size", TIERED, WHOLE},
	{"min_sstable_size", "Unified.*", SIZE},
	{"min_threshold", ANY, POSITIVE},
	{"only_purge_repaired_tombstones", ANY, ANY},
	{"overlap_inclusion_method", "Unified.*", "(?i)none|single|transitive"},
	{"provide_overlapping_tombstones", ANY, "(?i)none|row|cell"},
	{"scaling_parameters", "Unified.*", " *(N|[LT+-]?[0-9]+)( *, *(N|[LT+-]?[0-9]+))* *"},
	{"single_sstable_uplevel", "Leveled.*", ANY},
	{"sstable_growth", "Unified.*", FRACTION "%?"},
	{"sstable_size_in_mb", "Leveled.*", POSITIVE},
	{"target_sstable_size", "Unified.*", SIZE},
	{"timestamp_resolution", "TimeWindow.*", "(MILLI|MICRO|NANO)?SECONDS"},
	{"tombstone_compaction_interval", ANY, WHOLE},
	{"tombstone_threshold", ANY, FRACTION},
	{"unchecked_tombstone_compaction", ANY, TRUTH},
	{"unsafe_aggressive_sstable_expiration", "(TimeWindow|Unified).*", "(?i)false"},
	{NULL, NULL, NULL},
};

static const Key compression_keys[] = {
	{"chunk_length_in_kb", ANY, POSITIVE},
	{"compression_level", "Zstd.*", "-[0-9]{1,5}|1?[0-9]|2[0-2]"},
	{"lz4_compressor_type", "LZ4.*", "fast|high"},
	{"lz4_high_compressor_level", "LZ4.*", "[1-9]|1[0-7]"},
	{"min_compress_ratio", ANY, "0([.]0*)?|[1-9][0-9]*([.][0-9]*)?"},
	{NULL, NULL, NULL},
};

static const Key caching_keys[] = {
	{"keys", ANY, "(?i)all|none"},
	{"rows_per_partition", ANY, "(?i)all|none|[0-9]{1,9}"},
	{NULL, NULL, NULL},
};

static const Key replication_keys[] = {
	{"replication_factor", ANY, "[+]?[0-9]{1,9}"},
	{CQL_DATACENTER, "NetworkTopology.*", "[+]?[0-9]{1,9}"},
	{NULL, NULL, NULL},
};

bool
cql_text_matches(const char *text, const char *pattern)
{
	int flags = strncmp(pattern, "(?i)", 4) == 0 ? 4 : 0;
	char *anchored = psprintf("%.*s^(%s)$", flags, pattern, pattern + flags);

	return RE_compile_and_execute(cstring_to_text(anchored), (char *) text, (int) strlen(text),
								  REG_ADVANCED, C_COLLATION_OID, 0, NULL);
}

bool
cql_is_number_within(const char *text, bool whole, double least, double most, double *number)
{
	char *end;

	*number = strtod(text, &end);
	return end > text && *end == '\0' && *number >= least && *number <= most &&
		   text[strspn(text, whole ? "+-0123456789" : "+-0123456789.eE")] == '\0';
}

static List *
without(List *entries, const char *name)
{
	List *rest = NIL;

	foreach_ptr(DefElem, entry, entries)
	{
		if (strcmp(entry->defname, name) != 0)
			rest = lappend(rest, entry);
	}
	return rest;
}

static void
put(List **entries, const char *name, const char *value)
{
	*entries = lappend(without(*entries, name),
					   makeDefElem((char *) name, (Node *) makeString((char *) value), -1));
}

static void
put_default(List **entries, const char *name, const char *value)
{
	if (wide_option(*entries, name) == NULL)
		put(entries, name, value);
}

static double
number_or(List *entries, const char *name, double otherwise)
{
	const char *text = wide_option(entries, name);

	return text ? strtod(text, NULL) : otherwise;
}

static bool
check_keys(const char *option, const char *class, List *entries, const Key *keys,
		   CqlRefusal *refusal)
{
	foreach_ptr(DefElem, entry, entries)
	{
		const Key *key = keys;

		while (key->name != NULL &&
			   (strcmp(key->name, entry->defname) != 0 || !cql_text_matches(class, key->classes)))
			key++;
		if (key->name == NULL)
			return cql_misconfigured(
				refusal, "option %s has no key \"%s\"%s", option, entry->defname,
				keys == replication_keys ? "; the only datacenter is \"" CQL_DATACENTER "\"" : "");
		if (!cql_text_matches(defGetString(entry), key->values))
			return cql_misconfigured(refusal, "invalid value \"%s\" for %s of option %s",
									 defGetString(entry), entry->defname, option);
	}
	return true;
}

/* Checks the class and its keys, and gives the class its full name. */
static bool
check_class(const char *option, const char *package, const char *classes, List **entries,
			const Key *keys, CqlRefusal *refusal)
{
	const char *class = wide_option(*entries, "class");

	if (class == NULL)
		return cql_misconfigured(refusal, "option %s needs a class", option);
	if (strncmp(class, package, strlen(package)) == 0)
		class += strlen(package);
	if (!cql_text_matches(class, classes))
		return cql_misconfigured(refusal, "unknown %s class \"%s\"", option, class);
	put(entries, "class", psprintf("%s%s", package, class));
	return check_keys(option, class, without(*entries, "class"), keys, refusal);
}

bool
cql_check_replication(List **entries, CqlRefusal *refusal)
{
	if (!check_class("replication", CQL_REPLICATION_PACKAGE, "(Simple|NetworkTopology)Strategy",
					 entries, replication_keys, refusal))
		return false;
	if (wide_option(*entries, CQL_DATACENTER) == NULL)
		put_default(entries, "replication_factor", "1");
	if (strstr(wide_option(*entries, "class"), "Simple") == NULL)
	{
		put_default(entries, CQL_DATACENTER, wide_option(*entries, "replication_factor"));
		*entries = without(*entries, "replication_factor");
		if (number_or(*entries, CQL_DATACENTER, 0) == 0)
			return cql_misconfigured(refusal, "option replication needs a replica somewhere");
	}
	return true;
}

bool
cql_check_compaction(List **entries, CqlRefusal *refusal)
{
	if (!check_class("compaction", "org.apache.cassandra.db.compaction.",
					 "(SizeTiered|Leveled|TimeWindow|Unified)CompactionStrategy", entries,
					 compaction_keys, refusal))
		return false;
	put_default(entries, "min_threshold", "4");
	put_default(entries, "max_threshold", "32");

	double least = number_or(*entries, "min_threshold", 0);

	if (least < 2 || least > number_or(*entries, "max_threshold", 0))
		return cql_misconfigured(refusal, "min_threshold must be between 2 and max_threshold");
	if (number_or(*entries, "bucket_high", 1.5) <= number_or(*entries, "bucket_low", 0.5))
		return cql_misconfigured(refusal, "bucket_high must be greater than bucket_low");
	return true;
}

bool
cql_check_compression(List **entries, CqlRefusal *refusal)
{
	const char *enabled = wide_option(*entries, "enabled");
	bool is_off = *entries == NIL || (enabled != NULL && pg_strcasecmp(enabled, "true") != 0);

	*entries = without(*entries, "enabled");
	if (is_off && *entries != NIL)
		return cql_misconfigured(refusal, "compression that is not enabled takes no other key");
	if (is_off)
	{
		put(entries, "enabled", "false");
		return true;
	}
	if (!check_class("compression", "org.apache.cassandra.io.compress.",
					 "(LZ4|Snappy|Deflate|Zstd|Noop)Compressor", entries, compression_keys,
					 refusal))
		return false;
	put_default(entries, "chunk_length_in_kb", "16");

	const char *ratio = wide_option(*entries, "min_compress_ratio");

	if (ratio != NULL && strtod(ratio, NULL) == 0)
		*entries = without(*entries, "min_compress_ratio");
	else if (ratio != NULL && strchr(ratio, '.') == NULL)
		put(entries, "min_compress_ratio", psprintf("%s.0", ratio));

	int length = (int) number_or(*entries, "chunk_length_in_kb", 0);

	if ((length & (length - 1)) != 0 || length > PG_INT32_MAX / 1024)
		return cql_misconfigured(refusal, "chunk_length_in_kb must be a power of 2, up to 1048576");
	return true;
}

bool
cql_check_caching(List **entries, CqlRefusal *refusal)
{
	if (!check_keys("caching", "", *entries, caching_keys, refusal))
		return false;
	for (const Key *key = caching_keys; key->name != NULL; key++)
	{
		const char *value = wide_option(*entries, key->name);

		put(entries, key->name,
			value == NULL || strcmp(value, "0") == 0 ? "NONE" : asc_toupper(value, strlen(value)));
	}
	return true;
}
