"""A bot that is only the runner protocol, for tests of the real `opwarden runner` as a process."""

import asyncio
import io
import os
import sys
import tarfile
import textwrap
import time
import zipfile
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from domain.jobs.job import Job, Subject
from domain.jobs.kinds import BuildProfile, Side, Suite
from domain.jobs.plan import Plan
from domain.results.codec import read_stages
from runners import protocol
from tests.support.programs import required

TOKEN, OTHER_SECRET = "runner-secret-4f1c", "other-secret-77d0"
OPWARDEN = Path(sys.executable).with_name("opwarden")
_PASSED_ON = ("PATH", "PYTHONPATH", "XDG_CACHE_HOME")


class ProtocolBot:
    def __init__(self, folder):
        self.folder = folder
        self.jobs, self.results, self.offers = asyncio.Queue(), asyncio.Queue(), asyncio.Queue()
        self.files, self.sources = {}, {}
        self.departures = []
        self.is_cancelled = False
        self.serves_sources = True
        self.version = protocol.VERSION
        self.port = 0

    async def start(self):
        app = web.Application(client_max_size=protocol.MAX_RESULT_BYTES)
        app.router.add_post(protocol.LEASE_ROUTE, self.lease)
        app.router.add_post(protocol.HEARTBEAT_ROUTE, self.heartbeat)
        app.router.add_get(protocol.SOURCE_ROUTE, self.source)
        app.router.add_post(protocol.RESULT_ROUTE, self.result)
        app.router.add_post(protocol.DEPARTURE_ROUTE, self.departure)
        app.router.add_get("/wheels/{name}", self.wheel)
        self.server = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        await self.server.setup()
        await web.TCPSite(self.server, "127.0.0.1", self.port).start()
        self.port = self.server.addresses[0][1]
        self.url = f"http://127.0.0.1:{self.port}"

    def offer(self, head_sha, pull=7, **plan):
        plan = Plan(**{"suite": Suite.ZERO_SIZE, "apis": ["paddle.take"], **plan})
        commits = {Side.BASE: "base", Side.HEAD: head_sha} if pull else {Side.HEAD: head_sha}
        self.job = Job.of(Subject(repository="o/r", pull=pull), plan, commits, [BuildProfile.FULL])
        self.jobs.put_nowait(self.job)

    async def lease(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            raise web.HTTPUnauthorized
        offer = protocol.LeaseRequest.model_validate(await request.json())
        if offer.version != self.version:
            raise web.HTTPConflict
        self.offers.put_nowait(offer)
        lease = protocol.Lease(job_id="1", token="lease", heartbeat_seconds=0.1, job=await self.jobs.get())
        return web.json_response(text=lease.model_dump_json())

    async def heartbeat(self, request):
        protocol.Progress.model_validate(await request.json())
        return web.Response(status=410 if self.is_cancelled else 204)

    async def source(self, request):
        if not self.serves_sources:
            raise web.HTTPServiceUnavailable
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for path, text in self.sources.items():
                member = tarfile.TarInfo(path)
                member.size, member.mtime = len(text), time.time()
                tar.addfile(member, io.BytesIO(text.encode()))
        return web.Response(body=archive.getvalue())

    async def result(self, request):
        assert request.headers[protocol.LEASE_TOKEN_HEADER] == "lease"
        [stage] = read_stages(await request.read(), self.job)
        self.results.put_nowait(stage)
        return web.Response(status=204)

    async def departure(self, request):
        job = protocol.Departure.model_validate(await request.json()).job_id
        self.departures.append((job, request.headers.get(protocol.LEASE_TOKEN_HEADER)))
        return web.Response(status=204)

    async def wheel(self, request):
        path = self.files.get(request.match_info["name"])
        return web.FileResponse(path) if path else web.Response(status=404)

    def publish(self, sha, files):
        self.files[f"7-{sha}.whl"] = self.folder / f"{sha}.whl"
        with zipfile.ZipFile(self.folder / f"{sha}.whl", "w") as wheel:
            for name, text in files.items():
                wheel.writestr(name, text)

    async def start_runner(self, *flags, before=(), **settings):
        """Its `.env` is as a Windows editor saves it."""
        required("bubblewrap", "bwrap")
        wheels = f"{self.url}/wheels/{{pull}}-{{sha}}.whl?signature=hush"
        defaults = {"runner_token": TOKEN, "head_wheel_url": wheels, "base_wheel_url": wheels, "app_id": 1}
        lines = (f"opwarden_{name} = {value}\r\n\r\n" for name, value in (defaults | settings).items())
        (self.folder / ".env").write_text("".join(lines), encoding="utf-8-sig")
        return await asyncio.create_subprocess_exec(
            *before,
            *[OPWARDEN, "runner", "--server", self.url, "--device", "cpu", "--work-dir", "work", *flags],
            cwd=self.folder,
            env={name: os.environ[name] for name in _PASSED_ON if name in os.environ}
            | {"CLOUD_KEY": OTHER_SECRET},
            stderr=asyncio.subprocess.PIPE,
        )

    @asynccontextmanager
    async def runner(self, *flags, **settings):
        process = await self.start_runner(*flags, **settings)
        try:
            yield process
        finally:
            process.terminate()
            log = (await process.communicate())[1].decode()
        assert process.returncode == 0, log
        assert TOKEN not in log
        assert not list((self.folder / "work").iterdir())

    async def run(self, program):
        """The results of a wheel that runs this when it is imported."""
        self.publish(sha := f"head{len(self.files)}", {"paddle/__init__.py": textwrap.dedent(program)})
        self.offer(sha)
        return await self.results.get()


async def until(condition):
    while not (value := condition()):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    return value
