"""How one robot differs from the drawing."""

from dataclasses import dataclass, field

from inchbot_sim.dimensions import DIMENSIONS, Dimensions, Joint

Limits = tuple[int, int, int, int]  # pulse widths: gx first, gx last, gy first, gy last
CALIBRATED_SHARE = 2 / 3  # limits are set by eye, so a third of a horn's offset remains


@dataclass(frozen=True)
class Build:
    """One robot as somebody made it. `Build()` is the drawing itself."""

    upper_arm_scale: float = 1.0
    forearm_scale: float = 1.0
    gx_offset_deg: float = 0.0  # how far from its stated angle the horn was fitted
    gy_offset_deg: float = 0.0
    gx_direction: int = 1  # -1 where a longer pulse turns the joint the other way
    gy_direction: int = 1
    mass_scale: float = 1.0
    battery_v: float = DIMENSIONS.servo.rated_v
    # Damage, which comes after calibration.
    gy_bend_deg: float = 0.0  # of the upper arm, next to the shoulder
    gy_strength: float = 1.0  # the share of its drive that the shoulder's motor still gets
    design: Dimensions = field(default=DIMENSIONS, repr=False)

    @property
    def upper_arm_mm(self) -> float:
        return self.design.arm.upper_arm_mm * self.upper_arm_scale

    @property
    def forearm_mm(self) -> float:
        return self.design.arm.forearm_mm * self.forearm_scale

    @property
    def gx_centre_deg(self) -> float:
        """The joint's true angle at the servo's centre pulse."""
        return self.design.gx.horn_deg + self.gx_offset_deg

    @property
    def gy_centre_deg(self) -> float:
        return self.design.gy.horn_deg + self.gy_offset_deg + self.gy_bend_deg

    def limits_us(self) -> Limits:
        """The four pulse widths that its owner's calibration would give."""
        return (
            *self._joint_limits_us(self.design.gx, self.gx_offset_deg, self.gx_direction),
            *self._joint_limits_us(self.design.gy, self.gy_offset_deg, self.gy_direction),
        )

    def _joint_limits_us(self, joint: Joint, offset_deg: float, direction: int) -> tuple[int, int]:
        servo = self.design.servo
        believed_deg = joint.horn_deg + CALIBRATED_SHARE * offset_deg
        first, last = (
            round(servo.centre_us + direction * servo.us_per_deg * (deg - believed_deg))
            for deg in (joint.first_deg, joint.last_deg)
        )
        return first, last
