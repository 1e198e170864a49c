"""How a runner's trouble is put to a PR's readers, who can do nothing about it but ask again."""

from domain.common.wording import Message, Wording
from domain.results.failure import Trouble

RUNNERS_FAULT = Wording(
    en="The runner is at fault, and not this change: {cause}. "
    "It can be run again once the bot's operator has mended that",
    zh="runner 故障，与本次改动无关：{cause}。待 bot 管理员修复后可重新运行",
)
AT_FAULT = Wording(en="The runner is at fault: {cause}.", zh="runner 故障：{cause}。")
CAUSES = {
    Trouble.DISK_FULL: Wording(en="its disk is full", zh="磁盘已满"),
    Trouble.KILLED: Wording(
        en="a compiler or another process was killed, as happens when memory runs out",
        zh="编译器或其他进程被终止，可能是内存不足",
    ),
    Trouble.CACHE: Wording(en="its cache could not be used", zh="缓存无法使用"),
    Trouble.NO_SOURCES: Wording(en="it could not get the sources from the bot", zh="未能从 bot 获取源码"),
    Trouble.SYSTEM: Wording(en="its system or tools failed", zh="系统或工具链出错"),
}


def trouble_message(trouble: Trouble) -> Message:
    return RUNNERS_FAULT(cause=CAUSES[trouble]())
