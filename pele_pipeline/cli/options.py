"""Options that several commands share."""

from typing import Annotated

import typer

from pele_pipeline.cli.output import Format

FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the table.")
]
ModelOption = Annotated[str, typer.Option("--model", help="pele, bayes, pele_phase1 or elo.")]
AsOfOption = Annotated[
    str | None, typer.Option("--as-of", metavar="DATE", help="Treat this day as today.")
]
