"""What a change does to the config lists, with reordered and moved lines told apart from new ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from domain.changes.change import Change
from domain.changes.placement import REPORTS, is_config_list
from domain.common.memo import memoized
from domain.configs.call import Call
from domain.configs.grammar import api_of, try_parse
from domain.source.diff import FileChange
from domain.source.tree import Match, Tree, Unreadable

# A campaign PR changes up to 16,000 lines, and a maintainer's import some hundreds of thousands.
MAX_CHANGED_LINES = 2_000_000
_MAX_APIS_IN_PATTERN = 200
_MAX_APIS_EDITED_BY_HAND = 20


@dataclass(frozen=True, eq=False)
class ListEdit:
    """The lines that one list gains and loses, by number. They are stripped, as the harness strips them."""

    head: Tree
    file: FileChange
    added: dict[int, str]
    removed: dict[int, str]

    @property
    def path(self) -> str:
        return self.file.path

    @cached_property
    def added_apis(self) -> set[str]:
        return _apis(self.added.values())

    @cached_property
    def removed_apis(self) -> set[str]:
        return _apis(self.removed.values())

    @property
    def rewritten_apis(self) -> set[str]:
        """The APIs that both lose and gain lines here: their configs are edited in place."""
        return self.added_apis & self.removed_apis

    @property
    def is_record_of_a_run(self) -> bool:
        """Whether a failure list is written afresh from a run, so that nobody chose its lines."""
        is_sweeping = len(self.added_apis | self.removed_apis) > _MAX_APIS_EDITED_BY_HAND
        return self.path.startswith(REPORTS) and (self.file.is_new or is_sweeping)

    @cached_property
    def at_head(self) -> dict[int, str]:
        """All that the list now holds for the APIs that the edit concerns."""
        if self.file.is_new or self.file.is_deleted:
            return self.added
        matches = _configs_in(self.head, self.added_apis | self.removed_apis, [self.path])
        return {match.line: match.text for match in matches}

    @cached_property
    def emptied_apis(self) -> set[str]:
        """The APIs that lose their last line here."""
        only_removed = self.removed_apis - self.added_apis
        if not only_removed:
            return set()  # Without searching the file.
        return only_removed - _apis(self.at_head.values())

    def lost_lines(self, apis: set[str]) -> set[str]:
        """The removed lines of these APIs, less those of which a copy stays."""
        lines = {line for line in self.removed.values() if api_of(line) in apis}
        if not lines:
            return set()  # Without searching the file.
        return lines - set(self.at_head.values())


@memoized
def list_edits(change: Change) -> list[ListEdit]:
    """One for each readable list whose lines change other than in order or white space."""
    if has_too_many_lines(change):
        return []
    edits: list[ListEdit] = []
    for file in _lists(change):
        added, removed = _less(file.added, file.removed), _less(file.removed, file.added)
        if (added or removed) and _holds_configs(edit := ListEdit(change.head, file, added, removed)):
            edits.append(edit)
    return edits


def has_too_many_lines(change: Change) -> bool:
    counts = accumulate(len(file.added) + len(file.removed) for file in _lists(change))
    return any(count > MAX_CHANGED_LINES for count in counts)


def _lists(change: Change) -> list[FileChange]:
    return [file for file in change.files.values() if is_config_list(file.path)]


def _holds_configs(edit: ListEdit) -> bool:
    """A text file with no config in it is something else, whatever its name."""
    if edit.added_apis or edit.removed_apis:
        return True
    return bool(edit.head.files_matching(r"^paddle\.[\w.]+\(", f":(literal){edit.path}"))


@memoized
def unread_lists(change: Change) -> list[str]:
    """The changed lists that cannot be read."""
    binary = [file.path for file in _lists(change) if not _is_text(change, file)]
    return sorted([*filter(is_config_list, change.unread), *binary])


def _is_text(change: Change, file: FileChange) -> bool:
    if file.added or file.removed:
        return True
    try:
        change.head.read(file.path)
        if not file.is_deleted:
            change.base.read(file.old_path)
    except Unreadable:
        return False
    return True


def changed_lists(change: Change) -> list[str]:
    return [*(edit.path for edit in list_edits(change)), *unread_lists(change)]


@memoized
def moved_lines(change: Change) -> set[str]:
    """The lines that one list loses and another gains."""
    edits = list_edits(change)
    removed = {line for edit in edits for line in edit.removed.values()}
    return {line for edit in edits for line in edit.added.values() if line in removed}


def written_calls(change: Change, edit: ListEdit) -> Iterator[tuple[int, Call]]:
    """The well-formed configs that the change adds to this list or rewrites in it, less the moved ones."""
    moved = moved_lines(change)
    for number, line in edit.added.items():
        if line not in moved and (call := try_parse(line)):
            yield number, call


def added_configs(change: Change) -> list[str]:
    """Every well-formed line that the change adds or rewrites, once, less the moved ones."""
    lines = (edit.added[number] for edit in list_edits(change) for number, _ in written_calls(change, edit))
    return list(dict.fromkeys(lines))


def lists_holding(tree: Tree, lines: set[str], paths: list[str]) -> dict[str, set[str]]:
    """For each of the lines that is found, which of these lists have it."""
    holders = defaultdict(set)
    for match in _configs_in(tree, _apis(lines), paths):
        if match.text in lines:
            holders[match.text].add(match.path)
    return holders


def _configs_in(tree: Tree, apis: set[str], paths: list[str]) -> list[Match]:
    """The stripped lines of these APIs. A list that cannot be read gives none, which proves nothing."""
    if not apis or not paths:
        return []
    names = "|".join(map(re.escape, apis))
    is_short = len(apis) <= _MAX_APIS_IN_PATTERN and len(names) < 10_000
    pattern = rf"^(?:\xEF\xBB\xBF)?\s*(?:{names})\(" if is_short else r"paddle\."
    matches = tree.grep(pattern, *(f":(literal){path}" for path in paths))
    return [Match(m.path, m.line, m.text.strip()) for m in matches if api_of(m.text) in apis]


def _apis(lines: Iterable[str]) -> set[str]:
    return {api for line in lines if (api := api_of(line))}


def _less(lines: Mapping[int, str], others: Mapping[int, str]) -> dict[int, str]:
    """The lines that are not blank, less one for each equal line among `others`."""
    unmatched = Counter(line.strip() for line in others.values())
    rest: dict[int, str] = {}
    for number, text in lines.items():
        if unmatched.get(line := text.strip()):
            unmatched[line] -= 1
        elif line:
            rest[number] = line
    return rest
