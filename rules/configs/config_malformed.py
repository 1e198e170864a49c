"""An added line of a config list does not parse.

PaddleAPITest passes pieces of each line to `eval`, and skips what it does not understand. So a line that is cut
off, or joined to the next one, tests the wrong thing or nothing. Any other code in a line is run.

Quiet for arithmetic on literals, blank lines, plain comments and a line that only moves. A cut-off line under
`report/` is a note, because those lists are copied from logs that cut long lines short.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import REPORTS
from domain.common.wording import Wording
from domain.configs.edits import list_edits, moved_lines
from domain.configs.grammar import parse, try_parse
from domain.configs.malformed import CUT_OFF, MalformedConfig
from domain.configs.repair import repaired
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

MALFORMED = Wording(
    en="This line is not a config: {cause}. The harness would misread it, and it evaluates what it reads. "
    "Write one complete call on each line.",
    zh="这一行不是合法的配置：{cause}。测试引擎会误读它，并对读到的内容执行 eval。"
    "请保证每行恰好是一条完整的调用。",
)

BAD = Example(
    """
    --- tester/api_config/5_accuracy/accuracy_1.txt
    +paddle.triu(Tensor([5, 5],"float64"), )paddle.triu(Tensor([2, 5],"float64"), )
    """,
    given=API_TEST,
)
GOOD = Example(
    """
    --- tester/api_config/5_accuracy/accuracy_1.txt
    +paddle.triu(Tensor([5, 5],"float64"), )
    +paddle.triu(Tensor([8//4, 5],"float64"), )
    """,
    given=API_TEST,
)


@rule("config-malformed", Severity.ERROR, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    moved = moved_lines(change)
    for edit in list_edits(change):
        for number, line in edit.added.items():
            if line in moved or _is_harmless_comment(line):
                continue
            try:
                parse(line)
            except MalformedConfig as error:
                is_from_log = edit.path.startswith(REPORTS) and error.cause.wording is CUT_OFF
                yield Hit(
                    edit.path, number, MALFORMED(cause=error.cause), repaired(line), is_note=is_from_log
                )


def _is_harmless_comment(line: str) -> bool:
    """The older engines read what follows a bracket even in a comment."""
    return line.startswith("#") and ("(" not in line or bool(try_parse(line.lstrip("#"))))
