"""Patterns that leave dead records behind, each of which must cost the same at any length."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

from bench import server
from bench.report import Result, figure, markdown_table, progress
from bench.server import BenchError
from bench.session import Session, drop
from bench.tables import Heap, Schema, Table, Wide, heap_and_wide

TITLE = "Dead records, by the CPU time of one connection"
ITEMS = Schema("items", ("k int", "c int", "v int", "s int"), "k", "c")
ITEMS_WITH_STATIC = replace(ITEMS, columns=(*ITEMS.columns[:-1], "s int OPTIONS (static 'true')"))
DOCUMENTS = Schema("documents", ("k int", "c int", "v int", "body bytea"), "k", "c")

# Commits do not wait for the disk, which would hide what is measured.
SETTINGS = ("SET synchronous_commit = off", "SET wide.tombstone_warn_threshold = -1")
CPU_SO_FAR = "SELECT 'cpu ' || split_part(pg_read_file('/proc/self/schedstat'), ' ', 1)"


def cpu_seconds(statement: str, warm_up: Sequence[str] = ()) -> float:
    output = server.sql(*SETTINGS, *warm_up, CPU_SO_FAR, CPU_SO_FAR, statement, CPU_SO_FAR)
    _, start, end = map(int, re.findall(r"^cpu (\d+)", output, re.MULTILINE))
    return max(end - start, 1) / 1e9


def loop(times: int, body: str) -> str:
    return f"DO $$ DECLARE head int; BEGIN FOR i IN 1..{times} LOOP {body} END LOOP; END $$"


def fill(table: Table, rows: int, first: int = 1, partition: int = 1) -> None:
    series = f"generate_series({first}, {first + rows - 1}) c"
    server.sql(f"INSERT INTO {table.name} (k, c, v) SELECT {partition}, c, c FROM {series}")


def expect_rows(table: Table, condition: str, rows: int) -> None:
    if server.number(f"SELECT count(*) FROM {table.name} WHERE {condition}") != rows:
        raise BenchError(f"{table.name} does not have {rows} rows where {condition}")


@dataclass(frozen=True)
class Pattern:
    work: str
    body: str  # Of a loop over i, on the table {t}, which starts with the rows -99 to 0.
    rows_left: int = 100

    def run(self, table: Table, times: int) -> float:
        table.create()
        fill(table, 100, first=-99)
        seconds = cpu_seconds(loop(times, self.body.format(t=table.name)))
        expect_rows(table, "k = 1", self.rows_left)
        return seconds


ONE_ROW = "WHERE k = 1 AND c = 0"
PUSH = "INSERT INTO {t} (k, c, v) VALUES (1, i, i);"
TAKE = "SELECT c INTO head FROM {t} WHERE k = 1 ORDER BY c"
POP = "DELETE FROM {t} WHERE k = 1 AND c = head; COMMIT;"
PATTERNS = (
    Pattern("`FOR SHARE` of one row, and commit", f"PERFORM FROM {{t}} {ONE_ROW} FOR SHARE; COMMIT;"),
    Pattern("`FOR UPDATE` of one row, and commit", f"PERFORM FROM {{t}} {ONE_ROW} FOR UPDATE; COMMIT;"),
    Pattern("`UPDATE` of one row, and commit", f"UPDATE {{t}} SET v = i {ONE_ROW}; COMMIT;"),
    Pattern("`UPDATE` of one row, and roll back", f"UPDATE {{t}} SET v = i {ONE_ROW}; ROLLBACK;"),
    Pattern(
        "`UPDATE` of one row in a block that fails",
        f"BEGIN UPDATE {{t}} SET v = i {ONE_ROW}; RAISE 'no'; EXCEPTION WHEN raise_exception THEN END;",
    ),
    Pattern("A queue: push, take the head, delete it", f"{PUSH} {TAKE} LIMIT 1; {POP}"),
    Pattern("The same with `SKIP LOCKED`", f"{PUSH} {TAKE} LIMIT 1 FOR UPDATE SKIP LOCKED; {POP}"),
    Pattern(
        "A stack: push, take the top, delete it", f"{PUSH} {TAKE} DESC LIMIT 1; {POP} {TAKE} DESC LIMIT 1;"
    ),
    Pattern(
        "Insert at the head, roll back, read the head",
        f"INSERT INTO {{t}} (k, c) VALUES (1, -100 - i); ROLLBACK; {TAKE} LIMIT 1;",
    ),
)


def compare(session: Session, work: str, size: int, run: Callable[[Table, int], float]) -> list[str]:
    """Report the work at its full size, and return how the cost of a step grew from a tenth of that."""
    tables = heap_and_wide(ITEMS)
    tenth = session.take_turns(tables, lambda table: run(table, size // 10))
    whole = session.take_turns(tables, lambda table: run(table, size))
    session.section(TITLE).add(Result(f"{work}: {size:,}", "s", *whole))
    drop(tables)
    return [work, *(f"{figure(median(a) / median(b) / 10)}×" for a, b in zip(whole, tenth, strict=True))]


def note_growth(session: Session, rows: Sequence[Sequence[str]]) -> None:
    heading = ("The cost of a step at ten times the length", "Heap", "Wide")
    session.section(TITLE).notes.append(markdown_table(heading, rows))
    for row in rows:
        progress("  ".join(row))


def repeated(session: Session) -> None:
    """locks, rollbacks and queues, over and over"""
    note_growth(session, [compare(session, each.work, session.rows(20_000), each.run) for each in PATTERNS])


def update_static(table: Table, rows: int) -> float:
    if isinstance(table, Wide):
        table = Wide(ITEMS_WITH_STATIC)
    table.create()
    fill(table, rows)
    seconds = cpu_seconds(f"UPDATE {table.name} SET s = 7 WHERE k = 1")
    expect_rows(table, "k = 1 AND s = 7", rows)
    return seconds


def delete_partition(table: Table, rows: int) -> float:
    table.create()
    fill(table, rows)
    fill(table, rows, partition=2)
    table.tidy()
    seconds = cpu_seconds(f"DELETE FROM {table.name} WHERE k = 1")
    expect_rows(table, "k = 1", 0)
    expect_rows(table, "k = 2", rows)
    return seconds


def sweeping(session: Session) -> None:
    """one statement that changes a whole partition"""
    static = compare(session, "`UPDATE` of a static column, in rows", session.rows(20_000), update_static)
    delete = compare(session, "`DELETE` of a partition, in rows", session.rows(200_000), delete_partition)
    note_growth(session, [static, delete])


def head_reads(table: Table, times: int) -> float:
    """Seconds for each read of the first row, in a new connection."""
    read = f"{TAKE.format(t=table.name)} LIMIT 1;"
    return cpu_seconds(loop(times, read), [loop(1, read.replace("k = 1", "k = 0"))]) / times


def dead_head(session: Session) -> None:
    """reading the head of a partition after deleting there"""
    tables = heap_and_wide(ITEMS)
    rows = session.rows(1_000_000)
    for table in tables:
        table.create()
        fill(table, rows)
        table.tidy()
        server.sql(f"DELETE FROM {table.name} WHERE k = 1 AND c <= {rows * 9 // 100}")
    for state in ("before", "after"):
        turns = session.take_turns(tables, partial(head_reads, times=5000))
        work = f"The head of a partition whose first 9% are deleted, {state} `VACUUM`"
        session.section(TITLE).add(Result(work, "µs", *turns))
        for table in tables:
            server.sql(f"VACUUM {table.name}" + ("" if isinstance(table, Heap) else "_store"))
    drop(tables)


def wal_of_updates(table: Table) -> float:
    table.create()
    noise = "SELECT string_agg(sha256(i::text::bytea), '') FROM generate_series(1, 32768) i"
    server.sql(f"INSERT INTO {table.name} VALUES (1, 0, 0, ({noise}))")
    server.settle()
    start = server.wal_position()
    server.sql(loop(100, f"UPDATE {table.name} SET v = v + 1 {ONE_ROW}; COMMIT;"))
    server.settle()
    expect_rows(table, f"k = 1 AND v = 100 AND body = ({noise})", 1)
    return server.wal_position() - start


def large_row(session: Session) -> None:
    """WAL of small updates of a large row"""
    tables = heap_and_wide(DOCUMENTS)
    work = "WAL of 100 updates of an integer in a row of 1 MB"
    session.section("Large rows").add(Result(work, "MB", *session.take_turns(tables, wal_of_updates)))
    drop(tables)


def trim_by_ranges(condition: str, rows_left: int, table: Table, times: int) -> float:
    """Delete by a condition on i, push a row and read the head. The heap deletes in SQL."""
    delete = f"DELETE FROM {table.name} WHERE {condition}"
    if isinstance(table, Wide):
        values = ", ".join(["i"] * condition.count("?"))
        delete = f"PERFORM wide.cql('{delete}', jsonb_build_array({values}))"
    else:
        delete = delete.replace("?", "i")
    return Pattern("", f"{delete}; COMMIT; {PUSH} COMMIT; {TAKE} LIMIT 1;", rows_left).run(table, times)


def range_deletes(session: Session) -> None:
    """CQL's delete of a large partition, reads after it, and such deletes over and over"""
    table = Wide(ITEMS)
    rows = session.rows(1_000_000)
    deletes: tuple[list[float], list[float]] = ([], [])
    reads: tuple[list[float], list[float]] = ([], [])
    for _ in range(session.rounds):
        table.create()
        fill(table, rows, partition=3)
        for partition in (0, 1, 2):
            fill(table, 1, partition=partition)
        server.sql(f"SELECT wide.flush('{table.name}')")
        first, second, *compared = (
            f"SELECT FROM wide.cql('DELETE FROM {table.name} WHERE k = ?', '[{k}]')" for k in range(4)
        )
        for turns, delete in zip(deletes, compared, strict=True):
            turns.append(cpu_seconds(delete, [first, second]))
        for turns, partition in zip(reads, (4, 3), strict=True):
            read = f"PERFORM FROM {table.name} WHERE k = {partition};"
            turns.append(cpu_seconds(loop(10_000, read)) / 10_000)
        expect_rows(table, "k = 3", 0)
    section = session.section(f"CQL's delete of a partition of {rows:,} rows", "Of one row, or none")
    section.add(Result("The delete", "µs", *deletes))
    section.add(Result("A read afterwards", "µs", *reads))
    table.drop()

    patterns = (
        ("A queue that is trimmed by a range from its start", "k = 1 AND c < ?", 1),
        ("The same by ranges side by side", "k = 1 AND c >= ? - 101 AND c < ? - 99", 100),
        ("A partition that is deleted and written again", "k = 1", 1),
    )
    size = session.rows(20_000)
    growth = [
        compare(session, work, size, partial(trim_by_ranges, where, left)) for work, where, left in patterns
    ]
    note_growth(session, growth)


def dated_writes(session: Session) -> None:
    """upserts with a write time, as drivers send them, against the same without"""
    table = Wide(ITEMS)
    rows = session.rows(1_000_000)
    table.create()
    server.sql(f"INSERT INTO {table.name} SELECT i % 1000, i, i, i FROM generate_series(1, {rows}) i")
    row = f"jsonb_build_object('k', i * 7919 % {rows} % 1000, 'c', i * 7919 % {rows}, 'v', i, 's', i)"
    turns: tuple[list[float], list[float]] = ([], [])
    for _ in range(session.rounds):
        for own, time in zip(turns, ("NULL", "clock_timestamp()"), strict=True):
            server.sql(f"SELECT wide.compact('{table.name}')")
            put = f"PERFORM wide.put('{table.name}', {row}, writetime => {time}); COMMIT;"
            own.append(cpu_seconds(loop(20_000, put)) / 20_000)
    session.section("Dated writes", "Not dated").add(Result("An upsert of a stored row", "µs", *turns))
    table.drop()
