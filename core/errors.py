"""Failures whose message is meant for the user."""


class UserError(Exception):
    """A refusal that pages, the API and commands show as it is.

    The message may quote patient text, so it is never logged.
    """


class InputError(UserError):
    """Input that cannot be used. The message names the file, the row and the cause."""


class ConflictError(UserError):
    """The thing was changed by somebody else, or is in the wrong state for this."""
