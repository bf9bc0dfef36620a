"""What the workloads of one run share: its options, its server and the generated input files."""

import hashlib
import inspect
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.model import Clock
from support.cluster import Cluster
from support.database import server_environment

SERVER_SETTINGS = {
    "shared_buffers": "2GB",
    "work_mem": "64MB",
    "maintenance_work_mem": "256MB",
    "max_wal_size": "16GB",
    "checkpoint_timeout": "1h",
    "random_page_cost": 1.1,
    "max_parallel_workers_per_gather": 0,
    "max_parallel_maintenance_workers": 0,
    "jit": "off",
}
# A parallel table puts these back to PostgreSQL's defaults.
PARALLEL_SETTINGS = {"max_parallel_workers_per_gather": 2, "max_parallel_maintenance_workers": 2}


@dataclass(frozen=True)
class Context:
    cluster: Cluster
    scale: float
    clock: Clock
    cores: list[int]  # all that the run may use
    pinned: bool

    def cores_for(self, parallel: bool) -> list[int]:
        return self.cores[-1:] if self.pinned and not parallel else self.cores

    def inputs(self, generate: Callable[[Path, float], None], scale: float) -> Path:
        """The folder that a seeded generator fills. It is kept until the generator changes."""
        source = inspect.getsource(inspect.getmodule(generate) or generate)
        digest = hashlib.sha256(source.encode()).hexdigest()[:8]
        # Beside the private server, where its user can read, and scripts/server remove deletes.
        cache = Path(server_environment()["PGHOST"]).parent
        folder = cache / "inputs" / f"{generate.__name__}-{scale:g}-{digest}"
        if not folder.exists():
            os.umask(0o022)
            folder.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                (partial := Path(scratch, "partial")).mkdir()
                generate(partial, scale)
                shutil.move(partial, folder)
        return folder
