"""Makes the archive that runs from anywhere: the program, its libraries and their licences."""

import json
import os
import platform
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from devtools.environment import ROOT, ensure_packages
from devtools.processes import run

# The login methods that src/sql/mysql/security.cc permits, and the library does not hold itself.
PLUGINS = [
    f"lib/mariadb/plugin/{name}.so"
    for name in (
        "caching_sha2_password",
        "client_ed25519",
        "dialog",
        "mysql_clear_password",
        "parsec",
        "sha256_password",
    )
]
# Their code is in the program, though no library of theirs is.
COMPILED_IN = {"fast_float", "libboost-headers", "nlohmann_json", "rust", "tomlplusplus", "xxhash"}
# The libraries name files under the toolchain, which is not there when the archive runs, and which
# another user might create. The first of these that matches takes its place.
SYSTEM_PLACES = {
    "/etc": "/etc",
    "/share/terminfo": "/etc/terminfo:/lib/terminfo:/usr/share/terminfo",
    "/ssl": "/etc/ssl",
    "/var": "/var",
    "": "/opt/ladle",
}


def _toolchain() -> Path:
    return Path(os.environ["LADLE_TOOLCHAIN"])


def _libraries_of(file: Path) -> set[Path]:
    """All but those of the C library, by the names under which they are looked for."""
    paths = [
        Path(os.path.normpath(path)) for path in re.findall(r"=> (/.+) \(", run(["ldd", file]))
    ]
    return {path for path in paths if path.is_relative_to(_toolchain())}


def _leave_the_toolchain(file: Path) -> None:
    prefix = bytes(_toolchain())

    def rewrite(text: re.Match[bytes]) -> bytes:
        new = text[0].rstrip(b"\0")
        for old, place in SYSTEM_PLACES.items():
            new = new.replace(prefix + old.encode(), place.encode())
        # Conda leaves room after each such string, for a longer prefix.
        if len(new) >= len(text[0]):
            raise RuntimeError(f"{file.name} has no room for {new!r}")
        return new.ljust(len(text[0]), b"\0")

    file.write_bytes(re.sub(re.escape(prefix) + rb"[^\0]*\0+", rewrite, file.read_bytes()))


def _copy_binary(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    run(["strip", "--strip-debug", "-o", target, source.resolve()])
    target.chmod(0o755)


def _conda_licences(shipped: set[Path]) -> Iterator[tuple[str, str, list[Path]]]:
    names = {str(file.resolve().relative_to(_toolchain())) for file in shipped}
    for record in sorted(_toolchain().glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if package["name"] in COMPILED_IN or names.intersection(package["files"]):
            texts = [*Path(package["extracted_package_dir"], "info", "licenses").rglob("*")]
            texts += [_toolchain() / name for name in package["files"] if "share/licenses/" in name]
            yield f"{package['name']}-{package['version']}", package["license"], texts


def _crate_licences() -> Iterator[tuple[str, str, list[Path]]]:
    question = ["--locked", "--format-version=1", "--filter-platform=host-tuple"]
    for crate in json.loads(run(["cargo", "metadata", *question], ROOT / "crates"))["packages"]:
        if crate["source"]:
            files = Path(crate["manifest_path"]).parent.iterdir()
            texts = [file for file in files if re.match("LICEN|COPYING|NOTICE", file.name.upper())]
            yield f"crate-{crate['name']}-{crate['version']}", crate["license"], texts


def _web_licences() -> Iterator[tuple[str, str, list[Path]]]:
    """Of what the console's script bundles."""
    run(["npm", "--silent", "install", "--no-save"], ROOT / "web")
    packages = json.loads((ROOT / "web" / "package-lock.json").read_text())["packages"]
    for path, package in packages.items():
        if path and not package.get("dev"):
            texts = [*(ROOT / "web" / path).glob("LICEN*")]
            yield f"npm-{Path(path).name}-{package['version']}", package["license"], texts


def _add_licences(shipped: set[Path], folder: Path) -> None:
    folder.mkdir()
    index = []
    for name, licence, texts in [*_conda_licences(shipped), *_crate_licences(), *_web_licences()]:
        index.append(f"{name}: {licence}\n")
        for text in filter(Path.is_file, texts):
            target = folder / name / text.relative_to(os.path.commonpath(t.parent for t in texts))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, target)
    (folder / "INDEX").write_text("".join(index))


def _lay_out(program: Path, top: Path) -> None:
    plugins = {_toolchain() / name for name in PLUGINS}
    libraries = plugins.union(*map(_libraries_of, [program, *plugins]))
    for library in libraries:
        target = top / library.relative_to(_toolchain())
        _copy_binary(library, target)
        _leave_the_toolchain(target)
    ladle = top / "bin" / "ladle"
    _copy_binary(program, ladle)
    # RPATH, unlike RUNPATH, comes before an LD_LIBRARY_PATH that leads to Hadoop's own libraries.
    patchelf = ensure_packages("patchelf", "patchelf=0.19") / "bin" / "patchelf"
    run([patchelf, "--force-rpath", "--set-rpath", "$ORIGIN/../lib:$ORIGIN/../lib/mariadb", ladle])
    _add_licences(libraries, top / "licences")
    shutil.copytree(ROOT / "docs", top / "docs")
    shutil.copytree(ROOT / "examples", top / "examples")
    for name in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, top)


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(
        uid=0, gid=0, uname="root", gname="root", mode=member.mode & 0o755, deep=False
    )


def package(program: Path, folder: Path, compression: int = 9) -> Path:
    """Returns the archive, which it leaves in `folder`."""
    version = run([program, "--version"]).split()[1].rstrip(",")
    name = f"ladle-{version}-linux-{platform.machine()}"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        _lay_out(program, Path(scratch, name))
        packed = Path(scratch, f"{name}.tar.gz")
        with tarfile.open(packed, "w:gz", compresslevel=compression) as archive:
            archive.add(Path(scratch, name), name, filter=_owned_by_root)
        return packed.replace(folder / packed.name)
