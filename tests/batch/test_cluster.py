import io
import socket
import subprocess
import sys

import distributed
import pytest

from songform import SongformError
from songform.batch import Analysis, Collection, Job, cluster, write_songs
from songform.stages import BATCH_SONGS

LOOPBACK = "127.0.0.1"
WORKER = """
import asyncio, sys, distributed
async def main():
    scheduler, host = sys.argv[1:]
    async with distributed.Worker(scheduler, host=host, dashboard_address=f"{host}:0", nthreads=1) as worker:
        await worker.finished()
asyncio.run(main())
"""


@pytest.fixture
def scheduler():
    options = {"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"}
    with distributed.LocalCluster(
        n_workers=0, host=LOOPBACK, protocol="tcp", dashboard_address=None, scheduler_kwargs=options
    ) as started:
        yield started


@pytest.fixture
def workers(scheduler):
    command = [sys.executable, "-c", WORKER, scheduler.scheduler_address, LOOPBACK]
    processes = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
    try:
        with distributed.Client(scheduler.scheduler_address) as client:
            client.wait_for_workers(2, timeout=120)
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_output(
    analyze, table, scheduler, workers, monkeypatch
):
    path, address = (
        table(5 * BATCH_SONGS, lambda n: {"lyrics": ""} if n == 99 else {"year": n}),
        scheduler.scheduler_address,
    )
    failures, output = [], io.BytesIO()

    def kill_one(songs, share):
        if songs == BATCH_SONGS:
            workers[0].kill()

    write_songs(
        Job(Collection([path]), scheduler=address, on_failure=failures.append, progress=kill_one), output
    )
    local = analyze(path, "--jobs", 1, status=1)
    assert workers[0].wait(10) and output.getvalue() == local.stdout_bytes
    assert [f"Error: {failure}" for failure in failures] == local.stderr.splitlines()[:1]

    for options in ["--rows", "sections", "--to", "csv"], ["--by", "year"]:
        some = table(BATCH_SONGS + 6, lambda n: {"year": n % 3})
        assert analyze(some, *options, "--scheduler", address).stdout == analyze(some, *options).stdout
    assert analyze(table(2), "--scheduler", address).stdout == analyze("songs.jsonl").stdout
    monkeypatch.setattr(Analysis, "fingerprint", lambda self: "of another release")
    assert "install the same" in analyze("songs.jsonl", "--scheduler", address, status=1).stderr


def test_a_cluster_without_workers(analyze, table, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "_WORKERLESS_SECONDS", 0.2)
    assert "no workers" in analyze(table(2), "--scheduler", scheduler.scheduler_address, status=1).stderr


def test_a_scheduler_that_goes_away(table, scheduler):
    chunk = next(Collection([table(2)]).chunks())
    pool = cluster.Cluster(Analysis(), scheduler.scheduler_address)
    wait = pool.submit(chunk, max)
    scheduler.close()
    with pytest.raises(SongformError, match="was lost"):
        wait()
    pool.close()


def test_no_scheduler(analyze, table, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        result = analyze(table(2), "--scheduler", f"tcp://{LOOPBACK}:{deaf.getsockname()[1]}", status=1)
    assert "no Dask scheduler answers" in result.stderr and result.stderr.count("\n") == 1
