"""The main workloads: loading, size, reads and upserts."""

from bench import queries, server
from bench.data import Readings
from bench.report import Result, Section
from bench.session import Session, drop, load, sizes, tidy
from bench.tables import MESSAGES, READINGS, Pair, heap_and_wide

TITLE = "Against a heap with a primary key"


def copy(session: Session) -> None:
    """COPY of messages: time and WAL"""
    tables = heap_and_wide(MESSAGES)
    seconds, wal = session.time_loads(tables, session.messages)
    session.section(TITLE).add(Result("`COPY` of messages", "s", *seconds))
    session.section(TITLE).add(Result("WAL written by that `COPY`", "MB", *wal))
    session.live_messages(tables)


def size(session: Session) -> None:
    """size of messages and of readings"""
    session.section(TITLE).add(sizes("Size of messages", session.messages_to_read()))
    tables = heap_and_wide(READINGS)
    for table in tables:
        load(table, Readings(session.rows(5_000_000)))
    tidy(tables)
    session.section(TITLE).add(sizes("Size of readings", tables))
    drop(tables)


def latest50(session: Session) -> None:
    """latest 50 of a channel"""
    read = queries.latest(session.messages, 50)
    result = session.read_rate("Latest 50 of a channel", session.messages_to_read(), read)
    session.section(TITLE).add(result)


def aggregate(session: Session) -> None:
    """count and sum over a channel"""
    read = queries.channel_aggregate(session.messages)
    result = session.read_rate("Aggregate of a channel", session.messages_to_read(), read)
    session.section(TITLE).add(result)


def latest1(session: Session) -> None:
    """latest 1 of a channel"""
    read = queries.latest(session.messages, 1)
    result = session.read_rate("Latest 1 of a channel", session.messages_to_read(), read)
    session.section(TITLE).add(result)


def scan(session: Session) -> None:
    """count and sum over the whole table"""
    session.section(TITLE).add(time_scans(session, session.messages_to_read()))


def upsert1(session: Session) -> None:
    """upserts of one row"""
    result = session.rate(
        "Upsert of 1 row",
        session.messages_to_change(),
        lambda table: queries.upsert(session.messages, table, 1),
    )
    session.section(TITLE).add(result)


def upsert100(session: Session) -> None:
    """upserts of 100 rows in 100 channels"""
    result = session.rate(
        "Upsert of 100 rows in 100 channels",
        session.messages_to_change(),
        lambda table: queries.upsert(session.messages, table, 100),
    )
    session.section(TITLE).add(result)


def time_scans(session: Session, tables: Pair) -> Result:
    """One client, so that the heap's parallel scan has every core."""
    queries.Read(queries.AGGREGATE, 1).check(tables)
    seconds = session.take_turns(
        tables, lambda table: server.seconds_for(queries.AGGREGATE.format(table=table.name))
    )
    return Result("Aggregate of the whole table", "s", *seconds)


def add_reads(session: Session, section: Section, tables: Pair) -> None:
    """The same reads, for tables that are in some other state."""
    messages = session.messages
    section.add(session.read_rate("Latest 50 of a channel", tables, queries.latest(messages, 50)))
    section.add(session.read_rate("Aggregate of a channel", tables, queries.channel_aggregate(messages)))
    section.add(session.read_rate("Latest 1 of a channel", tables, queries.latest(messages, 1)))
    section.add(time_scans(session, tables))
