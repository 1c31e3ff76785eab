"""The command line, which "make bench" runs under scripts/with-cluster."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from bench import (
    chart,
    cliffs,
    copies,
    cql,
    endurance,
    expiry,
    feeds,
    headline,
    page,
    scans,
    server,
    variants,
    views,
)
from bench.report import Section, progress
from bench.session import Session

Workload = Callable[[Session], None]

# Workloads run in this order, which lets those that only read share their tables.
GROUPS: dict[str, list[Workload]] = {
    "headline": [
        *(headline.copy, headline.size, headline.latest50, headline.aggregate, headline.latest1),
        *(headline.scan, headline.upsert1, headline.upsert100),
    ],
    "variants": [
        *(variants.point, variants.cached, variants.clustered, variants.update),
        *(variants.crowd, variants.trickled, variants.shape, variants.page),
    ],
    "scans": [scans.scan_messages, scans.scan_readings],
    "views": [views.view_build, views.view_writes],
    "copies": [copies.join_upkeep, copies.group_upkeep],
    "feeds": [feeds.feed_writes, feeds.feed_drain],
    "cql": [cql.cql_read, cql.cql_insert, cql.cql_script],
    "ttl": [expiry.ttl_cost, expiry.ttl_removal, expiry.ttl_stream],
    "cliffs": [
        *(cliffs.repeated, cliffs.sweeping, cliffs.dead_head, cliffs.large_row),
        *(cliffs.range_deletes, cliffs.dated_writes),
    ],
    "endurance": [endurance.mixed, endurance.growth],
}


def parse_arguments() -> tuple[argparse.Namespace, list[Workload]]:
    listing = "\n".join(
        f"{group}:\n" + "".join(f"  {each.__name__:13}{each.__doc__}\n" for each in workloads)
        for group, workloads in GROUPS.items()
    )
    parser = argparse.ArgumentParser("bench", epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=["headline"], help="workloads, groups, or all (headline)")
    parser.add_argument("--scale", type=float, default=1, help="times 5 million messages (1)")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each side takes (3)")
    parser.add_argument("--seconds", type=int, default=5, help="length of a turn under pgbench (5)")
    parser.add_argument("--output", type=Path, default="build/bench", help="directory for the results")
    parser.add_argument("--page", type=Path, help="a page whose tables to replace, as docs/benchmarks.md")
    arguments = parser.parse_args()

    known = {"all", *GROUPS, *(each.__name__ for workloads in GROUPS.values() for each in workloads)}
    if unknown := set(arguments.names) - known:
        parser.error(f"there is no workload {', '.join(sorted(unknown))}\n\n{listing}")
    if min(arguments.scale, arguments.rounds, arguments.seconds) <= 0:
        parser.error("the scale, rounds and seconds must be above zero")
    if arguments.page and not arguments.page.is_file():
        parser.error(f"there is no page {arguments.page}")
    if "SANDBOX" not in os.environ:
        parser.error('run this through "make bench", which gives it a cluster of its own')
    return arguments, [
        each
        for group, workloads in GROUPS.items()
        for each in workloads
        if {"all", group, each.__name__} & set(arguments.names)
    ]


def measured(session: Session) -> list[Section]:
    return [section for section in session.sections.values() if section.results or section.notes]


def save(session: Session, heading: str, directory: Path) -> str:
    report = "\n\n".join([heading, *(section.markdown() for section in measured(session))]) + "\n"
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "results.md").write_text(report)
    if results := session.section(headline.TITLE).results:
        (directory / "chart.svg").write_text(chart.draw(results))
    return report


def main() -> int:
    arguments, workloads = parse_arguments()
    session = Session(arguments.scale, arguments.rounds, arguments.seconds)
    server.restart()
    heading = session.describe()

    failed = []
    for place, workload in enumerate(workloads, 1):
        progress(f"== {place}/{len(workloads)} {workload.__name__}: {workload.__doc__}")
        try:
            workload(session)
        except server.BenchError as error:
            progress(f"FAILED: {error}")
            failed.append(workload.__name__)
            server.restart()
        report = save(session, heading, arguments.output)

    if arguments.page and not failed:
        turns = f"medians of {session.rounds} turns, of {session.seconds} s for a rate"
        page.update(arguments.page, measured(session), f"`SCALE={session.scale:g}`; {turns}.")
    print(f"\n{report}")
    progress(f"The results are in {arguments.output}." + (f" FAILED: {', '.join(failed)}" if failed else ""))
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
