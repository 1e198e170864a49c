"""The `opwarden` command with shorter waits, in the same order of size as the real ones."""

import os
from datetime import timedelta

LEASE_SECONDS = int(os.environ.get("HURRIED_LEASE_SECONDS", 4))
# The longest that the fake GitHub may take over a write: less than SETTLE_SECONDS, and than silence less trust.
SLOW_WRITE_SECONDS = 0.5

if __name__ == "__main__":
    from bot.cli import main
    from handlers.runs import leases
    from services import engine, replica
    from services.github import client, pacing

    replica.BEAT_SECONDS, replica.TRUST_SECONDS, replica.SILENCE_SECONDS = 0.3, 4, 6
    engine.RETRY_SECONDS, engine.POSTPONE_SECONDS = (1,) * 3, (2,) * 72
    engine.TICK_SCHEDULE, client.SETTLE_SECONDS = "*/3 * * * * *", 1
    engine.DRAIN_SECONDS = 8
    pacing.WRITE_GAP_SECONDS, pacing.FIRST_BACKOFF_SECONDS = 0.01, 0.5
    leases.LEASE_TIME = timedelta(seconds=LEASE_SECONDS)
    main()
