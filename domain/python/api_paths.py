"""Follows every path through an API at once, into its nested functions and helpers. No code is run.

Paths are merged where they meet, so one reading costs as much as the code is long.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from domain.python.api_conditions import Input, outcomes
from domain.python.api_expressions import Evaluator, Scope
from domain.python.api_values import (
    PLAIN,
    UNKNOWN,
    Data,
    Emptiness,
    Helper,
    Known,
    Place,
    Value,
    as_data,
    combined,
    either,
    element_of,
    main_result,
)
from domain.source.tree import Tree

MAX_CALL_DEPTH = 4

_RESULT = "<result>"
_PLAIN_TYPES = {"int", "float", "bool", "str", "list", "tuple", "Sequence", "Literal", "DTypeLike"}


@dataclass(frozen=True)
class Fork:
    """An `if` that asks whether a tensor is empty."""

    place: Place
    asks: frozenset[Emptiness]
    usual: frozenset[bool]  # How it can come out for ordinary input.


@dataclass(frozen=True)
class Exit:
    place: Place
    result: Data


@dataclass
class Reading:
    """What happens on the paths that lead on from one side of a fork."""

    side: bool | None = None
    exits: list[Exit] = field(default_factory=list)
    checks: list[Place] = field(default_factory=list)  # Conditions on shapes or arguments that may raise.
    forks: list[Fork] = field(default_factory=list)  # Only in a reading from the start.


def read_whole(tree: Tree, path: str, function: ast.FunctionDef) -> Reading:
    """Read the function from its start, for ordinary input. Like the other readings, it may raise `TooLong`."""
    return _Reader(tree, path, path, Input(), is_past_fork=True).read(function)


def read_empty(tree: Tree, path: str, function: ast.FunctionDef, fork: Fork, empty: Emptiness) -> Reading:
    """Read the side of the fork that this empty input takes.

    The reading has no exits if the fork does not depend on that emptiness.
    """
    return _Reader(tree, path, path, Input(empty), followed=fork).read(function)


def read_ordinary(tree: Tree, path: str, function: ast.FunctionDef, fork: Fork, side: bool) -> Reading:
    return _Reader(tree, path, path, Input(), followed=fork, reading=Reading(side)).read(function)


def parameters_of(function: ast.FunctionDef) -> list[ast.arg]:
    given = function.args
    return [*given.posonlyargs, *given.args, *filter(None, [given.vararg, *given.kwonlyargs, given.kwarg])]


@dataclass(frozen=True)
class _State:
    scope: Scope
    is_past_fork: bool


@dataclass
class _Reader(Evaluator):
    followed: Fork | None = None
    reading: Reading = field(default_factory=Reading)
    is_past_fork: bool = False
    is_reached: bool = True
    returns: list[tuple[Place, _State]] = field(default_factory=list)  # Of the function being read.
    jumps: list[_State] = field(default_factory=list)  # To the end of the loop being read.
    enclosing: dict[ast.stmt, ast.If] = field(default_factory=dict)  # Of a statement alone in an `if`.
    entered: list[Helper] = field(default_factory=list)

    def read(self, function: ast.FunctionDef) -> Reading:
        self.scope = {parameter.arg: _argument(parameter) for parameter in parameters_of(function)}
        self._run_function(function)
        self.reading.exits = [
            Exit(place, main_result(state.scope[_RESULT]))
            for place, state in self.returns
            if state.is_past_fork
        ]
        return self.reading

    def enter(self, helper: Helper, call: Place, args: list[Value], keywords: Scope) -> Value:
        if len(self.entered) >= MAX_CALL_DEPTH or helper in self.entered or not self.is_reached:
            return UNKNOWN
        outer = self.scope, self.path, self.caller, self.returns
        self.spend(len(self.scope))
        self.scope = (self.scope if helper.is_nested else {}) | _bound(helper.function, args, keywords)
        self.path, self.caller, self.returns = helper.path, call, []
        self.entered.append(helper)
        self._run_function(helper.function)
        self.entered.pop()
        self._resume(state for _, state in self.returns)
        result = self.scope.get(_RESULT, UNKNOWN)
        self.scope, self.path, self.caller, self.returns = outer
        if helper.is_nested:
            self._forget_what_it_may_set(helper.function)
        return result

    def choose(self, node: ast.IfExp) -> Value:
        sides = self._sides(node, self.condition(node.test))
        return reduce(either, (self.value(node.body if side else node.orelse) for side in sides))

    def _run_function(self, function: ast.FunctionDef) -> None:
        self._run(function.body)
        self._return(function, Known(None))

    def _run(self, block: list[ast.stmt]) -> None:
        for statement in block:
            if not self.is_reached:
                return
            self.spend(1)
            self._run_statement(statement)

    def _run_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets=targets, value=value):
                assigned = self.value(value)
                for target in targets:
                    self.assign(target, assigned)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target=target, op=op, value=value):
                self.assign(target, self.value(ast.BinOp(target, op, value)))
            case ast.Expr(value=ast.Call() as call):
                self._run_for_effect(call)
            case ast.FunctionDef(name=name):
                self.scope[name] = Helper(statement, self.path, is_nested=True)
            case ast.Return(value=value):
                self._return(statement, self.value(value) if value else Known(None))
            case ast.Raise():
                self.is_reached = False
            case ast.Assert(test=test):
                condition = self.condition(test)
                self._note_check(statement, condition)
                self.is_reached &= True in outcomes(condition)
            case _:
                self._run_compound(statement)

    def _run_compound(self, statement: ast.stmt) -> None:
        match statement:
            case ast.If():
                self._run_if(statement)
            case ast.For(target=target, iter=iterable):
                self.assign(target, element_of(self.value(iterable)))
                self._run_loop(statement)
            case ast.While():
                self._run_loop(statement)
            case ast.Break() | ast.Continue():
                self.jumps += self._leave()
            case ast.With(body=body):
                self._run(body)
            case ast.Try(body=body, orelse=orelse, handlers=handlers, finalbody=finalbody):
                self._run_any_of([body + orelse, *(handler.body for handler in handlers)])
                self._run(finalbody)
            case ast.Match(cases=cases):
                self._run_any_of([[], *(case.body for case in cases)])

    def _run_if(self, node: ast.If) -> None:
        condition = self.condition(node.test)
        if any(block and isinstance(block[-1], ast.Raise) for block in (node.body, node.orelse)):
            self._note_check(node, condition)
        if len(node.body) == 1 and not node.orelse:
            self.enclosing[node.body[0]] = node
        self._run_any_of([node.body if side else node.orelse for side in self._sides(node, condition)])

    def _run_loop(self, loop: ast.For | ast.While) -> None:
        outer, self.jumps = self.jumps, []
        self._run_any_of([[], loop.body])
        self._resume([*self._leave(), *self.jumps])
        self.jumps = outer
        self._run_any_of([[], loop.orelse])

    def _run_any_of(self, blocks: list[list[ast.stmt]]) -> None:
        starts = self._leave()
        ends = []
        for block in blocks:
            self._resume(starts)
            self._run(block)
            ends += self._leave()
        self._resume(ends)

    def _run_for_effect(self, call: ast.Call) -> None:
        """A call whose result is dropped may write any operand into any other, as `out.add_(x)` does."""
        result = self.value(call)
        operands = [*call.args, *(keyword.value for keyword in call.keywords)]
        if isinstance(call.func, ast.Attribute):
            operands.append(call.func.value)
        written = combined([result, *(self.value(each) for each in operands if isinstance(each, ast.Name))])
        for operand in operands:
            self.write_into(operand, written)

    def _forget_what_it_may_set(self, function: ast.FunctionDef) -> None:
        for statement in function.body:
            if isinstance(statement, ast.Nonlocal):
                self.scope |= dict.fromkeys(statement.names, UNKNOWN)

    def _sides(self, node: ast.If | ast.IfExp, condition: Value) -> list[bool]:
        place, sides = self.place(node), outcomes(condition)
        if self.followed is None:
            if asks := as_data(condition).asks:
                self.reading.forks.append(Fork(place, asks, sides))
        elif self.followed.place == place:
            if self.reading.side is None and sides != self.followed.usual:
                (self.reading.side,) = sides - self.followed.usual or sides
            if self.reading.side is not None:
                self.is_past_fork = True
                return [self.reading.side]
        return sorted(sides, reverse=True)

    def _note_check(self, node: ast.If | ast.Assert, condition: Value) -> None:
        """One that forbids emptiness, or looks at elements, has nothing to say of empty input."""
        is_of_form = isinstance(condition, Data) and not condition.asks and not condition.is_computed
        if self.is_past_fork and is_of_form:
            self.reading.checks.append(self.place(self._with_enclosing_condition(node)))

    def _with_enclosing_condition(self, node: ast.If | ast.Assert) -> ast.If | ast.Assert:
        """Where two nested `if`s make one check, the inner condition alone would puzzle a reader."""
        outer = self.enclosing.get(node)
        if outer is None or isinstance(node, ast.Assert) or node.orelse:
            return node
        return ast.copy_location(ast.If(ast.BoolOp(ast.And(), [outer.test, node.test]), node.body, []), outer)

    def _return(self, node: ast.stmt, result: Value) -> None:
        for state in self._leave():
            self.returns.append((self.place(node), _State({_RESULT: result}, state.is_past_fork)))

    def _leave(self) -> list[_State]:
        """The present state, if any path has come this far."""
        states = [_State(self.scope, self.is_past_fork)] if self.is_reached else []
        self.is_reached = False
        return states

    def _resume(self, states: Iterable[_State]) -> None:
        states = list(states)
        # Paths that never met the fork would blur what those from it return.
        states = [state for state in states if state.is_past_fork] or states
        self.is_reached = bool(states)
        self.is_past_fork = any(state.is_past_fork for state in states)
        self.scope = {}
        for state in states:
            self.spend(len(state.scope) // 8)
            for name, value in state.scope.items():
                held = self.scope.setdefault(name, value)
                if held is not value:
                    self.scope[name] = either(held, value)


def _argument(parameter: ast.arg) -> Data:
    hint = parameter.annotation
    is_plain = hint and all(node.id in _PLAIN_TYPES for node in ast.walk(hint) if isinstance(node, ast.Name))
    is_quoted = isinstance(hint, ast.Constant)
    return PLAIN if is_plain and not is_quoted else Data(frozenset([parameter.arg]))


def _bound(function: ast.FunctionDef, args: list[Value], keywords: Scope) -> Scope:
    positional = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)]
    scope: Scope = {parameter.arg: PLAIN for parameter in parameters_of(function)}
    for name, default in zip(reversed(positional), reversed(function.args.defaults), strict=False):
        if isinstance(default, ast.Constant):
            scope[name] = Known(default.value)
    if function.args.vararg:
        scope[function.args.vararg.arg] = combined(args[len(positional) :])
    if function.args.kwarg:
        scope[function.args.kwarg.arg] = combined(keywords.values())
    return scope | dict(zip(positional, args, strict=False)) | keywords
