"""The questions that the bot asks of a change. They run in another process, and see no database or GitHub."""
