"""How the gaps of a run are worded."""

import re
from collections.abc import Sequence

from domain.common.wording import Message, Wording
from domain.jobs.obstacle import Obstacle, ObstacleKind
from domain.results.cases import CaseResult
from domain.results.failure import Failure, FailureKind
from domain.results.verdict import Doubt, Reason
from rules.runs.trouble_wording import trouble_message

ON_DEVICE = Wording(en="On {device}: {cause}", zh="在 {device} 上：{cause}")
NO_CPU = Wording(
    en="The CPU kernels of {ops} changed, and no run was on a CPU",
    zh="{ops} 的 CPU kernel 有改动，但没有在 CPU 上运行",
)
NO_GPU = Wording(
    en="The GPU kernels of {ops} changed, and no run was on a GPU",
    zh="{ops} 的 GPU kernel 有改动，但没有在 GPU 上运行",
)
UNKNOWN_RESULT = Wording(
    en="The runner sent a {kind} result that this bot cannot read. Upgrade the bot",
    zh="runner 返回了当前 bot 无法识别的 {kind} 结果，请升级 bot",
)
NO_BASE = Wording(en="Base was not run. {why}", zh="修改前的版本未运行：{why}")
NO_FULL_BUILD = Wording(en="No full build was run. {why}", zh="未在完整构建上运行：{why}")

FAILURES = {
    FailureKind.NO_WHEEL: Wording(
        en="This runner has no such wheel: {detail} is not set",
        zh="该 runner 没有对应的 wheel：未设置 {detail}",
    ),
    FailureKind.NOT_PUBLISHED: Wording(
        en="The wheel is not published: {detail}", zh="wheel 尚未发布：{detail}"
    ),
    FailureKind.BAD_WHEEL: Wording(en="A wheel could not be used{text}", zh="wheel 无法下载或安装{text}"),
    FailureKind.BUILD_FAILED: Wording(
        en="The build gave no wheel: {detail}", zh="构建失败，没有生成 wheel：{detail}"
    ),
    FailureKind.IMPORT_FAILED: Wording(
        en="Paddle could not be imported: {detail}", zh="无法导入 Paddle：{detail}"
    ),
    FailureKind.CUDA_MISMATCH: Wording(
        en="Only one of the two builds has CUDA", zh="两个构建中只有一个支持 CUDA"
    ),
    FailureKind.NO_CUDA_TOOLKIT: Wording(
        en="This machine has no complete CUDA toolkit. Run `make cuda` in opwarden's clone, which needs no GPU, "
        "or correct `OPWARDEN_CUDA_HOME` if it is set",
        zh="这台机器没有完整的 CUDA 工具链，请在 opwarden 的目录下运行 `make cuda`（无需 GPU）；"
        "若设置了 `OPWARDEN_CUDA_HOME`，请检查它是否正确",
    ),
    FailureKind.OTHER_PYTHON: Wording(
        en="The wheel is for {detail}, and this runner has no such Python in `OPWARDEN_WHEEL_PYTHONS`",
        zh="该 wheel 适用于 {detail}，但 runner 的 `OPWARDEN_WHEEL_PYTHONS` 中没有此版本的 Python",
    ),
    FailureKind.NO_OVERLAY: Wording(
        en="The change has no kernel, InferMeta or Python code that can be run here",
        zh="改动中没有可在此处运行的 kernel、InferMeta 或 Python 代码",
    ),
    FailureKind.NOTHING_TO_RUN: Wording(
        en="This change reaches no API or test to run. Name some with `--api`",
        zh="未能从改动中确定要运行的 API 或单测，请用 `--api` 指定",
    ),
    FailureKind.NOT_REACHED: Wording(
        en="No case ran a line of the changed files, so the results would be the wheel's and not this change's",
        zh="没有用例执行到改动文件中的代码，结果只能代表 wheel，不能代表本次改动",
    ),
    FailureKind.OVER_LIMIT: Wording(
        en="The job was stopped{text}", zh="任务超出了该 runner 的资源上限，已被终止{text}"
    ),
    FailureKind.OLD_RUNNER: Wording(
        en="This result is from a runner of the first release, which checks neither the values of empty cases "
        "nor whether the tests pass. The operator should upgrade it",
        zh="该结果来自首个版本的 runner，它不校验 0-size 用例的数值，也不检查单测是否通过，请管理员升级 runner",
    ),
    FailureKind.NO_RESULT: Wording(
        en="The runner sent no result for part of the job", zh="runner 没有返回部分步骤的结果"
    ),
    FailureKind.OTHER: Wording(
        en="The job could not be done{text}",
        zh="任务未能执行{text}，原因见运行详情页，或 JSON 输出中的 `failure`",
    ),
}
OBSTACLES = {
    ObstacleKind.OTHER_DEVICE: Wording(en="{paths}: not for this device", zh="{paths}：不适用于当前设备"),
    ObstacleKind.NOT_EXERCISED: Wording(
        en="{paths}: used only by the static graph, and not overlaid", zh="{paths}：仅用于静态图，未参与编译"
    ),
    ObstacleKind.NO_KERNEL: Wording(
        en="{paths}: no kernel to compile it with was found", zh="{paths}：未找到可一同编译的 kernel"
    ),
    ObstacleKind.UNIT_LEFT_OUT: Wording(
        en="{paths} uses the changed code but does not suit this wheel, so its kernels were not checked. "
        "A wheel nearer the merge base would cover it: {detail}",
        zh="{paths} 用到了改动的代码，但与当前 wheel 不兼容，其中的 kernel 未经检查。"
        "换用更接近 merge base 的 wheel 即可检查：{detail}",
    ),
    ObstacleKind.OP_YAML: Wording(
        en="{paths}: code is generated from it, which takes a full build",
        zh="{paths}：涉及代码生成，需要完整构建",
    ),
    ObstacleKind.FRAMEWORK: Wording(
        en="{paths}: outside kernels, InferMeta and Python, which takes a full build",
        zh="{paths}：不属于 kernel、InferMeta 或 Python 代码，需要完整构建",
    ),
    ObstacleKind.TOO_MANY: Wording(
        en="{paths}: the change reaches too many kernels for anything but a full build",
        zh="{paths}：改动涉及的 kernel 过多，需要完整构建",
    ),
    ObstacleKind.UNREADABLE: Wording(en="{paths}: it cannot be read or parsed", zh="{paths}：无法读取或解析"),
    ObstacleKind.WHEEL_MISMATCH: Wording(
        en="{paths} does not suit this wheel even without the change, so a wheel nearer the merge base is "
        "needed: {detail}",
        zh="{paths} 在修改前就与当前 wheel 不兼容，并非本次改动的问题，需要更接近 merge base 的 wheel：{detail}",
    ),
    ObstacleKind.OWN_ERROR: Wording(
        en="{paths} builds without the change and not with it: {detail}",
        zh="{paths} 修改前可以构建，修改后失败：{detail}",
    ),
}
NOT_COMPILED = Wording(
    en="{paths} does not compile, so nothing was run", zh="{paths} 编译失败，因此没有运行任何用例"
)

NO_CASES = Wording(en="No case was found", zh="没有找到可用的用例")
APIS_WITHOUT_CASES = Wording(en="No case was found for {apis}", zh="没有找到 {apis} 的用例")
NOTHING_JUDGED = Wording(
    en="No edge case of {apis} gave a result that could be judged",
    zh="{apis} 没有可判定对错的边界用例",
)
GIVEN_NOT_RUN = Wording(
    en="Given config lines that were not run: {count}", zh="指定的配置中有 {count} 条未运行"
)
OVER_BUDGET = Wording(en="Cases beyond the budget: {count}", zh="另有 {count} 个用例超出预算，未运行")
REASONS = {
    Reason.MEMORY: Wording(en="too little memory", zh="内存不足"),
    Reason.TIME_BUDGET: Wording(en="the time budget ran out", zh="时间预算已用完"),
    Reason.NO_INPUT: Wording(en="no valid input could be made", zh="无法构造合法输入"),
    Reason.NO_API: Wording(en="this Paddle has no such API", zh="该版本的 Paddle 没有此 API"),
    Reason.NO_KERNEL: Wording(
        en="this device has no kernel for that dtype", zh="该设备没有此 dtype 的 kernel"
    ),
    Reason.ILLEGAL_INSTRUCTION: Wording(
        en="Paddle ran an illegal instruction; this CPU may lack one that it was built for",
        zh="Paddle 执行了非法指令，此 CPU 可能不支持其编译时使用的指令集",
    ),
    Reason.NOT_IN_TREE: Wording(
        en="only the wheel has a kernel for that dtype, and this tree does not",
        zh="只有 wheel 中有此 dtype 的 kernel，当前代码中没有",
    ),
    Reason.NOT_OVERLAID: Wording(
        en="its kernel could not be compiled for this wheel", zh="其 kernel 无法在当前 wheel 上编译"
    ),
    Reason.MALFORMED: Wording(en="the line is not a config", zh="该行不是合法配置"),
    Reason.TORCH_ERROR: Wording(en="torch raised, so nothing was compared", zh="torch 报错，未做任何对比"),
    Reason.SKIPPED: Wording(en="skipped", zh="被跳过"),
    Reason.NO_PIR_CHECK: Wording(
        en="no PIR check ran; its file may be missing from `pir_op_test_white_list`",
        zh="没有执行任何 PIR 检查，请确认该文件已加入 `pir_op_test_white_list`",
    ),
    Reason.HARNESS: Wording(en="the harness could not run it", zh="测试工具无法运行该用例"),
}
MISSED_CHANGE = Wording(
    en="passed without reaching the changed code on this device",
    zh="虽然通过，但在该设备上没有执行到改动的代码",
)
GROUP = Wording(en="{count} like {config}: {why}", zh="{count} 个用例，如 {config}：{why}")
WITH_ERROR = Wording(en="{why} ({error})", zh="{why}（{error}）")
WITH_DETAIL = Wording(en="{why}{detail}", zh="{why}{detail}")
NEEDS_MEMORY = Wording(en="{why} (it needs {amount})", zh="{why}（需要 {amount}）")
UNCHECKED = Wording(
    en="it ran, but nothing tells what its values should be", zh="运行正常，但无法确定正确的数值"
)
DISPUTED = Wording(
    en="it ran, but the references disagree on its result", zh="运行正常，但各参考依据对结果的判断不一致"
)
CHANGED = Wording(
    en="it returned {before} before this change, and nothing tells which is right",
    zh="修改前返回 {before}，无法确定哪个结果正确",
)
RETURNED = Wording(
    en="{why}. It returned {observed}; check that by hand", zh="{why}。实际返回 {observed}，请人工确认"
)

NO_TEST_RAN = Wording(en="No test ran a PIR check", zh="没有单测执行了 PIR 检查")
OWN_TESTS_NOT_RUN = Wording(
    en="The change's own tests could not be run here: {tests}", zh="本次改动的单测无法在此环境下运行：{tests}"
)
OWN_TESTS_SKIPPED = Wording(
    en="Some of the change's own tests are skipped or expected to fail: {tests}",
    zh="本次改动的部分单测被跳过或标记为预期失败：{tests}",
)
OLD_TESTS = Wording(
    en="Tests that fail without the change too, and are not counted: {count}. One is {test}: {message}",
    zh="{count} 个单测在修改前同样失败，不计入结果，如 {test}：{message}",
)
UNCOMPARED_TESTS = Wording(
    en="Tests that fail, with no base to show whether they did before: {count}. One is {test}: {message}",
    zh="{count} 个单测失败，但没有修改前的结果可供对比，如 {test}：{message}",
)
TESTS_OVER_BUDGET = Wording(
    en="Test classes beyond the budget: {count}", zh="另有 {count} 个单测类超出预算，未运行"
)
UNFINISHED_TEST = Wording(
    en="Untested lines are not reported, since {test} did not run to its end",
    zh="{test} 未运行完，因此不报告未覆盖的行",
)

# A runner's own sentences are in English, and a Chinese comment does without them.
ENGLISH_ONLY = Wording(en=": {text}", zh="")

_AMOUNT = re.compile(r"[\d,.]+ GiB")


def failure_message(failure: Failure) -> Message:
    if failure.trouble:
        return trouble_message(failure.trouble)
    wording = FAILURES[failure.kind]
    if "{detail}" in wording.en and not failure.detail:  # The first release sent only the text.
        wording = FAILURES[FailureKind.OTHER]
    return wording(text=ENGLISH_ONLY(text=failure.text), detail=failure.detail)


def obstacle_message(alike: Sequence[Obstacle]) -> Message:
    wording = NOT_COMPILED if alike[0].is_compile_error else OBSTACLES[alike[0].why]
    return wording(paths=[each.path for each in alike], detail=alike[0].detail)


def group_message(cases: Sequence[CaseResult], wording: Wording) -> Message:
    case, why = cases[0], wording()
    if case.error:
        why = WITH_ERROR(why=why, error=case.error)
    elif case.reason is Reason.MEMORY and (amount := _AMOUNT.search(case.detail)):
        why = NEEDS_MEMORY(why=why, amount=amount[0])
    elif case.detail:
        why = WITH_DETAIL(why=why, detail=ENGLISH_ONLY(text=case.detail))
    return GROUP(count=len(cases), config=case.config, why=why)


def unchecked_message(cases: Sequence[CaseResult]) -> Message:
    case = cases[0]
    why = DISPUTED() if case.doubt is Doubt.WITNESSES_DISAGREE else UNCHECKED()
    if case.expected:
        why = CHANGED(before=case.expected)
    if case.observed:
        why = RETURNED(why=why, observed=case.observed)
    return GROUP(count=len(cases), config=case.config, why=why)
