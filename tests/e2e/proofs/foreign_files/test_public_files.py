"""The formats' own test files. docs/development.md says where to get them."""

import os
import re
from pathlib import Path

import pytest
from proofs.foreign_files import independent
from proofs.foreign_files.readers import READERS, by_copy, check
from thorough import scale

FOLDERS = filter(None, scale("", os.environ.get("LADLE_TEST_FOREIGN_FILES", "")).split(":"))
FILES = [
    path
    for folder in FOLDERS
    for path in sorted(Path(folder).rglob("*"))
    if re.search(r"\.(parquet|orc|avro|parquet\.encrypted)$", path.name)
    and not re.search("corrupt|malformed|bad_", str(path.relative_to(folder)))
    # Its strings take gigabytes in the independent reader.
    and not path.name.startswith("large_string_map")
]
FEATURES = "|".join(
    [
        "is encrypted",
        "a union of several types|is uniontype<",
        "the Parquet type Undefined is not supported",
        "claims the unknown version",
        "is not a day of the years 1 to 9999",
        "holds values of .*, and not rows",
        "has no columns|has no bytes",
        "Map keys must be annotated as required",
        "MAP_KEY_VALUE requires two children",
        "the footer's counts of rows disagree",
    ]
)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_file_gives_its_values_or_names_what_ladle_lacks(ladle, path, reader):
    try:
        has_columns = independent.read(path).num_columns > 0
    except (OSError, ValueError, NotImplementedError):
        has_columns = False
    if has_columns:
        refusal = check(ladle, reader, path)
    else:
        refusal = by_copy(ladle, path, None)[0]
        if reader is not by_copy or not isinstance(refusal, str):
            pytest.skip("the independent reader gives nothing to compare")
    print(path.name, reader.__name__, refusal or "same")
    assert refusal is None or re.search(FEATURES, refusal), refusal
