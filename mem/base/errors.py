"""Expected failures. Anything else that reaches a front end is a bug in `mem`."""


class MemError(Exception):
    """The command could not run. `code` is stable; `hint` says what to do next."""

    exit_code = 2

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint


class Refused(MemError):
    """The command understood a change and declined it. Nothing was written."""

    exit_code = 1


class Unreadable(MemError):
    """A file cannot be read as text. The message is the cause alone; the caller names the file."""

    def __init__(self, cause: str) -> None:
        super().__init__("unreadable", cause)
