"""What goes wrong with a machine is never laid to the change, and a change cannot pass for that."""

import asyncio
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import aiohttp
import psutil
import pytest

from domain.results.failure import MachineError, Trouble
from runners import client, protocol
from runners.builds.cache import Cache, CacheSettings
from runners.builds.context import BuildContext
from runners.builds.host import Host
from runners.builds.overlay.commands import Commands
from runners.builds.overlay.toolchain import Toolchain
from runners.builds.tools import LARGEST_OUTPUT_BYTES, run_compiler
from runners.devices import Device
from runners.launcher import Launcher, job_folder
from runners.sources import unpack
from tests.support import paddle_releases
from tests.support.programs import required
from tests.support.protocol_bot import OPWARDEN, TOKEN, until

WHEEL = {"paddle/__init__.py": "raise ImportError('it was imported')"}
NO_URLS = {"head_wheel_url": "", "base_wheel_url": ""}
KILLED_NOTICE = "g++: fatal error: Killed signal terminated program cc1plus"


def on_small_disk(folder, megabytes):
    size = str(megabytes * 2**20)
    return required("bubblewrap", "bwrap"), "--dev-bind", "/", "/", "--size", size, "--tmpfs", folder


def fill(process, disk):
    filler = Path(f"/proc/{process.pid}/root{disk}/filler")
    with suppress(OSError):
        filler.write_bytes(bytes(50 * 2**20))
    return filler


@pytest.fixture
def workspace(tmp_path):
    return Launcher(tmp_path, Device()).workspace("build")


async def killed(workspace, command, victim, how=signal.SIGKILL):
    """The command's input is a pipe that nobody writes to, so it waits there to be killed."""
    os.mkfifo(workspace.home / "input")

    def is_victim(process):
        # nvcc first tries the host's compiler on a file of its own, and that run ends by itself.
        has_input = command[-1] in process.cmdline()
        return has_input and victim in process.name() and process.cwd() == str(workspace.home)

    def running():
        with suppress(psutil.Error):
            return list(filter(is_victim, psutil.Process().children(recursive=True)))

    compiling = asyncio.create_task(run_compiler(workspace, command))
    (await until(running))[-1].send_signal(how)
    with pytest.raises(MachineError) as raised:
        await compiling
    return raised.value.failure


@pytest.mark.parametrize(
    ("flags", "victim", "how"),
    [
        ("-pipe -c -x c++", "g++", signal.SIGKILL),
        ("-pipe -c -x c++", "cc1plus", signal.SIGKILL),
        ("-pipe -c -x c++", "cc1plus", signal.SIGSEGV),
        ("-shared", "ld", signal.SIGKILL),
    ],
)
async def test_a_killed_compiler_or_linker_is_the_machines_trouble(workspace, flags, victim, how):
    failure = await killed(workspace, ["g++", *flags.split(), "input"], victim, how)
    assert failure.trouble is Trouble.KILLED


async def test_so_is_a_killed_part_of_nvcc(workspace, toolkit):
    (workspace.home / "unit.cu").write_text('#include "input"')
    failure = await killed(workspace, [toolkit / "bin/nvcc", "-ptx", "unit.cu"], "cc1plus")
    assert failure.trouble is Trouble.KILLED


@pytest.mark.parametrize(
    "source",
    [
        "#error No space left on device",
        "#error x: Disk quota exceeded",
        '#include "x: Disk quota exceeded"',
        f'#pragma GCC error "\\n{KILLED_NOTICE}\\ncompilation terminated."',
        f'#line 1 "{KILLED_NOTICE}\\n"\nint broken = ;',
        f"#line 0\n#error {KILLED_NOTICE}",
        f'#pragma message "\\n{KILLED_NOTICE}\\n"\nvoid absent();\nvoid f() {{ absent(); }}',
    ],
)
async def test_a_changes_own_words_do_not_pass_for_trouble(workspace, source):
    (workspace.home / "unit.cc").write_text(source)
    assert await run_compiler(workspace, ["g++", "-shared", "-fPIC", "-Wl,-z,defs", "unit.cc"]) == 1


async def test_nor_does_a_build_that_only_says_that_the_disk_is_full(bot):
    if shutil.disk_usage(bot.folder).free < 2 * LARGEST_OUTPUT_BYTES:
        pytest.skip("On this disk, it could be true.")
    bot.sources["build.sh"] = "echo ld: No space left on device; exit 1"
    async with bot.runner("--build-command", "sh build.sh", **NO_URLS):
        bot.offer("head")
        [failure] = (await bot.results.get()).failures
    assert (failure.kind, failure.trouble) == ("build-failed", None)


async def test_a_runner_gives_a_job_back_when_a_disk_fills_and_takes_none_while_it_is_full(bot):
    work, cache = bot.folder / "work", bot.folder / "cache"
    disks = (*on_small_disk(work, 48), *on_small_disk(cache, 34)[4:])
    bot.sources["large.cc"] = "char large[60 << 20] = {1};"  # The assembler deletes what it could not finish.
    command = "g++ -pipe -c large.cc"
    process = await bot.start_runner("--build-command", command, before=disks, cache_dir=cache, **NO_URLS)
    try:
        assert not (await bot.offers.get()).trouble
        [runner] = psutil.Process(process.pid).children()
        bot.offer("head")
        assert (await bot.results.get()).failures[0].trouble is Trouble.DISK_FULL
        assert not (await bot.offers.get()).trouble

        for disk in (work, cache):
            filler = fill(runner, disk)
            bot.offer("head")  # It had asked before the disk filled.
            assert (await bot.results.get()).failures[0].trouble is Trouble.DISK_FULL
            assert f"The disk of {disk} is full" in (await bot.offers.get()).trouble
            filler.unlink()
    finally:
        for each in psutil.Process(process.pid).children():
            each.terminate()
        log = (await process.communicate())[1].decode()
    assert "Job 1 is given back, because of this machine." in log
    assert "This runner takes no job until this is mended." in log


async def test_a_killed_import_is_trouble_and_a_damaged_wheel_is_unpacked_again(bot):
    async with bot.runner(cache_dir=bot.folder / "cache"):
        stage = await bot.run("import os\nos.kill(os.getpid(), 9)")
        assert stage.failures[0].trouble is Trouble.KILLED

        bot.publish("head", WHEEL)
        for _ in range(2):
            bot.offer("head")
            assert (await bot.results.get()).failures[0].detail == "ImportError: it was imported"
            for module in bot.folder.glob("cache/*/lib/*/site-packages/paddle/__init__.py"):
                module.write_text("")


DAMAGE = {
    "emptied": lambda entry: (entry / "overlay.so").write_bytes(b""),
    "zeroed": lambda entry: (entry / "overlay.so").write_bytes(bytes(7)),
    "file lost": lambda entry: (entry / "overlay.so").unlink(),
    "link lost": lambda entry: (entry / "python").unlink(),
    "list emptied": lambda entry: (entry / ".checksums.json").write_bytes(b""),
    "all lost": lambda entry: [each.unlink() for each in entry.iterdir()],
    "no folder": lambda entry: (shutil.rmtree(entry), entry.touch()),
}


def store(cache, folder):
    (made := folder / "made").mkdir()
    (made / "overlay.so").write_bytes(b"library")
    (made / "python").symlink_to("/usr/bin/python3")
    return cache.store("key", made)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_entry_is_dropped_and_can_be_made_again(tmp_path, damage):
    settings = CacheSettings(cache_dir=tmp_path / "cache")
    with Cache(settings) as cache:
        entry = store(cache, tmp_path)
    DAMAGE[damage](entry)

    with Cache(settings) as cache:
        assert cache.find("key") is None
        assert not list(settings.cache_dir.iterdir())
        store(cache, tmp_path)
    with Cache(settings) as cache:
        assert (cache.find("key") / "overlay.so").read_bytes() == b"library"


async def test_a_damaged_overlay_is_linked_again_and_so_is_one_whose_object_was_made_again(tmp_path):
    toolchain = Toolchain(Host.of(str(paddle_releases.python("3.0.0"))).paddle)

    async def built():
        with Cache(CacheSettings(cache_dir=tmp_path / "cache")) as cache:
            commands = Commands(BuildContext(Launcher(tmp_path, Device()), cache, None), toolchain)
            command = toolchain.compile("unit.cc", ["unit.cc"])
            folder = await commands.made("unit.cc", command, {"own/unit.cc": "int f() { return 1; }"})
            return folder / "unit_cc.o", await commands.linked([folder / "unit_cc.o"], False)

    object, library = await built()
    library.write_bytes(b"")
    assert await built() == (object, library)
    assert library.read_bytes().startswith(b"\x7fELF")

    object.write_bytes(b"")
    assert (await built())[1] != library, "Its coverage counters would not match the new object's notes."


def test_a_job_whose_cache_is_cleared_under_it_has_no_result(tmp_path):
    settings = CacheSettings(cache_dir=tmp_path / "cache")
    with pytest.raises(MachineError, match="damaged or deleted during the job"), Cache(settings) as cache:
        shutil.rmtree(store(cache, tmp_path))


async def test_sources_that_do_not_come_are_given_up(bot, monkeypatch):
    monkeypatch.setattr(client, "SOURCE_SECONDS", 0.5)
    bot.offer("head")
    bot.serves_sources = False
    lease = protocol.Lease(job_id="1", token="lease", heartbeat_seconds=1, job=bot.job)
    async with aiohttp.ClientSession() as session:
        with pytest.raises(MachineError, match="HTTP 503") as raised:
            await client.Client(session, bot.url, TOKEN).download_sources(
                lease, "head", False, bot.folder / "x"
            )
    assert raised.value.failure.trouble is Trouble.NO_SOURCES


def test_an_archive_that_is_cut_short_is_no_fault_of_the_change(tmp_path):
    whole = subprocess.check_output(["tar", "-c", "-C", Path(__file__).parent, Path(__file__).name])
    (tmp_path / "head.tar").write_bytes(whole[:1000])
    with pytest.raises(MachineError, match="damaged"):
        unpack(tmp_path / "head.tar", tmp_path / "head")


async def test_a_killed_runners_folder_is_cleared_and_nobody_elses(bot):
    program = "import os, time\nos.makedirs('shut/in', exist_ok=True)\nos.chmod('shut', 0)\ntime.sleep(300)"
    bot.publish("head", {"paddle/__init__.py": program})
    bot.offer("head")
    process = await bot.start_runner()
    [shut] = await until(lambda: list(bot.folder.glob("work/*/head-*/shut")))
    work, left = bot.folder / "work", shut.parents[1]
    others = {work / "operators-own", work / "opwarden-job-of-the-first-release"}
    for folder in others:
        folder.mkdir()
    with job_folder(work) as own:
        assert set(work.iterdir()) == {left, own, *others}

    process.kill()
    await process.communicate()
    with job_folder(work) as own:
        assert set(work.iterdir()) == {own, *others}


def test_a_local_run_names_the_full_disk(tmp_path):
    command = [*on_small_disk(tmp_path, 2), OPWARDEN, "run", "--api", "paddle.abs", "--device", "cpu"]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (2, "")
    assert f"through this machine's fault and not the code's. The disk of {tmp_path} is full" in done.stderr
    assert "Traceback" not in done.stderr
