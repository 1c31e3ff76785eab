"""Runs the same random statements on Cassandra and on the listener, through one driver.

Each is prepared, with markers in place of some of its constants and lists, of which a few are
left unset, and read in small pages.
The servers must agree on the markers, the columns, the rows and the class of an error.
"""

import argparse
import os
import random
import re
import sys
import time
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import cache
from uuid import UUID

import psycopg
from cassandra import DriverException, ReadFailure, WriteFailure
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile, NoHostAvailable
from cassandra.policies import ConstantReconnectionPolicy
from cassandra.protocol import ErrorMessage, ProtocolException
from cassandra.query import UNSET_VALUE, tuple_factory
from compare import REPLICATION, mixes_bounds, random_scripts
from servers import Cassandra

# A string is matched even where it is left alone, so that nothing inside one is taken for a constant.
STRING = r"'(?:[^']|'')*'"
SCALAR = rf"(?:{STRING}|-?\d+)"
IN_LIST = rf"(?<=\w IN )\((?:(?:{SCALAR}|null), )+{SCALAR}\)"
CONSTANT = re.compile(rf"((?<=[=<>] ){SCALAR}|{IN_LIST})(?=$|[,;]| [A-Z])|{STRING}")
FAILED_WITHIN = "failed within itself"


def spelled(column_type) -> str:
    """Cassandra gives max() of a timeuuid a class that drivers do not know."""
    name = column_type.cql_parameterized_type()
    return "timeuuid" if "LegacyTimeUUIDType" in name else name


def shown(value, name: str, cql_type: str) -> str:
    """Cassandra reckons 30 as 30.0 beside a decimal, so its results end in more zeros."""
    if isinstance(value, Decimal) and re.search(r" [-+*/] ", name):
        return repr(Fraction(value))
    return repr(UUID(bytes=value) if cql_type == "timeuuid" and isinstance(value, bytes) else value)


class Server:
    def __init__(self, port: int) -> None:
        profile = ExecutionProfile(request_timeout=120, row_factory=tuple_factory)
        cluster = Cluster(
            ["127.0.0.1"],
            port=port,
            protocol_version=4,
            execution_profiles={EXEC_PROFILE_DEFAULT: profile},
            reconnection_policy=ConstantReconnectionPolicy(0.05, max_attempts=None),
            schema_metadata_enabled=False,
            max_schema_agreement_wait=0,
        )
        self.session = cluster.connect()
        # Conditional writes take the server's clock, so the others must too.
        self.session.use_client_timestamp = False
        self.session.execute(f"CREATE KEYSPACE driven {REPLICATION}")
        self.session.set_keyspace("driven")

    def wait_until_connected(self) -> None:
        """Cassandra refuses some of its own paging states, and the driver then closes the connection."""
        deadline = time.monotonic() + 120
        while True:
            try:
                self.session.execute("SELECT key FROM system.local")
                return
            except NoHostAvailable:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def ask(self, text: str, values: list, page: int | None) -> str | dict:
        """The name of an error's class, or else all that the driver was told."""
        try:
            prepared = self.session.prepare(text)
            prepared.fetch_size = page
            result = self.session.execute(prepared, values)
            columns = list(
                zip(result.column_names or [], map(spelled, result.column_types or []), strict=True)
            )
            rows = [
                [shown(value, *column) for value, column in zip(row, columns, strict=True)] for row in result
            ]
        except (NoHostAvailable, ReadFailure, WriteFailure, ProtocolException):
            self.wait_until_connected()
            return FAILED_WITHIN
        except (DriverException, ErrorMessage) as error:
            return type(error).__name__

        # What a failed condition shows besides is compared through wide.cql.
        if columns and columns[0][0] == "[applied]":
            columns, rows = columns[:1], [rows[0][:1]]
        markers = [(marker.name, spelled(marker.type)) for marker in prepared.column_metadata or []]
        return {"markers": markers, "columns": columns, "rows": rows}


class Binder:
    """Cassandra says which types the markers have, and which values the constants are."""

    def __init__(self, session) -> None:
        self.session = session
        self.value = cache(self.evaluate)

    def evaluate(self, constant: str, cql_type: str):
        if constant.startswith("("):
            items = re.findall(rf"{SCALAR}|null", constant)
            return [None if item == "null" else self.value(item, cql_type[5:-1]) for item in items]
        return self.session.execute(f"SELECT ({cql_type}) {constant} FROM system.local").one()[0]

    def with_markers(self, statement: str) -> tuple[str, list]:
        constants = [each for each in CONSTANT.findall(statement) if each]
        if not constants or statement.startswith(("CREATE", "ALTER")):
            return statement, []
        text = CONSTANT.sub(lambda match: "?" if match[1] else match[0], statement)
        try:
            prepared = self.session.prepare(text)
            types = [spelled(marker.type) for marker in prepared.column_metadata]
            values = [self.value(*pair) for pair in zip(constants, types, strict=True)]
            prepared.bind(values)
        except (DriverException, ErrorMessage, NoHostAvailable, TypeError, ValueError):
            return statement, []
        return text, values


def leave_one_unset(rng: random.Random, text: str, values: list) -> None:
    """Not the partition key, which the driver refuses, nor where Cassandra may not come to look."""
    number = rng.randrange(len(values))
    may_be_key = re.search(r" = $" if "_view" in text else r"p\d = $", text.split("?")[number])
    if not may_be_key and not re.search(r" IF |IN \(\)|FILTERING|\) [<>]", text):
        values[number] = UNSET_VALUE


def first_difference(theirs: str | dict, ours: str | dict) -> tuple:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return next((theirs[part], ours[part]) for part in theirs if theirs[part] != ours[part])
    return theirs, ours


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--statements", type=int, required=True)
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()

    with psycopg.connect(autocommit=True) as connection:
        [port] = connection.execute("SELECT wide.start_cql(0, anonymous => 'postgres')").fetchone()
    cassandra, wide = Server(int(os.environ["CASSANDRA_PORT"])), Server(port)
    builder, binder = Cassandra(), Binder(cassandra.session)
    builder.session.set_keyspace("driven")
    rng = random.Random(arguments.seed)
    counts: Counter[str] = Counter()

    for script in random_scripts(arguments.statements, arguments.seed):
        for statement in script:
            text, values = binder.with_markers(statement)
            if values and rng.random() < 0.1:
                leave_one_unset(rng, text, values)
            reads = text.upper().startswith("SELECT")
            # Cassandra cannot page a merge of partitions.
            page = None if " IN " in text and "ORDER BY" in text else rng.randint(1, 4)
            if text.startswith("CREATE"):
                # It waits for indexes and views to be built.
                if bool(builder.ask(text).refusal) != isinstance(ours := wide.ask(text, [], page), str):
                    counts["differences"] += 1
                    print(f"{text}\n    wide_fdw: {ours}\n", flush=True)
                    break
                continue

            theirs, ours = cassandra.ask(text, values, page), wide.ask(text, values, page)
            if theirs == FAILED_WITHIN and ours != FAILED_WITHIN:
                counts["not compared, because Cassandra failed within itself"] += 1
            elif theirs == ours:
                counts["refused" if isinstance(ours, str) else "bound" if values else "plain"] += 1
            elif (
                theirs == "InvalidRequest"
                and isinstance(ours, dict)
                and re.search(r"c\d CONTAINS .* ALLOW FILTERING", text)
            ):
                counts["deliberate: CONTAINS on a descending clustering column"] += 1
            elif mixes_bounds(statement):
                counts["deliberate: a tuple as one bound, beside a bound on several columns"] += 1
            else:
                counts["differences"] += 1
                pair = first_difference(theirs, ours)
                print(f"{text} {values}, {page} a page\n    Cassandra: {pair[0]}\n    wide_fdw:  {pair[1]}\n")
            if not reads and isinstance(theirs, str) != isinstance(ours, str):
                counts["tables given up, because only one server took a write"] += 1
                break

    print(f"Through the driver, seed {arguments.seed}: {dict(counts)}")
    return 1 if counts["differences"] else 0


if __name__ == "__main__":
    sys.exit(main())
