"""A proof has a quick form, for `./dev test`, and a long one, for `./dev prove`."""

import os

IS_THOROUGH = os.environ.get("LADLE_TEST_THOROUGH") == "1"


def scale(quick, long):
    return long if IS_THOROUGH else quick
