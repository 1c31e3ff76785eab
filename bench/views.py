"""A view of messages by author, against a second index on the heap. Both hold keys only."""

from bench import queries, server
from bench.report import Result, progress
from bench.session import Session, drop, tidy
from bench.tables import MESSAGES, Heap, Table, Wide

TITLE = "A view, against a second index"


def create_statement(table: Table) -> str:
    name = f"{table.name}_by_author"
    if isinstance(table, Heap):
        return f"CREATE INDEX {name} ON {table.name} (author, sent DESC)"
    return f"SELECT wide.create_view('{name}', '{table.name}', 'author', 'sent DESC', ARRAY['author'])"


def time_build(table: Table) -> float:
    progress(f"indexing {table.name}")
    server.sql("CHECKPOINT")
    seconds = server.seconds_for(create_statement(table))
    server.settle()
    name = f"{table.name}_by_author"
    server.sql(f"DROP INDEX {name}" if isinstance(table, Heap) else f"SELECT wide.drop_view('{name}')")
    return seconds


def view_build(session: Session) -> None:
    """building a view, against CREATE INDEX"""
    seconds = session.take_turns(session.messages_to_read(), time_build)
    session.section(TITLE).add(Result("Build on a loaded table", "s", *seconds))


def view_writes(session: Session) -> None:
    """COPY and upserts with a view, against a second index"""

    def add_index(table: Table) -> None:
        server.sql(create_statement(table))

    tables = Heap(MESSAGES, "indexed"), Wide(MESSAGES, "viewed")
    section = session.section(TITLE)
    seconds, _ = session.time_loads(tables, session.messages, add_index)
    section.add(Result("`COPY` of messages", "s", *seconds))
    tidy(tables)
    work = "Upsert of 100 rows in 100 channels"
    section.add(session.rate(work, tables, lambda table: queries.upsert(session.messages, table, 100)))
    drop(tables)
