"""A wheel, in an environment of its own."""

import re
import string
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path

import aiohttp
from yarl import URL

from domain.results.failure import Failure, FailureKind, StepError
from runners.builds.build import Build
from runners.builds.context import BuildContext
from runners.builds.host import Host
from runners.builds.tools import run_tool
from runners.launcher import Workspace

FIELDS = ("repository", "pull", "sha", "python_tag")
MAX_WHEEL_GIGABYTES = 8
# Object stores answer 403 for a missing object where the bucket cannot be listed.
_NOT_PUBLISHED = (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN)
_VERSION_HEADERS = ("ETag", "Last-Modified", "Content-Length")

# Gives the wheel, and what a sandbox must show for it to be read.
Obtain = Callable[[], Awaitable[tuple[Path, Path]]]


def check_template(template: str) -> str:
    try:
        unknown = [
            name for _, name, _, _ in string.Formatter().parse(template) if name not in (None, *FIELDS)
        ]
    except ValueError as error:
        raise ValueError(f"its braces do not pair up ({error})") from None
    if unknown:
        raise ValueError(f"it has {{{unknown[0]}}}, and the fields are {', '.join(FIELDS)}")
    return template


async def published(location: str, host: Host, context: BuildContext) -> Build:
    """`location` is a URL or a path. The runner itself downloads, since a sandbox has no network."""
    if (url := URL(location)).scheme in ("http", "https"):
        return await _from_url(url, host, context)
    wheel = Path(location.removeprefix("file://")).resolve()  # noqa: ASYNC240
    if not wheel.is_file():
        raise _error("is not published", wheel.name, FailureKind.NOT_PUBLISHED)

    async def obtain() -> tuple[Path, Path]:
        return wheel, wheel

    return await environment(wheel.name, [wheel, wheel.stat().st_mtime_ns], obtain, host, context)


async def _from_url(url: URL, host: Host, context: BuildContext) -> Build:
    # A URL's password and query may be secrets, and this name is posted on the PR.
    name = str(url.with_user(None).with_query(None))
    timeout = aiohttp.ClientTimeout(sock_connect=30, sock_read=120)
    try:
        async with (
            aiohttp.ClientSession(timeout=timeout, trust_env=True) as session,
            session.get(url) as response,
        ):
            if response.status in _NOT_PUBLISHED:
                raise _error(f"is not published (HTTP {response.status})", name, FailureKind.NOT_PUBLISHED)
            if not response.ok:
                raise _error(f"could not be downloaded (HTTP {response.status})", name)

            async def download() -> tuple[Path, Path]:
                wheel = context.launcher.workspace("download").home / "paddle.whl"
                with wheel.open("wb") as file:
                    async for chunk in response.content.iter_any():
                        file.write(chunk)
                        if file.tell() > MAX_WHEEL_GIGABYTES * 2**30:
                            raise _error(f"is larger than {MAX_WHEEL_GIGABYTES} GB", name)
                return wheel, wheel

            version = [str(url), *map(response.headers.get, _VERSION_HEADERS)]
            return await environment(name, version, download, host, context)
    except (aiohttp.ClientError, TimeoutError) as error:
        raise _error(f"could not be downloaded ({type(error).__name__})", name) from error


async def environment(name: str, version: object, obtain: Obtain, host: Host, context: BuildContext) -> Build:
    """`obtain` is called only if the cache lacks this version."""
    packages = "lib/python{}.{}/site-packages".format(*host.version)

    async def install(workspace: Workspace) -> None:
        """Unpacking is all there is to installing a wheel with no index and no dependencies."""
        wheel, readable = await obtain()
        workspace = workspace.reading(*host.readable, readable)
        for command in (["venv", "--without-pip", "."], ["zipfile", "--extract", str(wheel), packages]):
            if await run_tool(workspace, [host.python, "-I", "-m", *command]):
                raise _error("could not be installed", f"{name}: {workspace.last_line()}")
        _require_same_python(workspace.home / packages, host)
        _supply_dependencies(workspace.home / packages, host, name)
        # Jobs cannot write here, and would compile all of Paddle's modules at each import.
        await run_tool(workspace, [host.python, "-I", "-m", "compileall", "-qq", "-j0", packages])

    folder = await context.cached([version, host.model_dump()], install)
    package = _root(folder / packages, name) / "paddle"
    return Build(folder / "bin/python", name, package=package, readable=(folder, *host.readable))


def _error(problem: str, detail: str, kind: FailureKind = FailureKind.BAD_WHEEL) -> StepError:
    return StepError(Failure(f"The wheel {problem}: {detail}", kind, detail))


def _require_same_python(packages: Path, host: Host) -> None:
    """Its import would fail as if the PR had broken it."""
    texts = (path.read_text(errors="replace") for path in packages.glob("*.dist-info/WHEEL"))
    tags = [tag for text in texts for tag in re.findall(r"^Tag: (cp\d+)-cp", text, re.MULTILINE)]
    if tags and host.python_tag not in tags:
        problem = f"is for another Python than {host.python}. Name one in OPWARDEN_WHEEL_PYTHONS"
        raise _error(problem, tags[0], FailureKind.OTHER_PYTHON)


def _root(packages: Path, name: str) -> Path:
    for root in (packages, *packages.glob("*.data/*lib")):
        if (root / "paddle/__init__.py").is_file():
            return root
    # The host's own Paddle would be imported, and its results shown as the PR's.
    raise _error("has no paddle package", name)


def _supply_dependencies(packages: Path, host: Host, name: str) -> None:
    root = _root(packages, name)
    folders = (root.relative_to(packages), *host.site_packages)
    (packages / "opwarden.pth").write_text("".join(f"{path}\n" for path in folders))
    # A GPU build looks for NVIDIA's libraries beside itself.
    nvidia = next((path / "nvidia" for path in host.site_packages if (path / "nvidia").is_dir()), None)
    if nvidia and not (root / "nvidia").exists():
        (root / "nvidia").symlink_to(nvidia)
