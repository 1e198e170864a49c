"""Draws the README's pictures from what opwarden really writes. Run it with `make pictures`.

The comments are those that the bot posted in tests/service/test_end_to_end.py, which keeps `comment.*.md` current.
The terminal's commands are run here, on the demo's tree without its PR.
"""

import io
import os
import subprocess
import sys
import tempfile
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from PIL import Image

from bot.demo.multi_dot import API
from domain.changes.example import commit_history
from tests.support import multi_dot_pull
from tests.support.browser import tab

HERE = Path(__file__).parent
# Each with the status that it must end with, or the picture would show a failure of ours.
COMMANDS = {
    f"opwarden sweep --api {API}{{lang}} | head -n 2": 1,
    f"opwarden fix --api {API} --write{{lang}} | tail -n 6": 0,
    "opwarden run --build overlay{lang} | tail -n 1": 0,
}
STYLE = """
body { margin: 0; font: 14px/1.55 "Liberation Sans", "Noto Sans CJK SC", sans-serif; color: #22272e }
main { overflow: hidden; background: #fff; border: 1px solid #c5ccd3 }
code, pre { font: 12.5px/1.5 "DejaVu Sans Mono", "Noto Sans Mono CJK SC", monospace }
pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere }
.comment > p:first-child { margin: 0; padding: 6px 14px; background: #eef1f4 }
.comment > pre { padding: 6px 14px; background: #e4f6e8 }
.comment > p, details { margin: 10px 14px }
.comment > p:not(:first-child) code { padding: 1px 3px; background: #eef1f4 }
sub { color: #66707a; vertical-align: baseline }
.terminal { padding: 12px 14px; background: #1c2128; color: #d5dbe2; border: 0 }
.terminal b { color: #7fd88f }
"""


def comment(language):
    body = MarkdownIt().render((HERE / f"comment.{language}.md").read_text())
    return f'<main class="comment">{body}</main>'


def terminal(language):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    shown = []
    with tempfile.TemporaryDirectory() as clone:
        commit_history(Path(clone), multi_dot_pull.demo().trees()[0])
        for template, status in COMMANDS.items():
            command = template.format(lang=" --lang zh" if language == "zh" else "")
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=clone,
                env=environment,
                capture_output=True,
                text=True,
            )
            if done.returncode != status:
                sys.exit(f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
            shown.append(f"<b>$ {escape(command)}</b>\n{escape(done.stdout)}")
    screen = "\n".join(shown)
    return f'<main class="terminal"><pre>{screen}</pre></main>'


def draw(html, language, file):
    with tab(viewport={"width": 840, "height": 200}, device_scale_factor=2) as page:
        page.set_content(f'<html lang="{language}"><style>{STYLE}</style>{html}')
        picture = Image.open(io.BytesIO(page.locator("main").screenshot()))
    picture.convert("RGB").quantize(32, Image.Quantize.MAXCOVERAGE).save(file, optimize=True)


if __name__ == "__main__":
    for language in ("en", "zh"):
        for subject in (comment, terminal):
            draw(subject(language), language, HERE / f"{subject.__name__}.{language}.png")
