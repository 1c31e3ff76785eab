"""The comparison with Cassandra, which "make bench-cassandra" runs under scripts/with-cluster."""

import argparse
import os
import random
import sys
from pathlib import Path
from statistics import median

from bench import data, queries, server
from bench.node import COUNTERS, HEAP, SCHEMA, Listener, Node, Server, running_node
from bench.report import Result, figure, progress
from bench.session import Session, load
from bench.tables import MESSAGES, Wide
from bench.turns import Side, Turn

TABLE = Wide(MESSAGES)
TABLE.name = "bench.messages"  # As in Cassandra, so that both get the same statements.
CONCURRENCIES = (32, 128, 512)

# Latency is compared at this share of what the slower server can do.
OFFERED_LOAD = 0.5

Servers = tuple[Server, Server]


class Comparison:
    def __init__(self, session: Session, warm_up: int) -> None:
        self.session = session
        self.warm_up = warm_up
        self.section = session.section("Against Cassandra", "Cassandra")
        self.concurrencies: list[str] = []

    def fill(self, node: Node) -> None:
        """Sizes are taken with all rows on disk. Then both memtables get the same recent rows."""
        messages = self.session.messages
        server.sql("CREATE SCHEMA bench")
        load(TABLE, messages)
        progress("loading Cassandra")
        for statement in SCHEMA:
            node.cql(statement)
        node.ask("load", messages.file())
        node.flush()
        self.section.add(Result("Size on disk", "MB", [node.size()], [TABLE.size()]))

        queries.add_recent_rows(messages, [TABLE])
        recent = server.SCRATCH / "recent.tsv"
        query = f"SELECT * FROM {TABLE.name} WHERE id >= {messages.rows}"
        recent.write_text(server.sql("SET wide.allow_filtering = on", f"COPY ({query}) TO STDOUT") + "\n")
        node.ask("load", recent)
        TABLE.tidy()
        server.sql("CHECKPOINT")

    def best_concurrency(self, side: Side, warm_up: int) -> int:
        side.rate(CONCURRENCIES[1], warm_up)
        rates = {each: side.rate(each, self.session.seconds / 3) for each in CONCURRENCIES}
        side.server.settle()
        progress("  " + ", ".join(f"{figure(rate)} tps with {each}" for each, rate in rates.items()))
        return max(rates, key=lambda each: rates[each])

    def compare(self, name: str, servers: Servers, *work: object) -> None:
        progress(f"== {name}")
        rounds, seconds = range(self.session.rounds), self.session.seconds
        sides = [Side(each, work) for each in servers]
        best = [self.best_concurrency(sides[0], self.warm_up), self.best_concurrency(sides[1], 1)]

        turns: tuple[list[Turn], list[Turn]] = ([], [])
        for _ in rounds:
            for side, concurrency, own in zip(sides, best, turns, strict=True):
                own.append(side.turn(concurrency, seconds))
        for field, label, unit in (
            ("rate", name, "tps"),
            ("cpu", "… server CPU for each", "µs"),
            ("memory", "… server memory", "MB"),
        ):
            theirs, ours = ([getattr(turn, field) for turn in own] for own in turns)
            self.section.add(Result(label, unit, theirs, ours))

        offered = OFFERED_LOAD * min(median(turn.rate for turn in own) for own in turns)
        paced = [[side.p99(offered, seconds / 2) for side in sides] for _ in rounds]
        self.section.add(Result(f"… p99 at {figure(offered)} tps", "ms", *zip(*paced, strict=True)))
        self.concurrencies.append(f"- {name}: {best[0]} and {best[1]}")

    def read_latest(self, servers: Servers, count: int) -> None:
        read = queries.latest(self.session.messages, count)
        query = read.query.format(table=TABLE.name)

        # A fast answer counts only if it is the right one.
        for key in (0, read.keys // 2, read.keys - 1):
            theirs, ours = (each.cql(query.replace(":key", str(key))) for each in servers)
            if not ours or ours != theirs:
                raise server.BenchError(f"the servers disagree on {query} for {key}")
        self.compare(f"Latest {count} of a channel", servers, "keyed", read.keys, query)

    def insert(self, name: str, servers: Servers, kind: str) -> None:
        rng = random.Random(6)
        pairs = zip(data.user_names(rng, queries.VARIANTS), data.sentences(rng), strict=False)
        texts = (text for pair in pairs for text in pair)
        self.compare(name, servers, kind, self.session.messages.channels, *texts)

    def increment(self, servers: Servers) -> None:
        for each in servers:
            each.cql(COUNTERS)
        update = "UPDATE bench.counters SET messages = messages + 1 WHERE channel = ?"
        self.compare("Counter increment", servers, "keyed", self.session.messages.channels, update)

    def run(self) -> str:
        server.restart()
        with running_node("periodic") as node:
            self.fill(node)
            servers = node, Listener(node.client, synchronous_commit="off")
            self.read_latest(servers, 50)
            self.read_latest(servers, 1)
            self.insert("Upsert of 1 row, synced later", servers, "upsert")
            self.insert("`INSERT … IF NOT EXISTS`", servers, "insert if new")
            self.increment(servers)
            node.flush()

        with running_node("batch") as node:
            servers = node, Listener(node.client, synchronous_commit="on")
            theirs, ours = ([each.seconds_to_answer] for each in servers)
            self.section.add(Result("From start to the first answer", "s", theirs, ours))
            self.insert("Upsert of 1 row, synced at once", servers, "upsert")

        self.section.notes += [
            f"Cassandra {node.version} has a heap of {HEAP}. Requests in flight, for it and for us:",
            "\n".join(self.concurrencies),
        ]
        return f"{self.session.describe().replace(' under pgbench', '')}\n\n{self.section.markdown()}\n"


def main() -> int:
    parser = argparse.ArgumentParser("bench.cassandra")
    parser.add_argument("--scale", type=float, default=1, help="times 5 million messages (1)")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes (3)")
    parser.add_argument("--seconds", type=int, default=5, help="length of a turn (5)")
    parser.add_argument("--warm-up", type=int, default=30, help="Cassandra's seconds before each work (30)")
    parser.add_argument("--output", type=Path, default="build/bench", help="directory for the results")
    arguments = parser.parse_args()
    if min(arguments.scale, arguments.rounds, arguments.seconds, arguments.warm_up) <= 0:
        parser.error("the scale, rounds, seconds and warm-up must be above zero")
    if "SANDBOX" not in os.environ:
        parser.error('run this through "make bench-cassandra", which gives it a cluster of its own')

    try:
        report = Comparison(
            Session(arguments.scale, arguments.rounds, arguments.seconds), arguments.warm_up
        ).run()
    except server.BenchError as error:
        progress(f"FAILED: {error}")
        return 1

    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "cassandra.md").write_text(report)
    print(f"\n{report}")
    progress(f"The results are in {arguments.output / 'cassandra.md'}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
