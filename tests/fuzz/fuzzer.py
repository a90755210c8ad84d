"""A seeded mutation fuzzer. FUZZ_INPUTS and FUZZ_SEED make a longer or a different run."""

import os
import random

INPUT_COUNT = int(os.environ.get("FUZZ_INPUTS", 300))
SEED = int(os.environ.get("FUZZ_SEED", 0))
_MAX_INPUT_BYTES = 400


def run_fuzzer(target):
    """Calls `target` on byte strings, and mutates those for which it returns True. Returns their count."""
    generator, accepted = random.Random(SEED), []
    for _ in range(INPUT_COUNT):
        if accepted and generator.random() < 0.8:
            data = _mutate_input(generator, accepted)
        else:
            data = generator.randbytes(generator.choice([2, 3, 4, 8, 40]))
        try:
            if target(data):
                accepted.append(data)
        except Exception as error:
            error.add_note(f"input: {data!r}")
            raise
    return len(accepted)


def _mutate_input(generator, accepted):
    """Replaces a short span with random bytes, or with the end of another accepted input."""
    data, other = generator.choices(accepted, k=2)
    start = generator.randint(1, len(data))
    insertion = generator.randbytes(generator.randint(0, 2))
    if generator.random() < 0.5:
        insertion += other[generator.randint(1, len(other)) :]
    return (data[:start] + insertion + data[start + generator.randint(0, 2) :])[:_MAX_INPUT_BYTES]
