"""The private PostgreSQL cluster: started by the first command that needs it, stopped by the last.

It listens only on a Unix socket, in a folder that only its owner can enter.
"""

import fcntl
import hashlib
import os
import shutil
import socket
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO

import psutil
import psycopg

from portal.database.programs import Account, Programs, find_server
from portal.errors import SetupError
from portal.stopping import undisturbed

USER = DATABASE = "muutto"
PORT = 5432  # only names the socket
SOCKET = f".s.PGSQL.{PORT}"
NO_PROCESS = 2**31 - 1
LONGEST_SOCKET_FOLDER = 85  # bytes: a socket's whole path has about 100
HOMES_FOR_ROOT = Path("/var/lib/muutto")
PATIENCE = 600  # seconds: recovering a large database after a power cut is slow
SETTINGS = """
listen_addresses = ''
unix_socket_permissions = 0700
shared_buffers = 256MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
"""


class Cluster:
    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder
        self.home = data_folder / "database"  # for root, it may be a link to where the server can reach
        self.files = self.home / "cluster"
        self.log = self.home / "server.log"
        self._pid_file = self.files / "postmaster.pid"
        self._last_host = data_folder / "database.host"  # there only once the folder has had a database

    @cached_property
    def account(self) -> Account:
        return Account.for_server()

    @property
    def socket_folder(self) -> Path:
        home = str(self.home)
        # A comma would split the path in two, for the server and the client alike.
        if len(os.fsencode(home)) <= LONGEST_SOCKET_FOLDER and not set(home) & set(",'\"\\"):
            return self.home
        return Path("/tmp") / f"muutto-{hashlib.sha256(os.fsencode(home)).hexdigest()[:20]}"

    def connect(self, database: str = DATABASE) -> psycopg.Connection:
        return psycopg.connect(
            host=str(self.socket_folder), port=PORT, user=USER, dbname=database, autocommit=True
        )

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keeps the server up. The kernel counts the users, so a killed command is not waited for."""
        process = os.getpid()
        with self._lock_file("database.users") as users:
            try:
                with self._turn(), undisturbed():
                    self._join(users)
                yield
            finally:
                if os.getpid() == process:  # a forked child leaves through here too
                    self._leave(users)

    def revive(self) -> None:
        """Starts the server again if something else has stopped it."""
        with self._turn(), undisturbed():
            self._start()

    def is_running(self) -> bool:
        """Whether the server answers. One in another container does, though its process is unseen."""
        with socket.socket(socket.AF_UNIX) as probe:
            return self._sees_server() or probe.connect_ex(str(self.socket_folder / SOCKET)) == 0

    def stop(self) -> None:
        if self._sees_server():
            self._control("stop", "--mode=fast")
        if self.socket_folder != self.home and not self.is_running():
            shutil.rmtree(self.socket_folder, ignore_errors=True)

    def destroy(self) -> None:
        self.stop()
        shutil.rmtree(self.home.resolve(), ignore_errors=True)
        self.home.unlink(missing_ok=True)
        self._last_host.unlink(missing_ok=True)

    def _join(self, users: IO[str]) -> None:
        """Starts or joins the server, unless another machine has it: two would ruin the cluster."""
        here, alone = socket.gethostname(), _is_alone(users)
        host = self._last_host.read_text() if self._last_host.exists() else None
        if not alone and host not in (None, here):
            raise SetupError(
                f"The database in {self.data_folder} is in use on the machine {host}. "
                "Several machines need a database server, named in DATABASE_URL."
            )
        fcntl.flock(users, fcntl.LOCK_SH)
        self._start()
        if host != here:
            self._last_host.write_text(here)

    def _leave(self, users: IO[str]) -> None:
        with undisturbed(), self._turn():
            fcntl.flock(users, fcntl.LOCK_UN)
            if _is_alone(users):
                self.stop()

    def _lock_file(self, name: str) -> IO[str]:
        return os.fdopen(os.open(self.data_folder / name, os.O_RDWR | os.O_CREAT, 0o600))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with self._lock_file("database.lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @cached_property
    def _programs(self) -> Programs:
        made_by = self.files / "PG_VERSION"
        return find_server(int(made_by.read_text()) if made_by.exists() else None)

    def _start(self) -> None:
        if not (self.files / "PG_VERSION").exists():
            self._refuse_to_start_afresh()
            self._create()
        if self.is_running():
            return
        sockets = self._prepare_socket_folder()
        # Written at each start, since the folder may have moved. postgresql.conf is the operator's.
        address = f"port = {PORT}\nunix_socket_directories = '\"{sockets}\"'\n"
        ours = self.files / "muutto.conf"
        ours.write_text(SETTINGS + address)
        os.chown(ours, self.account.uid, -1)
        self._disown_stale_locks()
        self._control("start", f"--log={self.log.resolve()}")
        with self.connect("postgres") as server:
            if not server.execute("SELECT FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
                self._refuse_to_start_afresh()
                server.execute(f"CREATE DATABASE {DATABASE}")

    def _refuse_to_start_afresh(self) -> None:
        """Refuses to make a new database for a lost one: that would hide the loss, and reuse ids."""
        if self.home.is_symlink() and not self.home.exists():
            lost = f"It was kept in {self.home.readlink()}, which is gone."
        elif self._last_host.exists():
            lost = f"It was kept in {self.files.resolve()}."
        elif (self.data_folder / "files" / "scans").exists():
            lost = "The folder holds scans. If their database is on a server, name that in DATABASE_URL."
        else:
            return
        raise SetupError(
            f"The database of {self.data_folder} is missing. {lost} Put it back, or name a new folder in "
            "MUUTTO_DATA, and there run `muutto restore` or start with an empty database."
        )

    def _sees_server(self) -> bool:
        """Whether our server's process is there. `pg_ctl status` trusts any with the recorded id."""
        try:
            server = psutil.Process(int(self._pid_file.read_text().partition("\n")[0]))
            return str(self.files.resolve()) in server.cmdline()
        except (OSError, ValueError, psutil.Error):
            return False

    def _disown_stale_locks(self) -> None:
        """Blanks the recorded process id. With the rest, PostgreSQL finds a killed server's remains."""
        (self.socket_folder / f"{SOCKET}.lock").unlink(missing_ok=True)
        if self._pid_file.exists():
            rest = self._pid_file.read_text().partition("\n")[2]
            self._pid_file.write_text(f"{NO_PROCESS}\n{rest}")

    def _create(self) -> None:
        initdb = self._programs / "initdb"
        if not self.home.exists():
            self._create_home()
        draft = self.home.resolve() / "unfinished"
        shutil.rmtree(draft, ignore_errors=True)
        # Under the locale C, ä and ö would not be letters.
        options = ["--encoding=UTF8", "--locale=C.UTF-8", "--auth-local=trust", "--auth-host=reject"]
        done = self.account.run(initdb, "--pgdata", draft, "--username", USER, "--no-sync", *options)
        if done.returncode:
            raise SetupError(f"Could not create the database in {self.home}:\n{done.stderr.strip()}")
        (draft / "postgresql.conf").write_text(
            (draft / "postgresql.conf").read_text() + "\ninclude 'muutto.conf'\n# Your own settings:\n"
        )
        draft.rename(self.files)

    def _create_home(self) -> None:
        if self.account.can_reach(self.data_folder):
            self.home.mkdir(mode=0o700)
        else:
            if not HOMES_FOR_ROOT.exists():
                HOMES_FOR_ROOT.mkdir(parents=True, exist_ok=True)
                HOMES_FOR_ROOT.chmod(0o711)
            self.home.symlink_to(tempfile.mkdtemp(prefix="database-", dir=HOMES_FOR_ROOT))
            print(
                f"PostgreSQL does not run as root, and the account {self.account.name} cannot enter "
                f"{self.data_folder}. The database is kept in {self.home.readlink()}.",
                file=sys.stderr,
            )
        os.chown(self.home, self.account.uid, self.account.gid)

    def _prepare_socket_folder(self) -> Path:
        """Returns the path by which the server reaches it."""
        folder = self.home.resolve() if self.socket_folder == self.home else self.socket_folder
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700)
            os.chown(folder, self.account.uid, self.account.gid)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid != self.account.uid:
            raise SetupError(
                f"{folder} belongs to another user. Run Muutto as the user who made the data folder."
            )
        folder.chmod(0o700)  # the socket asks for no password
        return folder

    def _control(self, action: str, *options: str) -> None:
        done = self.account.run(
            self._programs / "pg_ctl", action, "-D", self.files.resolve(), f"--timeout={PATIENCE}", *options
        )
        if done.returncode:
            log = self.log.read_text(errors="replace").splitlines()[-5:] if self.log.exists() else []
            raise SetupError("\n".join([f"Could not {action} the database.", done.stderr.strip(), *log]))


def _is_alone(users: IO[str]) -> bool:
    try:
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    fcntl.flock(users, fcntl.LOCK_UN)
    return True
