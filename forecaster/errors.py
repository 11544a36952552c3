"""The errors that a user can cause."""


class ForecasterError(Exception):
    """Bad input. The message says what to change; `setting` names the field it concerns."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting
