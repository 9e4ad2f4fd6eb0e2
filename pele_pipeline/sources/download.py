"""Fetches a source's file from upstream, or from a mirror."""

import re
import time
from collections.abc import Mapping
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter, Retry

from pele_pipeline.sources.source import MAX_BYTES, BadFile

TIMEOUT_S = (3.0, 20.0)  # to connect, and between bytes
DEADLINE_S = 600.0  # for one whole file
RETRIES = Retry(
    total=3,
    connect=1,
    read=1,
    backoff_factor=0.25,
    status_forcelist=(429, 500, 502, 503, 504),
    retry_after_max=60,
    raise_on_status=False,
)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Download(NamedTuple):
    """A file's bytes, or None if it has not changed, and the headers that ask whether it has."""

    data: bytes | None
    validators: dict[str, str]


class Downloader:
    """Downloads for one run. A host that could not be reached is not waited for again."""

    def __init__(self, mirror: str | None) -> None:
        self._mirror = mirror
        self._unreachable: set[str] = set()

    def address(self, path: str, upstream: str) -> str:
        """Where a file is read from, fit to be shown: without any password."""
        return re.sub(r"//[^/]*@", "//", self._locate(path, upstream))

    def _locate(self, path: str, upstream: str) -> str:
        return f"{self._mirror.rstrip('/')}/{path}" if self._mirror else upstream

    def fetch(self, path: str, upstream: str, validators: Mapping[str, str]) -> Download:
        """Fetch one file, or raise `BadFile` with the reason."""
        location = self._locate(path, upstream)
        if location.lower().startswith(("http://", "https://")):
            download = self._get(location, validators)
        elif not Path(location).is_file():
            raise BadFile("there is no such file")
        else:
            _check_size(Path(location).stat().st_size)
            download = Download(Path(location).read_bytes(), {})
        if download.data is not None:
            opening = download.data[:200].lstrip()
            if not opening:
                raise BadFile("it is empty")
            if opening.startswith(b"<") and not path.endswith(".html"):
                raise BadFile("a web page came in place of the data")
        return download

    def _get(self, url: str, validators: Mapping[str, str]) -> Download:
        host = urlsplit(url).netloc
        if host in self._unreachable:
            raise BadFile("its host could not be reached")
        agent = (
            f"pele-pipeline/{version('pele-pipeline')} (open football ratings; nightly download)"
        )
        try:
            with requests.Session() as session:
                for scheme in ("http://", "https://"):
                    session.mount(scheme, HTTPAdapter(max_retries=RETRIES))
                headers = {"User-Agent": agent, **validators}
                with session.get(url, headers=headers, timeout=TIMEOUT_S, stream=True) as response:
                    return _receive(response, validators)
        except requests.ConnectionError as error:
            self._unreachable.add(host)
            raise BadFile("its host could not be reached") from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise BadFile(f"the download broke off ({type(error).__name__})") from error


def _receive(response: requests.Response, validators: Mapping[str, str]) -> Download:
    if response.status_code == HTTPStatus.NOT_MODIFIED and validators:
        return Download(None, dict(validators))
    if response.status_code != HTTPStatus.OK:
        raise BadFile(f"the server answered {response.status_code} {response.reason}")
    _check_size(int(response.headers.get("Content-Length", 0)))
    deadline = time.monotonic() + DEADLINE_S
    data = bytearray()
    # read1 returns whatever has come, so a trickle of bytes cannot outlast the deadline.
    while chunk := response.raw.read1(1 << 20, decode_content=True):
        data += chunk
        _check_size(len(data))
        if time.monotonic() > deadline:
            raise BadFile(f"the download took more than {DEADLINE_S:.0f} seconds")
    sent = response.headers
    return Download(
        bytes(data), {ask: sent[key] for key, ask in _VALIDATORS.items() if key in sent}
    )


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadFile(f"it is larger than the limit of {MAX_BYTES:,} bytes")
