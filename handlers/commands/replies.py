"""What the bot answers when it does not simply obey. Each says what to do instead."""

from domain.common.wording import Wording

MISSPELT = Wording(
    en="{typed} is not a command. Did you mean {meant}?", zh="没有 {typed} 这个命令，是想输入 {meant} 吗？"
)
NO_SUCH_COMMAND = Wording(
    en="{typed} is not a command. `/opwarden help` lists them.",
    zh="没有 {typed} 这个命令，可用 `/opwarden help` 查看全部命令。",
)
AUTHOR_OR_MAINTAINER = Wording(
    en="Only the author or someone with write access can use {command}.",
    zh="只有作者或有写权限的维护者可以使用 {command}。",
)
MAINTAINER_ONLY = Wording(
    en="Dismissing needs write access. Say why the finding is wrong, in its thread or, if it has none, in a "
    "comment that names its rule. A maintainer will then decide.",
    zh="忽略意见需要写权限。请在该意见下说明它为何有误（若无法回复该意见，请发表评论并写明规则名），由维护者决定。",
)
WRITERS_ONLY = Wording(
    en="Only someone with write access can use {command}.", zh="只有有写权限的维护者可以使用 {command}。"
)
TRUST_IS_OFF = Wording(
    en="This repository approves runs one commit at a time, so nothing has changed.",
    zh="本仓库要求逐个提交批准运行，未作任何更改。",
)
TRUSTED_ANYWAY = Wording(
    en="The pushes of {login} still run unasked, as this repository trusts them on every PR.",
    zh="本仓库在所有 PR 上都信任 {login}，其推送仍会自动运行。",
)
WHICH_SUITE = Wording(
    en="Neither the title nor the diff says which suite to run. There are {commands}.",
    zh="无法从标题或改动判断要运行哪种测试，可选的有 {commands}。",
)
NOTHING_TO_DISMISS = Wording(en="This PR has no open finding.", zh="本 PR 没有未解决的意见。")
DISMISSED_IN_ADVANCE = Wording(
    en="{rule} is now silenced on this PR, though it has had no error or warning here.",
    zh="已在本 PR 中忽略 {rule}，但该规则在本 PR 中并没有报告过错误或警告。",
)
NEEDS_APPROVAL = Wording(
    en="Running {sha} needs approval. Ask someone with write access to comment {command}.",
    zh="运行 {sha} 需要批准，请有写权限的维护者评论 {command}。",
)
HEAD_IN_DOUBT = Wording(
    en="Nothing was run: {sha} may have been pushed after your comment. To approve it, comment {command}.",
    zh="未运行：{sha} 可能是在你评论之后推送的。如需批准该提交，请评论 {command}。",
)
NOT_THE_HEAD = Wording(
    en="Nothing was run: the head is {sha}, not {named}. To approve the head, comment {command}.",
    zh="未运行：最新提交是 {sha}，不是 {named}。如需批准最新提交，请评论 {command}。",
)
CLOSED = Wording(en="This PR is closed. Reopen it first.", zh="本 PR 已关闭，请先重新打开。")
NO_RUNNERS = Wording(
    en="This installation has no runner. Use `opwarden run` on your own machine.",
    zh="当前部署没有 runner，可在本地使用 `opwarden run`。",
)
ALREADY_LIVE = Wording(
    en="That run is already queued or running. `/opwarden cancel` stops it.",
    zh="该任务已在排队或运行中，可用 `/opwarden cancel` 停止。",
)
NOTHING_TO_CANCEL = Wording(en="No run is queued or running.", zh="当前没有排队或运行中的任务。")
WHICH_RULE = Wording(
    en="Name the rule, as in {example}, or reply `/opwarden dismiss` in the finding's thread.",
    zh="请指定规则，例如 {example}，或在对应意见下回复 `/opwarden dismiss`。",
)
NO_SUCH_RULE = Wording(
    en="There is no rule {typed}. Did you mean {meant}?", zh="没有 {typed} 这条规则，是想输入 {meant} 吗？"
)
