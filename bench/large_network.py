"""The peer of large_network.c: PyTorch, in single precision, with fused Adam on a one-cycle
schedule. Its time is that of the shortest schedule that reaches the target. Its L-BFGS, and other
rates and batch sizes, were slower."""

import math
import time
from typing import Any

import harness

TARGET, WIDTH, INPUTS, TRAINING, VALIDATION = 5e-3, 220, 5, 8000, 1000
RATE, BATCH, EPOCHS = 1e-2, 64, (8, 12, 18, 27, 40)
ROWS = {cores: f"Train 5-220-220-4 to {TARGET:g}, cores: {cores}" for cores in (1, 2)}


def train(scaled: Any, spreads: Any, epochs: int) -> float:
    """The seconds to the target within this schedule; infinite if it is missed."""
    import torch
    from torch import nn

    torch.manual_seed(1)
    z, targets = scaled[:, :INPUTS], scaled[:, INPUTS:]
    held_out = slice(TRAINING, TRAINING + VALIDATION)
    hidden = [nn.Linear(INPUTS, WIDTH), nn.Tanh(), nn.Linear(WIDTH, WIDTH), nn.Tanh()]
    network = nn.Sequential(*hidden, nn.Linear(WIDTH, len(spreads)))
    adam = torch.optim.Adam(network.parameters(), RATE, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        adam, RATE, epochs * TRAINING // BATCH, pct_start=0.05, cycle_momentum=False
    )
    start = time.perf_counter()
    for _ in range(epochs):
        for batch in torch.randperm(TRAINING).split(BATCH):
            adam.zero_grad()
            nn.functional.mse_loss(network(z[batch]), targets[batch]).backward()
            adam.step()
            schedule.step()
        with torch.no_grad():
            if ((network(z[held_out]) - targets[held_out]) * spreads).square().mean() <= TARGET:
                return time.perf_counter() - start
    return math.inf


def main() -> None:
    import numpy as np
    import torch

    patterns = torch.tensor(np.loadtxt("patterns.txt"), dtype=torch.float32)
    low, high = patterns.aminmax(dim=0)
    spreads = (high - low) / 2
    for cores, row in ROWS.items():
        torch.set_num_threads(cores)
        for epochs in EPOCHS:
            seconds = train((patterns - low) / spreads - 1, spreads[INPUTS:], epochs)
            if math.isfinite(seconds):
                harness.report(row, "PyTorch", seconds, note=f"Adam, {epochs} epochs")
                break
        else:
            harness.skip(row, "PyTorch", "no schedule reached the target")


if __name__ == "__main__":
    harness.use_cores(2)
    if harness.available("torch", "PyTorch", *ROWS.values()):
        main()
