/*
 * config.c
 *	  What a database's listener was started with, which outlasts the server.
 *
 * It is a file in the data directory, since a standby can write no catalog and
 * the postmaster can read none.  wide_fdw_cql.DATABASE_OID has one line:
 *
 *	  address port anonymous_role_oid workers token
 */
#include "postgres.h"

#include <unistd.h>

#include "miscadmin.h"
#include "storage/fd.h"

#include "src/wire/listen/config.h"

#define PREFIX "wide_fdw_cql."

static char *
path_for(Oid database)
{
	return psprintf("%s/" PREFIX "%u", DataDir, database);
}

void
wire_save_config(const WireConfig *config)
{
	const char *path = path_for(config->database);
	const char *draft = psprintf("%s.tmp", path);
	FILE *file = AllocateFile(draft, "w");
	char address[INET6_ADDRSTRLEN];

	wire_print_address(&config->address, address);
	if (file == NULL ||
		fprintf(file, "%s %d %u %d " UINT64_FORMAT "\n", address, wire_port_of(&config->address),
				config->anonymous, config->workers, config->token) < 0 ||
		FreeFile(file) != 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not write file \"%s\": %m", draft));
	durable_rename(draft, path, ERROR);
}

void
wire_remove_config(Oid database)
{
	const char *path = path_for(database);

	if (access(path, F_OK) == 0)
		durable_unlink(path, ERROR);
}

bool
wire_load_config(Oid database, WireConfig *config)
{
	const char *path = path_for(database);
	FILE *file = AllocateFile(path, "r");
	char line[256] = ""; /* its last byte stays zero, so there is one after the first word */

	if (file == NULL && errno == ENOENT)
		return false;
	if (file == NULL)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not open file \"%s\": %m", path));

	bool has_line = fgets(line, sizeof(line) - 1, file) != NULL;
	char *at = line + strcspn(line, " ");

	FreeFile(file);
	*at++ = '\0';

	int port = (int) strtol(at, &at, 10);

	config->database = database;
	config->anonymous = (Oid) strtoul(at, &at, 10);
	config->workers = (int) strtol(at, &at, 10);
	config->token = strtou64(at, &at, 10);
	if (has_line && *at == '\n' && wire_parse_address(line, port, &config->address) &&
		config->workers > 0 && config->workers <= WIRE_MAX_WORKERS &&
		(!OidIsValid(config->anonymous) || wire_is_loopback(&config->address)))
		return true;
	ereport(LOG, errcode(ERRCODE_DATA_CORRUPTED), errmsg("ignoring malformed file \"%s\"", path));
	return false;
}

List *
wire_configured_databases(void)
{
	DIR *directory = AllocateDir(DataDir);
	List *databases = NIL;
	const struct dirent *entry;

	while ((entry = ReadDir(directory, DataDir)) != NULL)
	{
		char *end;

		if (strncmp(entry->d_name, PREFIX, strlen(PREFIX)) != 0)
			continue;

		Oid database = (Oid) strtoul(entry->d_name + strlen(PREFIX), &end, 10);

		if (*end == '\0')
			databases = lappend_oid(databases, database);
	}
	FreeDir(directory);
	return databases;
}
