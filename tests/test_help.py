"""--help, --version, and the completion that reads them."""

import re
from pathlib import Path

import pytest
from harness import PROJECT, UDOPC, execute

BIN = Path(UDOPC).parent
COMMANDS = ["", "check", "verify", "explain", "profile", "list", "probe", "new"]


@pytest.mark.parametrize(
    "command", [*(f"udopc {name}" for name in COMMANDS), "udop-editor", "udop-cc", "udop-cltrace"]
)
def test_each_command_has_examples_and_a_version(tmp_path, command):
    program, *words = command.split()
    if not (BIN / program).exists():
        pytest.skip(f"{program} is not built")
    usage, version = (execute([BIN / program, *words, flag], tmp_path) for flag in ("--help", "--version"))
    assert usage.returncode == version.returncode == 0
    assert f"Examples:\n  {command.strip()} " in usage.stdout
    assert re.match(rf"{program} \d+\.\d+\.\d+", version.stdout)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("chek graph.json", 2, "did you mean udopc check?"),
        ("help", 2, "did you mean udopc --help?"),
        ("--bogus", 2, "unknown option --bogus"),
        ("probe >/dev/full", 1, "cannot write to standard output: No space left"),
        ("list --json >/dev/full", 1, "cannot write to standard output: No space left"),
    ],
)
def test_a_slip_is_named(tmp_path, line, status, message):
    done = execute(["sh", "-c", f'"$0" {line}', UDOPC], tmp_path)
    assert done.returncode == status and message in done.stderr


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pro", ["profile", "probe", "project.json"]),
        ("graph.json --pl", ["--plan-only"]),
        ("graph.json --scheduler ", ["auto", "greedy"]),
        ("verify graph.json --t", ["--tokens", "--timeout"]),
        ("new ", ["project", "kernel", "udop"]),
        ("new project heat -l f", ["fortran"]),
        ("check --hw ", []),  # So bash offers files.
    ],
)
def test_bash_completes(tmp_path, line, offered):
    (tmp_path / "project.json").touch()
    script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _udop; echo "${COMPREPLY[@]}"'
    words = [PROJECT / "packaging/completion.bash", UDOPC, *line.split(" ")]
    assert execute(["bash", "-c", script, *words], tmp_path).stdout.split() == offered
