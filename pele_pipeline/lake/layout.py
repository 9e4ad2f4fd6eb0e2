"""Where things are in a lake. Nothing stored names the lake's own path, so it can be moved."""

import os
from dataclasses import dataclass
from pathlib import Path

from pele_pipeline.errors import PeleError
from pele_pipeline.files import read_json, write_json

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Lake:
    """A lake's folder."""

    root: Path

    @classmethod
    def at(cls, root: str | Path | None = None) -> "Lake":
        """The lake at `root`, or at PELE_LAKE, or ./data_lake."""
        lake = cls(Path(root or os.environ.get("PELE_LAKE") or "data_lake").expanduser().resolve())
        found = read_json(lake._marker).get("format_version", FORMAT_VERSION)
        if found != FORMAT_VERSION:
            raise PeleError(
                f"The lake at {lake.root} has format {found}, and this release reads format "
                f"{FORMAT_VERSION}. Upgrade pele-pipeline."
            )
        return lake

    def create(self, *, simulated: bool = False) -> None:
        """Make the lake, unless it is there."""
        self.inputs.mkdir(parents=True, exist_ok=True)
        if not self._marker.exists():
            write_json(self._marker, {"format_version": FORMAT_VERSION, "simulated": simulated})

    @property
    def _marker(self) -> Path:
        return self.root / "lake.json"

    @property
    def simulated(self) -> bool:
        """Whether this is a demo lake. It then reads its own made-up mirror, and nothing else."""
        return bool(read_json(self._marker).get("simulated"))

    @property
    def database(self) -> Path:
        """The published database."""
        return self.root / "pele.duckdb"

    @property
    def inputs(self) -> Path:
        """The user's own files."""
        return self.root / "inputs"

    @property
    def archive(self) -> Path:
        """The append-only forecast archive."""
        return self.root / "archive"

    @property
    def site(self) -> Path:
        """The static site."""
        return self.root / "site"

    @property
    def mirror(self) -> Path:
        """A demo lake's made-up sources."""
        return self.root / "mirror"

    @property
    def lock(self) -> Path:
        """The file that a run holds, so that runs take turns."""
        return self.root / "run.lock"

    @property
    def runs(self) -> Path:
        """One file per recent run, named by its time and id: how it went."""
        return self.root / "runs"

    @property
    def dagster_home(self) -> Path:
        """Dagster's own history."""
        return self.root / "dagster"

    def demo(self) -> "Lake":
        """The demo's lake: a folder inside a real one."""
        return self if self.simulated else Lake(self.root / "demo")

    @property
    def receipts(self) -> Path:
        """One file per asset: what it read and what its checks found."""
        return self.root / "receipts"

    def snapshots(self, source: str) -> Path:
        """A source's untouched copies."""
        return self.root / "snapshots" / source

    def part(self, table: str, asset: str) -> Path:
        """The rows of a table that one asset makes."""
        return self.root / "tables" / table / f"{asset}.parquet"
