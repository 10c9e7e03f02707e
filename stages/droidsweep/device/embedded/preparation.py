"""The slow work that comes before an app's first run on the embedded device."""

from dataclasses import dataclass

from droidsweep.apk.app import App
from droidsweep.device.embedded import class_archive
from droidsweep.device.embedded.fit import require_runnable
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
    require_runnable(app, api)
    class_archive.build(image(api))
    return Prepared(image(api), translate(app))
