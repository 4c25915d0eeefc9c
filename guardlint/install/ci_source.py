"""Say where CI can install guardlint from. It is in no index, so its bare name is never used."""

from __future__ import annotations

import json
import re
from importlib.metadata import distributions
from urllib.parse import unquote, urlsplit

from guardlint.model import GuardlintError

_REMEDY = (
    "Push guardlint's repository where CI can read it, and give its git URL: "
    "`--from https://HOST/OWNER/guardlint.git@REF`."
)
# No character here means anything to YAML, a quoted shell word or a CI's own expressions.
_URL = re.compile(r"(git\+)?(https?|ssh|git)://[\w.~%:@+-]+/[\w.~%:@+/=#-]+", re.ASCII)
_SCP_STYLE = re.compile(r"([\w.-]+@[\w.-]+):/?(.+)")
_ARCHIVES = (".whl", ".tar.gz", ".zip")


def install_source(given: str | None) -> str:
    """Return what to give `pip install`, from the user's URL or from where this copy came."""
    source = _installed_from() if given is None else given.strip()
    if short := _SCP_STYLE.fullmatch(source):
        source = f"ssh://{short[1]}/{short[2]}"
    if "://" not in source or source.removeprefix("git+").startswith("file:"):
        place = unquote(source.removeprefix("git+").removeprefix("file://"))
        cause = f"`{place}` is a local path or a bare name, not a git URL"
        if given is None:
            cause = f"this guardlint was installed from the local path `{place}`"
        raise GuardlintError(f"{cause}, so CI could not install it. {_REMEDY}")
    if not _URL.fullmatch(source):
        raise GuardlintError(f"`--from` is not a git URL that pip can install. {_REMEDY}")
    parts = urlsplit(source)
    if parts.password or (parts.username and not parts.scheme.endswith("ssh")):
        raise GuardlintError(
            "the URL holds a credential, which would be committed. Give `--from` the URL "
            "without it, and let CI's git supply it from a secret."
        )
    return (
        source if source.startswith("git+") or parts.path.endswith(_ARCHIVES) else f"git+{source}"
    )


def _installed_from() -> str:
    """Read what the installer recorded (PEP 610), and pin the commit."""
    records = (each.read_text("direct_url.json") for each in distributions(name="guardlint"))
    record = json.loads(next(filter(None, records), "{}"))
    if "url" not in record:
        raise GuardlintError(f"nothing records where this guardlint was installed from. {_REMEDY}")
    source = str(record["url"])
    if "vcs_info" in record:
        source = f"git+{source}@{record['vcs_info']['commit_id']}"
    return f"{source}#subdirectory={record['subdirectory']}" if "subdirectory" in record else source
