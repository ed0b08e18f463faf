"""Doing one picture on each core."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from math import ceil
from pathlib import Path

from mmtocnn.errors import InputError

_thread = threading.local()


def in_worker() -> bool:
    """Whether this thread is one of ``map_in_order``'s, so that the other cores are busy."""
    return hasattr(_thread, "is_worker")


def map_in_order[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item | InputError], workers: int
) -> Iterator[Result | InputError]:
    """``map`` on threads, taking only a few items ahead.

    An ``InputError`` that is among the items, or that the function raises, stands in its result's
    place. The first item is done alone on the calling thread, where it may use every core.
    """

    def attempt(item: Item | InputError) -> Result | InputError:
        try:
            return item if isinstance(item, InputError) else function(item)
        except InputError as error:
            return error

    items = iter(items)
    yield from map(attempt, islice(items, 1) if workers > 1 else items)
    pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(_thread, "is_worker", True))
    pending: deque[Future[Result | InputError]] = deque()
    try:
        while True:
            try:
                pending.append(pool.submit(attempt, next(items)))
            except Exception as error:  # The results before a failing iterator's error still count.
                while pending:
                    yield pending.popleft().result()
                if isinstance(error, StopIteration):
                    return
                raise
            while pending and (pending[0].done() or len(pending) > 2 * workers):
                yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cores(root: Path = Path("/")) -> int:
    """The cores that this process may run on, or fewer if its container has a CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    """In cores, the quota of each Linux control group that this process is in."""
    top, groups = root / "sys/fs/cgroup", [Path()]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            group = Path(line.split(":", 2)[2].lstrip("/"))
            groups += [group, *group.parents]
    for group in set(groups):
        version_1 = [top / "cpu" / group / f"cpu.cfs_{name}_us" for name in ("quota", "period")]
        for files in [top / group / "cpu.max"], version_1:
            with suppress(OSError, ValueError):  # No limit is written as "max", or as -1.
                quota, period = (int(word) for file in files for word in file.read_text().split())
                if quota > 0:
                    yield ceil(quota / period)
