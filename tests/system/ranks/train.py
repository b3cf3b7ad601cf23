"""A small job with data-parallel and tensor-parallel groups, for torchrun and gloo.

`run.py` sets FAULT to `kind:rank:step`. The job prints only what it would print with no fault in it.
"""

import argparse
import ctypes
import faulthandler
import logging
import os
import signal
import sys
import threading
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
from torch.nn.parallel import DistributedDataParallel

STEPS, BATCH, WIDTH, CLASSES = 30, 16, 32, 10
TIMEOUT = timedelta(seconds=15)
LOG = logging.getLogger("train")
RANK, WORLD = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])


def due(kind: str, step: int) -> bool:
    return os.environ.get("FAULT") == f"{kind}:{RANK}:{step}"


def load_batch(step: int) -> tuple[torch.Tensor, torch.Tensor]:
    inputs, labels = torch.randn(BATCH, WIDTH), torch.randint(CLASSES, (BATCH,))
    if due("raise-label", step):
        labels[0] = CLASSES
    if due("raise-file", step):
        Path(f"shards/{step:05}.bin").read_bytes()
    if due("kill", step):
        os.kill(os.getpid(), signal.SIGKILL)
    if due("kill-segfault", step):
        ctypes.string_at(0)
    if due("stop", step):
        os.kill(os.getpid(), signal.SIGSTOP)
    if due("stop-blocked", step):
        threading.Event().wait()
    return inputs, labels


def own_group(groups: list[range]) -> dist.ProcessGroup:
    made = [(ranks, dist.new_group(list(ranks), timeout=TIMEOUT)) for ranks in groups]
    return next(group for ranks, group in made if RANK in ranks)


def train(args: argparse.Namespace) -> None:
    size = args.tensor_parallel
    tensor_group = own_group(
        [range(first, first + size) for first in range(0, WORLD, size)]
    )
    data_group = own_group([range(first, WORLD, size) for first in range(size)])
    model = DistributedDataParallel(
        torch.nn.Linear(WIDTH, CLASSES), process_group=data_group
    )
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    dist.barrier()
    dist.distributed_c10d._set_pg_timeout(TIMEOUT)
    for step in range(1, STEPS + 1):
        began = time.monotonic()
        inputs, labels = load_batch(step)
        if not due("skip-tensor", step):
            dist.all_reduce(inputs, group=tensor_group)
        loss = torch.nn.functional.cross_entropy(model(inputs), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        mean = loss.detach() / WORLD
        if not due("skip-world", step):
            dist.all_reduce(mean)
        if step % 10 == 0 and not due("skip-barrier", step):
            dist.barrier(group=data_group)
        time.sleep(0.1)
        if RANK == 0 or args.log_all_ranks:
            LOG.info(
                "step %d/%d | loss %.4f | step_time %.3f s",
                step,
                STEPS,
                mean,
                time.monotonic() - began,
            )
    LOG.info("Training completed.")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--tensor-parallel", type=int, default=2)
    parser.add_argument("--log-all-ranks", action="store_true")
    parser.add_argument(
        "--unlabelled", action="store_true", help="the launcher labels the lines"
    )
    parser.add_argument(
        "--flight-records",
        action="store_true",
        help="dump on an error, as NCCL's watchdog does",
    )
    parser.add_argument(
        "--faulthandler",
        action="store_true",
        help="print the stacks on a crash and on SIGTERM",
    )
    args = parser.parse_args()
    label = f"[rank {RANK}] " if args.log_all_ranks and not args.unlabelled else ""
    logging.basicConfig(
        level=logging.INFO, format=f"%(asctime)s {label}%(levelname)s %(message)s"
    )
    if args.faulthandler:
        faulthandler.enable()
        faulthandler.register(signal.SIGTERM, chain=True)
    if args.flight_records:
        # The launcher's SIGTERM then ends the job through the handler below.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    dist.init_process_group("gloo")
    dist.barrier()
    try:
        train(args)
    except BaseException:
        if args.flight_records:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            Path(f"trace_rank_{RANK}").write_bytes(
                torch._C._distributed_c10d._dump_fr_trace()
            )
        raise
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
