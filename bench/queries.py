"""The statements on messages, as pgbench scripts."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from bench import data
from bench.data import Messages
from bench.server import CLIENTS, BenchError, pgbench, sql
from bench.tables import Pair, Table

AGGREGATE = "SELECT count(*), sum(octet_length(body)) FROM {table}"
LATEST = "SELECT sent, id, author, body FROM {table} WHERE channel = :key ORDER BY sent DESC, id DESC"
WHOLE_KEY = f"channel = :channel AND sent = timestamptz '{data.timestamp(0)}' + :ms * interval '1 ms'"

# Each script holds its own text, so that what is written compresses no better than what was loaded.
VARIANTS = 32


@dataclass(frozen=True)
class Read:
    """A query of {table} with one parameter, :key, drawn from range(keys)."""

    query: str
    keys: int

    def scripts(self, table: Table) -> list[str]:
        return [f"\\set key random(0, {self.keys - 1})\n{self.query.format(table=table.name)}"]

    def check(self, tables: Pair) -> None:
        """A fast answer counts only if it is the right one."""
        keys = {0, self.keys // 2, self.keys - 1}
        queries = [self.query.replace(":key", str(key)) for key in keys]
        expected, actual = (sql(*(each.format(table=table.name) for each in queries)) for table in tables)
        if not expected or actual != expected:
            raise BenchError(f"the tables disagree on {self.query}")


def latest(messages: Messages, count: int) -> Read:
    return Read(f"{LATEST} LIMIT {count}", messages.channels)


def channel_aggregate(messages: Messages) -> Read:
    return Read(f"{AGGREGATE} WHERE channel = :key", messages.channels)


def present_row(messages: Messages, table: Table) -> list[str]:
    r"""pgbench fails unless \gset gets exactly one row."""
    query = f"SELECT author, body FROM {table.name} WHERE {WHOLE_KEY} AND id = :id"
    return [rf"{messages.pick_key()}{query} \gset"]


def absent_row(messages: Messages, table: Table) -> list[str]:
    return [f"{messages.pick_key()}SELECT author, body FROM {table.name} WHERE {WHOLE_KEY} AND id = :id + 1"]


def update_row(messages: Messages, table: Table) -> list[str]:
    bodies = data.sentences(random.Random(5))
    where = rf"WHERE {WHOLE_KEY} AND id = :id RETURNING id AS updated \gset"
    return [
        f"{messages.pick_key()}UPDATE {table.name} SET body = '{next(bodies)}' {where}"
        for _ in range(VARIANTS)
    ]


def upsert(messages: Messages, table: Table, rows: int) -> list[str]:
    """New messages, each in a different channel. :n counts a client's rows."""
    rng = random.Random(6)
    bodies = data.sentences(rng)
    start = rf"""\set channel random(0, {messages.channels - 1})
        \set n :n + {rows}
        \set id {messages.rows} + :n * {CLIENTS} + :client_id * {rows}
        INSERT INTO {table.name} (channel, sent, id, author, body)"""

    def source() -> str:
        texts = [f"'{author}', '{next(bodies)}'" for author in data.user_names(rng, rows)]
        if rows == 1:
            return f"VALUES (:channel, now(), :id, {texts[0]})"
        hops = rng.sample(range(messages.channels), rows)
        values = ", ".join(f"({hops[place]}, {place}, {texts[place]})" for place in range(rows))
        return f"""SELECT (:channel + hop) % {messages.channels}, now(), CAST(:id AS bigint) + place,
                author, body
            FROM (VALUES {values}) AS new (hop, place, author, body)"""

    return [f"{start} {source()} {table.on_conflict('author', 'body')}" for _ in range(VARIANTS)]


def add_recent_rows(messages: Messages, tables: Sequence[Table]) -> None:
    """Add the same 0.2% to both by small statements, as a live table would have in its memtable."""
    rows = max(100, messages.rows // 500)
    for table in tables:
        batch = rf"""\set first {messages.rows} + :n
            \set n :n + 100
            INSERT INTO {table.name}
            SELECT id * 7919 % {messages.channels},
                   timestamptz '{data.timestamp(0)}' + id * interval '{data.MESSAGE_GAP_MS} ms',
                   id, left(md5(id::text), 8), md5(id::text)
            FROM generate_series(CAST(:first AS bigint), :first + 99) AS id"""
        pgbench([batch], "--client=1", "--jobs=1", f"--transactions={rows // 100}")
