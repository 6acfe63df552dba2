"""The fastest arithmetic that this CPU trains well in."""

import torch


def fast_arithmetic() -> torch.autocast:
    """Use bfloat16 inside the block where the CPU has it: products are four times as fast."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())
