"""What the service counts, and what each of its log lines is about. No label here names a repository."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from prometheus_client import Counter, Histogram
from structlog import contextvars

from services.waiting import Wait

log = logging.getLogger(__name__)

GITHUB_REQUESTS = Counter("opwarden_github_requests", "Answers from GitHub's API.", ["method", "status"])
TASK_SECONDS = Histogram(
    "opwarden_task_seconds",
    "Attempts at a task, and how long they took.",
    ["kind", "outcome"],
    buckets=(0.1, 0.5, 2, 10, 30, 120, 600),
)


@contextmanager
def task(kind: str, origin: Mapping[str, str]) -> Iterator[None]:
    """One attempt at a task. `origin` is what `origin()` gave when the task was queued."""
    contextvars.clear_contextvars()
    # Left bound at the end: whoever reports the failure of the task names the same PR.
    contextvars.bind_contextvars(task=kind, **origin)
    started, outcome = time.monotonic(), "failed"
    try:
        yield
        outcome = "done"
    except Wait:
        outcome = "waits"
        raise
    finally:
        seconds = time.monotonic() - started
        TASK_SECONDS.labels(kind, outcome).observe(seconds)
        log.info("Task ended", extra={"outcome": outcome, "seconds": round(seconds, 3)})


def note(repository: str, pull: int | None = None, delivery: str | None = None) -> None:
    """The rest of this task's log lines say that they are about these."""
    about = {"repository": repository, "pull": pull, "delivery": delivery}
    contextvars.bind_contextvars(**{name: value for name, value in about.items() if value is not None})


def origin() -> dict[str, str]:
    """What a task hands on to the tasks that it queues: the delivery that began it all."""
    return {name: value for name, value in contextvars.get_contextvars().items() if name == "delivery"}
