"""A new config is added to a dated error snapshot, or to the list of another category.

Each of PaddleAPITest's pipelines runs its own lists. A snapshot records what failed on one day, and takes no new
cases. A big tensor in an ordinary list uses up a small machine's memory. A mixed-precision config passes only with
`--test_amp=True`. The `placement` key of the repository's config says which list takes what.

Quiet if the list also loses a line of that API, because that is an edit and not a new config. Also quiet in a new
snapshot, in a list that takes any config, such as `torch_error_skip.txt`, and if the tree has no better list.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import Kind, first_existing
from domain.common.wording import Wording
from domain.configs.call import Call
from domain.configs.description import mentions_amp
from domain.configs.edits import ListEdit, list_edits, moved_lines
from domain.configs.grammar import api_of, try_parse
from domain.configs.sizes import has_empty_tensor, mixes_precisions, size_kind
from domain.jobs.edit import AT_THE_END, Edit
from domain.results.finding import Severity
from domain.results.fixes import Fix
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

IN_SNAPSHOT = Wording(
    en="This file records what failed on one day, so a new config here is left out of the full set. "
    "Add it to {destination} instead.",
    zh="该文件是某一天的报错快照，新增配置放在这里不会进入全量配置集。请改放到 {destination}。",
)
IN_OTHER_CATEGORY = Wording(
    en="This config {trait}, and the pipeline that runs this list is for another kind. Move it to {destination}.",
    zh="该配置{trait}，而运行此文件的流水线针对的是另一类配置。请移到 {destination}。",
)
TRAITS = {
    Kind.BIG_TENSOR: Wording(en="has a tensor of 2^31 elements or more", zh="含有元素数达到 2^31 的 Tensor"),
    Kind.ZERO_SIZE: Wording(en="has a 0-size tensor", zh="含有 0-size Tensor"),
    Kind.AMP: Wording(en="mixes precisions, as under AMP", zh="是混合精度（AMP）配置"),
    Kind.ORDINARY: Wording(en="has no 0 in any shape or argument", zh="的 shape 和参数中都没有 0"),
}

BAD = Example(
    """
    --- tester/api_config/8_big_tensor/big_tensor_error_0319_accuracy.txt
    +paddle.triu(Tensor([50000, 50000],"float16"), )
    """,
    given=API_TEST,
)
GOOD = Example(
    """
    --- tester/api_config/8_big_tensor/big_tensor_1_8.txt
    +paddle.triu(Tensor([50000, 50000],"float16"), )
    """,
    given=API_TEST,
)


@rule("config-wrong-file", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    placement, moved = change.conventions.placement, moved_lines(change)
    for edit in list_edits(change):
        is_snapshot = placement.is_snapshot(edit.path) and not edit.file.is_new
        if not (listed := placement.kind_of_list(edit.path)):
            continue
        for number, call in _new_calls(edit):
            is_moved = edit.added[number] in moved
            kind = _other_kind(change, call, listed, is_moved)
            destination = first_existing(change.head, placement.homes(kind or listed))
            if not destination or not (kind or (is_snapshot and not is_moved)):
                continue
            if kind:
                message = IN_OTHER_CATEGORY(trait=TRAITS[kind](), destination=destination)
            else:
                message = IN_SNAPSHOT(destination=destination)
            yield Hit(edit.path, number, message, fix=_moving(change, edit, number, destination))


def _moving(change: Change, edit: ListEdit, number: int, destination: str) -> Fix | None:
    """A destination may be a folder, and then a person picks the list."""
    if destination not in change.head:
        return None
    return Fix((Edit(edit.path, number, 1), Edit(destination, AT_THE_END, text=f"{edit.added[number]}\n")))


def _new_calls(edit: ListEdit) -> Iterator[tuple[int, Call]]:
    for number, line in edit.added.items():
        if api_of(line) not in edit.removed_apis and (call := try_parse(line)):
            yield number, call


def _other_kind(change: Change, call: Call, listed: Kind, is_moved: bool) -> Kind | None:
    """The config's category, where that is surely not the list's."""
    kind = size_kind(call)
    if listed is Kind.ORDINARY and kind is Kind.ORDINARY:
        # Many kernels take float32 beside float16 without AMP, so the dtypes alone prove nothing.
        return Kind.AMP if mixes_precisions(call) and mentions_amp(change) else None
    if kind is listed or is_moved:  # Traced configs are sorted by their verdict, whatever their size.
        return None
    if kind is Kind.ORDINARY:
        return kind if listed is Kind.ZERO_SIZE and 0 not in call.values() else None
    return None if listed is Kind.ZERO_SIZE and has_empty_tensor(call) else kind
