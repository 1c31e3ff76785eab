"""cqlsh, as people script it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def cqlsh(port, tmp_path):
    def run(script):
        done = subprocess.run(
            [Path(sys.executable).with_name("cqlsh"), "127.0.0.1", str(port), "--execute", script],
            cwd=tmp_path,
            env={**os.environ, "HOME": str(tmp_path), "LANG": "C.UTF-8"},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return re.sub(r"^WARNING: cqlsh was built against .*\n", "", done.stdout)

    return run


def test_describe_loads_again(cqlsh, keyspace):
    listings = cqlsh(
        f"""USE {keyspace};
            CREATE TYPE point (x int, y int);
            CREATE TABLE t (k int, c text, at frozen<point>, v int, PRIMARY KEY (k, c))
                WITH CLUSTERING ORDER BY (c DESC) AND gc_grace_seconds = 1;
            CREATE INDEX by_v ON t (v);
            DESCRIBE KEYSPACES; DESCRIBE TABLES; DESCRIBE TYPES; DESCRIBE FUNCTIONS; DESCRIBE CLUSTER;"""
    )
    assert {keyspace, "system_schema", "t", "point", "Murmur3Partitioner"} <= set(listings.split())

    described = cqlsh(f"DESCRIBE KEYSPACE {keyspace};")
    assert "AND gc_grace_seconds = 1\n" in described
    assert f"CREATE INDEX by_v ON {keyspace}.t (v);" in described
    assert cqlsh(f"DROP KEYSPACE {keyspace}; {described} DESCRIBE KEYSPACE {keyspace};") == described


def test_copy_to_and_from(cqlsh, session, keyspace, tmp_path):
    columns = "k int, c int, note text, raw blob, tags set<text>, at timestamp, m map<int, text>"
    for table in ("source", "copy"):
        session.execute(f"CREATE TABLE {table} ({columns}, PRIMARY KEY (k, c))")
    insert = session.prepare("INSERT INTO source (k, c, note, raw, tags, at, m) VALUES (?, ?, ?, ?, ?, ?, ?)")
    for n in range(200):
        note = f'naïve, "{n}"' if n % 7 else None
        session.execute(insert, [n % 20, n, note, b"\xca\xfe", {"blue", "red"}, 1125 * n, {n: "x"}])

    cqlsh(
        f"""COPY {keyspace}.source TO 'rows.csv' WITH HEADER = true AND NUMPROCESSES = 1 AND PAGESIZE = 30;
            COPY {keyspace}.copy FROM 'rows.csv' WITH HEADER = true AND NUMPROCESSES = 1;"""
    )
    assert len((tmp_path / "rows.csv").read_text().splitlines()) == 201
    assert list(session.execute("SELECT * FROM copy")) == list(session.execute("SELECT * FROM source"))
