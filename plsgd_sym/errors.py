"""The one error that users see."""


class InputError(Exception):
    """Input that cannot be used. The message names the place and the cause; the command exits 2."""
