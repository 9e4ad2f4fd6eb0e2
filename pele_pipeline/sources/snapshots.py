"""Keeps each source's last good bytes, and falls back on them when a new copy is bad."""

import csv
import hashlib
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from pele_pipeline.files import read_json, replacing, write_json
from pele_pipeline.names import TeamNames
from pele_pipeline.sources import vetting
from pele_pipeline.sources.download import Downloader
from pele_pipeline.sources.source import BadFile, Parsed, Source

KEPT_COPIES = 5  # of each file

# What the parsing libraries raise for bytes that are not what they should be.
_UNREADABLE = (
    ValueError, KeyError, TypeError, EOFError, OSError, csv.Error, zlib.error, zipfile.BadZipFile,
)  # fmt: skip


class Acquired(NamedTuple):
    """The copy of a source to use tonight."""

    parsed: Parsed | None  # None if it has never been had
    record: dict[str, Any]  # its files' addresses and checksums, its time and its summary
    problem: str  # why it is not a fresh copy, or nothing


def acquire(
    source: Source, folder: Path, downloader: Downloader, names: TeamNames, *, accept: bool
) -> Acquired:
    """Download, parse and vet a source. Nothing is written unless the new copy is good."""
    last = read_json(folder / "current.json")
    try:
        files, contents = _download(source, folder, downloader, last.get("files", {}))
        parsed = _parse(source, contents)
        summary = vetting.summarise(source, parsed)
        unchanged = checksums({"files": files}) == checksums(last)
        if not (accept or unchanged) and (
            fault := vetting.objection(
                summary, last.get("summary", {}), len(parsed.rejected), names
            )
        ):
            raise BadFile(f"{fault}. If the change is real: pele refresh --accept {source.name}")
    except BadFile as error:
        kept = [(folder / file["copy"]).read_bytes() for file in last.get("files", {}).values()]
        return Acquired(source.parse(*kept) if kept else None, last, str(error))

    for file, data in zip(files.values(), contents, strict=True):
        if not (folder / file["copy"]).exists():
            with replacing(folder / file["copy"]) as scratch:
                scratch.write_bytes(data)
        (folder / file["copy"]).touch()
    record = {"files": files, "fetched_at": datetime.now(UTC).isoformat(), "summary": summary}
    write_json(folder / "current.json", record)
    _prune(source, folder)
    return Acquired(parsed, record, "")


def checksums(record: dict[str, Any]) -> list[str]:
    """The SHA-256 of each file of a copy."""
    return [file["sha256"] for file in record.get("files", {}).values()]


def _download(
    source: Source, folder: Path, downloader: Downloader, last: dict[str, Any]
) -> tuple[dict[str, Any], list[bytes]]:
    files, contents = {}, []
    for path, upstream in source.files.items():
        address, known = downloader.address(path, upstream), last.get(path, {})
        have = known.get("address") == address and (folder / known["copy"]).exists()
        try:
            data, validators = downloader.fetch(path, upstream, known["validators"] if have else {})
        except BadFile as error:
            raise BadFile(f"{address}: {error}") from error
        contents.append((folder / known["copy"]).read_bytes() if data is None else data)
        digest = hashlib.sha256(contents[-1]).hexdigest()
        copy = f"{digest[:16]}-{Path(path).name}"
        files[path] = {"address": address, "sha256": digest, "copy": copy, "validators": validators}
    return files, contents


def _parse(source: Source, contents: list[bytes]) -> Parsed:
    try:
        return source.parse(*contents)
    except _UNREADABLE as error:
        raise BadFile(f"it is cut short or unreadable ({error})") from error


def _prune(source: Source, folder: Path) -> None:
    for path in source.files:
        copies = folder.glob(f"[0-9a-f]*-{Path(path).name}")
        for copy in sorted(copies, key=lambda file: file.stat().st_mtime_ns)[:-KEPT_COPIES]:
            copy.unlink()
