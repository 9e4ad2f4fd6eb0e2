"""The one exception that users are meant to see."""


class PeleError(Exception):
    """A failure whose message names its cause and its cure."""
