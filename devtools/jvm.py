"""Java, and jars from Maven Central, for the Hadoop programs that Ladle is tested against."""

import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

from devtools.environment import CACHE, ensure_packages


def java8() -> Path:
    return ensure_packages("java", "openjdk=8")


def maven() -> list[str]:
    if not shutil.which("mvn"):
        sys.exit("This needs jars from Maven Central: install Maven, so that mvn is on the PATH")
    return ["mvn", "--quiet", "--batch-mode", f"-Dmaven.repo.local={CACHE / 'maven'}"]


def _dependency(coordinates: str, without_groups: Sequence[str]) -> str:
    tags = ["groupId", "artifactId", "version", "classifier"]
    parts = [
        f"<{tag}>{part}</{tag}>" for tag, part in zip(tags, coordinates.split(":"), strict=False)
    ]
    exclusions = "".join(
        f"<exclusion><groupId>{group}</groupId><artifactId>*</artifactId></exclusion>"
        for group in without_groups
        if not coordinates.startswith(f"{group}:")
    )
    return f"<dependency>{''.join(parts)}<exclusions>{exclusions}</exclusions></dependency>"


def fetch_jars(
    folder: Path,
    with_dependencies: Sequence[str],
    alone: Sequence[str] = (),
    without_groups: Sequence[str] = (),
) -> None:
    """Fills `folder`/lib. A jar of `without_groups` comes only for another of its own group."""
    dependencies = [_dependency(jar, without_groups) for jar in with_dependencies]
    dependencies += [_dependency(jar, ["*"]) for jar in alone]
    folder.mkdir(exist_ok=True)
    project = folder / "pom.xml"
    project.write_text(
        "<project><modelVersion>4.0.0</modelVersion>"
        "<groupId>ladle</groupId><artifactId>jars</artifactId><version>1</version>"
        f"<dependencies>{''.join(dependencies)}</dependencies></project>"
    )
    places = ["--file", str(project), f"-DoutputDirectory={folder / 'lib'}"]
    # A newer logger comes too.
    wanted = ["-DincludeScope=runtime", "-DexcludeArtifactIds=log4j,slf4j-log4j12"]
    subprocess.run([*maven(), *places, *wanted, "dependency:copy-dependencies"], check=True)


def write_site(file: Path, settings: Mapping[str, object]) -> None:
    """Writes a file such as core-site.xml."""
    properties = "".join(
        f"  <property><name>{name}</name><value>{escape(str(value))}</value></property>\n"
        for name, value in settings.items()
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"<configuration>\n{properties}</configuration>\n")
