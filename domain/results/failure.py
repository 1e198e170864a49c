"""Why a step of a job could not be done."""

from dataclasses import dataclass
from enum import StrEnum

from domain.common.errors import UserError
from domain.jobs.obstacle import Obstacle


class FailureKind(StrEnum):
    NO_WHEEL = "no-wheel"
    NOT_PUBLISHED = "not-published"
    BAD_WHEEL = "bad-wheel"  # It cannot be downloaded or unpacked.
    BUILD_FAILED = "build-failed"
    IMPORT_FAILED = "import-failed"
    CUDA_MISMATCH = "cuda-mismatch"
    NO_CUDA_TOOLKIT = "no-cuda-toolkit"
    OTHER_PYTHON = "other-python"  # The wheel is for a Python that the runner lacks.
    NO_OVERLAY = "no-overlay"  # Its obstacles say why.
    NOTHING_TO_RUN = "nothing-to-run"
    NOT_REACHED = "not-reached"
    OVER_LIMIT = "over-limit"
    OLD_RUNNER = "old-runner"
    NO_RESULT = "no-result"
    OTHER = "other"


class Trouble(StrEnum):
    """What went wrong with the machine. It says nothing of the change, and another machine may do better."""

    DISK_FULL = "disk-full"
    KILLED = "killed"
    CACHE = "cache"
    NO_SOURCES = "no-sources"
    SYSTEM = "system"


@dataclass(frozen=True)
class Failure:
    text: str  # A sentence in English. Other languages go by the kind and the detail.
    kind: FailureKind = FailureKind.OTHER
    detail: str = ""  # No words of ours: a URL, or what a program printed.
    obstacles: tuple[Obstacle, ...] = ()
    log: str = ""  # The end of what a build printed.
    trouble: Trouble | None = None  # With one, the text is for the operator and stays off the PR.


class MachineError(Exception):
    """No `UserError`, so that nothing takes it for a step's result or works around it. It ends the job."""

    def __init__(self, trouble: Trouble, text: str) -> None:
        super().__init__(text)
        self.failure = Failure(text, trouble=trouble)


class StepError(UserError):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.text)
        self.failure = failure


def failure_of(error: UserError) -> Failure:
    return error.failure if isinstance(error, StepError) else Failure(str(error))
