"""A function reduced to what it does with its tensors. `reading.py` makes these, and `paths.py` walks them.

Tensors go by the names of the function's parameters.
"""

from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from domain.cpp.checks import Check

Steps = tuple["Step", ...]


@dataclass(frozen=True)
class Constant:
    value: bool


@dataclass(frozen=True)
class IsEmpty:
    tensor: str
    is_whole: bool = True  # False for one axis, or one tensor of a list: another may still be empty.


@dataclass(frozen=True)
class IsNull:
    tensor: str


@dataclass(frozen=True)
class Flag:
    """The truth of a local variable."""

    name: str
    node: Node


@dataclass(frozen=True)
class Unread:
    """A condition that may go either way."""

    node: Node


@dataclass(frozen=True)
class Not:
    inner: "Condition"


@dataclass(frozen=True)
class Both:
    first: "Condition"
    second: "Condition"


@dataclass(frozen=True)
class After:
    """A condition whose evaluation does something, as `dx->numel() == 0` uses `dx`."""

    steps: Steps
    inner: "Condition"


@dataclass(frozen=True)
class Call:
    """A call of a function that the tree may define. Used as a condition, it is true if its result is."""

    node: Node
    name: str
    arguments: tuple[str | None, ...]  # The tensor that each one is.
    reachable: tuple[frozenset[str], ...]  # The outputs that can be written through each one.
    fill: str | None = None  # As for `Write`.


Condition = Constant | IsEmpty | IsNull | Flag | Unread | Not | Both | After | Call


def either(first: Condition, second: Condition) -> Condition:
    return Not(Both(Not(first), Not(second)))


@dataclass(frozen=True)
class Dereference:
    tensor: str
    node: Node


@dataclass(frozen=True)
class Allocate:
    output: str


@dataclass(frozen=True)
class Resize:
    output: str
    like: str  # The tensor whose shape it gets, or "" for any other shape.


@dataclass(frozen=True)
class Write:
    """A step that writes an output, or may do so, as when the output is passed to unknown code."""

    output: str
    node: Node
    fill: str | None = None  # For a fill, its constant, or "" where that cannot be read.


@dataclass(frozen=True)
class Forget:
    """Code that cannot be read may have tested or replaced this pointer."""

    tensor: str


@dataclass(frozen=True)
class Assign:
    flag: str
    value: Condition


@dataclass(frozen=True)
class Require:
    condition: Condition
    check: Check | None = None


class Target(Enum):
    CALLER = auto()
    END_OF_LOOP = auto()
    HANDLER = auto()


@dataclass(frozen=True)
class Jump:
    target: Target
    node: Node
    result: Condition | None = None


@dataclass(frozen=True)
class Side:
    steps: Steps = ()
    node: Node | None = None
    acts: bool = False  # It does more than log and set flags.


@dataclass(frozen=True)
class Branch:
    node: Node
    condition: Condition
    then: Side
    otherwise: Side

    def side(self, truth: bool) -> Side:
        return self.then if truth else self.otherwise


@dataclass(frozen=True)
class Loop:
    """A loop. A `switch`, and a lambda that is called at once, are read as loops too."""

    node: Node
    body: Steps
    is_lambda: bool = False


Step = Dereference | Allocate | Resize | Write | Forget | Assign | Require | Jump | Branch | Loop | Call
