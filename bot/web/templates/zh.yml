# The pages' Chinese, by their English. A value may have HTML, and {} stands for what is filled in.

# Everywhere
Pull requests: PR 队列
Pull request: PR
Runs: 运行记录
Runners: Runner
Sign out: 退出
"{} ago": "{}前"
"{} d": "{} 天"
"{} h": "{} 小时"
"{} min": "{} 分钟"
"{} s": "{} 秒"
"{} ({})": "{}（{}）"
by {}: 来自 {}
for {}: 已等待 {}
None.: 无。

# The queue of PRs
Open: 未关闭
Closed: 已结束
All: 全部
A maintainer's turn: 等待维护者
All campaigns: 全部专项
All repositories: 全部仓库
None fits these filters.: 没有符合筛选条件的 PR。
Show all: 显示全部
None. A pull request is listed once it has a campaign's title or a finding.: 暂无。标题属于某个专项或检查出问题的 PR 会列在这里。
Not sorted yet: 尚未分组
Newer: 较新
Older: 较早
Previous: 上一页
Next: 下一页
merged: 已合入
closed: 已关闭
draft: 草稿
failing: 未通过
conflict: 有冲突
shadow: 影子模式
"Nothing is written or run in {} until line {} of its config is mended.": "{} 的配置第 {} 行有误，修正之前不会写入或运行任何内容。"
App removed: App 已移除

# One PR
"{} on GitHub": 在 GitHub 上查看 {}
The bot posts nothing in this repository. This is what it would say.: 机器人不会在该仓库发表任何内容，以下是它本会发表的内容。
"In {}, line {} of the config has a mistake, so the earlier setting still applies.": "{} 的配置第 {} 行有误，仍沿用此前的设置。"
GitHub has not taken all of this review, as when the conversation is locked. The pull request may show an older one, or none.: 本次检查结果未能完整发布到 GitHub（例如会话已被锁定），PR 上显示的可能是旧结果，或者没有结果。
GitHub refused this commit's inline comments, so its findings are only in the summary.: GitHub 拒绝了该提交的行内评论，相关意见只出现在汇总评论中。
The bot has not reviewed it. A comment of <code>/opwarden review</code> has it do so.: 机器人尚未检查该 PR，可评论 <code>/opwarden review</code> 触发检查。
The bot has nothing to say about it.: 机器人对该 PR 没有意见。
Findings, over all pushes: 历次推送的检查意见
State: 状态
Severity: 级别
Finding: 意见
As of: 截至提交
Dismissed by {}: 已由 {} 忽略
"Dismissed by {}: {}": 已由 {} 忽略：{}
open: 未解决
fixed: 已修复
dismissed: 已忽略
withdrawn: 不再适用
disputed: 作者有异议
error: 错误
warning: 警告

# Runs
Run: 运行
Run {}: 运行 {}
"Run {}: {}": 运行 {}：{}
Suite: 测试
Commit: 提交
Runner: Runner
Asked for: 发起
"Deliveries, reviews and other tasks not yet done: {}.": 尚未处理完的事件、检查等任务：{} 个。
The oldest has waited for {} minutes. The log says why.: 最早的一个已等待 {} 分钟，原因见日志。
In progress, oldest first: 进行中（最早的在前）
Ended lately: 最近结束
waiting: 等待中
queued: 排队中
running: 运行中
interrupted: 已中断
done: 已结束
cancelled: 已取消
superseded: 已作废
lost: runner 失联
unclaimed: 无 runner 接手
passed: 通过
failed: 未通过
incomplete: 不完整

# One run
Why it waits: 等待原因
Covers: 范围
The config lines of the change: 本次改动的配置行
Ran: 用时
on {}: 于 {}
" on {}": （{}）
in {} attempts: 共尝试 {} 次
no longer the head: 已不是最新提交
This run ended without a result.: 本次运行已结束，没有结果。
This run has no result yet.: 本次运行尚无结果。
Case: 用例
Base: 修改前
Head: 修改后
Change: 变化
Cases{} ({}): 用例{}（{}）
Failing on ordinary shapes too{} ({}): 普通形状下同样失败的用例{}（{}）
"Expected: {}": 期望：{}
"Observed: {}": 实际：{}
It did not reach the change, so it shows nothing.: 未执行到改动，不能说明问题。
Its values could not be checked.: 无法校验其数值。
Reproduce: 复现方法
Run it on a build that has this pull request's change. A released Paddle may behave otherwise.: 请在包含本 PR 改动的构建上运行，已发布的 Paddle 表现可能不同。
Added lines that no unit test ran ({}): 单测未覆盖的新增行（{}）
Line: 行
A case that runs it: 能执行到该行的用例
None was found.: 未找到。
CUDA files, by {} ({}): CUDA 文件，由 {} 编译（{}）
File: 文件
Result: 结果
32 bits in <code>{}</code>: 在 <code>{}</code> 中仍为 32 位
", new": ，本次新增
"Widths not checked: {}": 未检查位宽：{}
compiles: 编译通过
not compiled: 未编译
Not done, on the {} build: 在 {} 构建上未能完成
no evidence: 无证据
pass: 通过
rejected: 被拒绝
crash: 崩溃
timeout: 超时
unwritten-output: 输出未写入
unwritten-gradient: 梯度未写入
wrong-gradient-shape: 梯度形状错误
mismatch: 结果不符
not-run: 未运行
regressed: 新增失败
still-failing: 仍然失败
unchanged: 无变化
unknown: 无法对比
memory: 内存不足
time-budget: 超出时间预算
no-input: 无法构造输入
no-api: 没有该 API
no-kernel: 该设备上没有此 dtype 的 kernel
illegal-instruction: CPU 不支持所需指令
not-in-tree: 源码中没有此 dtype 的 kernel
not-overlaid: 其 kernel 未能叠加到 wheel 上
malformed: 配置格式有误
torch-error: torch 报错
skipped: 已跳过
no-pir-check: 没有 PIR 检查
harness: 测试工具出错

# Runners
Add one with <code>opwarden token add NAME</code>.: 可用 <code>opwarden token add NAME</code> 添加。
No runner has connected yet.: 还没有 runner 连接过。
Name: 名称
Device: 设备
Free memory: 空闲内存
Last heard: 最近联系
Token: 令牌
its own: 独立
shared: 共用
revoked: 已吊销
never seen: 从未连接
stopped: 已停止
offline: 离线
busy: 忙碌
idle: 空闲
unfit: 故障
Last trouble: 最近一次故障

# Signing in, and dead ends
Sign in: 登录
Dashboard token: 面板令牌
That is not the dashboard's token.: 令牌不正确。
Whoever runs this bot has it, as OPWARDEN_DASHBOARD_TOKEN.: 请向本机器人的运维者索取，即 OPWARDEN_DASHBOARD_TOKEN。
The dashboard is closed. To open it, set <code>OPWARDEN_DASHBOARD_TOKEN</code> and restart the bot.: 面板未开放。如需开放，请设置 <code>OPWARDEN_DASHBOARD_TOKEN</code> 并重启机器人。
Go to the dashboard: 返回面板
No such pull request: 没有这个 PR
No such run: 没有这次运行
No such sweep: 没有这次扫描
Sweeps: 全量扫描
Sweep: 扫描
Sweep {}: 扫描 {}
Failing APIs: 失败的 API
Causes: 原因数
Cause: 原因
Build: 构建
Began: 开始时间
Op: 算子
new: 新增
"{} new": 新增 {}
patch: 有补丁
no patch: 无补丁
No sweep has run. A repository turns them on with <code>sweep.enabled</code> in its config.: 尚未运行过扫描。可在仓库配置中设置 <code>sweep.enabled</code> 开启。
"{} of its {} jobs have ended. Runs of pull requests go first.": 已结束 {} 个任务，共 {} 个。PR 的运行优先。
"{} of its jobs gave no result, so their APIs were not checked.": 有 {} 个任务没有结果，其中的 API 未检查。
The table of tasks, as Markdown: 任务表（Markdown）
The bot has never seen it, or no longer keeps it.: 机器人从未见过它，或已不再保留。
No such page: 页面不存在
Nothing is at this address.: 该地址下没有内容。
The database does not answer: 数据库无响应
"Reload in a minute. If it goes on, tell whoever runs this bot: its log has the cause.": 请一分钟后刷新。如持续出现，请联系本机器人的运维者，原因见其日志。

# The set-up
Set-up: 初始化
Step {} of 3: 第 {} 步，共 3 步
Register the GitHub App: 注册 GitHub App
Public address: 公开地址
Where GitHub and people reach this service.: GitHub 和用户访问本服务所用的地址。
" It is set by OPWARDEN_PUBLIC_URL.": 已由 OPWARDEN_PUBLIC_URL 指定。
Organisation: 组织
The App's owner. Leave it empty to own the App yourself.: App 的所有者，留空则归你个人所有。
Other accounts to review: 其他需要检查的账号
"Optional: further organisations or users, with commas between. GitHub then lets anyone install the App, and the bot ignores all but the owner and these.": 可选：其他组织或用户，以逗号分隔。填写后任何人都能安装该 App，但机器人只处理所有者和这些账号。
Continue: 继续
For the public address, give an address like https://host or https://host:port/path.: 公开地址应形如 https://host 或 https://host:port/path。
For the accounts, give names of GitHub organisations or users, like PaddlePaddle.: 账号应为 GitHub 组织名或用户名，例如 PaddlePaddle。
One organisation owns the App. List the others in the last field.: App 只能属于一个组织，其他组织请填在最后一栏。
Create it on GitHub: 在 GitHub 上创建
Owner: 所有者
You: 你本人
Also reviews: 同时检查
May write: 可写
May read: 可读
GitHub asks for a name that no other App has, then sends you back here.: GitHub 会要求填写一个未被占用的名称，然后跳转回本页。
Create the App: 创建 App
"{} is registered": "{} 已注册"
"The service is starting, and this page will not open again. Back up its secrets:": 服务正在启动，本页面不会再次打开。请备份以下密钥文件：
This token opens the <a href="{}" target="_blank">dashboard</a>. It is also in the first of those files.: 以下令牌用于登录<a href="{}" target="_blank">面板</a>，它也保存在上面第一个文件中。
Now choose the repositories to review, then check it all with <code>opwarden doctor</code>.: 接下来请选择要检查的仓库，然后运行 <code>opwarden doctor</code> 核对配置。
Install the App: 安装 App
The set-up is done: 初始化已完成
This link worked only once. To check the installation, run <code>opwarden doctor</code>.: 该链接只能使用一次。如需核对配置，请运行 <code>opwarden doctor</code>。
No set-up page here: 这里不是初始化页面
Open the link that <code>opwarden serve</code> printed when it last started.: 请打开 <code>opwarden serve</code> 最近一次启动时输出的链接。
The App is not stored: App 未能保存
Reload this page to try again. After an hour, delete the new App on GitHub and start again from the link.: 请刷新本页重试。若已超过一小时，请在 GitHub 上删除新建的 App，再从链接重新开始。
'An earlier set-up did not finish. If it created an App, that is still on GitHub, and cannot be used: <a href="{}">delete it there</a>.': 上一次初始化未完成。如果当时已创建 App，它仍留在 GitHub 上且无法使用，请<a href="{}">前往删除</a>。
