"""The error and the warning that are the user's to fix."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause, and is shown as it is."""

    def __str__(self) -> str:
        # Copying the message would drop the version that a `Worded` one holds for the pages.
        message = self.args[0] if self.args else None
        return message if isinstance(message, str) else super().__str__()


class UnusedSettingWarning(UserWarning):
    """A setting was given that cannot affect the result."""
