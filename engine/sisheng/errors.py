"""The errors that sisheng raises on purpose. Each message is one sentence fit to show a user."""

COMPILING = "Compiling for this computer, which takes up to a minute and happens once."


class SishengError(Exception):
    """Base of all our errors. `code` is the stable name that socket clients get."""

    code = "error"


class PromptError(SishengError, ValueError):
    """The prompt cannot be read as Mandarin."""

    code = "bad_prompt"


class AudioError(SishengError, ValueError):
    """Samples, a sample rate or a recording that cannot be used."""

    code = "bad_audio"


class InputError(SishengError, ValueError):
    """A setting, or a file other than a recording, that cannot be used."""

    code = "bad_input"


class DeviceError(SishengError):
    """The microphone is absent, busy or gone."""

    code = "device"


class ModelError(SishengError):
    """A model file is missing or does not fit this release."""

    code = "bad_model"


class DownloadError(SishengError):
    """The native recordings could not be fetched."""

    code = "download"
