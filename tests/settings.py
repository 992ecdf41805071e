"""The real settings, on a data folder that lasts for one run and with none of the developer's own."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

for _name in list(os.environ):
    if _name == "DATABASE_URL" or (_name.startswith("MUUTTO_") and _name != "MUUTTO_POSTGRES_BIN"):
        del os.environ[_name]

_folder = Path(tempfile.mkdtemp(prefix="muutto-test-"))
_folder.chmod(0o711)  # as root, the database's account has to pass through
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["MUUTTO_DATA"] = str(_folder)
os.environ["MUUTTO_READER"] = "builtin"  # so that no test downloads a model

from portal.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # the real one is slow on purpose
WHITENOISE_AUTOREFRESH = True  # or else each test client lists every static file first
