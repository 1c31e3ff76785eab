"""A Cassandra node, which test/cassandra/with-node starts, through CassandraClient.java."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from bench.report import progress
from bench.server import SCRATCH, BenchError

HEAP = os.environ.get("CASSANDRA_HEAP", "4G")

# Outlives a node, so that the next one finds the rows.
STORAGE = SCRATCH / "cassandra"

SCHEMA = (
    "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
    "CREATE TABLE bench.messages (channel bigint, sent timestamp, id bigint, author text, body text, "
    "PRIMARY KEY (channel, sent, id)) WITH CLUSTERING ORDER BY (sent DESC, id DESC)",
)

CLIENT = (
    'exec java -Xmx512m -Dlogback.configurationFile=bench/logback.xml -cp "$CASSANDRA_JARS/*" '
    "bench/CassandraClient.java"
)


class Node:
    def __init__(self, commands: IO[str], answers: IO[str]) -> None:
        self.commands = commands
        self.answers = answers
        self.pid = int(self.answer()[0])

    def answer(self) -> list[str]:
        line = self.answers.readline()
        if not line:
            raise BenchError("Cassandra's client has failed; the node's log is build/cassandra/node.log")
        return line[:-1].split("\t") if line != "\n" else []

    def ask(self, *command: object) -> list[str]:
        print(*command, sep="\t", file=self.commands, flush=True)
        return self.answer()

    def cql(self, statement: str) -> list[str]:
        """The cells of all the rows."""
        return self.ask("cql", statement)

    def settle(self) -> None:
        """Wait until no compaction runs, so that none is charged to the next turn."""
        time.sleep(0.5)
        while self.cql("SELECT task_id FROM system_views.sstable_tasks"):
            time.sleep(0.5)

    def flush(self) -> None:
        """With no JMX there is no nodetool, but a table can be told to flush itself."""
        before = self.size()
        self.cql("ALTER TABLE bench.messages WITH memtable_flush_period_in_ms = 1000")
        time.sleep(2)
        while (size := self.size()) != before or size == 0:
            before = size
            time.sleep(2)
            self.settle()
        self.cql("ALTER TABLE bench.messages WITH memtable_flush_period_in_ms = 0")

    def size(self) -> int:
        """Bytes in the table's files, which leaves out the commit log."""
        total = 0
        for path in STORAGE.glob("data/bench/messages-*/*.db"):
            with suppress(FileNotFoundError):  # A compaction has just removed it.
                total += path.stat().st_size
        return total


@contextmanager
def running_node(commitlog_sync: str) -> Iterator[Node]:
    progress(f"starting Cassandra with commitlog_sync: {commitlog_sync}")
    settings = (f"commitlog_sync={commitlog_sync}", "write_request_timeout=60s", "read_request_timeout=60s")
    options = [word for each in settings for word in ("-c", each)]
    with subprocess.Popen(
        ["test/cassandra/with-node", *options, "sh", "-c", CLIENT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"CASSANDRA_HEAP": HEAP, "CASSANDRA_STORAGE": str(STORAGE)},
    ) as process:
        assert process.stdin and process.stdout
        yield Node(process.stdin, process.stdout)
