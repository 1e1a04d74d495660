"""The robot in MuJoCo's model language: rigid parts in the side view, in SI units."""

import math

from inchbot_sim.bodies.build import Build
from inchbot_sim.bodies.surfaces import Surface

STEP_MS = 2
GRAVITY = 9.81
# What the servo's datasheet leaves out, estimated for a metal-geared micro servo.
MOTOR_TIME_CONSTANT_S = 0.008
GEAR_FRICTION_NM = 0.008
BEARING_RESISTANCE = 0.03  # the part of any surface's rolling resistance that is the axle's
HARD = 'solref="0.004 1" solimp="0.99 0.99 0.001"'
NOSE_UP = 'axis="0 -1 0"'


def model_xml(build: Build, surface: Surface) -> str:
    design = build.design
    wheel, arm, skid = design.wheel, design.arm, design.skid
    slope = math.radians(surface.slope_deg)
    radius = wheel.radius_mm / 1000
    wheels_kg = 2 * wheel.mass_g * build.mass_scale / 1000
    # The wheels carry about half of the robot.
    half_weight_n = design.mass_g * build.mass_scale / 2000 * GRAVITY
    # A soft floor presses back through the hubs, so only the bearings brake the wheels.
    floor_drag_n = max(0, surface.rolling_resistance - BEARING_RESISTANCE) * half_weight_n
    gx_joints, gx_motor = _servo(build, "gx", 1.0, group=0)
    gy_joints, gy_motor = _servo(build, "gy", build.gy_strength, group=1)
    return f"""
<mujoco>
  <size memory="100K"/>
  <option timestep="{STEP_MS / 1000}" cone="elliptic" impratio="10" tolerance="1e-6"
          gravity="{-GRAVITY * math.sin(slope)} 0 {-GRAVITY * math.cos(slope)}">
    <flag island="disable" sensor="disable"/>
  </option>
  <default><geom contype="0" conaffinity="0" mass="0"/></default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <body pos="0 0 {radius}">
      <joint type="slide" axis="1 0 0" {_dry_friction(floor_drag_n + build.cable_drag_n)}/>
      <joint type="slide" axis="0 0 1"/>
      <joint {NOSE_UP}/>
      {_boxes(build, "chassis", 1.0)}
      <geom name="skid" size="{skid.radius_mm / 1000}"
            pos="{_position(skid.x_mm, skid.radius_mm - wheel.radius_mm)}"/>
      <geom name="tail" size="0.001"
            pos="{_position(design.chassis.rear_mm, design.chassis.underside_mm + 1)}"/>
      <body>
        <joint axis="0 1 0" {_dry_friction(BEARING_RESISTANCE * half_weight_n * radius)}/>
        <geom type="cylinder" size="{radius} {wheel.width_mm / 1000}" zaxis="0 1 0"
              mass="{wheels_kg}"/>
        <geom name="tyres" size="{radius}"/>
      </body>
      <body pos="{_position(*arm.shoulder_mm)}" euler="0 {-build.gy_centre_deg} 0">
        {gy_joints}
        {_boxes(build, "upper_arm", build.upper_arm_scale)}
        <body pos="{_position(build.upper_arm_mm, 0)}" euler="0 {-build.gx_centre_deg} 0">
          {gx_joints}
          {_boxes(build, "forearm", build.forearm_scale)}
          <geom name="foot" size="{arm.foot_radius_mm / 1000}"
                pos="{_position(build.forearm_mm, 0)}"/>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    {_contact("tyres", surface.rubber_friction, 0.0)}
    {_contact("skid", surface.skid_friction, 0.0)}
    {_contact("tail", surface.skid_friction, 0.0)}
    {_contact("foot", surface.rubber_friction, surface.sink_mm)}
  </contact>
  <actuator>{gx_motor}{gy_motor}</actuator>
</mujoco>"""


def _position(x_mm: float, z_mm: float) -> str:
    return f"{x_mm / 1000} 0 {z_mm / 1000}"


def _dry_friction(limit: float) -> str:
    return f'frictionloss="{limit}" solimpfriction="0.99 0.99 0.001" solreffriction="0.004 1"'


def _boxes(build: Build, link: str, stretch: float) -> str:
    return "".join(
        f'<geom type="box" size="{" ".join(str(side / 2000) for side in part.size_mm)}"'
        f' pos="{_position(part.centre_mm[0] * stretch, part.centre_mm[1])}"'
        f' mass="{part.mass_g * build.mass_scale / 1000}"/>'
        for part in build.design.parts
        if part.on == link
    )


def _contact(geom: str, friction: float, sink_mm: float) -> str:
    softness = HARD
    if sink_mm:
        # A pile that stiffens as it is crushed, and is solid at about this depth.
        softness = f'solref="0.01 1" solimp="0.1 0.99 {1.1 * sink_mm / 1000}"'
    return f'<pair geom1="floor" geom2="{geom}" friction="{friction} {friction} 0 0 0" {softness}/>'


def _servo(build: Build, name: str, strength: float, group: int) -> tuple[str, str]:
    """A geared DC motor under proportional control, with play between its gears and the horn.

    Back EMF is the joint's damping, so the torque falls to nothing at the no-load speed.
    """
    servo = build.design.servo
    damping = servo.stall_nm / math.radians(servo.speed_deg_s)
    torque = (servo.stall_nm + GEAR_FRICTION_NM) * strength * build.battery_v / servo.rated_v
    play = servo.backlash_deg / 2
    joints = f"""
      <joint name="{name}" {NOSE_UP} damping="{damping}"
             armature="{damping * MOTOR_TIME_CONSTANT_S}" {_dry_friction(GEAR_FRICTION_NM)}/>
      <joint {NOSE_UP} range="{-play} {play}" damping="0.0005"
             solreflimit="0.004 1" solimplimit="0.99 0.99 0.001"/>"""
    motor = f"""<position joint="{name}" group="{group}" forcerange="{-torque} {torque}"
                          kp="{torque / math.radians(build.servo_band_deg)}"/>"""
    return joints, motor
