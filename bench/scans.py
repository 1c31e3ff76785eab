"""Scans, against the heap and against DuckDB on the same data."""

import json
import re
import sys
from pathlib import Path

from bench import queries, server
from bench.data import Dataset, Readings
from bench.queries import Read
from bench.report import Result, progress
from bench.session import Session, drop, load, tidy
from bench.tables import READINGS, Heap, Pair, Schema, Table, Wide

DUCKDB = "duckdb==1.4.1"
DUCKDB_HOME = Path("build/tools") / DUCKDB.replace("==", "-")

OF_READINGS = {
    "`avg` and `max`, by sensor": "SELECT sensor, avg(humidity), max(celsius) FROM {table} GROUP BY sensor",
    "`count` and `min`, filtered on two columns": (
        "SELECT count(*), min(at) FROM {table} WHERE celsius > 24 AND humidity < 53"
    ),
    "Each sensor's latest reading": "SELECT DISTINCT ON (sensor) * FROM {table} ORDER BY sensor, at DESC",
    "Each sensor's first reading": "SELECT DISTINCT ON (sensor) * FROM {table} ORDER BY sensor, at",
    "`DISTINCT sensor`": "SELECT DISTINCT sensor FROM {table}",
    "Hourly `avg` of all sensors": "SELECT date_trunc('hour', at), avg(humidity) FROM {table} GROUP BY 1",
    "The few rows that pass a filter": "SELECT * FROM {table} WHERE celsius > 41",
}
HOURLY = """SELECT date_trunc('hour', at), avg(humidity), min(celsius), max(celsius)
    FROM {table} WHERE sensor = :key GROUP BY 1 ORDER BY 1"""


def time_duckdb(
    session: Session, schema: Schema, dataset: Dataset, texts: list[str]
) -> tuple[str, list[list[float]]]:
    """Its version, and the turns of each query, on a database file that holds the data set."""
    python = DUCKDB_HOME / "bin/python"
    if not (DUCKDB_HOME / "installed").exists():
        progress(f"installing {DUCKDB}")
        server.run(sys.executable, "-m", "venv", str(DUCKDB_HOME))
        server.run(str(python), "-m", "pip", "install", "--quiet", DUCKDB)
        (DUCKDB_HOME / "installed").touch()

    # It reserves the word "at", and has another name for the bytes of a text.
    def translated(text: str) -> str:
        return re.sub(r"\bat\b", '"at"', text.format(table=schema.name)).replace("octet_length", "strlen")

    database = server.SCRATCH / "peer.duckdb"
    create = translated(f"CREATE TABLE {{table}} ({', '.join(schema.columns)})")
    fill = f"{create}; COPY {schema.name} FROM '{dataset.file()}' (DELIMITER '\t', HEADER false)"
    arguments = (str(database), str(session.rounds), fill, *map(translated, texts))
    report = json.loads(server.run(str(python), "bench/duck.py", *arguments))
    database.unlink()
    return report["version"], report["seconds"]


def compare(session: Session, tables: Pair, dataset: Dataset, work: dict[str, str]) -> None:
    """One client, so that a parallel scan has every core."""
    version, peer = time_duckdb(session, tables[0].schema, dataset, list(work.values()))
    for (name, query), peer_turns in zip(work.items(), peer, strict=True):
        Read(f"SELECT * FROM ({query}) answer ORDER BY answer", 1).check(tables)
        heap, wide = time_query(session, tables, query)
        session.section("Scans").add(Result(name, "ms", heap, wide))
        against_peer = session.section(f"Scans against DuckDB {version}", "DuckDB")
        against_peer.add(Result(name, "ms", peer_turns, wide))


def time_query(session: Session, tables: Pair, query: str) -> tuple[list[float], list[float]]:
    """A new session runs the query once to load its caches, as DuckDB does."""

    def turn(table: Table) -> float:
        text = query.format(table=table.name)
        return server.seconds_for(text, text)

    return session.take_turns(tables, turn)


def scan_messages(session: Session) -> None:
    """count and sum of all messages, beside DuckDB"""
    work = {"`count` and `sum` of all messages": queries.AGGREGATE}
    compare(session, session.messages_to_read(), session.messages, work)


def scan_readings(session: Session) -> None:
    """groups, filters and DISTINCT over readings, beside DuckDB"""
    dataset = Readings(session.rows(5_000_000))
    tables = (Heap(READINGS), Wide(READINGS, allow_filtering="true"))
    for table in tables:
        load(table, dataset)
    tidy(tables)
    compare(session, tables, dataset, OF_READINGS)
    hourly = Read(HOURLY, max(1, dataset.rows // 1000))
    session.section("Scans").add(
        session.read_rate("Hourly `avg`, `min` and `max` of a sensor", tables, hourly)
    )
    drop(tables)
