"""MinIO, which speaks S3."""

from dataclasses import dataclass
from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.environment import ensure_packages
from devtools.processes import free_ports, wait_until, web_page

ACCESS_KEY = "ladle"
SECRET_KEY = "ladle-secret"
BUCKET = "ladle"


@dataclass
class Minio:
    daemon: Daemon

    @property
    def endpoint(self) -> str:
        return f"http://127.0.0.1:{self.daemon.ports[0]}"

    @property
    def settings(self) -> dict[str, str]:
        """What a client's core-site.xml needs."""
        return {
            "fs.s3a.endpoint": self.endpoint,
            "fs.s3a.path.style.access": "true",
            "fs.s3a.access.key": ACCESS_KEY,
            "fs.s3a.secret.key": SECRET_KEY,
        }

    def start(self) -> None:
        self.daemon.start()
        wait_until(lambda: web_page(f"{self.endpoint}/minio/health/cluster") is not None)


def start_minio(folder: Path, **variables: str) -> Minio:
    program = ensure_packages("minio", "minio-server=2025.01.20") / "bin" / "minio"
    [port] = free_ports(1)
    (folder / "data" / BUCKET).mkdir(parents=True)
    command: list[str | Path] = [program, "server", "--address", f"127.0.0.1:{port}"]
    env = {
        "HOME": str(folder),
        "MINIO_ROOT_USER": ACCESS_KEY,
        "MINIO_ROOT_PASSWORD": SECRET_KEY,
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
        **variables,
    }
    server = Minio(Daemon(folder, "minio", [*command, "data"], [port], env))
    server.start()
    return server


@shared
def minio(folder: Path) -> Minio:
    return start_minio(folder)
