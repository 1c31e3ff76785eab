# shellcheck shell=bash
# Throwaway servers for the scripts beside this one, which source it.
#
# A sandbox is a temporary directory with a relocated copy of the PostgreSQL
# installation that $PG_CONFIG names, the extension installed into that copy,
# and any number of clusters. PostgreSQL refuses to run as root, so root's
# servers run as "nobody", who need not be able to read the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export PG_CONFIG=${PG_CONFIG:-pg_config}
JOBS=${JOBS:-$(nproc)}

# Nothing in the caller's environment may lead a client to another server.
for variable in $(compgen -e PG); do
	[[ $variable == PG_* ]] || unset "$variable"
done

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# The files of the checkout that match the patterns, committed or not.
sources() {
	git ls-files --cached --others --exclude-standard --deduplicate "$@"
}

# Makes the targets, keeping the variables of the calling make but not its job server.
build() {
	local variables=
	[[ ${MAKEFLAGS:-} != *'-- '* ]] || variables="-- ${MAKEFLAGS#*-- }"
	MAKEFLAGS=$variables make -s --no-print-directory -j"$JOBS" PG_CONFIG="$PG_CONFIG" "$@"
}

as_server_user() {
	if ((EUID == 0)); then
		setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups env HOME="$SANDBOX" "$@"
	else
		"$@"
	fi
}

give_to_server_user() {
	((EUID != 0)) || chown -R nobody: "$@"
}

# Sets SANDBOX. It is removed, and its servers are stopped, when the script exits.
create_sandbox() {
	SANDBOX=$(mktemp -d "${TMPDIR:-/tmp}/wide_fdw.XXXXXX")
	export SANDBOX
	trap remove_sandbox EXIT
	trap 'exit 143' TERM HUP
	((EUID != 0)) || { chgrp "$(id -g nobody)" "$SANDBOX" && chmod 750 "$SANDBOX"; }
}

remove_sandbox() {
	local pidfile
	while read -r pidfile; do
		stop_cluster "${pidfile%/*}"
	done < <(find "$SANDBOX" -name postmaster.pid)
	rm -rf "$SANDBOX"
}

link_into_stage() {
	mkdir -p "$STAGE$1"
	cp -Rsn "$1/." "$STAGE$1"
}

# stage_server [NAME]
# Relocates the installation to $STAGE, in the sandbox, and puts it first in PATH.
# A program finds its libraries and shared files relative to its own real path,
# so the programs are copies and everything else is a symbolic link.
stage_server() {
	local bindir
	PG_CONFIG=$(command -v "$PG_CONFIG") || die "PG_CONFIG names no program"
	bindir=$("$PG_CONFIG" --bindir)
	STAGE=$SANDBOX/${1:-install}
	umask 022
	mkdir -p "$STAGE$bindir"
	cp -RL "$bindir/." "$STAGE$bindir"
	link_into_stage "$("$PG_CONFIG" --pkglibdir)"
	link_into_stage "$("$PG_CONFIG" --sharedir)"
	find "$STAGE" -name 'wide_fdw*' -type l -delete
	[[ $("$STAGE$bindir/pg_config" --sharedir) == "$STAGE"/* ]] || relocate_conda "$STAGE$bindir"
	export PATH=$STAGE$bindir:$PATH
}

# conda writes its prefix over a long placeholder in each program, which defeats
# PostgreSQL's own relocation but leaves room to do the same again.
relocate_conda() {
	STAGE=$STAGE PREFIX=$(dirname "$("$PG_CONFIG" --bindir)") perl -0777 -pi -e '
		my $room = length $ENV{STAGE};
		s{(\Q$ENV{PREFIX}\E/[^\0]*\0)\0{$room}}{$ENV{STAGE}$1}g' "$1/postgres" "$1/pg_config"
}

# Builds the extension and installs it beside a relocated server.
stage_extension() {
	stage_server install
	build install DESTDIR="$STAGE"
	[[ -z ${ASAN:-} ]] || preload_sanitizer "$(command -v postgres)"
}

# The runtime must be the first library of the process, and start before any
# other's constructor: started from inside newlocale(), it deadlocks glibc.
# PostgreSQL frees little at exit, and measures its stack by the addresses of locals.
# It runs under the wrapper's name, which "pg_ctl restart" will start again.
preload_sanitizer() {
	gcc -fsanitize=address -shared -fPIC -Wl,-z,initfirst -o "$SANDBOX/first.so" -x c - <<<'int unused;'
	mv "$1" "$1.real"
	cat >"$1" <<-END
		#!/bin/bash
		export ASAN_OPTIONS=detect_leaks=0:abort_on_error=1:detect_stack_use_after_return=0
		export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
		LD_PRELOAD=$(gcc -print-file-name=libasan.so):$SANDBOX/first.so exec -a "$1" "$1.real" "\$@"
	END
	chmod +x "$1"
}

# init_cluster DIRECTORY [OPTION]...
init_cluster() {
	mkdir "$1"
	give_to_server_user "$1"
	(cd / && as_server_user initdb --no-sync --auth=trust --username=postgres --encoding=UTF8 \
		--no-locale --pgdata "$@" >/dev/null)
}

# start_cluster DIRECTORY [NAME=VALUE]...
# Starts the cluster, and points the clients at it. The socket is in
# the data directory, which only its owner can enter, and there is no TCP.
start_cluster() {
	local data=$1
	shift
	printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$data'" "port = 5432" \
		"fsync = off" "max_prepared_transactions = 10" "log_line_prefix = '%m [%p] %b: '" \
		"$@" >>"$data/postgresql.conf"
	if ! (cd / && as_server_user pg_ctl start --silent --pgdata="$data" --log="$data/server.log"); then
		cat "$data/server.log" >&2
		die "could not start the server"
	fi
	export PGHOST=$data PGPORT=5432 PGUSER=postgres PGDATABASE=postgres
}

# stop_cluster DIRECTORY [MODE]
stop_cluster() {
	(cd / && as_server_user pg_ctl stop --silent --pgdata="$1" --mode="${2:-immediate}" --timeout=600) || true
}

# start_wide_cluster [NAME=VALUE]...
# The whole way from the sources to a running server with the extension created.
start_wide_cluster() {
	scripts/require build server
	create_sandbox
	echo "Building wide_fdw and starting a throwaway $("$PG_CONFIG" --version)" >&2
	stage_extension
	init_cluster "$SANDBOX/data"
	start_cluster "$SANDBOX/data" "$@"
	psql -X -q -c 'CREATE EXTENSION wide_fdw'
}
