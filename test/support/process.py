"""What Linux knows of a running process."""

import os
from contextlib import suppress
from pathlib import Path


def children(pid: int) -> list[int]:
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def cpu_seconds(pid: int) -> float:
    """Its and its children's time on a core, which other load on the machine hardly disturbs."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    seconds = sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
    ended_user, ended_system = (
        Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    )
    for child in children(pid):
        with suppress(FileNotFoundError, ProcessLookupError):
            seconds += cpu_seconds(child)
    return seconds + (int(ended_user) + int(ended_system)) / os.sysconf("SC_CLK_TCK")


def memory(pid: int, field: str = "RssAnon") -> int:
    """Its private resident bytes; or with 'VmHWM', the most bytes it has had resident."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.split(f"{field}:")[1].split()[0])
