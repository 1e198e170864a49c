"""How an op's tests stand towards empty tensors."""

from dataclasses import dataclass
from functools import cached_property

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.ops.definitions import Op, legacy_input_name, legacy_name
from domain.ops.touched import apis_of
from domain.ops.unit_tests import tests_of
from domain.python.cases import Case, Input, UnitTest, unit_tests_in


@dataclass(frozen=True)
class OpTests:
    change: Change
    op: Op | None
    apis: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.op.name if self.op else self.apis[0]

    @property
    def mixed_case_topic(self) -> str:
        """Shared by the findings that one test would answer: a test with only some inputs empty."""
        return f"mixed case of {self.name}"

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tests_of(self.change, self.op, self.apis)

    @cached_property
    def edited(self) -> list[UnitTest]:
        """The tests that the change adds or edits."""
        files = self.change.files
        if not self.change.files_like("*.py"):  # Finding an op's tests takes a search of the tree.
            return []
        return [t for t in self._all if t.path in files and not t.lines.isdisjoint(files[t.path].added)]

    @cached_property
    def cases(self) -> list[tuple[UnitTest, Case]]:
        """Every case of this op. The change's own come first, then OpTests, as the best models for another."""
        names = {api.rpartition(".")[2] for api in self.apis} | {""}
        names |= {self.op.name, legacy_name(self.op)} if self.op else set()
        edited = set(map(id, self.edited))
        found = [(test, case) for test in self._all for case in test.cases if case.target in names]
        return sorted(found, key=lambda pair: (id(pair[0]) not in edited, not pair[0].lineage.is_op_test))

    @property
    def empty_cases(self) -> list[Case]:
        return [case for _, case in self.cases if case.has_empty_input]

    @property
    def is_in_doubt(self) -> bool:
        """Whether a test may feed the op empty tensors in a way that cannot be followed."""
        followed = {id(test) for test, case in self.cases if case.has_empty_input and case.is_resolved}
        unfollowed = (
            test for test in self.edited if id(test) not in followed and not self._is_of_another_op(test)
        )
        return any(test.has_empty_array or not test.is_resolved for test in unfollowed)

    def inputs_named(self, case: Case, name: str) -> list[Input]:
        """The case's tensors for one of the op's inputs. All of them, where that cannot be told."""
        assert self.op
        slot = legacy_input_name(self.op, name).lower()
        by_slot = [input for input in case.inputs if input.slot.lower() == slot]
        order = [input.name for input in self.op.inputs]
        is_positional = name in order and len(order) == len(case.inputs) and not case.inputs[0].slot
        return by_slot or ([case.inputs[order.index(name)]] if is_positional else list(case.inputs))

    def empties_one_of(self, inputs: set[str], case: Case) -> bool:
        """Whether one of these inputs is empty in the case. If none is named, any input counts."""
        candidates = [found for name in inputs for found in self.inputs_named(case, name)] or case.inputs
        return any(found.array.is_empty for found in candidates)

    @cached_property
    def _all(self) -> list[UnitTest]:
        return [test for path in self.paths for test in unit_tests_in(self.change.head, path)]

    def _is_of_another_op(self, test: UnitTest) -> bool:
        return test.lineage.is_op_test and all(owner is not test for owner, _ in self.cases)


def op_tests(change: Change, op: Op) -> OpTests:
    """The tests of the forward op, which also test its gradients."""
    return _op_tests(change, op.forward)


@memoized
def _op_tests(change: Change, op: Op) -> OpTests:
    return OpTests(change, op, apis_of(change, op))
