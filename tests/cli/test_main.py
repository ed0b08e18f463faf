import logging
from types import SimpleNamespace

from mmtocnn.cli.main import run_tool


def test_a_librarys_warning_is_printed_once_and_without_escape_codes(capsys):
    warn = logging.getLogger("mmtocnn.formats").warning
    command = SimpleNamespace(add_arguments=id, run=lambda _: warn("%s: left out", "\x1b[2J.txt"))
    assert (run_tool(command, []), run_tool(command, [])) == (0, 0)
    assert capsys.readouterr().err == "\\x1b[2J.txt: left out\n" * 2
