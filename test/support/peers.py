"""Commands that run our own small Java and JavaScript programs on the packages of test/peers."""

import fcntl
import shutil
import subprocess
from pathlib import Path

from support import CHECKOUT, Missing

MAVEN_COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def installed(manifest: str, *command: str) -> Path:
    """The folder in which a package manager has installed a manifest, on first use."""
    if not shutil.which(command[0]):
        raise Missing(f"{command[0]} is not installed: run scripts/setup all")
    folder = CHECKOUT / "build/peers" / Path(manifest).parent / command[0]
    folder.mkdir(parents=True, exist_ok=True)
    wanted = (CHECKOUT / "test/peers" / manifest).read_text()
    with (folder / "installed").open("a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if record.read() != wanted:
            (folder / Path(manifest).name).write_text(wanted)
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            if run.returncode != 0:
                raise Missing(f"{command[0]} failed:\n{run.stdout}{run.stderr}")
            record.truncate(0)
            record.write(wanted)
    return folder


def java_command(source: Path, *options: str, manifest: str = "pom.xml") -> list[str]:
    """Runs a one-file Java program with a manifest's packages, by default TinkerGraph."""
    folder = installed(manifest, "mvn", "--batch-mode", "--quiet", MAVEN_COPY)
    return ["java", *options, "--class-path", f"{folder}/target/dependency/*", str(source)]


def node_command(source: Path) -> list[str]:
    """Runs a CommonJS program that may require the packages of package.json."""
    folder = installed("package.json", "npm", "install", "--ignore-scripts", "--no-audit")
    return ["env", f"NODE_PATH={folder}/node_modules", "node", str(source)]
