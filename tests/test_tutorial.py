"""Follows docs/tutorial.md from top to bottom."""

import re
from pathlib import Path

from harness import ENV, PROJECT, UDOPC, execute

BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:[^$].*\n)*)", re.MULTILINE)


def test_the_tutorial_prints_what_it_shows(app):
    """A block is a session, or a file that its opening fence names."""
    env = {"PATH": f"{Path(UDOPC).parent}:{ENV['PATH']}"}
    commands = 0
    for language, file, text in BLOCK.findall((PROJECT / "docs/tutorial.md").read_text()):
        if language != "console":
            assert file, f"this block names no file:\n{text}"
            app.write(file, text)
            continue
        for command, shown in COMMAND.findall(text):
            done = execute(["sh", "-c", command], app.folder, env=env)
            assert (done.returncode, done.stdout) == (0, shown), f"{command}\n{done.stderr}"
            assert "warning" not in done.stderr
            commands += 1
    assert commands > 0
