"""One apitap transfer. It chooses its own parallelism and chunk size from the machine's cores and memory."""

import os
import re
from pathlib import Path

from apitap import transfer


def unquoted(name: str) -> str:
    """apitap adds the quotes itself."""
    return re.sub(r'"((?:[^"]|"")*)"', lambda quoted: quoted[1].replace('""', '"'), name)


tables = Path(os.environ["TABLES_FILE"]).read_text(encoding="utf-8").splitlines()
transfer(os.environ["SOURCEDB"], os.environ["TARGETDB"], tables=[unquoted(table) for table in tables])
