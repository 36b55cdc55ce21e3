import os
import select
import subprocess
import sys
from contextlib import closing

import pytest

from jitpredict.parallel.workers import Workers

PARENT = """
import sys
from jitpredict.parallel.workers import Workers

work = f"import re; held = open({sys.argv[1]!r}, 'wb', 0); held.write(b'x'); re.match('(a+)+b', 'a' * 30)"
Workers(1).submit(exec, work + "; import time; time.sleep(60)")()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a named pipe")
def test_a_busy_worker_ends_with_its_parent(tmp_path):
    os.mkfifo(path := tmp_path / "held")
    command, env = [sys.executable, "-c", PARENT, str(path)], os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, env=env) as parent, open(path, "rb", 0) as held:
        assert held.read(1) == b"x"
        parent.terminate()
        assert select.select([held], [], [], 30)[0] and held.read(1) == b""


CYCLES = """
import sys
for _ in range(2_000_000):
    cycle = []
    cycle.append(cycle)
assert sys.getallocatedblocks() < 2_000_000
"""


def test_a_worker_frees_the_cycles_that_its_work_leaves():
    with closing(Workers(1)) as workers:
        workers.submit(exec, CYCLES)()
