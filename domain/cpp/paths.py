"""Walks the paths through a kernel or an InferMeta function, and into the helpers that it calls.

Each statement is visited once, with all the paths that reach it. A loop's body is taken to run once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from tree_sitter import Node

from domain.common.memo import memoized
from domain.cpp import steps, syntax
from domain.cpp.functions import Function
from domain.cpp.reading import steps_of
from domain.cpp.states import MAX_PATHS, Cause, Content, Guard, Names, PathState, Stage, Turn, merged
from domain.cpp.steps import Branch, Call, Condition, Jump, Loop, Require, Step, Steps, Target

MAX_CALL_DEPTH = 4
MAX_OVERLOADS = 4

# These run on the way to the real work, so their own guards protect nothing.
_PREPARATION = ("Copy", "Cast", "Transpose", "TransToChannel", "Resize", "Contiguous", "Reshape")

# The definitions that a name may mean in a function.
Helpers = Callable[[Function, str], list[Function]]


@dataclass(frozen=True)
class Scenario:
    """What is assumed of a function's tensors when it is called."""

    empty: Names = frozenset()
    full: Names = frozenset()
    null: Names = frozenset()
    follows_outputs: bool = False  # Into every helper. Otherwise only from a guard's branch.


ANY_CALL = Scenario()


@dataclass(frozen=True)
class Exit:
    path: PathState
    node: Node | None = None  # The `return`, unless it is the function's end.
    result: bool | None = None


@dataclass(frozen=True)
class Crash:
    """A null pointer is dereferenced, here or in the helper that is called here."""

    tensor: str
    node: Node
    path: PathState


@dataclass
class Walk:
    scenario: Scenario = ANY_CALL
    exits: list[Exit] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)
    # Each turn that some path takes, also in a helper, and the call that fills each output on it.
    turns: dict[Turn, dict[str, Node]] = field(default_factory=dict)
    rejections: dict[Node, Names] = field(default_factory=dict)  # What raises since these tensors are empty.
    tested_pointers: set[str] = field(default_factory=set)

    @property
    def is_guarded(self) -> bool:
        return any(turn.guard.avoids_work for turn in self.turns)


@memoized
def walk(function: Function, helpers: Helpers, scenario: Scenario = ANY_CALL, depth: int = 0) -> Walk:
    walker = _Walker(function, helpers, scenario, depth)
    start = PathState(scenario.empty, scenario.full, scenario.null)
    walker.found.exits += map(Exit, walker.block(steps_of(function), [start]))
    return walker.found


class _Outcome(NamedTuple):
    path: PathState
    truth: bool
    cause: Cause = Cause()


class _Walker:
    def __init__(self, function: Function, helpers: Helpers, scenario: Scenario, depth: int) -> None:
        self.function = function
        self.helpers = helpers
        self.scenario = scenario
        self.depth = depth
        self.found = Walk(scenario)
        self.loops: list[tuple[Loop, list[PathState]]] = []  # Those around the step, and what has jumped out.

    def block(self, block: Steps, paths: list[PathState]) -> list[PathState]:
        for step in block:
            if not paths:
                break
            paths = self._step(step, paths)
        branches = {step.node for step in block if isinstance(step, Branch)}
        return [
            _out_of_branch(path) if path.turn and path.turn.guard.node in branches else path for path in paths
        ]

    def _step(self, step: Step, paths: list[PathState]) -> list[PathState]:
        if isinstance(step, Branch):
            return self._branch(step, paths)
        if isinstance(step, Loop):
            return self._loop(step, paths)
        following = [after for path in paths for after in self._act(step, path)]
        return merged(following) if len(following) > len(paths) else following

    def _act(self, step: Step, path: PathState) -> Iterator[PathState]:
        match step:
            case steps.Dereference(tensor, node) if tensor in path.null:
                self.found.crashes.append(Crash(tensor, node, path))
            case steps.Allocate(output):
                content = path.content(output)
                yield path.with_content(output, replace(content, stage=max(content.stage, Stage.ALLOCATED)))
            case steps.Resize(output, like):
                content = replace(path.content(output), shaped_like=like)
                resized = replace(path, empty=path.empty - {output}, full=path.full - {output})
                yield resized.with_content(output, content)
            case steps.Write(output, node, fill):
                yield self._write(path, output, node, fill)
            case steps.Forget(tensor):
                yield replace(path, null=path.null - {tensor})
            case steps.Assign(flag, value):
                yield from self._assign(flag, value, path)
            case Require():
                yield from self._require(step, path)
            case Jump():
                self._jump(step, path)
            case Call():
                yield from (each.path for each in self._call(step, path))
            case _:
                yield path

    def _write(self, path: PathState, output: str, node: Node, fill: str | None) -> PathState:
        if fill is None and not path.is_in_branch:
            path = replace(path, turn=None)
        elif fill is not None and path.turn:
            self.found.turns.setdefault(path.turn, {}).setdefault(output, node)
        return path.with_content(output, Content(Stage.WRITTEN, fill, path.content(output).shaped_like))

    def _assign(self, flag: str, value: Condition, path: PathState) -> Iterator[PathState]:
        if isinstance(value, steps.Unread):
            yield replace(path, flags={name: known for name, known in path.flags.items() if name != flag})
            return
        around = path.turn.cause if path.turn and path.is_in_branch else Cause()
        for after, truth, cause in self._test(value, path):
            yield replace(after, flags={**after.flags, flag: (truth, cause | around)})

    def _require(self, step: Require, path: PathState) -> Iterator[PathState]:
        checks = path.checks | {step.check} if step.check else path.checks
        for after, truth, cause in self._test(step.condition, path):
            if truth:
                yield replace(after, checks=checks, unread=path.unread)
            elif cause.empty and step.check:
                self.found.rejections[step.check.node] = cause.empty

    def _jump(self, jump: Jump, path: PathState) -> None:
        if jump.target is Target.HANDLER:
            if path.turn and path.is_in_branch:
                self.found.rejections[path.turn.guard.node] = path.turn.cause.empty
            return
        for loop, left in reversed(self.loops):
            if loop.is_lambda or jump.target is Target.END_OF_LOOP:
                left.append(path)
                return
        self._keep_turn(path)
        if jump.result is None:
            self.found.exits.append(Exit(path, jump.node))
        else:
            self.found.exits += (
                Exit(each.path, jump.node, each.truth) for each in self._test(jump.result, path)
            )

    def _keep_turn(self, path: PathState) -> None:
        """Record the guard that this path came through. A branch that always raises is thus no guard."""
        if path.turn:
            self.found.turns.setdefault(path.turn, {})

    def _branch(self, branch: Branch, paths: list[PathState]) -> list[PathState]:
        outcomes = [outcome for path in paths for outcome in self._test(branch.condition, path)]
        when_empty = _side_for_empty(outcomes) if branch.node.type == "if_statement" else None
        guard = self._guard(branch, when_empty) if when_empty is not None else None
        entering: dict[bool, list[PathState]] = {True: [], False: []}
        for path, truth, cause in outcomes:
            if guard and truth == when_empty and cause.empty and not path.is_in_branch:
                path = replace(path, turn=Turn(guard, cause), is_in_branch=True)
            entering[truth].append(path)
        leaving = {
            truth: self.block(branch.side(truth).steps, merged(each)) for truth, each in entering.items()
        }
        is_idle = not branch.then.acts and not branch.otherwise.acts
        # Where ordinary tensors have returned, the rest of the block is for the empty ones.
        has_rest = entering[not when_empty] and not leaving[not when_empty]
        following = []
        for path in (*leaving[True], *leaving[False]):
            if path.turn and path.turn.guard == guard:
                path = replace(path, turn=None if is_idle else path.turn, is_in_branch=bool(has_rest))
                self._keep_turn(path)
            following.append(path)
        return merged(following)

    def _guard(self, branch: Branch, when_empty: bool) -> Guard:
        side = branch.side(when_empty)
        jumps = side.acts and any(syntax.find(side.node, "return_statement", "continue_statement"))
        return Guard(self.function, branch.node, side.node, jumps or branch.side(not when_empty).acts)

    def _loop(self, loop: Loop, paths: list[PathState]) -> list[PathState]:
        self.loops.append((loop, []))
        following = [*self.block(loop.body, paths), *self.loops.pop()[1]]
        if not following:
            return []
        # What one round leaves out, another may write.
        overall = reduce(PathState.joined, following)
        before = reduce(PathState.joined, paths)
        changed = {name: now for name, now in overall.contents.items() if now != before.content(name)}
        return merged(
            [self._after_loop(loop, replace(p, contents={**p.contents, **changed})) for p in following]
        )

    def _after_loop(self, loop: Loop, path: PathState) -> PathState:
        guard = path.turn.guard if path.turn else None
        if guard is None or guard.function is not self.function or not syntax.contains(loop.node, guard.node):
            return path
        if guard.avoids_work:
            self._keep_turn(path)
        return replace(path, turn=None, is_in_branch=False)

    def _test(self, condition: Condition, path: PathState) -> list[_Outcome]:
        match condition:
            case steps.Constant(value):
                return [_Outcome(path, value)]
            case steps.Not(inner):
                return [each._replace(truth=not each.truth) for each in self._test(inner, path)]
            case steps.After(before, inner):
                return [each for after in self.block(before, [path]) for each in self._test(inner, after)]
            case steps.Both(first, second):
                return self._test_both(first, second, path)
            case steps.IsEmpty():
                return list(_test_empty(condition, path))
            case steps.IsNull(tensor):
                self.found.tested_pointers.add(tensor)
                return list(_test_null(tensor, path))
            case steps.Flag(name) if name in path.flags:
                return [_Outcome(path, *path.flags[name])]
            case Call():
                return list(self._test_call(condition, path))
        return _either_way(condition.node, path)

    def _test_both(self, first: Condition, second: Condition, path: PathState) -> list[_Outcome]:
        firsts = self._test(first, path)
        outcomes = [each for each in firsts if not each.truth]
        for passed in _fewer([each for each in firsts if each.truth]):
            for each in self._test(second, passed.path):
                outcomes.append(each._replace(cause=passed.cause | each.cause) if each.truth else each)
        return _fewer(outcomes)

    def _test_call(self, call: Call, path: PathState) -> Iterator[_Outcome]:
        for each in self._call(call, path, is_tested=True):
            if each.result is None:
                yield from _either_way(call.node, each.path)
                continue
            # The helper's turn becomes that of the `if` which asks it.
            turn = each.path.turn if each.path.turn != path.turn else None
            empty = (
                each.path.empty - path.empty if turn is None and not self.scenario.empty else each.path.empty
            )
            cause = Cause(empty & set(call.arguments), each.path.unread == path.unread)
            yield _Outcome(replace(each.path, turn=path.turn), each.result, cause)

    def _call(self, call: Call, path: PathState, is_tested: bool = False) -> list[Exit]:
        """The ways in which the call returns, with tensors under the caller's names."""
        callees = self._callees(call, path, is_tested)
        walks = {callee: self._walk_into(callee, call, path) for callee in callees}
        crashes = [(callee, crash) for callee, each in walks.items() for crash in each.crashes]
        if crashes and not any(each.exits for each in walks.values()):
            callee, crash = crashes[0]
            if tensor := _passed(call, callee).get(crash.tensor):
                self.found.crashes.append(Crash(tensor, call.node, path))
            return []
        if not walks or _is_routine(call):
            for output in sorted(frozenset().union(*call.reachable) - path.null):
                path = self._write(path, output, call.node, call.fill)
            return [Exit(path)]
        for each in walks.values():
            self.found.turns.update({turn: {} for turn in each.turns if turn not in self.found.turns})
        return [self._return(call, path, callee, end) for callee, each in walks.items() for end in each.exits]

    def _callees(self, call: Call, path: PathState, is_tested: bool) -> list[Function]:
        """A helper is read only where that can tell something, since each costs the parsing of a file."""
        # A guard deep inside a general helper covers one step only.
        if self.depth >= MAX_CALL_DEPTH or (self.depth and "/funcs/" in self.function.path):
            return []
        gets_null = self.scenario.null.intersection(path.null, call.arguments)
        gets_empty = self.scenario.empty.intersection(call.arguments)
        gets_output = any(call.reachable) and (path.is_in_branch or self.scenario.follows_outputs)
        if not gets_null and (_is_routine(call) or not (is_tested or gets_empty or gets_output)):
            return []
        found = [each for each in self.helpers(self.function, call.name) if each.accepts(len(call.arguments))]
        return found if len(found) <= MAX_OVERLOADS else []

    def _walk_into(self, callee: Function, call: Call, path: PathState) -> Walk:
        passed = _passed(call, callee)
        empty, full, null = (
            frozenset(inner for inner, outer in passed.items() if outer in known)
            for known in (path.empty, path.full, path.null)
        )
        scenario = Scenario(empty, full, null, self.scenario.follows_outputs or path.is_in_branch)
        return walk(callee, self.helpers, scenario, self.depth + 1)

    def _return(self, call: Call, path: PathState, callee: Function, end: Exit) -> Exit:
        passed, inner = _passed(call, callee), end.path
        traced = {passed[output.name]: output.name for output in callee.outputs if output.name in passed}
        for output in sorted(frozenset().union(*call.reachable) - path.null):
            content = inner.content(traced[output]) if output in traced else Content(Stage.WRITTEN)
            if content.stage is Stage.WRITTEN:
                path = self._write(path, output, call.node, content.fill)
            now = path.content(output)
            shape = now.shaped_like if content.shaped_like is None else passed.get(content.shaped_like, "")
            path = path.with_content(output, Content(max(now.stage, content.stage), now.fill, shape))
        empty, full, null = (
            frozenset(passed[name] for name in known if name in passed)
            for known in (inner.empty, inner.full, inner.null)
        )
        unread = path.unread | {call.node} if inner.unread else path.unread
        path = replace(
            path, empty=path.empty | empty, full=path.full | full, null=path.null | null, unread=unread
        )
        if inner.turn and traced and not path.is_in_branch:
            path = replace(path, turn=inner.turn)
        return Exit(path, result=end.result)


def _is_routine(call: Call) -> bool:
    """Whether it is known to write its output, so that only a null pointer is a reason to read it."""
    return call.fill is not None or call.name.startswith(_PREPARATION)


def _passed(call: Call, callee: Function) -> dict[str, str]:
    """The callee's tensor parameters, by what the caller calls them."""
    pairs = zip(callee.parameters, call.arguments, strict=False)
    return {parameter.name: tensor for parameter, tensor in pairs if tensor and parameter.is_tensor}


def _out_of_branch(path: PathState) -> PathState:
    return replace(path, is_in_branch=False)


def _side_for_empty(outcomes: list[_Outcome]) -> bool | None:
    """The value that emptiness gives the condition. In `a == 0 && b != 0` it can give either."""
    sides = {each.truth for each in outcomes if each.cause.empty}
    if len(sides) < 2:
        return sides.pop() if sides else None
    return all(each.cause.empty for each in outcomes if each.truth)


def _test_empty(test: steps.IsEmpty, path: PathState) -> Iterator[_Outcome]:
    tensor = frozenset([test.tensor])
    if test.tensor not in path.full:
        yield _Outcome(replace(path, empty=path.empty | tensor), True, Cause(tensor))
    if not test.is_whole:
        yield _Outcome(path, False)
    elif test.tensor not in path.empty:
        yield _Outcome(replace(path, full=path.full | tensor), False)


def _test_null(tensor: str, path: PathState) -> Iterator[_Outcome]:
    if tensor not in path.present:
        yield _Outcome(replace(path, null=path.null | {tensor}), True)
    if tensor not in path.null:
        yield _Outcome(replace(path, present=path.present | {tensor}), False)


def _either_way(node: Node, path: PathState) -> list[_Outcome]:
    path = replace(path, unread=path.unread | {node})
    return [_Outcome(path, truth, Cause(is_sufficient=False)) for truth in (True, False)]


def _fewer(outcomes: list[_Outcome]) -> list[_Outcome]:
    """Joins outcomes when there are too many, since a long condition has exponentially many."""
    if len(outcomes) <= MAX_PATHS:
        return outcomes
    sides = ([each for each in outcomes if each.truth == truth] for truth in (True, False))
    return [
        _Outcome(
            reduce(PathState.joined, (each.path for each in side)), side[0].truth, Cause(is_sufficient=False)
        )
        for side in sides
        if side
    ]
