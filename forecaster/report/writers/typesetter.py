"""Every call of Typst. Run as a program, this makes the one call that it is sent."""

import os
import pickle
import subprocess
import sys
from functools import cache
from typing import Any

from forecaster import lazy
from forecaster.report.matplotlib_charts import FONTS

# Typst's threads do not survive a fork, and a forked process would wait for them for ever.
_FIRST_PROCESS = os.getpid()


class TypesettingError(Exception):
    """Typst refused the document."""


def typeset(setup: dict[str, Any], method: str, **options: Any) -> Any:
    """Call a method of a new `typst.Compiler(**setup)`, as one compiles files in memory once."""
    if os.getpid() == _FIRST_PROCESS:
        result = _call(setup, method, options)
    else:
        command = [sys.executable, "-P", "-m", __name__]
        same_modules = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        request = pickle.dumps((setup, method, options))
        result = pickle.loads(subprocess.check_output(command, input=request, env=same_modules))
    if isinstance(result, tuple):
        raise TypesettingError(*result)
    return result


def forget() -> None:
    """Empty Typst's cache. It has no call for that, but drops what ten compilations did not use."""
    for _ in range(11):
        _call({"input": b""}, "compile", {"format": "svg"})


@cache
def _fonts() -> lazy.typst.Fonts:
    """Return our fonts and, for scripts that they lack, the machine's own."""
    return lazy.typst.Fonts(font_paths=[FONTS])


def _call(setup: dict[str, Any], method: str, options: dict[str, Any]) -> Any:
    """Return the method's result, or Typst's complaint in a tuple."""
    try:
        return getattr(lazy.typst.Compiler(**setup, font_paths=_fonts()), method)(**options)
    except lazy.typst.TypstError as error:
        return (error.message,)


if __name__ == "__main__":
    pickle.dump(_call(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
