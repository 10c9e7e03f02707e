"""The slow work that comes before an app's first run on the embedded device."""

from dataclasses import dataclass

from droidsweep.apk.app import App
from droidsweep.base.errors import BadInput
from droidsweep.device.embedded import class_archive
from droidsweep.device.embedded.image import Image, image
from droidsweep.device.embedded.jars import API_LEVELS
from droidsweep.device.embedded.translation import Translation, translate


@dataclass(frozen=True, slots=True)
class Prepared:
    image: Image
    translation: Translation

    @property
    def untranslated(self) -> int:
        """How many methods could not be translated; entering one is a device limit."""
        return len(self.translation.failed)


def default_api(app: App) -> int:
    """The oldest level that is no older than the app's target: old apps meet fewer changes of behaviour there."""
    return next((api for api in API_LEVELS if api >= max(app.target_sdk, app.min_sdk)), API_LEVELS[-1])


def prepare(app: App, api: int) -> Prepared:
    """Does the slow work that is cached afterwards: fetches, compiles and translates."""
    if app.min_sdk > api:
        remedy = f"--api {API_LEVELS[-1]}" if app.min_sdk <= API_LEVELS[-1] else "--device adb"
        raise BadInput(f"{app.package} needs API {app.min_sdk} or later, not {api}; use {remedy}")
    class_archive.build(image(api))
    return Prepared(image(api), translate(app))
