"""The two servers, each of which answers a statement with rows of JSON or a refusal."""

import ctypes
import json
import os
import re
import time
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache

import psycopg
from cassandra import FunctionFailure, InvalidRequest, ReadFailure, WriteFailure, util
from cassandra import RequestValidationException as ValidationError
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile, NoHostAvailable
from cassandra.cqltypes import UserType
from cassandra.protocol import ConfigurationException, RequestValidationException, SyntaxException

REFUSALS = (
    InvalidRequest,
    SyntaxException,
    ConfigurationException,
    RequestValidationException,
    ValidationError,
    FunctionFailure,
)

# The driver would put sets in Python's order, and values go back to the server to be spelled.
util.sortedset = list


@dataclass
class Answer:
    rows: list[str] = field(default_factory=list)
    refusal: str | None = None
    broken: bool = False  # The server failed within itself, which says nothing about CQL.

    def __str__(self) -> str:
        return f"refused: {self.refusal}" if self.refusal else "\n      ".join(self.rows) or "no rows"

    def apart_from(self, other: "Answer") -> str:
        """The first row that the other does not have in the same place."""
        for number, row in enumerate(self.rows):
            if number >= len(other.rows) or parse_row(row) != parse_row(other.rows[number]):
                return f"row {number + 1} of {len(self.rows)} is {row}"
        return f"refused: {self.refusal}" if self.refusal else f"{len(self.rows)} rows"

    def agrees_with(self, other: "Answer") -> bool:
        """Rows, columns and the keys of maps must be in one order. Numbers compare by value."""
        if self.broken or other.broken or bool(self.refusal) != bool(other.refusal):
            return False
        return list(map(parse_row, self.rows)) == list(map(parse_row, other.rows))


def parse_number(text: str) -> float | Decimal:
    """Java 17 prints some large floats and doubles with a digit too many."""
    if re.fullmatch(r"-?\d\.\d{1,8}E[12]?\d", text):
        return ctypes.c_float(float(text)).value
    return float(text) if re.search(r"E\d", text) else Decimal(text)


def parse_row(row: str) -> list:
    """A column named leftN is a TTL that Cassandra will not divide, so its last five digits go here."""
    row = re.sub(r'("left\d": )(\d+)', lambda match: f"{match[1]}{int(match[2]) // 100000}", row)
    pairs = json.loads(row, parse_float=parse_number, object_pairs_hook=list)
    # The columns that a failed condition shows have no defined order.
    return sorted(pairs, key=lambda pair: pair[0]) if pairs[0][0] == "[applied]" else pairs


def json_key(name: str) -> str:
    return json.dumps(name if name == name.lower() else f'"{name}"')


def has_user_type(of) -> bool:
    return issubclass(of, UserType) or any(map(has_user_type, of.subtypes))


class Cassandra:
    def __init__(self) -> None:
        cluster = Cluster(
            ["127.0.0.1"],
            port=int(os.environ["CASSANDRA_PORT"]),
            execution_profiles={EXEC_PROFILE_DEFAULT: ExecutionProfile(request_timeout=120)},
            schema_metadata_enabled=False,
            token_metadata_enabled=False,
            max_schema_agreement_wait=0,
        )
        self.session = cluster.connect()
        # Conditional writes take the server's clock, so the others must too.
        self.session.use_client_timestamp = False
        self.session.default_fetch_size = None
        self.speller = cache(self.prepare_speller)

    def prepare_speller(self, cql_type: str):
        frozen = f"frozen<{cql_type}>" if "<" in cql_type else cql_type
        return self.session.prepare(f"SELECT toJson(({frozen}) ?) FROM system.local")

    def spell(self, value, column_type) -> str:
        """Only SELECT has a JSON form, so the server is asked to spell other results."""
        if value is None:
            return "null"
        if has_user_type(column_type):
            return self.spell_items(value, column_type)
        return self.session.execute(self.speller(column_type.cql_parameterized_type()), [value]).one()[0]

    def spell_items(self, value, of) -> str:
        """A query on system.local cannot name the types of another keyspace."""
        if of.typename == "map":
            keys = [self.spell(key, of.subtypes[0]) for key, _ in value._items]
            keys = [key if key.startswith('"') else json.dumps(key) for key in keys]
            items = [self.spell(item, of.subtypes[1]) for _, item in value._items]
        else:
            items = [self.spell(item, of.subtypes[i % len(of.subtypes)]) for i, item in enumerate(value)]
            if not issubclass(of, UserType):
                return "[" + ", ".join(items) + "]"
            keys = list(map(json_key, of.fieldnames))
        return "{" + ", ".join(map("{}: {}".format, keys, items)) + "}"

    def wait_until_built(self, declared: str, built: str) -> None:
        """Indexes and views fill in the background. Each query gives keyspaces and names."""

        def names(query: str) -> set[tuple]:
            return {tuple(row) for row in self.session.execute(f"SELECT {query}") if row[0] != "system"}

        deadline = time.monotonic() + 120
        while waiting := names(declared) - names(built):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Cassandra has not built {waiting}")
            time.sleep(0.1)

    def for_json(self, statement: str) -> str:
        """Cassandra would order the rows of SELECT JSON * by their text, so the columns are named."""
        if statement.startswith("SELECT * ") and "ORDER BY" in statement:
            names = self.session.execute(statement).column_names
            statement = statement.replace("*", ", ".join(f'"{name}"' for name in names), 1)
        return re.sub(r"(?i)^select\s+(json\s+)?", "SELECT JSON ", statement)

    def ask(self, statement: str) -> Answer:
        try:
            result = self.session.execute(self.for_json(statement))
        except REFUSALS as error:
            return Answer(refusal=str(error))
        except (NoHostAvailable, ReadFailure, WriteFailure) as error:
            return Answer(refusal=str(error), broken=True)

        if re.match("CREATE (CUSTOM )?INDEX", statement):
            self.wait_until_built(
                "keyspace_name, index_name FROM system_schema.indexes",
                'table_name, index_name FROM system."IndexInfo"',
            )
        if statement.startswith("CREATE MATERIALIZED VIEW"):
            self.wait_until_built(
                "keyspace_name, view_name FROM system_schema.views",
                "keyspace_name, view_name FROM system.built_views",
            )
        if result.column_names == ["[json]"]:
            return Answer([row[0] for row in result])
        return Answer([self.spell_row(result, row) for row in result])

    def spell_row(self, result, row) -> str:
        columns = zip(result.column_names, row, result.column_types, strict=True)
        return "{" + ", ".join(f"{json_key(name)}: {self.spell(*typed)}" for name, *typed in columns) + "}"


class Wide:
    def __init__(self) -> None:
        self.connection = psycopg.connect(autocommit=True)

    def ask(self, statement: str) -> Answer:
        try:
            rows = self.connection.execute("SELECT r::text FROM wide.cql(%s) r", [statement])
            return Answer([row[0] for row in rows])
        except psycopg.Error as error:
            if error.sqlstate is None:
                raise
            return Answer(
                refusal=f"{error.sqlstate} {error.diag.message_primary}", broken=error.sqlstate[:2] == "XX"
            )

    def describe(self, keyspace: str) -> list[str]:
        """The types, wide.describe of each table, and then of each view that is not an index."""
        relations = [json.loads(row) for row in self.ask(f"DESCRIBE KEYSPACE {keyspace}").rows]
        return [each["create_statement"] for each in relations if each["type"] == "type"] + [
            self.connection.execute("SELECT wide.describe(%s)", [f"{keyspace}.{each['name']}"]).fetchone()[0]
            for each in relations
            if each["type"] in ("table", "materialized_view")
        ]
