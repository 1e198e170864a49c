"""What came of a search for a fix, for a terminal and for a PR."""

from domain.common.wording import Language, Message, Wording, code_block
from domain.results.fixes import ApiOutcome, Checked, Hindrance, Leftover
from domain.results.observations import RunResult
from domain.results.steps import FixResult
from handlers.markdown import bullets, folded, paragraphs, size

MAX_PATCH_BYTES = 40_000
STATEMENTS_BYTES = 12_000

CONFIRMED = Wording(en="This patch is confirmed by a run.", zh="此补丁已经实测确认。")
PARTIAL = Wording(
    en="A run confirms this patch as far as it goes, but some cases still fail.",
    zh="此补丁已经实测确认，但仍有部分用例失败。",
)
UNRUN = Wording(
    en="A second review confirms this patch. None of it was run.",
    zh="再次检查源码已确认此补丁，但未实际运行。",
)
NO_PATCH = Wording(en="No patch is offered.", zh="没有可提供的补丁。")
NOT_SEARCHED = Wording(en="No fix could be sought: {why}", zh="未能尝试修复：{why}")
NO_RESULT = Wording(en="The runner sent no result that can be read.", zh="runner 未返回可读取的结果。")
NOTHING_FAILS = Wording(en="Found nothing to mend.", zh="未发现需要修复的问题。")
MENDS = Wording(
    en="{api}: cases mended: {fixed}, still failing: {left}.",
    zh="{api}：修复 {fixed} 个用例，仍有 {left} 个失败。",
)
SOUND = Wording(en="{api}: no case fails.", zh="{api}：没有失败的用例。")
BOTH = Wording(en="{first} {second}", zh="{first}{second}")
FAILS = Wording(en="{config} gives {detail}.", zh="{config} 的结果为 {detail}。")
LIES = Wording(en="It fails at {place}.", zh="失败位置为 {place}。")
LIES_IN = Wording(en="It fails in {function}, at {place}.", zh="失败位置为 {place} 的 {function}。")
HINDRANCES = {
    Hindrance.NO_CASES: Wording(
        en="No empty case could be run. Check the name, or give config lists with `--configs`.",
        zh="没有可运行的 0-size 用例。请检查名称，或用 `--configs` 指定配置文件。",
    ),
    Hindrance.NO_EDIT: Wording(en="opwarden knows no edit for that.", zh="opwarden 没有适用于此的修改方式。"),
    Hindrance.NO_BETTER: Wording(
        en="No edit that opwarden tried mends it.", zh="opwarden 尝试的修改均未能修复。"
    ),
    Hindrance.BREAKS: Wording(
        en="The edit that was tried for it harms {evidence}.", zh="为此尝试的修改会导致 {evidence} 出错。"
    ),
    Hindrance.NO_BUILD: Wording(
        en="The edit for it could not be built: {evidence}.", zh="相应的修改未能构建：{evidence}。"
    ),
    Hindrance.ONLY_IN_WHEEL: Wording(
        en="Only the installed Paddle has this fault. The tree's own code passes.",
        zh="仅已安装的 Paddle 存在此问题，源码树中的代码可以通过。",
    ),
}
RULES = Wording(en="It mends the findings of {rules}.", zh="已修复 {rules} 的意见。")
TESTS = Wording(
    en="Tests added: {count}. Each has passed on the patched code.",
    zh="新增 {count} 个单测，均已在打补丁后的代码上通过。",
)
RETIRED = Wording(
    en="It removes an assertion from {tests}, which expected empty input to be refused.",
    zh="已删除 {tests} 中预期 0-size 输入报错的断言。",
)
BREAKS_NONE = Wording(
    en="Nothing got worse. Cases that ran with and without it: {cases}. Test classes: {tests}.",
    zh="在打补丁前后各运行了 {cases} 个用例和 {tests} 个单测类，没有变差的。",
)
FILES = {
    Checked.RUN: Wording(en="Run on a CPU: {paths}.", zh="已在 CPU 上运行：{paths}。"),
    Checked.COMPILED: Wording(en="Compiled, and not run: {paths}.", zh="仅编译，未运行：{paths}。"),
    Checked.NEITHER: Wording(en="Neither compiled nor run: {paths}.", zh="未编译，也未运行：{paths}。"),
}
PATCH = Wording(en="The patch, for <code>git apply</code>", zh="补丁（可用 <code>git apply</code> 应用）")
TOO_LONG = Wording(
    en="The patch is too long to show. `opwarden fix` gives it on your own machine.",
    zh="补丁过长，未予显示。可在本地运行 `opwarden fix` 获取。",
)


def headline(result: FixResult) -> Message:
    if result.patch and Checked.RUN in result.files.values():
        return PARTIAL() if any(api.left for api in result.apis) else CONFIRMED()
    if result.patch:
        return UNRUN()
    return NO_PATCH() if any(api.leftover for api in result.apis) else NOTHING_FAILS()


def statements(result: FixResult) -> list[Message]:
    said = [_of_api(api) for api in result.apis]
    said += [RULES(rules=result.mended_rules)] if result.mended_rules else []
    said += [TESTS(count=result.tests)] if result.tests else []
    said += [RETIRED(tests=result.retired_tests)] if result.retired_tests else []
    if result.checked_cases or result.checked_tests:
        said.append(BREAKS_NONE(cases=result.checked_cases, tests=result.checked_tests))
    for how, wording in FILES.items():
        if paths := [path for path, checked in result.files.items() if checked is how]:
            said.append(wording(paths=paths))
    return said


def why_left(leftover: Leftover) -> Message:
    message = HINDRANCES[leftover.hindrance](evidence=leftover.evidence)
    if leftover.path:
        place = f"{leftover.path}:{leftover.line}" if leftover.line else leftover.path
        lies = LIES_IN(function=leftover.function, place=place) if leftover.function else LIES(place=place)
        message = BOTH(first=lies, second=message)
    if leftover.config:
        message = BOTH(first=FAILS(config=leftover.config, detail=leftover.detail), second=message)
    return message


def fix_outcome(run: RunResult, language: Language) -> str:
    """As Markdown."""
    if (result := run.fix) is None:
        failure = run.first_failure
        errors = (
            [each.detail for each in failure.obstacles if each.is_fatal and each.detail] if failure else []
        )
        said = [failure.text, *errors[:1]] if failure else []
        return (NOT_SEARCHED(why=said) if said else NO_RESULT()).render(language)
    lines = (each.render(language) for each in statements(result))
    if size(result.patch) > MAX_PATCH_BYTES:
        patch = TOO_LONG().render(language)
    else:
        patch = folded(PATCH().render(language), code_block(result.patch, "diff") if result.patch else "")
    return paragraphs(headline(result).render(language), bullets(lines, STATEMENTS_BYTES, language), patch)


def _of_api(api: ApiOutcome) -> Message:
    if not (api.fixed or api.left):
        named = Wording(en="{api}:", zh="{api}：")(api=api.name)
        return BOTH(first=named, second=why_left(api.leftover)) if api.leftover else SOUND(api=api.name)
    counts = MENDS(api=api.name, fixed=api.fixed, left=api.left)
    return BOTH(first=counts, second=why_left(api.leftover)) if api.leftover else counts
