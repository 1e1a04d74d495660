"""The servos' supply voltage, read through a divider."""

from inchbot_protocol.settings import NO_PIN, Settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REFERENCE_MV = 3300


class Battery:
    def __init__(self, machine: "Any", settings: Settings) -> None:
        self._settings, pin = settings, settings.pin_battery
        self._adc: Any = None if pin == NO_PIN else machine.ADC(machine.Pin(pin))
        self._factory_calibrated = hasattr(self._adc, "read_uv")  # ESP32
        if self._adc and self._factory_calibrated:
            self._adc.atten(machine.ADC.ATTN_11DB)

    def millivolts(self) -> int:
        """-1 if no divider is fitted."""
        if self._adc is None:
            return -1
        if self._factory_calibrated:
            at_pin = int(self._adc.read_uv()) // 1000
        else:
            at_pin = int(self._adc.read_u16()) * REFERENCE_MV >> 16
        return at_pin * self._settings.battery_divider // 1000

    def fault(self) -> str:
        level, low = self.millivolts(), self._settings.battery_low_mv
        if level > self._settings.battery_high_mv:
            return "high-voltage"
        if level < 0 or level >= low:
            return ""
        return "low-battery" if level >= low // 2 else "servo-power-off"
