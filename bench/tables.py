"""The same schema as an ordinary table and as a wide one."""

from dataclasses import dataclass
from pathlib import Path

from bench.server import number, seconds_for, settle, sql, wal_position


@dataclass(frozen=True)
class Schema:
    name: str
    columns: tuple[str, ...]
    partition_key: str
    clustering_key: str

    @property
    def primary_key(self) -> str:
        """A primary key has no directions; its index is read backwards instead."""
        return f"{self.partition_key}, {self.clustering_key.replace(' DESC', '')}"


MESSAGES = Schema(
    "messages",
    ("channel bigint", "sent timestamptz", "id bigint", "author text", "body text"),
    "channel",
    "sent DESC, id DESC",
)
READINGS = Schema(
    "readings", ("sensor int", "at timestamptz", "celsius float8", "humidity int"), "sensor", "at DESC"
)
ORDERS = Schema(
    "orders",
    (
        *("customer uuid", "id uuid", "placed timestamptz", "status text", "items int", "total numeric"),
        *("currency text", "gift bool", "shipped timestamptz", "due date", "weight float8"),
        *("rating smallint", "tracking bigint", "coupon uuid", "name text", "email text", "city text"),
        *("address inet", "note text", "origin jsonb"),
    ),
    "customer",
    "id",
)
VIDEOS = Schema(
    "videos",
    ("user_id int", "added timestamptz", "id int", "title text", "name text"),
    "user_id",
    "added DESC, id",
)


@dataclass(frozen=True)
class Load:
    seconds: float
    wal_bytes: float


class Table:
    def __init__(self, schema: Schema, name: str) -> None:
        self.schema = schema
        self.name = f"{schema.name}_{name}"

    def create(self) -> None:
        """Make the table anew, empty."""
        raise NotImplementedError

    def drop(self) -> None:
        raise NotImplementedError

    def size(self) -> float:
        raise NotImplementedError

    def tidy(self) -> None:
        """Do what its owner would after a load."""
        raise NotImplementedError

    def on_conflict(self, *columns: str) -> str:
        """What follows an INSERT of the key and these columns to make it an upsert."""
        raise NotImplementedError

    def copy(self, file: Path) -> Load:
        """Time a COPY. Its WAL includes that of any background work that it causes."""
        sql("CHECKPOINT")
        start = wal_position()
        seconds = seconds_for(f"COPY {self.name} FROM '{file}'")
        settle()
        return Load(seconds, wal_position() - start)


class Heap(Table):
    def __init__(self, schema: Schema, name: str = "heap") -> None:
        super().__init__(schema, name)

    def create(self) -> None:
        self.drop()
        columns = ", ".join(self.schema.columns)
        sql(f"CREATE TABLE {self.name} ({columns}, PRIMARY KEY ({self.schema.primary_key}))")

    def drop(self) -> None:
        sql(f"DROP TABLE IF EXISTS {self.name}")

    def size(self) -> float:
        return number(f"SELECT pg_total_relation_size('{self.name}')")

    def tidy(self) -> None:
        sql(f"VACUUM ANALYZE {self.name}", f"ALTER TABLE {self.name} RESET (autovacuum_enabled)")

    def on_conflict(self, *columns: str) -> str:
        assignments = ", ".join(f"{column} = excluded.{column}" for column in columns)
        return f"ON CONFLICT ({self.schema.primary_key}) DO UPDATE SET {assignments}"

    def copy(self, file: Path) -> Load:
        """Autovacuum is held off until tidy(), so that its WAL is not counted against the heap."""
        sql(f"ALTER TABLE {self.name} SET (autovacuum_enabled = off)")
        return super().copy(file)


class Wide(Table):
    def __init__(self, schema: Schema, name: str = "wide", **options: str) -> None:
        super().__init__(schema, name)
        self.options = {"partition_key": schema.partition_key, "clustering_key": schema.clustering_key}
        self.options |= options

    def create(self) -> None:
        self.drop()
        columns = ", ".join(self.schema.columns)
        options = ", ".join(f"{name} '{value}'" for name, value in self.options.items())
        sql(f"CREATE FOREIGN TABLE {self.name} ({columns}) SERVER wide OPTIONS ({options})")

    def drop(self) -> None:
        sql(f"DROP FOREIGN TABLE IF EXISTS {self.name} CASCADE")

    def size(self) -> float:
        return number(f"SELECT wide.size('{self.name}')")

    def tidy(self) -> None:
        sql(f"ANALYZE {self.name}")

    def on_conflict(self, *columns: str) -> str:
        return ""


# A baseline, and the table that is measured against it.
Pair = tuple[Table, Table]


def heap_and_wide(schema: Schema) -> Pair:
    return Heap(schema), Wide(schema)
