"""Seeded data sets, written as files for COPY."""

import hashlib
import math
import random
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path

from bench.report import progress
from bench.server import SCRATCH

CACHE = Path("build/cache/bench")
FIRST_DAY = date(2025, 1, 1)
MESSAGE_GAP_MS = 500
AUTHORS_PER_CHANNEL = 12

# English letters, each about as often as in running text.
LETTERS = "".join(
    letter * share
    for letter, share in zip(
        "etaoinshrdlcumwfgypbvkjxqz",
        (127, 91, 82, 75, 70, 67, 63, 61, 60, 43, 40, 28, 28, 24, 24, 22, 20, 20, 19, 15, 10, 8, 2, 2, 1, 1),
        strict=True,
    )
)


@cache
def vocabulary() -> tuple[list[str], list[float]]:
    """5,000 words with cumulative Zipf weights. As in English, common words are short."""
    rng = random.Random(1)
    words: dict[str, None] = {}
    while len(words) < 5000:
        length = rng.gauss(2 + 0.62 * math.log(len(words) + 1), 0.8 + len(words) / 4000)
        words["".join(rng.choices(LETTERS, k=max(1, round(length))))] = None
    return list(words), list(accumulate(1 / rank for rank in range(1, len(words) + 1)))


def sentences(rng: random.Random) -> Iterator[str]:
    words, weights = vocabulary()
    while True:
        lengths = rng.choices(range(3, 15), k=1000)
        drawn = rng.choices(words, cum_weights=weights, k=sum(lengths))
        for end, length in zip(accumulate(lengths), lengths, strict=True):
            yield " ".join(drawn[end - length : end])


def user_names(rng: random.Random, count: int) -> list[str]:
    return ["".join(rng.choices(LETTERS, k=rng.randint(5, 12))) for _ in range(count)]


@cache
def day(days: int) -> str:
    return (FIRST_DAY + timedelta(days)).isoformat()


def timestamp(ms: int) -> str:
    minutes = ms // 60_000
    clock = f"{minutes // 60 % 24:02}:{minutes % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
    return f"{day(minutes // 1440)} {clock}+00"


@dataclass(frozen=True)
class Dataset:
    rows: int

    def lines(self) -> Iterator[str]:
        raise NotImplementedError

    def file(self) -> Path:
        """A file that the server can read. Later runs reuse its contents, unless this module has changed."""
        kind = type(self).__name__.lower()
        name = f"{kind}-{self.rows}-{zlib.crc32(Path(__file__).read_bytes()):08x}.tsv"
        if not (CACHE / name).exists():
            progress(f"generating {self.rows:,} {kind}")
            CACHE.mkdir(parents=True, exist_ok=True)
            unfinished = CACHE / "unfinished"
            with unfinished.open("w") as out:
                out.writelines(self.lines())
            unfinished.rename(CACHE / name)
        if not (SCRATCH / name).exists():
            shutil.copyfile(CACHE / name, SCRATCH / name)
        return SCRATCH / name


class Messages(Dataset):
    """A message's channel and time are a hash of its id, so that pgbench can name any row."""

    @property
    def channels(self) -> int:
        return max(200, self.rows // 500)

    def key(self, message: int) -> tuple[int, int]:
        mixed = (message * 1103515245 % 2147483647) ** 2 % 2147483647
        mixed = (mixed + 12345) ** 2 % 2147483647
        return mixed % self.channels, message * MESSAGE_GAP_MS + mixed // self.channels % MESSAGE_GAP_MS

    def pick_key(self) -> str:
        """The pgbench commands that set :channel, :ms and :id as key() does, for a random row."""
        return rf"""\set id random(0, {self.rows - 1})
            \set mixed :id * 1103515245 % 2147483647
            \set mixed :mixed * :mixed % 2147483647 + 12345
            \set mixed :mixed * :mixed % 2147483647
            \set channel :mixed % {self.channels}
            \set ms :id * {MESSAGE_GAP_MS} + :mixed / {self.channels} % {MESSAGE_GAP_MS}
            """

    def lines(self) -> Iterator[str]:
        rng = random.Random(2)
        users = user_names(rng, 5 * self.channels)
        members = [rng.sample(users, AUTHORS_PER_CHANNEL) for _ in range(self.channels)]
        for message, body in zip(range(self.rows), sentences(rng), strict=False):
            channel, ms = self.key(message)
            author = members[channel][int(rng.random() * AUTHORS_PER_CHANNEL)]
            yield f"{channel}\t{timestamp(ms)}\t{message}\t{author}\t{body}\n"


class Readings(Dataset):
    """A reading a minute from each sensor, for 1,000 minutes. Both measurements are random walks."""

    def lines(self) -> Iterator[str]:
        rng = random.Random(3)
        sensors = range(max(1, self.rows // 1000))
        tenths = [rng.randint(-50, 350) for _ in sensors]
        humidity = [rng.randint(20, 90) for _ in sensors]
        for minute in range(1000):
            at = timestamp(minute * 60_000)
            warming = rng.choices(range(-2, 3), k=len(sensors))
            wetting = rng.choices(range(-1, 2), k=len(sensors))
            for sensor in sensors:
                tenths[sensor] += warming[sensor]
                humidity[sensor] = min(100, max(0, humidity[sensor] + wetting[sensor]))
                yield f"{sensor}\t{at}\t{tenths[sensor] / 10}\t{humidity[sensor]}\n"


class Orders(Dataset):
    """Twenty columns under uuid keys. Order n has the id md5(n) and the customer md5(n % customers)."""

    @property
    def customers(self) -> int:
        return max(10, self.rows // 50)

    def lines(self) -> Iterator[str]:
        rng = random.Random(4)
        names = user_names(rng, self.customers)
        cities = user_names(rng, 500)
        for order, note in zip(range(self.rows), sentences(rng), strict=False):
            customer = order % self.customers
            placed = rng.randrange(365 * 86_400_000)
            name = names[customer]
            always = (
                hashlib.md5(b"%d" % customer).hexdigest(),
                hashlib.md5(b"%d" % order).hexdigest(),
                timestamp(placed),
                rng.choice(("new", "paid", "packed", "shipped", "returned")),
                rng.randint(1, 12),
                f"{rng.randrange(100, 100_000) / 100:.2f}",
                rng.choice(("EUR", "USD", "GBP")),
                rng.choice("tf"),
            )
            sometimes = (
                timestamp(placed + rng.randrange(5 * 86_400_000)),
                day(placed // 86_400_000 + rng.randint(2, 9)),
                rng.random() * 30,
                rng.randint(1, 5),
                rng.randrange(10**12),
                f"{rng.getrandbits(128):032x}",
                name,
                f"{name}@example.com",
                rng.choice(cities),
                f"10.{rng.randrange(256)}.{rng.randrange(256)}.{rng.randrange(256)}",
                note,
                f'{{"campaign": {rng.randrange(200)}, "source": "{rng.choice(cities)}"}}',
            )
            cells = (*always, *(cell if rng.random() > 0.25 else r"\N" for cell in sometimes))
            yield "\t".join(map(str, cells)) + "\n"
