"""The two servers, as CassandraClient.java reaches them. test/cassandra/with-node starts Cassandra."""

import os
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from bench import server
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

COUNTERS = "CREATE TABLE bench.counters (channel bigint PRIMARY KEY, messages counter)"

CLIENT = (
    'exec java -Xmx512m -Dlogback.configurationFile=bench/logback.xml -cp "$CASSANDRA_JARS/*" '
    "bench/CassandraClient.java"
)


class Client:
    def __init__(self, commands: IO[str], answers: IO[str]) -> None:
        self.commands = commands
        self.answers = answers

    def answer(self) -> list[str]:
        line = self.answers.readline()
        if not line:
            raise BenchError("the Java client has failed; Cassandra's log is build/cassandra/node.log")
        return line[:-1].split("\t") if line != "\n" else []


class Server(ABC):
    def __init__(self, client: Client, pid: int, port: int, started: float) -> None:
        self.client = client
        self.pid = pid
        self.port = port
        self.version = self.cql("SELECT release_version FROM system.local")[0]
        self.seconds_to_answer = time.monotonic() - started

    def ask(self, *command: object) -> list[str]:
        print(self.port, *command, sep="\t", file=self.client.commands, flush=True)
        return self.client.answer()

    def cql(self, statement: str) -> list[str]:
        """The cells of all the rows."""
        return self.ask("cql", statement)

    @abstractmethod
    def settle(self) -> None:
        """Wait until no compaction runs, so that none is charged to the next turn."""


class Listener(Server):
    def __init__(self, client: Client, synchronous_commit: str) -> None:
        """Restarts PostgreSQL. The time to its first answer includes the stop, which has little to do."""
        server.sql("SELECT wide.stop_cql()", "CHECKPOINT")
        started = time.monotonic()
        server.restart(synchronous_commit=synchronous_commit)
        port = int(server.sql("SELECT wide.start_cql(0, anonymous => current_user::text::regrole)"))
        super().__init__(client, int((SCRATCH / "data/postmaster.pid").read_text().split()[0]), port, started)

    def settle(self) -> None:
        server.settle()


class Node(Server):
    def settle(self) -> None:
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


def age_of(pid: int) -> float:
    born = int(Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - born / os.sysconf("SC_CLK_TCK")


@contextmanager
def running_node(commitlog_sync: str) -> Iterator[Node]:
    progress(f"starting Cassandra with commitlog_sync: {commitlog_sync}")
    timeouts = ("read_request", "write_request", "counter_write_request", "cas_contention")
    settings = (f"commitlog_sync={commitlog_sync}", *(f"{each}_timeout=60s" for each in timeouts))
    options = [word for each in settings for word in ("-c", each)]
    with subprocess.Popen(
        ["test/cassandra/with-node", *options, "sh", "-c", CLIENT],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"CASSANDRA_HEAP": HEAP, "CASSANDRA_STORAGE": str(STORAGE)},
    ) as process:
        assert process.stdin and process.stdout
        client = Client(process.stdin, process.stdout)
        pid, port, client_pid = map(int, client.answer())
        # The client was started once the node was up, and its own start is not the node's.
        yield Node(client, pid, port, time.monotonic() - age_of(pid) + age_of(client_pid))
