"""Valid configs are deleted, or an API loses its last one.

The lists are Paddle's regression tests. A config that passes now keeps the fix from being undone. One that runs out
of memory can be made smaller. One that Paddle rejects on purpose tests that check.

Quiet if the configs only move or are still in a main list, or if the API gains as many as it loses. Also quiet if
the description calls them invalid without blaming memory, and the API keeps other configs.

The lists under `report/` hold open failures, so an API may leave them. That is reported only if the PR also changes
a list of the full set that cannot be read.
"""

from collections import Counter
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import FULL_SET, TORCH_ERROR_SKIP
from domain.common.wording import Wording
from domain.configs.description import calls_configs_invalid, mentions_out_of_memory
from domain.configs.edits import ListEdit, list_edits, lists_holding, moved_lines, unread_lists
from domain.configs.grammar import api_of, try_parse
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

LAST_CONFIG = Wording(
    en="This list loses its last config of {apis}. Keep configs that pass now, and at least one valid one "
    "for each API, so that later runs still guard it.",
    zh="此文件中已没有 {apis} 的任何配置。"
    "已通过的配置请保留，且每个 API 至少留一条合法配置，以便之后的回归继续覆盖。",
)
DELETED = Wording(
    en="Configs of {apis} are deleted with none in their place ({count} in all), so later runs no longer guard "
    "them. Keep those that pass now, shrink those that run out of memory, or say why they are invalid.",
    zh="{apis} 的配置减少了 {count} 条，且未加到其他文件，之后的回归将不再覆盖它们。"
    "已通过的配置请保留，显存不足的请缩小 shape；若配置本身非法，请在描述中说明。",
)
MAY_BE_DELETED = Wording(
    en="This list has fewer configs of {apis} ({count} in all), and {unread} changed but could not be read. If they "
    "are gone there too, keep those that pass now, shrink those that run out of memory, or say why they are invalid.",
    zh="此文件中 {apis} 的配置减少了 {count} 条，而同时改动的 {unread} 无法读取。如果那里也删除了这些配置："
    "已通过的请保留，显存不足的请缩小 shape；若配置本身非法，请在描述中说明。",
)

_DELETION = """
    --- tester/api_config/8_big_tensor/big_tensor_1_8.txt
    -paddle.flip(Tensor([600000000, 6],"float16"), 0, )
"""
BAD = Example(_DELETION, title="Drop a flip case that runs out of memory", given=API_TEST)
GOOD = Example(
    _DELETION + '    +paddle.flip(Tensor([400000000, 6],"float16"), 0, )',
    title="Shrink a flip case that runs out of memory",
    given=API_TEST,
)


@rule("config-deleted", Severity.NOTE, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    placement, edits = change.conventions.placement, list_edits(change)
    unread = [path for path in unread_lists(change) if path.startswith(FULL_SET)]
    if unread:  # Lines may have moved there, so only its failure lists can hint at what was lost.
        kinds = {placement.kind_of_list(path) for path in unread} - {None}
        judged = [e for e in edits if placement.kind_of_report(e.path) in kinds and not e.is_record_of_a_run]
    else:
        judged = [edit for edit in edits if edit.path.startswith(FULL_SET) and edit.path != TORCH_ERROR_SKIP]
    is_excused = calls_configs_invalid(change) and not mentions_out_of_memory(change)
    for edit, counts in _net_losses(change, judged):
        apis, count = sorted(counts), sum(counts.values())
        if emptied := sorted(edit.emptied_apis.intersection(apis)):
            yield Hit(edit.path, None, LAST_CONFIG(apis=emptied))
        elif not is_excused and unread:
            yield Hit(edit.path, None, MAY_BE_DELETED(apis=apis, count=count, unread=unread))
        elif not is_excused:
            yield Hit(edit.path, None, DELETED(apis=apis, count=count))


def _net_losses(change: Change, edits: list[ListEdit]) -> Iterator[tuple[ListEdit, dict[str, int]]]:
    """How many more well-formed lines an API loses than it gains, under the first list that loses some."""
    moved = moved_lines(change)
    # A rewritten config may be added to another list than the one that lost it, and to several.
    gains: Counter[str | None] = Counter()
    for edit in list_edits(change):
        if edit.path != TORCH_ERROR_SKIP:
            gains |= Counter(api_of(line) for line in edit.added.values() if line not in moved)
    removals = Counter(map(api_of, {line for edit in edits for line in edit.removed.values()} - moved))
    apis = {api for api in removals - gains if api}
    lost = {edit: edit.lost_lines(edit.removed_apis & apis) - moved for edit in edits}
    every_line = set().union(*lost.values())
    kept = lists_holding(change.head, every_line, change.conventions.placement.all_homes(change.head))
    losses = Counter(api_of(line) for line in every_line if line not in kept and try_parse(line)) - gains
    for edit, lines in lost.items():
        if counts := {api: losses.pop(api) for api in set(map(api_of, lines)) if api and api in losses}:
            yield edit, counts
