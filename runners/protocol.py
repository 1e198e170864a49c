"""The HTTP protocol between a runner and the bot. The runner dials out; the bot never calls it.

Every request carries `Authorization: Bearer <runner token>`, and gets 401 without it.
Requests about a job also carry its lease token, and get 410 once the job is cancelled, finished or
offered to another runner. Errors have a JSON body with one key, `error`.
"""

import json

from pydantic import BaseModel

from domain.jobs.first_release import has_first_form, in_first_form
from domain.jobs.job import Job
from domain.jobs.kinds import CPU, BuildProfile

VERSION = 2
FIRST_VERSION = 1

# POST a LeaseRequest. Waits for work: 200 with a Lease, 204 with none, 409 for an unknown protocol version.
LEASE_ROUTE = "/api/runner/leases"
# POST the job's Progress: 204.
HEARTBEAT_ROUTE = "/api/runner/jobs/{job_id}/heartbeat"
# GET a tar archive of the job's paths at `base` or `head`, or with `?whole`, of that whole tree.
SOURCE_ROUTE = "/api/runner/jobs/{job_id}/source/{side}"
# POST the stages, as `domain.results.codec` writes them: 204. A failure with a `trouble` gives the job back.
RESULT_ROUTE = "/api/runner/jobs/{job_id}/result"
# POST a Departure, on being told to stop: 204. Its job is offered again at once, and not when its lease ends.
DEPARTURE_ROUTE = "/api/runner/departures"

LEASE_TOKEN_HEADER = "X-Opwarden-Lease"
MAX_RESULT_BYTES = 8 * 2**20


class LeaseRequest(BaseModel):
    version: int = FIRST_VERSION
    name: str
    device: str  # "cpu", or the GPU's name.
    memory_bytes: int  # Of that device.
    wait_seconds: float = 25
    builds: tuple[str, ...] = (BuildProfile.INSTALLED, BuildProfile.OVERLAY)  # The profiles that it can make.
    has_full_build: bool = False  # How version 1 offers the profile `full`.
    trouble: str = ""  # Why it can take no job for now, such as a full disk.

    def can_run(self, job: Job) -> bool:
        return bool(self.builds_of(job))

    def builds_of(self, job: Job) -> list[BuildProfile]:
        if self.trouble or (self.version == FIRST_VERSION and not has_first_form(job)):
            return []
        offered = [*self.builds, BuildProfile.FULL] if self.has_full_build else self.builds
        return [each for each in job.builds_for(self.device != CPU, self.memory_bytes) if each in offered]


class Lease(BaseModel):
    job_id: str
    token: str
    heartbeat_seconds: float
    job: Job

    def json_for(self, version: int) -> str:
        if version == FIRST_VERSION:
            return json.dumps({**self.model_dump(exclude={"job"}), "job": in_first_form(self.job)})
        return self.model_dump_json()


class Departure(BaseModel):
    name: str
    job_id: str | None = None  # With the lease's token in its header.


class Progress(BaseModel):
    """Cases and test classes, counted once for each side. The total is 0 until they are chosen."""

    done: int = 0
    total: int = 0
