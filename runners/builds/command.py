"""A wheel from the operator's own build command."""

from pathlib import Path

from domain.results.failure import Failure, FailureKind, StepError
from runners.builds.build import Build
from runners.builds.context import BuildContext
from runners.builds.host import Host
from runners.builds.tools import run_tool
from runners.builds.wheel import environment


async def built(command: str, side: str, sha: str, host: Host, context: BuildContext) -> Build:
    """The command runs in a copy of that commit's tree, and leaves a wheel in `$OUT`."""

    async def build() -> tuple[Path, Path]:
        workspace = context.launcher.workspace(f"{side}-build").reading(*host.readable)
        await context.sources.copy(side, workspace.home / "source", is_whole=True)
        (out := workspace.home / "out").mkdir()
        variables = {"OUT": str(out), "PYTHON": str(host.python)}
        status = await run_tool(workspace, ["/bin/sh", "-ec", command], variables, workspace.home / "source")
        if status or not (wheels := sorted(out.glob("*.whl"))):
            cause = f"failed: {workspace.last_line()}" if status else "left no wheel in $OUT."
            text, detail = f"The build of {side} {cause}", workspace.last_line() or "$OUT"
            raise StepError(Failure(text, FailureKind.BUILD_FAILED, detail, log=workspace.output()))
        return wheels[0], workspace.home

    return await environment(f"a build of {sha[:10]}", [command, sha], build, host, context)
