"""A Gaussian process that predicts a stride's speed from the strides that have been timed.

    speed(x) = mean + Σ weight_i k(x, x_i),   k(x, x') = 1 / (1 + |x - x'|² / 4 length²)²

The weights solve (K + noise I) weight = speeds - mean. Gauss-Seidel sweeps find them, starting from
the last solution. Each weight is bounded, so that one misread lap cannot pull the prediction far.
"""

from array import array

from inchbot_firmware.compiler import const, micropython, ptr8, ptr16

SIZE = const(15)  # numbers in a point, each from 0 to 2000
USUAL = const(2048)  # speeds are scaled to be near this, and lie within ±8 times it
_CAPACITY = const(56)  # after this many, a new point replaces the oldest
_LENGTH = const(380)
_NOISE = const(26)  # in 256ths of the variance between strides
_MOST_WEIGHT = const(2048)
_SPREAD = const(4 * _LENGTH * _LENGTH)
_ZERO = const(1 << 15)  # viper reads no sign, so speeds and weights are stored with this offset


class Surrogate:
    def __init__(self) -> None:
        self.count = 0
        self._next = 0
        self._points = array("H", bytes(2 * SIZE * _CAPACITY))
        self._speeds = array("H", bytes(2 * _CAPACITY))
        self._weights = self._speeds[:]
        self._kernel = bytearray(_CAPACITY * _CAPACITY)  # K, in 256ths
        self._row = bytearray(_CAPACITY)

    def add(self, point: "array[int]", speed: int) -> None:
        at, self._next = self._next, (self._next + 1) % _CAPACITY
        self.count = max(self.count, at + 1)
        self._points[at * SIZE : (at + 1) * SIZE] = point
        self._speeds[at] = _ZERO + max(-8 * USUAL, min(8 * USUAL, speed))
        self._weights[at] = _ZERO
        self.predict(point)
        self._store_row(at)

    def point(self, index: int) -> "array[int]":
        return self._points[index * SIZE : (index + 1) * SIZE]

    @micropython.viper
    def _store_row(self, at: int):  # type: ignore[no-untyped-def]
        kernel, row = ptr8(self._kernel), ptr8(self._row)
        for other in range(int(self.count)):
            kernel[at * _CAPACITY + other] = row[other]
            kernel[other * _CAPACITY + at] = row[other]

    @micropython.viper
    def predict(self, point) -> int:  # type: ignore[no-untyped-def]
        """By how much this point's speed is expected to beat the mean, times 256."""
        new, points, weights = ptr16(point), ptr16(self._points), ptr16(self._weights)
        row = ptr8(self._row)
        total = at = 0
        for index in range(int(self.count)):
            apart = _SPREAD
            for part in range(SIZE):
                gap = new[part] - points[at]
                apart += gap * gap
                at += 1
            root = (_SPREAD << 8) // (apart >> 4)
            alike = (root * root) >> 16
            row[index] = alike if alike < 255 else 255
            total += alike * (weights[index] - _ZERO)
        return total

    @micropython.viper
    def sweep(self) -> int:
        """Bring the weights closer to their solution. Returns the index of the best point."""
        kernel, speeds, weights = ptr8(self._kernel), ptr16(self._speeds), ptr16(self._weights)
        count = int(self.count)
        mean = best = 0
        for index in range(count):
            mean += speeds[index]
        mean = mean // count
        most = -0x3FFFFFFF
        for index in range(count):
            row = index * _CAPACITY
            predicted = 0
            for other in range(count):
                predicted += kernel[row + other] * (weights[other] - _ZERO)
            weight = weights[index] - _ZERO
            weight = (((speeds[index] - mean) << 8) - predicted + 255 * weight) // (255 + _NOISE)
            if weight > _MOST_WEIGHT:
                weight = _MOST_WEIGHT
            if weight < 0 - _MOST_WEIGHT:
                weight = 0 - _MOST_WEIGHT
            predicted += 255 * (weight + _ZERO - weights[index])
            weights[index] = _ZERO + weight
            if predicted > most:
                most = predicted
                best = index
        return best
