"""A test class gains a method that nothing calls: a test without the `test` prefix, or a misspelt hook.

The file still passes, so the case looks covered. But `unittest` runs only methods whose name starts with `test`.
And if a subclass misspells a hook such as `init_shape`, it only runs its base class's data again.

Quiet if the class, its ancestors, its subclasses or OpTest mention the name, or if an ancestor cannot be found.
Also quiet if the name starts with `_`, or if the method neither asserts nor sets anything that the tests read.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.python.uncalled import uncalled_methods
from domain.results.finding import Severity
from domain.results.gap import Gap
from domain.source.tree import Unreadable
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE
from rules.source_gaps import file_gap

NO_PREFIX = Wording(
    en="{method} never runs: nothing calls it, and `unittest` runs only methods whose name starts with `test`. "
    "Give it such a name.",
    zh="{method} 不会被执行：没有代码调用它，而 `unittest` 只运行名字以 `test` 开头的方法。请改名。",
)
IDLE_HOOK = Wording(
    en="Nothing calls {method}, so the tests of {owner} run without the data that it sets. {advice}",
    zh="没有代码调用 {method}，因此 {owner} 的测试不会用到它设置的数据。{advice}",
)
RENAME = Wording(en="Did you mean to override {name}?", zh="是否本想重写 {name}？")
CALL_IT = Wording(en="Call it from `setUp`, or delete it.", zh="请在 `setUp` 中调用它，或将其删除。")

_SUBCLASS = """
    --- test/legacy_test/test_mv_op.py
    +class TestMvOp_ZeroSize(TestMvOp):
    +    def %s(self):
    +        self.x_shape = (0, 100)
    +        self.vec_shape = (100,)
    """
BAD = Example(_SUBCLASS % "init_shapes", given=SAMPLE_TREE)
GOOD = Example(_SUBCLASS % "init_shape", given=SAMPLE_TREE)


@rule("test-never-runs", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit | Gap]:
    for file in change.files_like("test/*test_*.py"):
        try:
            uncalled = list(uncalled_methods(change, file.path))
        except Unreadable as error:
            yield file_gap(error)
            continue
        for found in uncalled:
            name, line = found.method.name, found.method.lineno
            if found.is_test:
                yield Hit(file.path, line, NO_PREFIX(method=name))
            else:
                advice = RENAME(name=found.likely_name) if found.likely_name else CALL_IT()
                yield Hit(file.path, line, IDLE_HOOK(method=name, owner=found.owner.name, advice=advice))
