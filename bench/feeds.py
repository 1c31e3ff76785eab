"""What a feed costs its table's writers, and how fast a reader drains it."""

import math

from bench import queries, server
from bench.report import Result, progress
from bench.session import Session, drop, load, tidy
from bench.tables import MESSAGES, Pair, Table, Wide

TITLE = "A feed, against the same table without one"
PAGE = 1000
NO_CURSOR = "none"  # pgbench has no null or empty variables.


def loaded_pair(session: Session) -> Pair:
    """The second table has a feed, which bears its name and starts empty."""
    tables = Wide(MESSAGES, "plain"), Wide(MESSAGES, "fed")
    for table in tables:
        load(table, session.messages)
    server.sql(f"SELECT wide.create_feed('{tables[1].name}', '{tables[1].name}')")
    tidy(tables)
    return tables


def feed_writes(session: Session) -> None:
    """upserts with a feed, against those without"""
    tables = loaded_pair(session)

    def add(work: str, rows: int) -> None:
        result = session.rate(work, tables, lambda table: queries.upsert(session.messages, table, rows))
        session.section(TITLE, "No feed").add(result)

    add("Upsert of 1 row", 1)
    add("Upsert of 100 rows in 100 channels", 100)
    drop(tables)


def drain(table: Table, after: str) -> tuple[float, str]:
    """One client fetches every column of the new changes. Returns their rate and the last cursor."""

    def changes(cursor: str, rows: int) -> str:
        return f"wide.changes('{table.name}', nullif({cursor}, '{NO_CURSOR}'), {rows})"

    every = changes(f"'{after}'", 2**31 - 1)
    count, last = server.sql(f'SELECT count(*), max(cursor COLLATE "C") FROM {every}').split("|")
    pages = math.ceil(int(count) / PAGE)

    # \aset takes the variables, and so the next cursor, from the last row.
    script = rf"SELECT * FROM {changes(':cursor', PAGE)} \aset"
    report = server.pgbench([script], "--client=1", f"--transactions={pages}", f"--define=cursor={after}")
    return server.rate_in(report) * int(count) / pages, last


def feed_drain(session: Session) -> None:
    """one reader of a feed, against two clients that write to it"""
    tables = loaded_pair(session)
    written, read = [], []
    cursor = NO_CURSOR
    for _ in range(session.rounds):
        progress("writing, and then draining")
        written.append(
            100 * server.throughput(queries.upsert(session.messages, tables[1], 100), session.seconds)
        )
        server.settle()
        rate, cursor = drain(tables[1], cursor)
        read.append(rate)
    work = f"Changes a second: written in upserts of 100, read in pages of {PAGE:,}"
    session.section("One reader of a feed, against two writers", "Writers").add(
        Result(work, "tps", written, read)
    )
    drop(tables)
