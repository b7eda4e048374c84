"""A real primary, two replicas and three Sentinels, all on loopback and all with passwords."""

import contextlib
import subprocess

from redis import ConnectionError as Disconnected
from redis import Redis as Client
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.servers import REDIS, Process, Redis, free_port, wait_for
from tests.system.faults.snapshots import command

SERVICE = "thieves"


class Member(Redis):
    """It starts as a replica of whichever Redis it last followed."""

    def __init__(self, folder):
        super().__init__(folder)
        self.url = f"redis://:p%2Fss@127.0.0.1:{self.port}/0"
        self.leader = None

    def start(self):
        self._flags = ["--requirepass", "p/ss", "--masterauth", "p/ss", "--repl-diskless-sync-delay", "0"]
        if self.leader:
            self._flags += ["--replicaof", "127.0.0.1", str(self.leader.port)]
        super().start()

    def follow(self, leader):
        self.leader = leader
        if self.process.poll() is None:
            self._ask("REPLICAOF", "127.0.0.1", leader.port)
        else:
            self.start()

    @property
    def is_primary(self):
        return self._ask("ROLE")[0] == b"master"

    def wait_for_replicas(self, count):
        """A replica counts from its first acknowledgement, which can come a second after it is in step."""
        wait_for(lambda: self._ask("PUBLISH", "test", "", then=("WAIT", count, 100)) >= count)

    def _ask(self, *words, then=None):
        # Sentinels drop the clients of a Redis whose part they change.
        retry = Retry(NoBackoff(), 3, (Disconnected,))
        with Client.from_url(self.url, protocol=2, retry=retry) as link:
            answer = link.execute_command(*words)
            return link.execute_command(*then) if then else answer


class Sentinel(Process):
    def __init__(self, folder, primary):
        self.port = free_port()
        self.url = f"redis://:watch+word@127.0.0.1:{self.port}"
        self._file, self._log = folder / f"sentinel-{self.port}.conf", folder / f"sentinel-{self.port}.log"
        self._file.write_text(
            f"bind 127.0.0.1\nport {self.port}\nrequirepass watch+word\n"
            f"sentinel monitor {SERVICE} 127.0.0.1 {primary.port} 2\n"
            f"sentinel auth-pass {SERVICE} p/ss\n"
            f"sentinel down-after-milliseconds {SERVICE} 2000\n"
            f"sentinel failover-timeout {SERVICE} 4000\n"
        )

    def start(self):
        with self._log.open("w") as out:
            self.process = subprocess.Popen([REDIS, self._file, "--sentinel"], stdout=out, stderr=out)
        wait_for(lambda: "+monitor" in self._log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self._log.read_text()

    def is_ready_to_replace(self, primary):
        def about(what):
            found = command(self, "SENTINEL", what, SERVICE)
            return [dict(zip(each[::2], each[1::2], strict=True)) for each in found]

        flags = [each[b"flags"] for each in (*about("REPLICAS"), *about("SENTINELS"))]
        port = int(command(self, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SERVICE)[1])
        return (port, flags) == (primary.port, [b"slave"] * 2 + [b"sentinel"] * 2)


class Replicated(contextlib.ExitStack):
    """Pass it to `Server(redis=...)`. Without Sentinels, its URL is the first primary's."""

    def __init__(self, folder, sentinels=3):
        super().__init__()
        self.primary, *self.replicas = [Member(folder / f"redis-{n}") for n in range(3)]
        self.sentinels = [Sentinel(folder, self.primary) for _ in range(sentinels)]
        self.url = self.primary.url
        if sentinels:
            places = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
            self.url = f"redis+sentinel://:p%2Fss@{places}/{SERVICE}/0?sentinel_password=watch+word"

    def start(self):
        self.enter_context(self.primary)
        for replica in self.replicas:
            replica.leader = self.primary
            self.enter_context(replica)
        self.primary.wait_for_replicas(2)
        for sentinel in self.sentinels:
            self.enter_context(sentinel)
        return self

    def wait_until_whole(self):
        self.primary.wait_for_replicas(2)
        wait_for(lambda: all(sentinel.is_ready_to_replace(self.primary) for sentinel in self.sentinels))

    def wait_for_promotion(self):
        """Returns the old primary."""
        old = self.primary
        self.primary = wait_for(lambda: next((each for each in self.replicas if each.is_primary), None), 90)
        self.replicas = [each for each in (*self.replicas, old) if each is not self.primary]
        return old
