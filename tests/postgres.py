"""A throwaway PostgreSQL server on this computer, for the tests and the benchmark."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

PROGRAMS = "CGHDESK_POSTGRES_BIN"
WITHOUT_SERVER = f"they need PostgreSQL. Set {PROGRAMS} to the folder of its initdb"
PASSWORD = "s3cr:et@Zq/9?#"  # as people type one into an address, with nothing escaped


class Server:
    """It listens on the loopback alone, and asks every role for its password."""

    def __init__(self, folder, durable):
        self._programs = Path(os.environ[PROGRAMS])
        self._data = folder / "data"
        self._numbers = count(1)
        self._user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses to run as root
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        if self._user:
            for path in (folder, folder / "password"):
                shutil.chown(path, self._user)
        self._run("initdb", "-U", "admin", "-A", "scram-sha-256", "-E", "UTF8", "-N", f"--pwfile={folder / 'password'}")
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n")
            settings.write("" if durable else "fsync = off\n")

    def _run(self, program, *words):
        command = [self._programs / program, "-D", self._data, *words]
        subprocess.run(command, user=self._user, cwd=self._data.parent, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "-w", "-l", self._data / "log", "start")

    def stop(self):
        """As in a power cut."""
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")

    def url(self, database, role="admin"):
        return f"postgresql://{role}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def execute(self, *statements, database="postgres"):
        """Gives the rows of the last."""
        import psycopg

        place = {"host": "127.0.0.1", "port": self.port, "dbname": database}
        with psycopg.connect(**place, user="admin", password=PASSWORD, autocommit=True) as connection:
            cursors = [connection.execute(statement) for statement in statements]
            return cursors[-1].fetchall() if cursors[-1].description else []

    def new_database(self):
        name = f"lab{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def stalled(self):
        """It takes connections and questions, and answers none."""
        others = "SELECT pid FROM pg_stat_activity WHERE application_name = 'cghdesk'"
        processes = [int((self._data / "postmaster.pid").read_text().split()[0])]
        processes += [pid for (pid,) in self.execute(others)]
        self._signal(processes, signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(processes, signal.SIGCONT)

    @staticmethod
    def _signal(processes, number):
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(process, number)


@contextmanager
def running_server(durable=False):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()
