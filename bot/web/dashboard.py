"""The dashboard's pages. They only read, and never call GitHub."""

import asyncio
import json
from dataclasses import dataclass, field, replace
from typing import Any

from aiohttp import web

from bot.web.access import Access
from bot.web.pages import language_for, page
from bot.web.queue_choice import Choice
from domain.common.wording import Language
from domain.results.cases import CaseResult
from domain.results.observations import RunResult
from domain.results.sweeps import shared_causes
from handlers import sweep_report
from handlers.context import Bot, config_problems, effective_config, halting_problem
from handlers.evidence import run_section
from handlers.fix_report import fix_outcome
from handlers.markdown import paragraphs
from handlers.reviewing import review_run
from handlers.runs.leases import LEASE_TIME
from handlers.runs.waiting import read_fleet
from handlers.summary.findings import findings_section, gaps_section
from handlers.turns.standing import HEADINGS
from services.database import overview, pulls, runner_tokens, standings, sweeps
from services.database.tables import FindingState, JobState, RepositoryRow

PULLS_A_PAGE = 50
RECENT_RUNS = 20
RECENT_SWEEPS = 60
REPORT_BYTES = 200_000

_NUMBER = "[0-9]{1,9}"  # What fits a column of either database.


@dataclass(frozen=True)
class Dashboard:
    bot: Bot
    access: Access
    github_web_url: str
    has_open_run_pages: bool
    # Strangers can ask for a run's page, and must not take every thread from the webhooks.
    _rendering_run: asyncio.Lock = field(default_factory=asyncio.Lock)

    def routes(self) -> list[web.RouteDef]:
        closed = {
            "/": self.pulls,
            rf"/pulls/{{owner:[\w.-]+}}/{{name:[\w.-]+}}/{{number:{_NUMBER}}}": self.pull,
            "/queue": self.queue,
            "/runners": self.runners,
            "/sweeps": self.sweeps,
            f"/sweeps/{{id:{_NUMBER}}}": self.sweep,
            f"/sweeps/{{id:{_NUMBER}}}/tasks.md": self.sweep_tasks,
        }
        return [
            *(web.get(path, self.access.guarded(handler)) for path, handler in closed.items()),
            web.get(f"/runs/{{id:{_NUMBER}}}", self.run),
        ]

    async def pulls(self, request: web.Request) -> web.Response:
        database = self.bot.database
        installed = await pulls.installed_repositories(database)
        repositories = [row.name for row in installed]
        campaigns = await overview.campaigns(database)
        choice = Choice.of(request.query, repositories, campaigns)
        listed = await overview.listed_pulls(database, choice.filter, choice.skip, PULLS_A_PAGE + 1)
        return await self._page(
            request,
            "pulls.html",
            repositories=repositories,
            mistakes=[
                (row.name, problem, halting_problem(row) is not None)
                for row in installed
                for problem in config_problems(row)[:1]
            ],
            campaigns=campaigns,
            choice=choice,
            counts=await overview.count_by_turn(database, replace(choice.filter, turns=())),
            listed=listed[:PULLS_A_PAGE],
            has_more=len(listed) > PULLS_A_PAGE,
            page_size=PULLS_A_PAGE,
        )

    async def pull(self, request: web.Request) -> web.Response:
        name, number = "{owner}/{name}".format_map(request.match_info), int(request.match_info["number"])
        if not (found := await overview.find_pull(self.bot.database, name, number)):
            return await self._missing(request, "pull")
        repository, pull = found
        history = await pulls.history(self.bot.database, pull.id)
        return await self._page(
            request,
            "pull.html",
            repository=repository,
            pull=pull,
            standing=await standings.of_pull(self.bot.database, pull.id),
            head=next((commit for commit in history.commits if commit.sha == pull.head_sha), None),
            fleet=await read_fleet(self.bot),
            findings=sorted(history.findings, key=lambda row: (row.state is not FindingState.OPEN, row.path)),
            dismissals=history.dismissals,
            runs=[overview.ListedJob(repository, pull, row) for row in reversed(history.jobs)],
        )

    async def queue(self, request: web.Request) -> web.Response:
        return await self._page(
            request,
            "queue.html",
            live=await overview.live_jobs(self.bot.database),
            ended=await overview.ended_jobs(self.bot.database, RECENT_RUNS),
            fleet=await read_fleet(self.bot),
            backlog=await self.bot.engine.backlog(),
        )

    async def runners(self, request: web.Request) -> web.Response:
        database = self.bot.database
        return await self._page(
            request,
            "runners.html",
            seen={row.name: row for row in await overview.runners(database)},
            tokens={row.name: row for row in await runner_tokens.every(database)},
            fleet=await read_fleet(self.bot),
            online_since=self.bot.now() - LEASE_TIME,
        )

    async def sweeps(self, request: web.Request) -> web.Response:
        return await self._page(
            request, "sweeps.html", listed=await sweeps.recent(self.bot.database, RECENT_SWEEPS)
        )

    async def sweep(self, request: web.Request) -> web.Response:
        if not (found := await sweeps.find(self.bot.database, int(request.match_info["id"]))):
            return await self._missing(request, "sweep")
        repository, sweep = found
        parts, fleet = await sweeps.parts_of(self.bot.database, sweep.id), await read_fleet(self.bot)
        return await self._page(
            request,
            "sweep.html",
            repository=repository,
            sweep=sweep,
            jobs=parts,
            wait=next((fleet.wait_of(row) for row in parts if row.state is JobState.QUEUED), None),
            totals=sweep_report.totals,
            described=sweep_report.described,
            causes=lambda result: sorted(shared_causes(result.apis), key=lambda each: not each.is_new),
        )

    async def sweep_tasks(self, request: web.Request) -> web.Response:
        found = await sweeps.find(self.bot.database, int(request.match_info["id"]))
        if not (result := found and found[1].result):
            return await self._missing(request, "sweep")
        text = await asyncio.to_thread(sweep_report.sweep_markdown, result, language_for(request))
        return web.Response(
            text=text, headers={"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
        )

    async def run(self, request: web.Request) -> web.Response:
        id = int(request.match_info["id"])
        repository = await overview.repository_of_job(self.bot.database, id)
        if not await self.access.admits(request) and not (repository and self._is_open_to_all(repository)):
            return self.access.challenge(request)
        if not repository:
            return await self._missing(request, "run")
        language = language_for(request)
        async with self._rendering_run:
            return await self._page(
                request,
                "run.html",
                run=await overview.job(self.bot.database, id),
                fleet=await read_fleet(self.bot),
                report=lambda row: (
                    fix_outcome(row.result, language) if row.job.is_fix else _report(row.result, language)
                ),
                worst_first=lambda cases: sorted(cases, key=_rank),
            )

    def _is_open_to_all(self, repository: RepositoryRow) -> bool:
        """Of a repository that has removed the App, the bot would not hear that it has turned private."""
        is_public = repository.is_installed and not repository.is_private
        return self.has_open_run_pages and is_public and not _is_shadowed(repository)

    async def _missing(self, request: web.Request, thing: str) -> web.Response:
        return await self._page(request, "notice.html", status=404, notice=f"no-such-{thing}")

    async def _page(self, request: web.Request, template: str, **values: Any) -> web.Response:
        usual: dict[str, Any] = {
            "is_signed_in": await self.access.admits(request),
            "now": self.bot.now(),
            "github": self.github_web_url,
            "headings": HEADINGS,
            "reasons_of": lambda standing: json.loads(standing.reasons_json)[language_for(request)],
            "is_shadowed": _is_shadowed,
            "conclusion_of": lambda result: review_run(result).conclusion,
        }
        return await asyncio.to_thread(page, request, template, **usual | values)


def _report(result: RunResult, language: Language) -> str:
    review = review_run(result)
    return paragraphs(
        findings_section(review.findings, language),
        gaps_section(review.gaps, language),
        run_section(result, language, REPORT_BYTES),
    )


def _is_shadowed(repository: RepositoryRow) -> bool:
    return effective_config(repository.config_text, repository.sound_config_text)[0].shadow


def _rank(case: CaseResult) -> tuple[bool, bool]:
    return not case.is_failing, case.is_passing
