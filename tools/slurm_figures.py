"""Reads the figures that Slurm prints, and says how exact they are."""

# Slurm prints memory to a hundredth of its unit.
MEMORY_TOLERANCE_MIB = 6
# Slurm cuts the fraction off a billing, which a rounding error must not lower by one.
BILLING_TOLERANCE = 1e-9


def to_minutes(limit: str) -> int:
    days, _, clock = limit.rpartition("-")
    hours, minutes, _seconds = clock.split(":")
    return (int(days or 0) * 24 + int(hours)) * 60 + int(minutes)


def to_mib(memory: str) -> int:
    number = float(memory[:-1])
    mib_per_unit = {"M": 1, "G": 1024, "T": 1024**2}[memory[-1]]
    return round(number * mib_per_unit)
