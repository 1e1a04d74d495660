"""The servos' supply voltage, read through a divider."""

from inchbot_protocol.settings import NO_PIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DIVIDER = 3
REFERENCE_MV = 3300
OFF_BELOW_MV = 2000
LOW_BELOW_MV = 4200  # four NiMH cells at 1.05 V have almost nothing left
HIGH_ABOVE_MV = 6600  # four new alkaline cells give 6.4 V


class Battery:
    def __init__(self, machine: "Any", pin: int) -> None:
        self._adc: Any = None if pin == NO_PIN else machine.ADC(machine.Pin(pin))
        self._factory_calibrated = hasattr(self._adc, "read_uv")  # ESP32
        if self._adc and self._factory_calibrated:
            self._adc.atten(machine.ADC.ATTN_11DB)

    def millivolts(self) -> int:
        """-1 if no divider is fitted."""
        if self._adc is None:
            return -1
        if self._factory_calibrated:
            return int(self._adc.read_uv()) * DIVIDER // 1000
        return int(self._adc.read_u16()) * REFERENCE_MV * DIVIDER >> 16

    def fault(self) -> str:
        level = self.millivolts()
        if level > HIGH_ABOVE_MV:
            return "high-voltage"
        if level < 0 or level >= LOW_BELOW_MV:
            return ""
        return "low-battery" if level >= OFF_BELOW_MV else "servo-power-off"
