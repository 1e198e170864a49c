"""The first comment of a finding's thread, while it is open and once it is settled."""

from domain.common.wording import Language, Wording
from domain.results.finding import Finding
from domain.results.folding import FindingGroup
from handlers import markers
from handlers.markdown import folded, paragraphs
from handlers.runs.status import short
from handlers.summary.findings import ICONS, script_block, snippet_block, statement
from services.database.tables import DismissalRow, FindingRow, FindingState

SETTLED = "<!-- settled -->"

FIXED = Wording(en="✅ Fixed in {sha}.", zh="✅ 已在 {sha} 中修复。")
WITHDRAWN = Wording(en="This no longer applies here.", zh="此意见在此处已不再适用。")
ONLY_A_NOTE = Wording(en="This is now only a note, in the summary.", zh="此意见已降为提示，见汇总评论。")
DISMISSED = Wording(en="Dismissed by {login}.", zh="已由 {login} 忽略。")
DISMISSED_BECAUSE = Wording(en="Dismissed by {login}: {reason}", zh="已由 {login} 忽略：{reason}")
ORIGINAL = Wording(en="The finding", zh="原意见")
REVIEW_BODY = Wording(
    en="If a comment is wrong, a maintainer can reply `/opwarden dismiss`.",
    zh="如意见有误，维护者可回复 `/opwarden dismiss`。",
)


def open_body(id: str, group: FindingGroup, language: Language) -> str:
    text = f"{ICONS[group.lead.severity]} {statement(group, language)}"
    code = snippet_block(group.with_code, language, as_suggestion=True)
    return markers.marked(markers.FINDING + id, paragraphs(text, code, script_block(group, language)))


def settled_body(
    row: FindingRow, dismissal: DismissalRow | None, note: Finding | None, language: Language
) -> str:
    """`note` is what a run or the config has left of the finding."""
    if dismissal and row.state is FindingState.DISMISSED:
        wording = DISMISSED_BECAUSE if dismissal.reason else DISMISSED
        outcome = wording(login=dismissal.login, reason=dismissal.reason)
    elif note and row.state is FindingState.WITHDRAWN:
        outcome = note.message if note.is_measured else ONLY_A_NOTE()
    else:
        outcome = FIXED(sha=short(row.sha)) if row.state is FindingState.FIXED else WITHDRAWN()
    text = paragraphs(outcome.render(language), folded(ORIGINAL().render(language), row.statement))
    return markers.marked(markers.FINDING + row.fingerprint, f"{SETTLED}\n{text}")


def is_settled(body: str) -> bool:
    return body.splitlines()[1:2] == [SETTLED]
