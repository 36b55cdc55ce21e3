"""Tasks that go wrong, where a worker process can import them."""

import os
import signal

from jitpredict.errors import JitError


def die_if(doomed, result=None):
    if doomed:
        os.kill(os.getpid(), signal.SIGKILL)
    return result


def die_once(marker, result):
    try:
        os.mkdir(marker)
    except FileExistsError:
        return result
    return die_if(True)


def fail():
    raise JitError("a cause; a remedy")
