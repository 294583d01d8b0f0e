"""An individual's stripes, laid out on the standing zebra of `anatomy`."""

import numpy as np

from reid_core.arrays import Floats
from reid_core.practice.brushes import Size, noise, pixel_grid, ramp


def draw_stripes(individual: int, size: Size) -> Floats:
    """How black the fur is at each point, from 0 to 1."""
    rng = np.random.default_rng(individual % 2**64)
    x, y = pixel_grid(size)
    period, flank = rng.uniform(21, 28), rng.uniform(395, 440)
    # Upright on the ribs, the stripes fan out along the neck and tip over on the rump.
    neck = 200 * np.arctan2(np.maximum(310 - x, 0), np.maximum(y - 10, 1))
    rump = 125 * np.arctan2(np.maximum(x - flank, 0), np.maximum(350 - y, 1))
    trunk = (np.clip(x, 310, flank) - 1.15 * neck + rump) / period
    face = (0.75 * y - 0.66 * x + 0.006 * (0.75 * x + 0.66 * y - 165) ** 2) / 10
    on_face = ramp(0.3 * y - x, -135, -120)
    on_legs = ramp(np.maximum(y - 245 - 1.3 * np.abs(x - 282), y - 318), -5, 5)
    legs = y / 13 - np.abs(x - 282).clip(0, 40) / 30
    phase = 2 * np.pi * np.where(on_face > 0.5, face, np.where(on_legs > 0.5, legs, trunk))
    # Waves times smooth complex noise are band-passed noise: stripes bend with it, and fork where it is zero.
    real, imaginary = 0.55 + noise(rng, size, (46, 66)), noise(rng, size, (46, 66))
    phase += np.arctan2(imaginary, real) + 0.3 * noise(rng, size, (14, 14))
    width = 0.08 + 0.22 * noise(rng, size, (24, 36))
    return ramp(np.cos(phase) + width, -0.22, 0.22)
