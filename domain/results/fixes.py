"""Edits that opwarden offers, and what runs have shown of them."""

from dataclasses import dataclass, field
from enum import StrEnum

from domain.jobs.edit import Edit


@dataclass(frozen=True)
class Fix:
    """What mends a finding."""

    edits: tuple[Edit, ...]
    patch: str = ""  # The same, for `git apply`. Only those that are shown with their finding have one.
    is_confirmed: bool = False  # By a run.


class Trait(StrEnum):
    """What an empty case has that one with nothing but empty tensors lacks."""

    MIXED = "mixed"  # Some input is not empty.
    FULL_OUTPUT = "full-output"
    FULL_GRADIENT = "full-gradient"


@dataclass(frozen=True, kw_only=True)
class OfferedTest:
    """A class that stands alone. It has passed on head, in the file that it is meant for."""

    config: str  # The case that it was made from.
    path: str
    code: str
    fails_on_base: bool
    reached: dict[str, tuple[int, ...]] = field(default_factory=dict)  # The added lines that it ran, by path.
    traits: tuple[Trait, ...] = ()
    unchecked_inputs: tuple[str, ...] = ()  # The parameters for which it compares no gradient's values.


class Checked(StrEnum):
    """How far an edited file was tried."""

    RUN = "run"
    COMPILED = "compiled"
    NEITHER = "neither"


class Hindrance(StrEnum):
    """Why cases were left failing."""

    NO_CASES = "no-cases"
    NO_EDIT = "no-edit"  # None of the kinds applies there.
    NO_BETTER = "no-better"  # Those that apply did not mend it.
    BREAKS = "breaks"  # The edit that mends it breaks something else.
    NO_BUILD = "no-build"
    ONLY_IN_WHEEL = "only-in-wheel"  # The tree's own code passes.


@dataclass(frozen=True, kw_only=True)
class Leftover:
    """The largest group of an API's cases that still fail."""

    hindrance: Hindrance
    config: str = ""
    detail: str = ""  # How it fails, in Paddle's words or the harness's.
    path: str = ""  # Where the fault lies, as far as that is known.
    line: int | None = None
    function: str = ""
    evidence: str = ""  # What would break, or the compiler's error.


@dataclass(frozen=True, kw_only=True)
class ApiOutcome:
    name: str
    fixed: int = 0
    left: int = 0
    leftover: Leftover | None = None
