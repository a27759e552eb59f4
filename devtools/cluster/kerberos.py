"""MIT's KDC, from the toolchain's krb5."""

import os
from dataclasses import dataclass
from pathlib import Path

from devtools.cluster.daemons import Daemon, shared
from devtools.processes import free_ports, run

REALM = "LADLE.TEST"
SERVICES = ["hdfs/localhost", "hive/localhost", "HTTP/localhost"]
USERS = ["etl", "hdfs"]

SETTINGS = """
[libdefaults]
default_realm = {realm}
dns_lookup_kdc = false
dns_canonicalize_hostname = false
rdns = false
qualify_shortname = ""
udp_preference_limit = 1
clockskew = 1
[realms]
{realm} = {{
  kdc = 127.0.0.1:{port}
  database_name = {folder}/principals
  key_stash_file = {folder}/stash
  kdc_listen = 127.0.0.1:{port}
  kdc_tcp_listen = 127.0.0.1:{port}
}}
"""


def _program(name: str) -> Path:
    return next(Path(os.environ["LADLE_TOOLCHAIN"]).glob(f"*bin/{name}"))


@dataclass
class Kdc:
    folder: Path

    @property
    def settings(self) -> Path:
        return self.folder / "krb5.conf"

    def keytab(self, user: str = "services") -> Path:
        return self.folder / f"{user}.keytab"

    @property
    def admin_env(self) -> dict[str, str]:
        return {"KRB5_CONFIG": str(self.settings), "KRB5_KDC_PROFILE": str(self.settings)}

    def add(self, principal: str, keytab: Path) -> None:
        run([_program("kadmin.local"), "addprinc", "-randkey", principal], env=self.admin_env)
        run([_program("kadmin.local"), "ktadd", "-k", keytab, principal], env=self.admin_env)

    def kinit(self, cache: Path, user: str = "etl", lifetime: str = "10h") -> dict[str, str]:
        """Returns the variables by which a client finds the ticket."""
        env = {"KRB5_CONFIG": str(self.settings), "KRB5CCNAME": f"FILE:{cache}"}
        run([_program("kinit"), "-l", lifetime, "-kt", self.keytab(user), user], env=env)
        return env


@shared
def kdc(folder: Path) -> Kdc:
    found = Kdc(folder)
    [port] = free_ports(1)
    found.settings.write_text(SETTINGS.format(realm=REALM, port=port, folder=folder))
    env = found.admin_env
    run([_program("kdb5_util"), "create", "-s", "-P", "ladle"], env=env)
    for name in SERVICES + USERS:
        found.add(name, found.keytab(name) if name in USERS else found.keytab())
    Daemon(folder, "kdc", [_program("krb5kdc"), "-n"], [port], env).start()
    return found
