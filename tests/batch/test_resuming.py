import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from songform import SongformError
from songform.batch import Collection, Job, write_songs
from songform.stages import BATCH_SONGS

SONGFORM = [sys.executable, "-m", "songform", "analyze"]


def contents(path):
    path = Path(path)
    return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()


def stop_early(table, output, **options):
    def interrupt(songs, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        write_songs(Job(Collection([table]), progress=interrupt, on_failure=str), output, **options)
    assert "--resume" in stop.value.__notes__[0]


@pytest.mark.parametrize(
    ("ending", "options"),
    [
        *[(ending, {}) for ending in (".jsonl", ".json", ".csv.gz", ".parquet", "/")],
        (".csv", {"rows": "sections"}),
        (".csv", {"by": "year"}),
    ],
    ids=str,
)
def test_a_stopped_job_resumes_to_the_same_output(analyze, table, ending, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    path = table(
        BATCH_SONGS + 6, lambda n: {"id": n % 60, "year": n % 7} | ({"lyrics": ""} if n == 5 else {})
    )
    whole = analyze(path, "-o", f"whole{ending}", *flags, status=1)
    stop_early(path, f"out{ending}", **options)
    assert not Path(f"out{ending}").is_file()
    result = analyze(path, "-o", f"out{ending}", *flags, "--resume", status=1)
    assert result.stderr.splitlines() == whole.stderr.splitlines()[1:]  # the bad row was not tried again
    assert contents(f"out{ending}") == contents(f"whole{ending}")
    assert not list(Path().rglob(".*"))


def test_a_finished_file_that_was_deleted_is_written_again(analyze, table):
    path = table(BATCH_SONGS + 6, lambda n: {"id": n % 9})
    whole = analyze(path, "-o", "whole/")
    stop_early(path, "out/")
    Path("out/3 (2).txt").unlink()
    assert analyze(path, "-o", "out/", "--resume").stderr == whole.stderr
    assert contents("out") == contents("whole")


@pytest.mark.parametrize("output", ["out.jsonl", "out/"])
def test_a_kill_in_the_last_write_leaves_nothing_for_good(analyze, table, output):
    killed = "import os, pathlib, songform.cli as c; pathlib.Path.replace = lambda *_: os._exit(9); c.main()"
    assert subprocess.run([sys.executable, "-c", killed, "analyze", table(3), "-o", output]).returncode == 9
    assert list(Path().rglob("*.part"))
    analyze("songs.jsonl", "-o", output, "--resume")
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("output", ["out.jsonl", "songs/"])
def test_a_folder_that_cannot_be_written_to_is_not_called_full(table, output):
    Path("locked").mkdir(0o555)
    # Root may write anywhere, unless it gives that up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.access("locked", os.W_OK) else []
    command = [*as_user, *SONGFORM, table(3), "-o", f"locked/{output}"]
    [message] = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    assert "cannot write locked" in message and "Permission denied" in message


def test_an_unfinished_job_is_not_lost_or_mixed_by_mistake(analyze, table):
    stop_early(table(BATCH_SONGS + 6), "out.jsonl")
    assert "--resume" in analyze("songs.jsonl", "-o", "out.jsonl", status=1).stderr
    assert (
        "other options"
        in analyze("songs.jsonl", "-o", "out.jsonl", "--resume", "--verbatim", status=1).stderr
    )
    table(BATCH_SONGS + 6, lambda n: {"year": n})
    assert "has changed" in analyze("songs.jsonl", "-o", "out.jsonl", "--resume", status=1).stderr
    analyze("songs.jsonl", "-o", "out.jsonl", "--force")
    assert [json.loads(line)["year"] for line in contents("out.jsonl").splitlines()] == list(
        range(BATCH_SONGS + 6)
    )
    assert "no job left" in analyze("songs.jsonl", "-o", "out.jsonl", "--resume", status=1).stderr


def test_a_forced_job_keeps_the_old_output_until_it_is_done(analyze, table, put):
    put("out.jsonl", "old")
    stop_early(table(BATCH_SONGS + 6), "out.jsonl", force=True)
    assert contents("out.jsonl") == b"old"
    analyze("songs.jsonl", "-o", "out.jsonl", "--resume")
    assert len(contents("out.jsonl").splitlines()) == BATCH_SONGS + 6


def test_two_jobs_cannot_share_an_output(table):
    def start_another(songs, share):
        with pytest.raises(SongformError, match="another job"):
            write_songs(Job(Collection(["songs.jsonl"])), "out.jsonl", resume=True, force=True)

    write_songs(Job(Collection([table(3)]), progress=start_another), "out.jsonl")
    assert len(contents("out.jsonl").splitlines()) == 3


def test_a_full_disk(analyze, table):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    command = [*SONGFORM, table(3 * BATCH_SONGS), "-o", "out.jsonl"]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=small_disk)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "cannot write" in result.stderr
    assert not Path("out.jsonl").exists()
    analyze("songs.jsonl", "-o", "out.jsonl", "--resume")
    assert contents("out.jsonl") == analyze("songs.jsonl").stdout_bytes


def test_a_closed_pipe_is_quiet(table):
    with subprocess.Popen(
        [*SONGFORM, table(3 * BATCH_SONGS)], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_killed_worker(analyze, table):
    before = set(psutil.Process().children())

    def kill_a_worker(songs, share):
        if songs == BATCH_SONGS:
            workers = set(psutil.Process().children()) - before
            assert len(workers) == 2
            workers.pop().kill()

    with pytest.raises(SongformError, match="worker was killed"):
        write_songs(Job(Collection([table(10 * BATCH_SONGS)]), jobs=2, progress=kill_a_worker), "out.jsonl")
    assert set(psutil.Process().children()) == before
    analyze("songs.jsonl", "-o", "out.jsonl", "--resume", "--jobs", 2)
    assert contents("out.jsonl") == analyze("songs.jsonl", "--jobs", 1).stdout_bytes


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_a_signal_leaves_no_worker_and_a_job_that_resumes(analyze, table, how):
    rows = Path(table(6 * BATCH_SONGS, lambda n: {"lyrics": ""} if n == 130 else {})).read_bytes()
    with subprocess.Popen(
        [*SONGFORM, "-", "-o", "out.jsonl", "--jobs", "2"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # The input stays open, so the job cannot end before the signal. Blank lines fill the read-ahead.
        process.stdin.write(rows + b"\n" * 300_000)
        process.stdin.flush()
        assert b"line 131" in process.stderr.readline()
        workers = psutil.Process(process.pid).children()
        process.send_signal(how)
        said = process.stderr.read()  # it ends when the workers, which share it, are gone too
    assert workers and b"Traceback" not in said
    assert (b"--resume" in said) == (how == signal.SIGINT)
    analyze("-", "-o", "out.jsonl", "--resume", "--jobs", 1, input=rows, status=1)
    assert [json.loads(line)["id"] for line in contents("out.jsonl").splitlines()] == [
        n for n in range(6 * BATCH_SONGS) if n != 130
    ]


def test_a_small_job_starts_no_worker(table):
    before, during = psutil.Process().children(), []
    job = Job(
        Collection([table(2 * BATCH_SONGS + 2)]),
        jobs=8,
        progress=lambda *_: during.append(psutil.Process().children()),
    )
    assert len(list(job.songs())) == 2 * BATCH_SONGS + 2 and during == [before] * 3
