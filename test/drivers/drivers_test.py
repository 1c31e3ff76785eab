"""The Java driver, gocql and the Zipkin server, each as its registry has it."""

import json
import os
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

import psycopg
import pytest

HERE = Path(__file__).parent
JARS = HERE.parent.parent / "build" / "drivers"
ROLE, PASSWORD = "app", "secret"


@pytest.fixture(scope="module")
def sql():
    with psycopg.connect(autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {ROLE} LOGIN PASSWORD '{PASSWORD}'")
        connection.execute(f"GRANT CREATE ON DATABASE postgres TO {ROLE}")
        connection.execute(f"GRANT USAGE ON FOREIGN SERVER wide TO {ROLE}")
        yield connection


@pytest.fixture(scope="module")
def port(sql):
    return str(sql.execute("SELECT wide.start_cql(0)").fetchone()[0])


def test_java(sql, port):
    jars = ":".join(str(jar) for jar in JARS.glob("*.jar") if "zipkin" not in jar.name)
    done = subprocess.run(
        ["java", "-ea", "-cp", jars, HERE / "JavaDriver.java", port, ROLE, PASSWORD],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert " WARN " not in done.stderr
    assert sql.execute("SELECT count(*), sum(c) FROM from_java.events").fetchone() == (500, 124750)


def test_gocql(sql, port):
    subprocess.run(["go", "run", ".", port, ROLE, PASSWORD], cwd=HERE / "gocql", check=True)
    assert sql.execute("SELECT count(*), sum(c) FROM from_go.events").fetchone() == (500, 124750)


class Zipkin:
    def __init__(self, cql_port, log):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        settings = {
            "STORAGE_TYPE": "cassandra3",
            "CASSANDRA_CONTACT_POINTS": f"127.0.0.1:{cql_port}",
            "CASSANDRA_USERNAME": ROLE,
            "CASSANDRA_PASSWORD": PASSWORD,
            "AUTOCOMPLETE_KEYS": "region",
            "DISCOVERY_EUREKA_ENABLED": "false",
            "QUERY_PORT": str(self.port),
            "QUERY_TIMEOUT": "120s",
            "PATH": os.environ["PATH"],
        }
        [jar] = JARS.glob("zipkin-server-*.jar")
        command = ["java", "-XX:TieredStopAtLevel=1", "-jar", jar, "--armeria.ports[0].ip=127.0.0.1"]
        command += [f"--armeria.ports[0].port={self.port}", "--armeria.ports[0].protocols[0]=http"]
        self.process = subprocess.Popen(command, env=settings, stdout=log, stderr=log)

    def ask(self, path, body=None):
        request = urllib.request.Request(
            f"http://127.0.0.1:{self.port}/{path}",
            body and json.dumps(body).encode(),
            {"Content-Type": "application/json"},
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.loads(response.read() or "null")

    def wait_until(self, condition):
        deadline = time.monotonic() + 180
        while True:
            try:
                if condition():
                    return
            except urllib.error.URLError:
                pass
            assert self.process.poll() is None, "Zipkin has ended; see build/drivers/zipkin.log"
            assert time.monotonic() < deadline, "see build/drivers/zipkin.log"
            time.sleep(0.5)

    def find(self, query):
        return sorted(int(trace[0]["traceId"], 16) for trace in self.ask(f"api/v2/traces?limit=100&{query}"))


@pytest.fixture
def zipkin(port):
    with (JARS / "zipkin.log").open("w") as log:
        server = Zipkin(port, log)
        yield server
        server.process.kill()
        server.process.wait()


def trace(number, start):
    """A request to the shop, which calls the bank."""
    common = {"traceId": f"{number:016x}", "timestamp": start + number * 1000}
    return [
        {
            **common,
            "id": f"{1:016x}",
            "name": "buy" if number % 2 else "browse",
            "kind": "CLIENT",
            "duration": number * 1000,
            "localEndpoint": {"serviceName": "shop", "ipv4": "127.0.0.1", "port": 80},
            "remoteEndpoint": {"serviceName": "bank"},
            "tags": {"region": "north" if number <= 5 else "south"},
            "annotations": [{"timestamp": start, "value": "retried"}] if number == 7 else [],
        },
        {
            **common,
            "id": f"{2:016x}",
            "parentId": f"{1:016x}",
            "name": "pay",
            "localEndpoint": {"serviceName": "bank"},
        },
    ]


def test_zipkin(sql, zipkin):
    start = int(time.time() - 60) * 1_000_000
    numbers = list(range(1, 21))
    zipkin.wait_until(lambda: zipkin.ask("health")["status"] == "UP")
    zipkin.ask("api/v2/spans", [span for number in numbers for span in trace(number, start)])
    zipkin.wait_until(lambda: zipkin.find("serviceName=shop") == zipkin.find("serviceName=bank") == numbers)

    assert sorted(zipkin.ask(f"api/v2/trace/{7:016x}"), key=lambda span: span["id"]) == trace(7, start)
    assert zipkin.ask("api/v2/services") == ["bank", "shop"]
    assert zipkin.ask("api/v2/spans?serviceName=shop") == ["browse", "buy"]
    assert zipkin.ask("api/v2/remoteServices?serviceName=shop") == ["bank"]
    assert zipkin.ask("api/v2/autocompleteValues?key=region") == ["north", "south"]
    assert zipkin.find("serviceName=shop&spanName=buy") == numbers[::2]
    assert zipkin.find("serviceName=shop&minDuration=18000") == [18, 19, 20]
    assert zipkin.find("serviceName=shop&annotationQuery=region%3Dnorth") == [1, 2, 3, 4, 5]
    assert zipkin.find("annotationQuery=retried") == [7]
    assert sql.execute("SELECT count(*) FROM zipkin2.span").fetchone() == (40,)
