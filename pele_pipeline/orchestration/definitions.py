"""What `pele ui`, `dagster dev` and `dg dev` load."""

import os

from pele_pipeline.lake.layout import Lake
from pele_pipeline.orchestration.factory import NIGHTLY_CRON, definitions

defs = definitions(Lake.at(), os.environ.get("PELE_SCHEDULE") or NIGHTLY_CRON)
