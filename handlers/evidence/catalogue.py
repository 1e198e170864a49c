"""Everything that is said about a run, apart from its findings and gaps."""

from domain.common.wording import Wording
from domain.jobs.kinds import Suite

SUITES = {
    Suite.ZERO_SIZE: Wording(en="0-size run", zh="0-size 实测"),
    Suite.BIG_TENSOR: Wording(en="Big-tensor run", zh="大 Tensor 实测"),
    Suite.OPTEST: Wording(en="OpTest run", zh="OpTest 实测"),
    Suite.ACCURACY: Wording(en="Accuracy run", zh="精度实测"),
}
VERDICT = Wording(en="{suite} on {device}: {counts}.", zh="{suite}（{device}）：{counts}。")
NOT_DONE = Wording(en="{suite} was not done: {why}.", zh="{suite}未能执行：{why}。")
ONLY_COMPILED = Wording(
    en="{suite}: compiled with {compiler}, not run on a GPU.",
    zh="{suite}：已用 {compiler} 编译，未在 GPU 上运行。",
)
NOT_COMPILED = Wording(
    en="{suite}: {compiler} did not compile all of it, and it was not run on a GPU.",
    zh="{suite}：{compiler} 未能编译全部改动，也未在 GPU 上运行。",
)
NO_CASES = Wording(en="no case ran", zh="没有运行任何用例")
FAILING = Wording(en="{count} failing", zh="{count} 个失败")
FAILING_NEWLY = Wording(en="{count} failing ({new} new)", zh="{count} 个失败（{new} 个为新增）")
PASSING = Wording(en="{count} passing", zh="{count} 个通过")
PASSING_NEWLY = Wording(en="{count} passing ({new} fixed)", zh="{count} 个通过（{new} 个为本次修复）")
UNJUDGED = Wording(en="{count} not judged", zh="{count} 个无法判定")
SLOWER = Wording(en="{count} slower", zh="{count} 个变慢")
REJECTED = Wording(en="{count} rejected", zh="{count} 个被 Paddle 拒绝")
MISSING_CHANGE = Wording(en="{count} not reaching the change", zh="{count} 个未执行到改动")
NOT_RUN = Wording(en="{count} not run", zh="{count} 个未运行")
TESTS_FAILING = Wording(en="unit tests failing: {count}", zh="{count} 个单测失败")
TESTS_PASSING = Wording(en="test classes passing: {count}", zh="{count} 个单测类通过")

TABLE = Wording(en="API or test | Base | Head", zh="API 或单测 | 修改前 | 修改后")
BEFORE_AND_AFTER = Wording(en="base: {base}; head: {head}", zh="修改前：{base}；修改后：{head}")

EXISTING = Wording(
    en="Already there: these fail on ordinary shapes too, and are not counted",
    zh="原有问题：普通形状下同样失败，不计入结果",
)
NOT_COMPARED = Wording(
    en="These fail on ordinary shapes too. With no base to show that they are new, they are not counted",
    zh="以下问题在普通形状下同样出现。没有修改前的结果，无法判断是否为新增，故不计入结果",
)
UNALTERED = Wording(
    en="Old faults of APIs that this change does not alter are not counted: {count} in {apis}.",
    zh="本次改动未影响的 API 有 {count} 个原有的失败用例，不计入结果：{apis}。",
)
REJECTIONS = Wording(
    en="Rejected by Paddle, which is right only if the input is invalid",
    zh="被 Paddle 拒绝的用例（仅当输入不合法时才正确）",
)
GROUP = Wording(en="{count} like {config}: {why}", zh="{count} 个，如 {config}：{why}")

OVERLAYS = Wording(
    en="Base and head are each side's changed files, compiled onto {head}.",
    zh="修改前后分别将改动涉及的文件编译并加载到 {head} 上运行。",
)
BUILDS = Wording(en="Head: {head}. Base: {base}.", zh="修改后：{head}；修改前：{base}。")
ONE_BUILD = Wording(
    en="Run on {head}, with no base to compare.", zh="运行于 {head}，没有可对比的修改前版本。"
)
KERNELS = Wording(en="Kernels that ran: {kernels}.", zh="执行到的 kernel：{kernels}。")
TIMED = Wording(en="Ordinary cases timed on both: {count}.", zh="另对 {count} 个普通用例对比了耗时。")
BY_PADDLEAPITEST = Wording(en="Harness: PaddleAPITest.", zh="测试工具：PaddleAPITest。")
