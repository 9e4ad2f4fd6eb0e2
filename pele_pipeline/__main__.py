"""Lets `python -m pele_pipeline` stand in for `pele`."""

from pele_pipeline.cli import main

main()
