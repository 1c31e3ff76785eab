"""Dated writes to the elements of a few rows, which arrive out of order.

With ties, many share a write time, and wide_fdw runs them as it does for a driver. A TTL is
read in steps of 100,000 seconds, and no two statements have the same, so the clock breaks no tie.
"""

import json
import random

import psycopg
from schemas import ORDERED, SCALARS
from servers import Answer, Wide

# Cassandra spells 100 as a decimal key of a map in a way of its own.
KEYS = [name for name in ORDERED if name != "decimal"]


class WideAsCassandra(Wide):
    """Shares a session with another, and reaches the plans by the entry point that tests have."""

    def __init__(self, other: Wide) -> None:
        self.connection = other.connection
        library = self.connection.execute("SELECT probin FROM pg_proc WHERE oid = 'wide.cql'::regproc")
        self.connection.execute(
            psycopg.sql.SQL(
                "CREATE FUNCTION pg_temp.page(jsonb, text, int, bytea) RETURNS SETOF json "
                "AS {}, 'wide_cql_probe_page' LANGUAGE c"
            ).format(library.fetchone()[0])
        )

    def ask(self, statement: str) -> Answer:
        query = "SELECT r::text FROM pg_temp.page(%s, current_schema, 0, '') r"
        try:
            return Answer([row[0] for row in self.connection.execute(query, [json.dumps([statement])])])
        except psycopg.Error as error:
            if error.sqlstate is None:
                raise
            return Answer(refusal=f"{error.sqlstate} {error}", broken=error.sqlstate[:2] == "XX")


class WriteTimes:
    def __init__(self, rng: random.Random, name: str, ties: bool) -> None:
        self.rng = rng
        self.name = name
        self.ties = ties
        self.serial = 0
        self.key_type, self.value_type = rng.choice(KEYS), rng.choice(ORDERED)
        self.keys = SCALARS[self.key_type][:4]
        self.values = SCALARS[self.value_type][:4]
        if rng.random() < 0.25:
            self.key_type = f"frozen<list<{self.key_type}>>"
            self.keys = [f"[{key}]" for key in self.keys] + [f"[{self.keys[0]}, {self.keys[1]}]"]

    def definition(self) -> list[str]:
        key, value = self.key_type, self.value_type
        return [
            f"CREATE TYPE {self.name}_fields (a {value}, b {value}, c {value})",
            f"CREATE TABLE {self.name} (k int, c int, v {value}, l list<{value}>, s set<{key}>, "
            f"m map<{key}, {value}>, u {self.name}_fields, f frozen<map<{key}, {value}>>, "
            f"z set<{key}> STATIC, PRIMARY KEY (k, c))",
        ]

    def key(self) -> str:
        return self.rng.choice(self.keys)

    def value(self, null: float = 0) -> str:
        return "null" if self.rng.random() < null else self.rng.choice(self.values)

    def literal(self, column: str) -> str:
        count = self.rng.choice([0, 1, 1, 2, 2, 3])
        keys = self.rng.sample(self.keys, min(count, len(self.keys)))
        if column == "v":
            return self.value()
        if column == "l":
            return "[" + ", ".join(self.value() for _ in range(count)) + "]"
        if column == "u":
            return "{" + ", ".join(f"{name}: {self.value(0.2)}" for name in self.rng.sample("abc", 2)) + "}"
        return "{" + ", ".join(key if column in "sz" else f"{key}: {self.value()}" for key in keys) + "}"

    def whole(self, column: str) -> str:
        return "null" if self.rng.random() < 0.15 else self.literal(column)

    def part(self, column: str) -> str:
        if column == "u":
            return f"u.{self.rng.choice('abc')}"
        return f"{column}[{self.rng.randrange(2) if column == 'l' else self.key()}]"

    def assignment(self, column: str) -> str:
        if column in "vf" or self.rng.random() < 0.15:
            return f"{column} = {self.whole(column)}"
        choices = [] if column in "sz" else [f"{self.part(column)} = {self.value(0.2)}"]
        if column != "u":
            choices += [f"{column} = {column} + {self.literal(column)}"] * 2
            choices.append(f"{column} = {column} - {self.literal('s' if column == 'm' else column)}")
        if column == "l":
            choices.append(f"l = {self.literal('l')} + l")
        return self.rng.choice(choices)

    def using(self, ttl: bool) -> str:
        self.serial += 1
        time = self.serial // 12 + self.rng.randrange(3)
        if not self.ties:
            time = time * 10000 + self.rng.randrange(5) * 2000 + self.serial
        using = f"USING TIMESTAMP {time}"
        if ttl and self.rng.random() < 0.2:
            using += f" AND TTL {self.rng.choice([150000, 250000, 350000]) + 20 * self.serial}"
        return using

    def write(self) -> str:
        columns = self.rng.sample("vlsmufz", self.rng.randint(2, 4))
        c = self.rng.randrange(2)
        kind = self.rng.choices(["insert", "update", "cells", "rows"], [2, 12, 2, 1])[0]
        if kind == "insert":
            values = ", ".join(map(self.whole, columns))
            names = ", ".join(columns)
            return f"INSERT INTO {self.name} (k, c, {names}) VALUES (0, {c}, {values}) {self.using(True)}"
        if kind == "update":
            changes = ", ".join(map(self.assignment, columns))
            return f"UPDATE {self.name} {self.using(True)} SET {changes} WHERE k = 0 AND c = {c}"
        if kind == "cells":
            parts = [each if each in "vf" or self.rng.random() < 0.3 else self.part(each) for each in columns]
            return f"DELETE {', '.join(parts)} FROM {self.name} {self.using(False)} WHERE k = 0 AND c = {c}"
        rows = self.rng.choice([f" AND c = {c}", f" AND c = {c}", f" AND c >= {c}", ""])
        return f"DELETE FROM {self.name} {self.using(False)} WHERE k = 0{rows}"

    def selector(self, column: str) -> str:
        choices = [f"writetime({column})", f"maxwritetime({column})"]
        if column != "l":
            part = self.part(column)
            choices += [part, f"writetime({part})", f"maxwritetime({part})", f"ttl({part})"]
        if column not in "lu":
            bounds = "..".join(self.key() if self.rng.random() < 0.7 else "" for _ in range(2))
            piece = f"{column}[{bounds if bounds != '..' else self.key() + '..'}]"
            choices += [piece, piece, f"writetime({piece})", f"maxwritetime({piece})"]
        return self.rng.choice(choices)

    def statements(self, count: int) -> list[str]:
        statements = self.definition()
        while len(statements) < count:
            # Of two slices of a column that start alike, Cassandra may read only one.
            chosen = enumerate(map(self.selector, self.rng.sample("lsmufz", 2)))
            selectors = ", ".join(
                f"{each} AS {'left' if each[:3] == 'ttl' else 'n'}{i}" for i, each in chosen
            )
            statements += [self.write(), self.write(), f"SELECT * FROM {self.name}"]
            statements.append(f"SELECT c, writetime(v), ttl(v) / 100000 AS t, {selectors} FROM {self.name}")
        return statements
