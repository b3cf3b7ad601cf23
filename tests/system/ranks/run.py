#!/usr/bin/env python3
"""Run real gloo jobs with a fault in a known rank, and count how often runsleuth names that rank.

    run.py record PYTHON FOLDER [--seed N] [--harder] [--py-spy PROGRAM]   PYTHON has PyTorch
    run.py score PROGRAM FOLDER

Each job leaves FOLDER/NAME/input, and beside it the fault. A job that is there already is not run again.
"""

import argparse
import contextlib
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

LEAST_SHARE_NAMED = 0.9
LONGEST_JOB_SECONDS = 600
LONGEST_SHUTDOWN_SECONDS = 90
QUIET_SECONDS = 6  # Far longer than a step, and well short of the job's timeout.


@dataclass(frozen=True)
class Job:
    fault: str
    ranks: int
    tensor_parallel: int
    setup: str  # Any of: all (every rank logs), tee, files, nodes, flight, faulthandler, py-spy, detail.

    @property
    def name(self) -> str:
        return "-".join([self.fault, str(self.ranks), "ranks", *self.setup.split()])

    def has(self, word: str) -> bool:
        return word in self.setup.split()


JOBS = [
    Job("raise-label", 4, 2, ""),
    Job("raise-file", 6, 3, "all tee"),
    Job("raise-label", 8, 2, "nodes all tee"),
    Job("raise-file", 4, 2, "all files"),
    Job("raise-label", 6, 2, "flight"),
    Job("kill", 4, 2, ""),
    Job("kill", 8, 4, "all"),
    Job("kill", 6, 2, "nodes"),
    Job("kill", 4, 2, "flight all files"),
    Job("kill-segfault", 6, 3, "faulthandler all tee"),
    Job("stop", 4, 2, ""),
    Job("stop", 8, 2, "flight all"),
    Job("stop", 6, 3, "nodes all tee"),
    Job("stop-blocked", 4, 2, "faulthandler all files"),
    Job("stop-blocked", 6, 2, "py-spy all"),
    Job("skip-tensor", 4, 2, "flight"),
    Job("skip-world", 8, 4, "flight all tee"),
    Job("skip-barrier", 6, 2, "flight nodes"),
    Job("skip-tensor", 6, 3, "flight all files"),
    Job("skip-world", 4, 2, "all"),
]

# Less evidence, and other ways to fail.
HARDER_JOBS = [
    Job("skip-tensor", 4, 2, ""),
    Job("skip-tensor", 6, 2, "all py-spy"),
    Job("skip-world", 4, 2, "all files"),
    Job("skip-world", 4, 2, "detail"),
    Job("skip-barrier", 4, 2, "flight"),
    Job("skip-barrier", 6, 2, "faulthandler all tee"),
    Job("stop", 4, 2, "nodes files"),
    Job("stop", 6, 3, "flight"),
    Job("stop-blocked", 4, 2, ""),
    Job("stop-blocked", 4, 2, "flight nodes"),
    Job("kill", 4, 2, "nodes all files"),
    Job("raise-file", 4, 2, "nodes all files"),
]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def command_of(job: Job, python: Path, node: int, port: int) -> list[str]:
    nodes = 2 if job.has("nodes") else 1
    launcher = [
        f"--nnodes={nodes}",
        f"--node-rank={node}",
        f"--nproc-per-node={job.ranks // nodes}",
    ]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    script = [f"--tensor-parallel={job.tensor_parallel}"]
    if job.has("tee"):
        launcher += ["--tee=3", "--log-dir=../tee"]
    if job.has("files"):
        launcher += ["--redirects=3", "--log-dir=logs"]
    if job.has("tee") or job.has("files"):
        script.append("--unlabelled")
    flags = {
        "all": "--log-all-ranks",
        "flight": "--flight-records",
        "faulthandler": "--faulthandler",
    }
    script += [flag for word, flag in flags.items() if job.has(word)]
    return [str(python), "-m", "torch.distributed.run", *launcher, "train.py", *script]


def dump_stacks_once_quiet(
    launcher: subprocess.Popen[bytes], log: Path, py_spy: str
) -> None:
    while launcher.poll() is None and (
        "loss" not in log.read_text()
        or time.time() - log.stat().st_mtime < QUIET_SECONDS
    ):
        time.sleep(0.5)
    with (log.parent / "py-spy.txt").open("w") as out:
        subprocess.run(
            [py_spy, "dump", "--subprocesses", "--pid", str(launcher.pid)],
            stdout=out,
            check=True,
        )


def record(
    job: Job, fault: str, python: Path, folder: Path, py_spy: str | None
) -> None:
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("train.py"), folder)
    env = os.environ | {
        "FAULT": fault,
        "OMP_NUM_THREADS": "1",
        "GLOO_SOCKET_IFNAME": "lo",
    }
    if job.has("flight"):
        env["TORCH_FR_BUFFER_SIZE"] = "40"
    if job.has("detail"):
        env["TORCH_DISTRIBUTED_DEBUG"] = "DETAIL"
    port = free_port()
    logs = [
        folder / name
        for name in (["node0.log", "node1.log"] if job.has("nodes") else ["train.log"])
    ]
    launchers = []
    for node, log in enumerate(logs):
        with log.open("w") as out:
            command = command_of(job, python, node, port)
            launchers.append(
                subprocess.Popen(
                    command, cwd=folder, env=env, stdout=out, stderr=subprocess.STDOUT
                )
            )
    try:
        if job.has("py-spy") and py_spy:
            dump_stacks_once_quiet(launchers[0], logs[0], py_spy)
        # A node whose own ranks are all stuck never ends, so it is stopped as a scheduler would stop it.
        deadline = time.monotonic() + LONGEST_JOB_SECONDS
        while (
            all(launcher.poll() is None for launcher in launchers)
            and time.monotonic() < deadline
        ):
            time.sleep(0.5)
        for launcher in launchers:
            with contextlib.suppress(subprocess.TimeoutExpired):
                launcher.wait(timeout=LONGEST_SHUTDOWN_SECONDS)
    finally:
        for launcher in launchers:
            launcher.terminate()
            launcher.wait()
    (folder / "train.py").unlink()
    shutil.rmtree(folder.parent / "tee", ignore_errors=True)


def record_all(args: argparse.Namespace) -> int:
    chance = random.Random(args.seed)
    for job in HARDER_JOBS if args.harder else JOBS:
        rank = chance.randrange(job.ranks)
        step = (
            chance.choice([10, 20])
            if job.fault == "skip-barrier"
            else chance.randrange(6, 25)
        )
        case = args.folder.resolve() / job.name
        if not case.exists():
            record(
                job,
                f"{job.fault}:{rank}:{step}",
                args.python,
                case / "input",
                args.py_spy,
            )
            (case / "fault.json").write_text(
                json.dumps({"fault": job.fault, "rank": rank, "step": step}) + "\n"
            )
    return 0


def score(args: argparse.Namespace) -> int:
    faults = sorted(args.folder.glob("*/fault.json"))
    right = wrong = 0
    for path in faults:
        guilty = json.loads(path.read_text())["rank"]
        command = [
            args.program,
            "diagnose",
            path.with_name("input"),
            "--json",
            "--no-store",
        ]
        run = json.loads(
            subprocess.run(command, capture_output=True, check=True).stdout
        )
        failure = run["failure"] or {"rank": None, "suspect_ranks": []}
        named = sorted({failure["rank"], *failure["suspect_ranks"]} - {None})
        right += named == [guilty]
        wrong += any(rank != guilty for rank in named)
        print(f"{path.parent.name}: guilty {guilty}, named {named}: {run['verdict']}")
    print(
        f"{len(faults)} jobs: the guilty rank alone in {right}, an innocent one in {wrong}"
    )
    return (
        0 if faults and wrong == 0 and right >= LEAST_SHARE_NAMED * len(faults) else 1
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    recording = commands.add_parser("record")
    recording.add_argument("python", type=Path)
    recording.add_argument("folder", type=Path)
    recording.add_argument(
        "--seed",
        type=int,
        default=1,
        help="chooses the rank and the step of each fault",
    )
    recording.add_argument(
        "--harder",
        action="store_true",
        help="twelve other jobs, which leave less evidence",
    )
    recording.add_argument("--py-spy", metavar="PROGRAM")
    scoring = commands.add_parser("score")
    scoring.add_argument("program", type=Path)
    scoring.add_argument("folder", type=Path)
    args = parser.parse_args()
    return record_all(args) if args.command == "record" else score(args)


if __name__ == "__main__":
    sys.exit(main())
