"""Works on several photos at once, one core each, which is faster than several cores on one photo."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import threadpool_limits

from reid_core.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
WORKERS = min(CORES, 6)  # each holds a decoded photo
_thread = threading.local()


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], stage: str = "", progress: Progress = silent
) -> Iterator[Result]:
    """Results in the items' order. Only a few are worked ahead, so memory does not grow with the batch."""
    _keep_blas_to_one_thread()
    if items:
        progress(stage, 0, len(items))
    results = map(work, items) if len(items) < 2 or is_worker() else _pooled(work, items)
    for done, result in enumerate(results, 1):
        progress(stage, done, len(items))
        yield result


def streamed(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same for items that are made as they are needed, such as a clip's frames."""
    _keep_blas_to_one_thread()
    return map(work, items) if is_worker() else _pooled(work, items)


def is_worker() -> bool:
    return getattr(_thread, "is_worker", False)


def _pooled(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with ThreadPoolExecutor(WORKERS, initializer=setattr, initargs=(_thread, "is_worker", True)) as pool:
        ahead: deque[Future[Result]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 2 * WORKERS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()


@cache
def _keep_blas_to_one_thread() -> None:
    """The matrices here are small, and BLAS threads spin on the cores that other photos need."""
    threadpool_limits(1, "blas")
