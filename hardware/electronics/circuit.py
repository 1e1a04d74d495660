"""What the schematics, the perfboard and the power figures have to agree on."""

DIVIDER_KOHM = (20, 10)  # R1 and R2, which bring the battery's voltage into the ADC's range

# Where each GPIO of a Pico comes out on its 40-pin edge; the pins between are ground or power.
PICO_EDGE = dict(
    zip(
        (*range(23), 26, 27, 28),
        (pin for pin in range(1, 35) if pin % 5 != 3 and pin != 30),
        strict=True,
    )
)
