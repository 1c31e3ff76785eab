"""What wide.cql adds to a read and to an insert, and how its time grows with a script."""

from collections.abc import Callable
from dataclasses import dataclass

from bench import data, queries, server
from bench.report import Result, progress
from bench.session import Session
from bench.tables import MESSAGES, Table, Wide

# The longest script must stay under wide.cql's limit of 16 MB.
MOST_PARTS = 100_000
PIECES = 10


def cql_read(session: Session) -> None:
    """keyed reads through wide.cql with bind markers, against the same prepared SQL"""
    in_sql, in_cql = session.messages_to_read()[1], Wide(MESSAGES)
    section = session.section("Reads through `wide.cql`, against SQL on the same table", "SQL")

    def compare(work: str, sql_scripts: list[str], cql_scripts: list[str]) -> None:
        def scripts(table: Table) -> list[str]:
            return sql_scripts if table is in_sql else cql_scripts

        section.add(session.rate(work, (in_sql, in_cql), scripts))

    # pgbench fails unless \gset gets exactly one row.
    row = f"SELECT author, body FROM {in_cql.name} WHERE channel = ? AND sent = ? AND id = ?"
    epoch = int(server.number(f"SELECT extract(epoch FROM timestamptz '{data.timestamp(0)}') * 1000"))
    key = f"CAST(:channel AS bigint), CAST(:ms AS bigint) + {epoch}, CAST(:id AS bigint)"
    by_key = rf"{session.messages.pick_key()}SELECT * FROM wide.cql('{row}', jsonb_build_array({key})) \gset"
    compare("One row by its whole key", queries.present_row(session.messages, in_sql), [by_key])

    for count in (1, 50):
        read = queries.latest(session.messages, count)
        call = f"wide.cql('{read.query.replace(':key', '?')}', jsonb_build_array(CAST(:key AS bigint)))"
        expected, actual = (
            server.sql(query.format(table=in_sql.name).replace(":key", "0"))
            for query in (
                f"SELECT id, body FROM ({read.query}) q",
                f"SELECT r->>'id', r->>'body' FROM {call} r",
            )
        )
        if not expected or actual != expected:
            raise server.BenchError(f"SQL and CQL disagree on {read.query}")
        through_cql = queries.Read(f"SELECT * FROM {call}", read.keys)
        compare(f"Latest {count} of a channel", read.scripts(in_sql), through_cql.scripts(in_cql))


def cql_insert(session: Session) -> None:
    """single inserts through wide.cql with bind markers, against the same prepared SQL"""
    in_sql, in_cql = session.messages_to_change()[1], Wide(MESSAGES)
    section = session.section("Inserts through `wide.cql`, against SQL on the same table", "SQL")
    start = session.messages.pick_key()
    insert = f"INSERT INTO {in_cql.name} (channel, sent, id, author, body) VALUES"
    rest = "'ada', 'A message of the usual length, which is some fifty bytes'"
    marked = f"{insert} (?, currentTimestamp(), ?, {rest})"
    key = "CAST(:channel AS bigint), CAST(:id AS bigint)"

    def scripts(table: Table) -> list[str]:
        if table is in_sql:
            return [f"{start}{insert} (:channel, now(), :id, {rest})"]
        return [f"{start}SELECT * FROM wide.cql($${marked}$$, jsonb_build_array({key}))"]

    section.add(session.rate("One row", (in_sql, in_cql), scripts))


@dataclass(frozen=True)
class Script:
    """Parts, one for each number, that are joined and put in a frame."""

    work: str
    part: Callable[[int], str]
    separator: str
    frame: str = "{}"

    def seconds(self, parts: int) -> float:
        path = server.SCRATCH / "script.cql"
        path.write_text(self.frame.format(self.separator.join(map(self.part, range(parts)))))
        server.settle()
        return server.seconds_for(f"SELECT count(*) FROM wide.cql(pg_read_file('{path}'))")


def insert(number: int) -> str:
    return f"INSERT INTO scripted (p, c, v) VALUES ({number % 1000}, {number}, 'row {number}')"


SCRIPTS = (
    Script("`INSERT`s", insert, ";\n"),
    Script("`INSERT`s on one line", insert, "; "),
    Script("`INSERT`s in one batch", insert, ";\n", "BEGIN BATCH {} APPLY BATCH"),
    Script("Conditional `INSERT`s", lambda number: f"{insert(number)} IF NOT EXISTS", ";\n"),
    Script("Increments of one counter", lambda _: "UPDATE tally SET n = n + 1 WHERE p = 0", ";\n"),
    Script("`SELECT`s", lambda number: f"SELECT v FROM scripted WHERE p = 0 AND c = {number}", ";\n"),
    Script("Values of one `IN`", str, ", ", "SELECT v FROM scripted WHERE p IN ({})"),
    Script("Elements of one set", str, ", ", "UPDATE scripted SET s = s + {{{}}} WHERE p = 0 AND c = 0"),
)


def cql_script(session: Session) -> None:
    """a long CQL script, against ten times a script of a tenth of its length"""
    parts = min(MOST_PARTS, session.rows(MOST_PARTS))
    section = session.section(f"A CQL script of {parts:,} parts", f"{PIECES} × a tenth of it")
    drop = "SELECT wide.cql('DROP TABLE IF EXISTS scripted; DROP TABLE IF EXISTS tally')"
    create = """SELECT wide.cql('CREATE TABLE scripted (p int, c int, v text, s set<int>, PRIMARY KEY (p, c));
        CREATE TABLE tally (p int PRIMARY KEY, n counter)')"""

    for script in SCRIPTS:
        progress(script.work)
        samples: tuple[list[float], list[float]] = ([], [])
        for _ in range(session.rounds):
            for pieces, own in zip((PIECES, 1), samples, strict=True):
                server.sql(drop, create)
                own.append(pieces * script.seconds(parts // pieces))
        section.add(Result(script.work, "s", *samples))
    server.sql(drop)
