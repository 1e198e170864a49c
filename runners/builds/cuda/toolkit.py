"""Finds the CUDA compiler and its headers."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from domain.common.environment import EnvironmentSettings
from domain.results.failure import Failure, FailureKind, StepError

INSTALL_CUDA = (
    "In opwarden's clone, run `./install-cuda.sh VENV/cuda`, where VENV holds opwarden (`make cuda` does that for "
    ".venv). Or name a toolkit in OPWARDEN_CUDA_HOME."
)
BESIDE_OPWARDEN = Path(sys.prefix, "cuda")  # Where `make cuda` puts it.
SOURCES = Path(__file__).with_name("include")  # Our own.
CUDA_DEFINES = ("-DPADDLE_WITH_CUDA", "-DEIGEN_USE_GPU")
NVCC_FLAGS = ("--expt-relaxed-constexpr", "--expt-extended-lambda")  # As in Paddle's own build.

# Paddle's GPU context includes these, and so does every kernel.
_NEEDED_HEADERS = (
    *("cuda_runtime.h", "cub/cub.cuh", "thrust/complex.h", "cublas_v2.h"),
    *("cudnn.h", "curand.h", "cusolverDn.h", "cusparse.h"),
)
_CLANGS = ("clang++-19", "clang++-20", "clang++-21")


class CudaSettings(EnvironmentSettings):
    cuda_home: Path | None = None
    cuda_check: bool = True


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: str  # Such as 12.6.85.
    includes: tuple[Path, ...]
    libraries: tuple[Path, ...]  # Folders.
    clang: Path | None  # It shows what width an index has, which nvcc keeps to itself.

    @property
    def home(self) -> Path:
        return self.nvcc.parents[1]

    @property
    def readable(self) -> tuple[Path, ...]:
        clang = [self.clang.parents[1]] if self.clang else []
        return SOURCES, self.home, *self.includes, *self.libraries, *clang

    @property
    def missing_headers(self) -> list[str]:
        folders = (*self.includes, Path("/usr/include"))
        return [name for name in _NEEDED_HEADERS if not any((each / name).is_file() for each in folders)]


def find_toolkit(paddle: Path | None = None) -> Toolkit:
    """A GPU wheel may bring headers that the toolkit lacks. Raises `StepError`, which says what is missing."""
    beside_wheel = sorted((paddle.parent / "nvidia").resolve().glob("*/include")) if paddle else []
    toolkit = _toolkit(_nvcc(CudaSettings.load().cuda_home), tuple(beside_wheel))
    if missing := toolkit.missing_headers:
        raise _lacking(f"The CUDA toolkit in {toolkit.home} lacks {', '.join(missing)}.")
    return toolkit


def _nvcc(home: Path | None) -> str:
    if home:
        if found := shutil.which(home.expanduser() / "bin/nvcc"):
            return found
        raise _lacking(f"OPWARDEN_CUDA_HOME is {home}, which has no bin/nvcc.")
    if found := shutil.which(BESIDE_OPWARDEN / "bin/nvcc") or shutil.which("nvcc"):
        return found
    raise _lacking("nvcc, the CUDA compiler, is not installed.")


@cache
def _toolkit(program: str, more_includes: tuple[Path, ...]) -> Toolkit:
    """nvcc says where its parts are, which holds for a wrapper script and for each release's layout."""
    plan = subprocess.run([program, "--dryrun", "-E", "-x", "cu", "-"], capture_output=True, text=True).stderr
    variables = dict(re.findall(r"^#\$ (\w+)=(.*)", plan, re.MULTILINE))
    version = re.findall(r"-D__CUDACC_VER_(?:MAJOR|MINOR|BUILD)__=(\d+)", plan)[:3]
    if "_HERE_" not in variables or not version:
        raise _lacking(f"{program} does not work: {plan.strip().rpartition(chr(10))[2]}")
    nvcc = Path(variables["_HERE_"], "nvcc").resolve()
    home = nvcc.parents[1]
    includes = _folders(variables.get("INCLUDES", ""), variables.get("SYSTEM_INCLUDES", ""))
    includes += more_includes
    if home != Path("/usr"):  # conda keeps cuDNN's headers apart. The wheel's own suit it better.
        includes.append((home / "include").resolve())
    clangs = (shutil.which(home / "clang/bin" / name) or shutil.which(name) for name in _CLANGS)
    clang = next(filter(None, clangs), None)
    return Toolkit(
        nvcc,
        ".".join(version),
        tuple(dict.fromkeys(includes)),
        tuple(_folders(variables.get("LIBRARIES", ""))),
        Path(clang).resolve() if clang else None,
    )


def _folders(*options: str) -> list[Path]:
    words = (re.sub("^-[IL]", "", word) for each in options for word in shlex.split(each))
    return [Path(word).resolve() for word in words if word.startswith("/")]


def _lacking(problem: str) -> StepError:
    return StepError(Failure(problem, FailureKind.NO_CUDA_TOOLKIT))
