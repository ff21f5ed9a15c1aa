"""Throw-away Slurm clusters on loopback, from Debian's packages. Needs root."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

# Root is exempt from several limits, so jobs come from an account that every Debian has.
USER = "nobody"
HOST = socket.gethostname().split(".")[0]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(what: str, ready: Callable[[], bool], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Cluster:
    folder: Path

    @property
    def env(self) -> dict[str, str]:
        return {"PATH": os.environ["PATH"], "SLURM_CONF": str(self.folder / "slurm.conf")}

    def run(self, *command: str, user: str | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, env=self.env, cwd=self.folder, user=user, capture_output=True, text=True, timeout=120, check=False
        )

    def admin(self, line: str) -> str:
        done = self.run(*line.split())
        if done.returncode:
            raise RuntimeError(f"{line}: {done.stdout}{done.stderr}")
        return done.stdout


@dataclass
class Lab:
    """One munge, database and slurmdbd, shared by any number of controllers."""

    folder: Path
    dbd_port: int = field(default_factory=free_port)
    daemons: list[subprocess.Popen[bytes]] = field(default_factory=list)

    def start(self, *command: str, env: dict[str, str] | None = None) -> None:
        with (self.folder / f"{command[0]}-{len(self.daemons)}.log").open("wb") as log:
            self.daemons.append(subprocess.Popen(command, env=env, stdout=log, stderr=log))

    def start_accounting(self) -> None:
        here, db_port = self.folder, free_port()
        (here / "munge.key").write_bytes(os.urandom(128))
        (here / "munge.key").chmod(0o600)
        files = [f"--{kind}-file={here}/munge.{kind}" for kind in ("key", "pid", "seed")]
        self.start("munged", "-F", "-f", f"--socket={here}/munge.socket", *files)
        database = ["--no-defaults", f"--datadir={here}/db", "--user=root"]
        subprocess.run(["mariadb-install-db", *database], check=True, capture_output=True)
        listen = ["--bind-address=127.0.0.1", f"--port={db_port}", f"--socket={here}/db.socket"]
        self.start("mariadbd", *database, *listen, "--skip-grant-tables")
        wait_for("the database", lambda: listens(db_port))
        (here / "slurmdbd.conf").write_text(
            f"DbdHost={HOST}\nDbdAddr=127.0.0.1\nDbdPort={self.dbd_port}\nCommunicationParameters=NoInAddrAny\n"
            f"SlurmUser=root\nAuthType=auth/munge\nAuthInfo=socket={here}/munge.socket\nPidFile={here}/dbd.pid\n"
            f"StorageType=accounting_storage/mysql\nStorageHost=127.0.0.1\nStoragePort={db_port}\nStorageUser=root\n"
        )
        (here / "slurmdbd.conf").chmod(0o600)
        self.start("slurmdbd", "-D", env=Cluster(here).env)
        wait_for("slurmdbd", lambda: listens(self.dbd_port))

    def cluster(self, name: str, settings: str, accounting: list[str], real_nodes: tuple[str, ...] = ()) -> Cluster:
        """Starts a controller. `accounting` holds sacctmgr commands; `real_nodes` get a slurmd."""
        cluster = Cluster(self.folder / name)
        here, munge = cluster.folder, self.folder / "munge.socket"
        (here / "state").mkdir(parents=True)
        (here / "slurm.conf").write_text(
            f"ClusterName={name}\nSlurmctldHost={HOST}(127.0.0.1)\nSlurmctldPort={free_port()}\n"
            f"SlurmdPort={free_port()}\nCommunicationParameters=NoInAddrAny,NoCtldInAddrAny\nSlurmUser=root\n"
            f"AuthType=auth/munge\nAuthInfo=socket={munge}\nStateSaveLocation={here}/state\n"
            f"SlurmdSpoolDir={here}/spool-%n\nSlurmctldPidFile={here}/ctld.pid\nSlurmdPidFile={here}/%n.pid\n"
            "SlurmdParameters=config_overrides\nProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\n"
            "MailProg=/bin/true\nReturnToService=2\nSelectType=select/cons_tres\nSelectTypeParameters=CR_Core_Memory\n"
            "AccountingStorageType=accounting_storage/slurmdbd\nAccountingStorageHost=127.0.0.1\n"
            f"AccountingStoragePort={self.dbd_port}\nAccountingStoragePass={munge}\n"
            f"AccountingStorageEnforce=associations,limits,qos\n{settings}\n"
        )
        cluster.admin(f"sacctmgr -i add cluster {name}")
        for line in accounting:
            cluster.admin(f"sacctmgr -i {line}")
        self.start("slurmctld", "-D", "-c", env=cluster.env)
        wait_for("slurmctld", lambda: cluster.run("sinfo").returncode == 0)
        for node in real_nodes:
            self.start("slurmd", "-D", "-N", node, env=cluster.env)
        return cluster


@contextmanager
def laboratory() -> Iterator[Lab]:
    lab = Lab(Path(tempfile.mkdtemp(prefix="slurm-lab-")))
    lab.folder.chmod(0o755)
    try:
        lab.start_accounting()
        yield lab
    finally:
        for daemon in reversed(lab.daemons):
            daemon.terminate()
            try:
                daemon.wait(15)
            except subprocess.TimeoutExpired:
                daemon.kill()
        shutil.rmtree(lab.folder, ignore_errors=True)
