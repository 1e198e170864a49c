"""Configs change under `report/` and not in `tester/api_config/`, or the reverse.

The failure lists under `report/` repeat lines of the full set. If a config is corrected only under `report/`, the
next regression run brings the old one back. If it is corrected only in the full set, the old one stays listed as a
failure that nobody can reproduce.

Lines are compared one by one, so a change that corrects only some of the lists is reported too. Quiet if a line
moves from `report/` to `torch_error_skip.txt`. Also quiet if it leaves because it passes now, as the description or
a change to the harness shows. Dated reports are not compared.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import TORCH_ERROR_SKIP, Kind, first_existing
from domain.common.wording import Wording
from domain.configs.description import calls_configs_invalid, mentions_out_of_memory, says_configs_pass
from domain.configs.edits import ListEdit, changed_lists, list_edits, lists_holding, unread_lists
from domain.configs.harness import mends_torch_side
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

ONLY_IN_REPORT = Wording(
    en="Configs of {apis} change here and not in the full set, so the next regression run brings the old "
    "ones back. Make the same change in {lists}.",
    zh="{apis} 的配置只在此处修改，全量配置集未同步，下次回归会重新跑出旧配置。请在 {lists} 中做同样的修改。",
)
MAY_BE_ONLY_IN_REPORT = Wording(
    en="Configs of {apis} change here and not in the full set. {lists} could not be read, so check whether the same "
    "change is needed there.",
    zh="{apis} 的配置只在此处修改，全量配置集没有改动。由于无法读取 {lists}，请确认那里是否需要同步修改。",
)
STILL_IN_REPORT = Wording(
    en="Configs that this list loses are still reported as failures in {lists}. Make the same change there.",
    zh="此文件中删改的配置仍作为报错配置留在 {lists} 中。请同步修改。",
)
NOT_COMPARED = Wording(
    en="This list changes and its failure lists do not. It could not be read, so check whether {lists} "
    "need the same change.",
    zh="此文件有改动，而对应的报错列表没有。由于无法读取此文件，请确认 {lists} 是否需要同步修改。",
)

_REWRITE = """\
    -paddle.tril(Tensor([50000, 50000],"float16"), )
    +paddle.tril(Tensor([47000, 47000],"float16"), )
"""
_IN_REPORT = f"    --- report/big_tensor_gpu/error_config.txt\n{_REWRITE}"
BAD = Example(_IN_REPORT, given=API_TEST)
GOOD = Example(
    f"{_IN_REPORT}    --- tester/api_config/8_big_tensor/big_tensor_1_8.txt\n{_REWRITE}", given=API_TEST
)


@rule("config-sets-out-of-sync", Severity.NOTE, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    if not changed_lists(change):
        return
    for kind in Kind:
        if reports := change.conventions.placement.reports(kind, change.head):
            lists = change.conventions.placement.lists(kind, change.head)
            yield from _only_in_reports(change, kind, reports, lists)
            yield from _only_in_full_set(change, reports, lists)


def _only_in_reports(change: Change, kind: Kind, reports: list[str], lists: list[str]) -> Iterator[Hit]:
    lost = _lost_from_reports(change, reports)
    lines = set().union(*lost.values())
    if not lines:
        return
    # A list that takes one of these lines, like that of the invalid configs, is where it is meant to be.
    takers = {edit.path for edit in list_edits(change) if not lines.isdisjoint(edit.added.values())}
    holders = lists_holding(change.head, lines, [path for path in lists if path not in takers])
    placement = change.conventions.placement
    home = first_existing(change.head, placement.homes(kind))
    mended = [path for path in changed_lists(change) if path in lists and not placement.is_snapshot(path)]
    if holders:
        lines, wording, named = set(holders), ONLY_IN_REPORT, sorted(set().union(*holders.values()))
    elif home and not mended and change.head.missing([home]):
        wording, named = MAY_BE_ONLY_IN_REPORT, [home]
    else:
        return
    edit = next(edit for edit in lost if not lost[edit].isdisjoint(lines))
    apis = sorted({line.partition("(")[0] for line in lines})
    yield Hit(edit.path, min(edit.added, default=None), wording(apis=apis, lists=named))


def _lost_from_reports(change: Change, reports: list[str]) -> dict[ListEdit, set[str]]:
    """The lines that the failure lists lose, except those that were fixed or put on the skip list."""
    is_dropped = calls_configs_invalid(change) or mentions_out_of_memory(change)
    is_fixed = not is_dropped and (says_configs_pass(change) or mends_torch_side(change))
    edits = [edit for edit in list_edits(change) if edit.path in reports and not edit.is_record_of_a_run]
    lost = {edit: edit.lost_lines(edit.rewritten_apis if is_fixed else edit.removed_apis) for edit in edits}
    skipped = lists_holding(change.head, set().union(*lost.values()), [TORCH_ERROR_SKIP])
    still_reported = {line for edit in edits for line in edit.added.values()}
    return {edit: lines - skipped.keys() - still_reported for edit, lines in lost.items()}


def _only_in_full_set(change: Change, reports: list[str], lists: list[str]) -> Iterator[Hit]:
    lost = {edit: edit.lost_lines(edit.removed_apis) for edit in list_edits(change) if edit.path in lists}
    unread = [path for path in unread_lists(change) if path in lists]
    if holders := lists_holding(change.head, set().union(*lost.values()), reports):
        edit = next(edit for edit, lines in lost.items() if not lines.isdisjoint(holders))
        yield Hit(edit.path, None, STILL_IN_REPORT(lists=sorted(set().union(*holders.values()))))
    elif unread and set(reports).isdisjoint(changed_lists(change)):
        yield Hit(unread[0], None, NOT_COMPARED(lists=reports))
