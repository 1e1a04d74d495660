"""A log may have been edited, so its settings are checked before they are used."""

from collections.abc import Mapping
from typing import cast

from inchbot_protocol.errors import InchbotError
from inchbot_protocol.replies import SettingValues
from inchbot_protocol.settings import Settings, check_values


def valid_settings(values: Mapping[str, object]) -> Settings | None:
    try:
        check_values(values)
    except (InchbotError, UnicodeError):
        return None
    return Settings(cast(SettingValues, values))
