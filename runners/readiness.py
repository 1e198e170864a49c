"""Whether this machine can be a runner, and how to mend what it lacks."""

import asyncio
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from domain.common.errors import UserError
from runners.builds.cache import Cache
from runners.builds.cuda.probe import probe
from runners.builds.cuda.target import wheel_cuda
from runners.builds.cuda.toolkit import INSTALL_CUDA, Toolkit, find_toolkit
from runners.builds.host import Host
from runners.builds.overlay.toolchain import extra_headers, program
from runners.devices import Device, choose_device
from runners.launcher import Launcher, job_folder
from runners.settings import RunnerSettings

SANDBOX_REMEDY = "Install bubblewrap and util-linux, and let this user make namespaces (docs/runners.md)."
COVERED_PROC_REMEDY = (
    "Something is mounted over part of /proc, as NVIDIA's container runtime does, and Linux then makes a new /proc "
    "only beside a whole one. Start the container with --volume /proc:/spare/proc. No job sees that folder."
)


@dataclass(frozen=True)
class CheckResult:
    name: str
    is_ok: bool
    detail: str
    remedy: str = ""  # Beside `is_ok`, it is advice.


def check_runner(settings: RunnerSettings | None = None) -> list[CheckResult]:
    settings = settings or RunnerSettings.load()
    overlay_remedy = "Or set OPWARDEN_OVERLAY=false, to run full builds only."
    return [
        _checked("paddle", partial(_paddle, settings), "Name another interpreter in OPWARDEN_PYTHON."),
        _checked("device", partial(_device, settings), "Name another device in OPWARDEN_DEVICE."),
        _check_sandbox(settings),
        _checked("compiler", partial(_compiler, settings), overlay_remedy),
    ]


def require_folders(settings: RunnerSettings) -> str:
    """Raises `MachineError` unless a job would have its work folder and its cache, with room in both."""
    with job_folder(settings.work_dir), Cache(settings):
        return "the work folder and the cache have room"


def check_folders(settings: RunnerSettings) -> CheckResult:
    """Not a condition of starting: a runner with a full disk waits for room."""
    return _checked(
        "disk",
        partial(require_folders, settings),
        "Make room, or move OPWARDEN_WORK_DIR and OPWARDEN_CACHE_DIR.",
    )


def check_cuda(settings: RunnerSettings) -> list[CheckResult]:
    """A machine with a GPU must be able to use it. One without can do its other work with no toolkit."""
    try:
        device, paddle = choose_device(settings.device), Host.of(settings.python).paddle
    except UserError:  # Other checks say so.
        device, paddle = Device(), None
    try:
        toolkit = find_toolkit(paddle)
    except UserError as error:
        return [CheckResult("cuda", not device.is_gpu, f"{error} No .cu file can be compiled.", INSTALL_CUDA)]
    checks = [_check_toolkit(toolkit, paddle)]
    if device.is_gpu:
        remedy = "Check that the driver is as new as the toolkit, and that this user can open /dev/nvidia*."
        checks.append(_checked("gpu", partial(probe, toolkit, device, settings.make_sandbox()), remedy))
    return checks


def _check_toolkit(toolkit: Toolkit, paddle: Path | None) -> CheckResult:
    detail = f"nvcc {toolkit.version} in {toolkit.home}"
    of_wheel = wheel_cuda(paddle) if paddle else None
    if of_wheel and of_wheel.partition(".")[0] != toolkit.version.partition(".")[0]:
        remedy = (
            f"Paddle was built with CUDA {of_wheel}. Name a toolkit of that release in OPWARDEN_CUDA_HOME."
        )
        return CheckResult("cuda", True, detail, remedy)
    if toolkit.clang is None:
        return CheckResult("cuda", True, f"{detail}. Without clang 19, no index is checked.", INSTALL_CUDA)
    return CheckResult("cuda", True, f"{detail}, and {toolkit.clang.name}")


def _check_sandbox(settings: RunnerSettings) -> CheckResult:
    check = _checked("sandbox", partial(_sandbox, settings), SANDBOX_REMEDY)
    return replace(check, remedy=COVERED_PROC_REMEDY) if "Can't mount proc" in check.detail else check


def _checked(name: str, check: Callable[[], str], remedy: str) -> CheckResult:
    try:
        return CheckResult(name, True, check())
    except UserError as error:
        return CheckResult(name, False, str(error), remedy)


def _paddle(settings: RunnerSettings) -> str:
    host, *_ = map(Host.of, [settings.python, *settings.other_pythons])
    if host.paddle is None and not (settings.has_full_build or settings.base_wheel_url):
        raise UserError(f"{host.python} has no Paddle, and no wheel is set. Install paddlepaddle there.")
    return str(host.paddle or f"none in {host.python}, so only wheels run")


def _device(settings: RunnerSettings) -> str:
    device = choose_device(settings.device)
    return f"{device.name}, {device.free_bytes() / 2**30:.0f} GiB free"


def _sandbox(settings: RunnerSettings) -> str:
    if (sandbox := settings.make_sandbox()) is None:
        return "none, as OPWARDEN_SANDBOX asks: a PR's code can read the runner's token"
    with tempfile.TemporaryDirectory(prefix="opwarden-") as folder:
        workspace = Launcher(Path(folder), Device(), sandbox).workspace("probe")
        try:
            if asyncio.run(workspace.run(["true"])):
                raise UserError(f"bubblewrap cannot make a sandbox here: {workspace.last_line()}")
        except FileNotFoundError:
            raise UserError("bubblewrap is not installed, so there is no sandbox.") from None
    return "bubblewrap works"


def _compiler(settings: RunnerSettings) -> str:
    if not settings.overlay:
        return "not needed without overlays"
    extra_headers()
    return ", ".join(str(program(name)) for name in ("g++", "gcov"))
