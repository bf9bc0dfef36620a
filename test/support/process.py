"""What Linux knows of a running process."""

from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """Its time on a core, which other load on the machine hardly disturbs."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def memory(pid: int, field: str = "RssAnon") -> int:
    """Its private resident bytes; or with 'VmHWM', the most bytes it has had resident."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.split(f"{field}:")[1].split()[0])
