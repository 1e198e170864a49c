"""Work that is bound by the CPU. In a thread it would slow webhooks, and `ast.parse` is not safe in threads."""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from logging.handlers import QueueHandler
from queue import SimpleQueue
from typing import TypeVar

PROCESSES = 2  # Each takes about 150 MB on Paddle.
NICENESS = 5

Result = TypeVar("Result")


class Processes:
    """They start when first needed."""

    def __init__(self) -> None:
        self._pool = _new_pool()

    async def run(self, work: Callable[[], Result]) -> Result:
        """`work` and its result are pickled. What it logs is logged here, where the task's PR is known."""
        pool = self._pool
        try:
            result, records = await asyncio.wrap_future(pool.submit(_with_log, work))
        except BrokenProcessPool:  # One was killed, as for want of memory.
            if pool is self._pool:
                self._pool = _new_pool()
            raise
        for record in records:
            logging.getLogger(record.name).handle(record)
        return result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _new_pool() -> ProcessPoolExecutor:
    # A fork would copy locks that other threads hold.
    return ProcessPoolExecutor(
        PROCESSES, multiprocessing.get_context("spawn"), initializer=_prepare, initargs=gc.get_threshold()
    )


def _prepare(*thresholds: int) -> None:
    gc.set_threshold(*thresholds)
    os.nice(NICENESS)
    signal.signal(
        signal.SIGINT, signal.SIG_IGN
    )  # Ctrl-C reaches the whole group, and the service finishes first.
    threading.Thread(target=_end_with_service, daemon=True).start()


def _end_with_service() -> None:
    service = multiprocessing.parent_process()
    assert service
    service.join()
    os._exit(1)


def _with_log(work: Callable[[], Result]) -> tuple[Result, list[logging.LogRecord]]:
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.root.handlers[:] = [QueueHandler(records)]
    return work(), [records.get() for _ in range(records.qsize())]
