"""How a task gives up its place, and whether somebody is waiting for it."""

from contextvars import ContextVar

from domain.common.errors import UserError

# Anything longer is waited out in the queue, where it costs nothing.
SHORT_WAIT_SECONDS = 5.0

is_urgent: ContextVar[bool] = ContextVar("is_urgent", default=False)


class Wait(UserError):
    """Nothing is wrong, but the work cannot go on yet. A task starts again later, and no attempt is counted."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(f"{reason} Try again in {seconds:.0f} s.")
        self.reason = reason
        self.seconds = seconds
