"""An offered test as a GitHub suggestion. It needs a thread of its own, on the line that it is to follow."""

from domain.common.wording import Language, Wording, code_block
from domain.results.finding import Finding
from handlers import markers
from handlers.analysis.review import Suggestion
from handlers.markdown import paragraphs
from handlers.review.threads import SETTLED
from services.github.writing import InlineComment

FOR = Wording(en="A test for the finding at {place}.", zh="针对 {place} 处意见的单测。")
CONFIRMED = Wording(
    en="A confirmed test for the finding at {place}: it fails without this change, and passes with it.",
    zh="针对 {place} 处意见的单测，已实测确认：改动前失败，改动后通过。",
)
NOT_NEEDED = Wording(en="This test is no longer needed.", zh="已不再需要此单测。")


def offer_thread(id: str, finding: Finding, suggestion: Suggestion, language: Language) -> InlineComment:
    wording = CONFIRMED if finding.fix and finding.fix.is_confirmed else FOR
    text = wording(place=f"{finding.path.rpartition('/')[2]}:{finding.line}").render(language)
    body = paragraphs(text, code_block(suggestion.text, "suggestion"))
    return InlineComment(suggestion.path, suggestion.line, markers.marked(markers.OFFER + id, body))


def withdrawn_offer(id: str, language: Language) -> str:
    return markers.marked(markers.OFFER + id, f"{SETTLED}\n{NOT_NEEDED().render(language)}")
