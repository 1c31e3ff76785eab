"""The recipe of docs/applications.md for Django, on the application in weather/."""

from concurrent.futures import ThreadPoolExecutor

import django
import pytest
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.paginator import Paginator
from django.db import IntegrityError, connection


@pytest.fixture(scope="module")
def readings(sql):
    sql.execute("ALTER DATABASE postgres SET session_preload_libraries = wide_fdw")
    settings.configure(
        INSTALLED_APPS=["weather"],
        DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres"}},
    )
    django.setup()
    call_command("migrate", verbosity=0)
    yield apps.get_model("weather", "Reading").objects
    connection.close()


def wide_tables(sql):
    return [name for (name,) in sql.execute("SELECT name::text FROM wide.tables")]


def test_create(sql, readings):
    assert wide_tables(sql) == ["weather_reading"]
    reading = readings.create(sensor=1, minute=1, celsius=20)
    with pytest.raises(IntegrityError):
        readings.create(sensor=1, minute=1, celsius=21)
    reading.celsius = 22
    reading.save()
    assert readings.get(celsius=22).pk == (1, 1)
    assert reading.delete()[0] == 1


def test_get_or_create_from_threads(readings):
    def claim_all(thread):
        claims = [readings.get_or_create(sensor=2, minute=m, defaults={"celsius": thread}) for m in range(40)]
        connection.close()
        return {reading.minute: thread for reading, created in claims if created}

    with ThreadPoolExecutor(6) as pool:
        created = sorted(claim for claims in pool.map(claim_all, range(6)) for claim in claims.items())
    assert len(created) == 40
    assert list(readings.filter(sensor=2).order_by("minute").values_list("minute", "celsius")) == created


def test_bulk_upsert(readings):
    for minutes, celsius in ((range(100), 1), (range(50, 150), 2)):
        readings.bulk_create(
            [readings.model(sensor=3, minute=m, celsius=celsius) for m in minutes],
            update_conflicts=True,
            unique_fields=["sensor", "minute"],
            update_fields=["celsius"],
        )
    stored = readings.filter(sensor=3).order_by("minute").values_list("celsius", flat=True)
    assert list(stored) == [1] * 50 + [2] * 100


def test_paging(readings):
    readings.bulk_create(readings.model(sensor=4, minute=m) for m in range(25))
    pages = Paginator(readings.filter(sensor=4).order_by("-minute"), 10)
    assert [[reading.minute for reading in page] for page in pages] == [
        list(range(24, 14, -1)),
        list(range(14, 4, -1)),
        list(range(4, -1, -1)),
    ]


def test_makemigrations_finds_no_change(readings, capsys):
    call_command("makemigrations", check_changes=True, dry_run=True)
    assert capsys.readouterr().out == "No changes detected\n"


def test_migrating_back_keeps_the_rows(sql, readings):
    readings.create(sensor=5, minute=1)
    count = readings.count()
    call_command("migrate", "weather", "0001", verbosity=0)
    assert wide_tables(sql) == []
    assert sql.execute("SELECT count(*) FROM weather_reading").fetchone() == (count,)
