"""Why a file is not part of an overlay."""

from dataclasses import dataclass
from enum import StrEnum

_UNSUPPORTED_DEVICES = ("/xpu/", "/onednn/", "/custom/")


class ObstacleKind(StrEnum):
    # The rest of the change can still be overlaid.
    OTHER_DEVICE = "other-device"
    NOT_EXERCISED = "not-exercised"
    NO_KERNEL = "no-kernel"
    UNIT_LEFT_OUT = (
        "unit-left-out"  # An untouched file that uses the changed code, and does not suit the wheel.
    )
    # Nothing can.
    OP_YAML = "op-yaml"
    FRAMEWORK = "framework"
    TOO_MANY = "too-many"
    UNREADABLE = "unreadable"
    WHEEL_MISMATCH = "wheel-mismatch"
    OWN_ERROR = "own-error"


_PARTIAL = (
    ObstacleKind.OTHER_DEVICE,
    ObstacleKind.NOT_EXERCISED,
    ObstacleKind.NO_KERNEL,
    ObstacleKind.UNIT_LEFT_OUT,
)


@dataclass(frozen=True, kw_only=True)
class Obstacle:
    path: str
    why: ObstacleKind
    detail: str = ""  # The first error, in the compiler's words.
    error_path: str = ""  # Where in the repository that error lies.
    error_line: int | None = None

    @property
    def is_fatal(self) -> bool:
        return self.why not in _PARTIAL

    @property
    def is_compile_error(self) -> bool:
        """An error with no place, such as a linker's, has no line for a finding to stand on."""
        return self.why is ObstacleKind.OWN_ERROR and bool(self.error_path)


def is_for_unsupported_device(path: str) -> bool:
    """No runner has such a device."""
    return any(folder in path for folder in _UNSUPPORTED_DEVICES)
