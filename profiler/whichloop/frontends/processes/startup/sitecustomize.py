"""Python runs this as it starts, in the subprocesses of `whichloop run --subprocesses`.

It may be any Python, and need not have whichloop.
"""

import os
import sys


def _start() -> None:
    here, me = os.path.dirname(__file__), sys.modules.pop(__name__)
    sys.path[:] = [each for each in sys.path if each != here]
    try:
        __import__(__name__)  # the one that this file hides
    except ImportError as error:
        sys.modules[__name__] = me
        if error.name != __name__:
            raise
    if "WHICHLOOP_RUN" in os.environ:
        try:
            from whichloop.model.imports import call, own_imports

            call("whichloop.frontends.processes.subprocesses", "join_from_environment")
            # The program's folder is not in sys.path yet. For -c and -m this is the working one.
            own_imports.give_way(os.path.dirname(os.path.realpath(sys.argv[0] or "-")))
        except Exception:  # the main process notes the time that was not seen
            pass


_start()
