"""Tells the user's webhook, if they have set one, that a run went wrong."""

import os

import requests

TIMEOUT_S = 10


def notify(problems: list[str]) -> list[str]:
    """Post the problems as JSON to PELE_WEBHOOK, and return any problem with doing so."""
    if url := os.environ.get("PELE_WEBHOOK"):
        body = {"text": "pele-pipeline: " + " ".join(problems), "problems": problems}
        try:
            requests.post(url, json=body, timeout=TIMEOUT_S).raise_for_status()
        except requests.RequestException as error:
            # The address is a secret, and the error's own text would repeat it.
            return [f"The webhook could not be told ({type(error).__name__}). Check PELE_WEBHOOK."]
    return []
