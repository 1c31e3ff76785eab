"""What a TTL costs, and what it saves over DELETE and VACUUM."""

import time
from functools import partial

from bench import queries, server
from bench.data import Messages
from bench.endurance import sizes_over_time
from bench.report import Result, progress
from bench.server import BenchError
from bench.session import Session, drop, load, sizes, tidy, while_running
from bench.tables import MESSAGES, Heap, Table, Wide

TITLE = "Expiry, against `DELETE` and `VACUUM`"

# Only real time frees space: under wide.clock_offset nothing is purged.
TTL_SECONDS = 15
STREAM_SECONDS = 6 * TTL_SECONDS
PURGE_SECONDS = 5


def ttl_cost(session: Session) -> None:
    """load, read and size with a default TTL, against none"""
    tables = Wide(MESSAGES, "lasting"), Wide(MESSAGES, "expiring", default_ttl="30 days")
    section = session.section("The cost of a default TTL", baseline="Wide, no TTL")
    seconds, _ = session.time_loads(tables, session.messages)
    section.add(Result("`COPY` of messages", "s", *seconds))
    tidy(tables)
    section.add(sizes("Size", tables))
    for work, read in (
        ("Latest 50 of a channel", queries.latest(session.messages, 50)),
        ("Aggregate of a channel", queries.channel_aggregate(session.messages)),
    ):
        section.add(session.read_rate(work, tables, read))
    drop(tables)


def stored_rows(table: Table) -> float:
    return server.number(f"SELECT coalesce(sum(records), 0) FROM wide.runs('{table.name}')")


def wal_of_removal(table: Table, messages: Messages) -> float:
    """Load the rows, add as many newer ones, and count the WAL until the older half has left the disk."""
    load(table, messages)
    if isinstance(table, Wide):
        server.sql(f"ALTER FOREIGN TABLE {table.name} OPTIONS (DROP default_ttl)")
    newer = f"SELECT channel, sent + interval '1 year', -1 - id, author, body FROM {MESSAGES.name}_feed"
    server.sql(f"INSERT INTO {table.name} {newer}")
    if isinstance(table, Wide):
        server.sql(f"SELECT wide.flush('{table.name}')")
    table.tidy()
    server.settle()
    server.sql("CHECKPOINT")

    start = server.wal_position()
    if isinstance(table, Heap):
        server.sql(f"DELETE FROM {table.name} WHERE id >= 0", f"VACUUM {table.name}")
    else:
        await_purge(table, messages.rows)
    server.settle()
    return server.wal_position() - start


def await_purge(table: Table, rows_left: int) -> None:
    if stored_rows(table) < 2 * rows_left:
        raise BenchError("the rows expired before they were all loaded; try a smaller scale")
    progress("waiting for the rows to expire and go")
    deadline = time.monotonic() + TTL_SECONDS + 120
    while stored_rows(table) > rows_left:
        if time.monotonic() > deadline:
            raise BenchError("an idle table kept its expired rows for two minutes")
        time.sleep(1)


def ttl_removal(session: Session) -> None:
    """WAL to remove the older half of an idle table"""
    server.restart(autovacuum_naptime=f"{PURGE_SECONDS}s")
    messages = Messages(session.rows(500_000))
    feed = Heap(MESSAGES, "feed")
    load(feed, messages)
    tables = Heap(MESSAGES, "purged"), Wide(MESSAGES, "expiring", default_ttl=str(TTL_SECONDS))
    heap, wide = ([wal_of_removal(table, messages)] for table in tables)
    session.section(TITLE).add(Result(f"WAL to remove {messages.rows:,} rows", "MB", heap, wide))
    feed.drop()
    drop(tables)
    server.restart()


def run_stream(session: Session, table: Table) -> tuple[float, list[float]]:
    """The WAL, and the sizes over time, of a steady stream whose rows last TTL_SECONDS."""
    progress(f"{STREAM_SECONDS} seconds of a stream into {table.name}")
    table.create()
    scripts = queries.upsert(session.messages, table, 100)
    batches = max(10, round(200 * session.scale))
    stream = partial(server.pgbench, scripts, f"--time={STREAM_SECONDS}", f"--rate={batches}")
    start = server.wal_position()
    series = [table.size()]
    for _ in while_running(stream, PURGE_SECONDS):
        series.append(table.size())
        if isinstance(table, Heap):
            old = f"sent < now() - interval '{TTL_SECONDS} s'"
            server.sql(f"DELETE FROM {table.name} WHERE {old}", f"VACUUM {table.name}")
    server.settle()
    return server.wal_position() - start, series


def ttl_stream(session: Session) -> None:
    """size and WAL of a steady stream under a TTL"""
    tables = Heap(MESSAGES, "purged"), Wide(MESSAGES, "expiring", default_ttl=str(TTL_SECONDS))
    (heap_wal, heap_sizes), (wide_wal, wide_sizes) = (run_stream(session, table) for table in tables)
    section = session.section(TITLE)
    section.add(Result("A steady stream: all its WAL", "MB", [heap_wal], [wide_wal]))
    section.add(Result("A steady stream: peak size", "MB", [max(heap_sizes)], [max(wide_sizes)]))
    section.notes.append(sizes_over_time(STREAM_SECONDS, heap_sizes, wide_sizes))
    drop(tables)
