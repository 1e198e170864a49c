"""A sweep's result as Markdown, with a table in the form of Paddle's tracking issues."""

from collections.abc import Sequence
from itertools import groupby

from domain.common.wording import Language, Message, Wording, code_block, code_span
from domain.results.steps import SweepResult
from domain.results.sweeps import Cause, SharedCause, shared_causes
from domain.results.verdict import Fault, Phase
from handlers.markdown import folded, paragraphs, table

UNLIMITED = 2**40

TOTALS = Wording(
    en="Swept {build}. APIs: {apis}, of which {failing_apis} fail, with {causes} causes. Cases: {cases}, of which "
    "{failing} fail and {unjudged} could not be judged.{without}",
    zh="已扫描 {build}。共 {apis} 个 API，其中 {failing_apis} 个失败，归为 {causes} 个原因。共 {cases} 个用例，"
    "其中 {failing} 个失败，{unjudged} 个无法判定。{without}",
)
WITHOUT_CASES = Wording(
    en=" APIs that had no case, and were not checked: {count}.", zh="另有 {count} 个 API 没有用例，未检查。"
)
BROKEN = Wording(en="Cases broken since {base}", zh="相对 {base} 变差的用例数")
MENDED = Wording(en="Cases mended since {base}", zh="相对 {base} 已修复的用例数")
NONE = Wording(en="None.", zh="无。")
HEADER = Wording(
    en="No. | Op | APIs | What fails | Claimant, status and PR",
    zh="序号 | 算子 | API | 问题 | 认领人/状态/PR 号",
)
SCRIPT = Wording(en="Script", zh="复现脚本")
TASK = Wording(en="No.{number}: {op}", zh="No.{number}：{op}")
CAUSE = Wording(
    en="{what} in {apis} (cases: {count}). The smallest is {config}{how}",
    zh="{apis} {what}（{count} 个用例）。最小用例为 {config}{how}",
)
GIVES = Wording(en=": {detail}.", zh="：{detail}。")
RETURNS = Wording(en=", which returns {observed}.", zh="，返回了 {observed}。")
HOLDS = Wording(en=": {detail} is {observed}.", zh="：{detail} 为 {observed}。")
CONTRAST = Wording(
    en=": {detail} should be {expected}, and is {observed}.",
    zh="：{detail} 应为 {expected}，实际为 {observed}。",
)
IN_BACKWARD = Wording(en="{what} (backward)", zh="{what}（反向）")
FAULTS = {
    Fault.CRASH: Wording(en="A crash", zh="崩溃"),
    Fault.TIMEOUT: Wording(en="A hang", zh="卡住"),
    Fault.REFUSED: Wording(en="Valid input is refused", zh="拒绝合法输入"),
    Fault.ACCEPTED: Wording(en="Invalid input is accepted", zh="接受非法输入"),
    Fault.BACKWARD_RAISES: Wording(en="An exception", zh="抛出异常"),
    Fault.UNWRITTEN: Wording(en="An unwritten result", zh="结果未写入"),
    Fault.UNALLOCATED: Wording(en="An unallocated result", zh="结果未分配内存"),
    Fault.WRONG_COUNT: Wording(en="A wrong number of outputs", zh="输出个数错误"),
    Fault.WRONG_SHAPE: Wording(en="A wrong shape", zh="shape 错误"),
    Fault.WRONG_DTYPE: Wording(en="A wrong dtype", zh="dtype 错误"),
    Fault.WRONG_VALUE: Wording(en="Wrong values", zh="数值错误"),
    Fault.DETACHED: Wording(en="A detached output", zh="输出脱离计算图"),
    Fault.MISSING_GRADIENT: Wording(en="A missing gradient", zh="缺少梯度"),
}


def totals(result: SweepResult) -> Message:
    apis = result.apis
    return TOTALS(
        build=result.build,
        apis=len(apis),
        failing_apis=sum(bool(api.causes) for api in apis),
        causes=len(shared_causes(apis)),
        cases=sum(api.cases for api in apis),
        failing=sum(api.failing for api in apis),
        unjudged=sum(api.unjudged for api in apis),
        without=WITHOUT_CASES(count=len(result.without_cases)) if result.without_cases else (),
    )


def what_fails(cause: Cause) -> Message:
    what = FAULTS[cause.fault]()
    return IN_BACKWARD(what=what) if cause.phase is Phase.BACKWARD else what


def described(shared: SharedCause) -> Message:
    cause = shared.cause
    if cause.expected and cause.observed:
        how = CONTRAST(detail=cause.detail, expected=cause.expected, observed=cause.observed)
    elif cause.observed and cause.fault is Fault.ACCEPTED:
        how = RETURNS(observed=cause.observed)
    elif cause.observed:
        how = HOLDS(detail=cause.detail, observed=cause.observed)
    else:
        how = GIVES(detail=cause.detail)
    return CAUSE(what=what_fails(cause), apis=shared.apis, count=shared.cases, config=cause.config, how=how)


def by_op(result: SweepResult) -> dict[str, list[SharedCause]]:
    return {op: list(group) for op, group in groupby(shared_causes(result.apis), lambda each: each.cause.op)}


def differences(result: SweepResult) -> list[tuple[Message, dict[str, int]]]:
    """How many cases of each API a release broke, and how many it mended."""
    if not result.base_build:
        return []
    return [
        (BROKEN(base=result.base_build), {api.name: api.broken for api in result.apis if api.broken}),
        (MENDED(base=result.base_build), {api.name: api.mended for api in result.apis if api.mended}),
    ]


def sweep_markdown(result: SweepResult, language: Language) -> str:
    tasks = list(enumerate(by_op(result).items(), 1))
    rows = [_row(number, op, causes, language) for number, (op, causes) in tasks]
    parts = [totals(result).render(language)]
    for heading, counts in differences(result):
        parts += [
            f"### {heading.render(language)}",
            ", ".join(f"{code_span(name)} ({count})" for name, count in counts.items())
            or NONE().render(language),
        ]
    parts.append(table(HEADER().render(language), rows, UNLIMITED, language))
    for number, (op, causes) in tasks:
        parts.append(f"### {TASK(number=number, op=op).render(language)}")
        for each in causes:
            script = code_block(each.cause.script, "python") if each.cause.script else ""
            parts += [described(each).render(language), folded(SCRIPT().render(language), script)]
    return paragraphs(*parts)


def _row(number: int, op: str, causes: Sequence[SharedCause], language: Language) -> list[str]:
    apis = dict.fromkeys(api for each in causes for api in each.apis)
    faults = dict.fromkeys(what_fails(each.cause).render(language) for each in causes)
    return [str(number), code_span(op), "<br>".join(map(code_span, apis)), "<br>".join(faults), ""]
