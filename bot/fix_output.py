"""What `opwarden fix` prints."""

import json

from domain.common.wording import Language, Wording, printable
from domain.results.conclusion import Conclusion
from domain.results.finding import Severity
from domain.results.folding import fold
from domain.results.review import Review
from domain.results.steps import FixResult
from handlers import fix_report

WRITTEN = Wording(en="It is now in your working tree.", zh="补丁已写入工作区。")
CREATED = Wording(
    en="It creates {paths}. Remember to `git add` that, because `git commit --all` leaves out new files.",
    zh="补丁新建了 {paths}。`git commit --all` 不会提交新文件，请记得先 `git add`。",
)
REMAINS = Wording(en="`opwarden review` still asks for this:", zh="`opwarden review` 还有以下意见需要处理：")
NOT_WRITTEN = Wording(
    en="Nothing was written. Add `--write` to apply it.", zh="未写入任何文件。加上 `--write` 即可应用。"
)


def print_fix(result: FixResult, format: str, language: Language, is_written: bool | None = None) -> None:
    """With `is_written` left out, nothing is said of a working tree."""
    if format == "json":
        print(json.dumps(_as_json(result, language), indent=2))
        return
    if result.patch:
        print(printable(result.patch))
    print(fix_report.headline(result).render(language))
    for statement in fix_report.statements(result):
        print(f"  {statement.render(language)}")
    if result.patch and is_written is not None:
        print((WRITTEN if is_written else NOT_WRITTEN)().render(language))


def print_new_files(paths: list[str], language: Language) -> None:
    if paths:
        print(CREATED(paths=paths).render(language))


def print_what_remains(review: Review, language: Language) -> None:
    """A patch that mends every case can still leave work, such as a kernel for another device."""
    groups = [group for group in fold(review.findings) if group.lead.severity is not Severity.NOTE]
    if groups:
        print(REMAINS().render(language))
    for group in groups:
        print(f"  {group.lead.severity}[{', '.join(group.rules)}]: {group.message.render(language)}")


def exit_status(result: FixResult) -> int:
    if any(api.left for api in result.apis):
        return Conclusion.FAILED.exit_status
    is_unknown = any(api.leftover for api in result.apis) or not (result.apis or result.patch)
    return (Conclusion.INCOMPLETE if is_unknown else Conclusion.PASSED).exit_status


def _as_json(result: FixResult, language: Language) -> dict[str, object]:
    return {
        "patch": result.patch,
        "apis": [
            {
                "name": api.name,
                "fixed": api.fixed,
                "left": api.left,
                "why": fix_report.why_left(api.leftover).render(language) if api.leftover else "",
            }
            for api in result.apis
        ],
        "rules": result.mended_rules,
        "files": result.files,
    }
