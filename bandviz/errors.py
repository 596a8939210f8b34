"""The error and the warning that are the user's to fix."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause, and is shown as it is."""


class UnusedSettingWarning(UserWarning):
    """A setting was given that cannot affect the result."""
