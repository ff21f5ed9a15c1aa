"""Throw-away Slurm clusters on loopback, from Debian's packages. Needs root."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

# Root is exempt from several limits, so jobs come from an account every Debian has.
USER = "daemon"
HOST = socket.gethostname().split(".")[0]

FIRST_POLL_SECONDS = 0.02
LONGEST_POLL_SECONDS = 0.2
COMMAND_SECONDS = 120
SHUTDOWN_SECONDS = 15
LOG_LINES = 15
# Below the ports that the kernel gives to clients, so none is taken before it is used.
PORTS = itertools.count(20_000)
FIRST_THAT_NEEDS_CGROUP_CONF = "23.02"

# The data is thrown away, so the database may be small and need not be durable.
DATABASE_OPTIONS = (
    "--innodb-buffer-pool-size=32M",
    "--innodb-log-file-size=8M",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-doublewrite=0",
    "--innodb-use-native-aio=0",
)

SLURMDBD_CONF = """\
DbdHost={host}
DbdAddr=127.0.0.1
DbdPort={dbd_port}
CommunicationParameters=NoInAddrAny
SlurmUser={slurm_user}
AuthType=auth/munge
AuthInfo=socket={munge_socket}
PidFile={folder}/dbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StoragePort={database_port}
StorageUser=root
"""

SLURM_CONF = """\
ClusterName={name}
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={slurm_user}
AuthType=auth/munge
AuthInfo=socket={munge_socket}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool-%n
SlurmctldPidFile={folder}/ctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
ReturnToService=2
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePort={dbd_port}
AccountingStoragePass={munge_socket}
{settings}
"""

# For clusters that share out cores and memory, and enforce accounting's limits.
USUAL_SETTINGS = """\
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
AccountingStorageEnforce=associations,limits,qos
"""


def free_port() -> int:
    return next(port for port in PORTS if not listens(port))


@cache
def slurm_release() -> str:
    """Such as 22.05."""
    package = ["dpkg-query", "--show", "--showformat=${Version}", "slurmctld"]
    return ".".join(subprocess.check_output(package, text=True).split(".")[:2])


def wait_for(what: str, ready: Callable[[], bool], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    pause = FIRST_POLL_SECONDS
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_POLL_SECONDS)


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def end(daemon: subprocess.Popen[bytes]) -> None:
    daemon.terminate()
    try:
        daemon.wait(SHUTDOWN_SECONDS)
    except subprocess.TimeoutExpired:
        daemon.kill()


def node_line(name: str, size: str) -> str:
    """The line of slurm.conf for a slurmd on this machine that claims this size."""
    return f"NodeName={name} NodeAddr=127.0.0.1 Port={free_port()} {size}"


@dataclass
class Cluster:
    folder: Path

    @property
    def env(self) -> dict[str, str]:
        return {
            "PATH": os.environ["PATH"],
            "SLURM_CONF": str(self.folder / "slurm.conf"),
        }

    def run(
        self, *command: str, user: str | None = None
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            user=user,
            group=user,
            capture_output=True,
            text=True,
            timeout=COMMAND_SECONDS,
            check=False,
        )

    def admin(self, line: str) -> str:
        """Runs a command that must succeed, as root, and returns its output."""
        done = self.run(*line.split())
        if done.returncode != 0:
            raise RuntimeError(f"{line}: {done.stdout}{done.stderr}")
        return done.stdout

    def is_idle(self) -> bool:
        node_states = set(self.admin("sinfo --all -h -o %t").split())
        # Backfill's mark on a node outlasts the job that it was planned for.
        return bool(node_states) and node_states <= {"idle", "idle-", "plnd"}


@dataclass
class Lab:
    """One munge, database and slurmdbd, shared by any number of controllers."""

    folder: Path
    slurm_user: str = "root"
    dbd_port: int = field(default_factory=free_port)
    daemons: list[subprocess.Popen[bytes]] = field(default_factory=list)

    @property
    def munge_socket(self) -> Path:
        return self.folder / "munge.socket"

    def start(self, *command: str, env: dict[str, str] | None = None) -> None:
        log_path = self.folder / f"{command[0]}-{len(self.daemons)}.log"
        with log_path.open("wb") as log:
            daemon = subprocess.Popen(command, env=env, stdout=log, stderr=log)
            self.daemons.append(daemon)

    def start_accounting(self) -> None:
        database_port = free_port()
        self.start_munge()
        self.start_database(database_port)
        self.start_slurmdbd(database_port)

    def start_munge(self) -> None:
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        self.start(
            "munged",
            "-F",
            "-f",
            f"--socket={self.munge_socket}",
            f"--key-file={key}",
            f"--pid-file={self.folder}/munge.pid",
            f"--seed-file={self.folder}/munge.seed",
        )

    def start_database(self, port: int) -> None:
        common = ["--no-defaults", f"--datadir={self.folder}/db", "--user=root"]
        common += [f"--tmpdir={self.folder}", *DATABASE_OPTIONS]
        install = ["mariadb-install-db", *common, "--skip-test-db"]
        subprocess.run(install, check=True, capture_output=True)
        self.start(
            "mariadbd",
            *common,
            "--bind-address=127.0.0.1",
            f"--port={port}",
            f"--socket={self.folder}/db.socket",
            "--skip-grant-tables",
        )
        wait_for("the database", lambda: listens(port))

    def start_slurmdbd(self, database_port: int) -> None:
        config = SLURMDBD_CONF.format(
            host=HOST,
            folder=self.folder,
            munge_socket=self.munge_socket,
            slurm_user=self.slurm_user,
            dbd_port=self.dbd_port,
            database_port=database_port,
        )
        path = self.folder / "slurmdbd.conf"
        path.write_text(config)
        path.chmod(0o600)
        shutil.chown(path, self.slurm_user)
        # slurmdbd looks for its file in the folder that SLURM_CONF points into.
        self.start("slurmdbd", "-D", env=Cluster(self.folder).env)
        wait_for("slurmdbd", lambda: listens(self.dbd_port))

    def configure(self, name: str, settings: str) -> Cluster:
        cluster = Cluster(self.folder / name)
        is_new = not (cluster.folder / "state").exists()
        (cluster.folder / "state").mkdir(parents=True, exist_ok=True)
        shutil.chown(cluster.folder / "state", self.slurm_user)
        config = SLURM_CONF.format(
            name=name,
            host=HOST,
            folder=cluster.folder,
            munge_socket=self.munge_socket,
            controller_port=free_port(),
            node_port=free_port(),
            slurm_user=self.slurm_user,
            dbd_port=self.dbd_port,
            settings=settings,
        )
        (cluster.folder / "slurm.conf").write_text(config)
        if slurm_release() >= FIRST_THAT_NEEDS_CGROUP_CONF:
            (cluster.folder / "cgroup.conf").write_text("CgroupPlugin=disabled\n")
        if is_new:
            cluster.admin(f"sacctmgr -i add cluster {name}")
        return cluster

    def start_controller(self, cluster: Cluster) -> None:
        self.start("slurmctld", "-D", "-c", env=cluster.env)
        wait_for("slurmctld", lambda: cluster.run("sinfo").returncode == 0)

    def register_tres(self, name: str, tres: str) -> None:
        """A limit can name a GRES only after some controller has announced it."""
        settings = [
            "SelectType=select/cons_tres",
            f"AccountingStorageTRES={tres}",
            node_line("absent", "CPUs=1"),
            "PartitionName=unused Nodes=absent",
        ]
        self.start_controller(self.configure(name, "\n".join(settings)))
        end(self.daemons.pop())

    def cluster(
        self,
        name: str,
        settings: str,
        accounting: list[str],
        real_nodes: tuple[str, ...] = (),
    ) -> Cluster:
        """Starts a controller, and a slurmd for each of `real_nodes`.

        `accounting` holds sacctmgr commands.
        """
        cluster = self.configure(name, settings)
        for line in accounting:
            cluster.admin(f"sacctmgr -i {line}")
        self.start_controller(cluster)
        for node in real_nodes:
            self.start("slurmd", "-D", "-N", node, env=cluster.env)
        return cluster

    def log_ends(self) -> str:
        ends = []
        for log in sorted(self.folder.glob("*.log")):
            lines = log.read_text(errors="replace").splitlines()[-LOG_LINES:]
            ends += [f"{log.name}: {line}" for line in lines]
        return "\n".join(ends)

    def stop(self) -> None:
        for daemon in reversed(self.daemons):
            end(daemon)


@contextmanager
def laboratory(slurm_user: str = "root") -> Iterator[Lab]:
    lab = Lab(Path(tempfile.mkdtemp(prefix="slurm-lab-")), slurm_user)
    lab.folder.chmod(0o755)
    try:
        lab.start_accounting()
        yield lab
    except Exception as error:
        error.add_note(lab.log_ends())
        raise
    finally:
        lab.stop()
        shutil.rmtree(lab.folder, ignore_errors=True)
