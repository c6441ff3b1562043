"""The training loop that all networks share: a schedule, averaged weights, progress and resume."""

import math
import time
from collections.abc import Callable
from pathlib import Path

import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_CHECKPOINT_EVERY_S = 20


def train(
    model: torch.nn.Module,
    losses: Callable[[], dict[str, torch.Tensor]],
    checkpoint: Path,
    steps: int,
    rate: float,
    weight_decay: float,
    report: Callable[[torch.nn.Module], str] = lambda _: "",
) -> None:
    """Minimise the sum of `losses()`, going on from `checkpoint` if it exists.

    `model` ends with a moving average of its weights, which generalises better than the last.
    """
    optimiser = torch.optim.AdamW(
        model.parameters(), rate, (0.9, 0.98), weight_decay=weight_decay, fused=True
    )
    averaged = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(1 - min(20 / steps, 0.5)))
    parts = {"model": model, "optimiser": optimiser, "averaged": averaged}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        for name, part in parts.items():
            part.load_state_dict(saved[name])  # type: ignore[attr-defined]
        done = saved["step"]
    began = shown = time.monotonic()
    for step in range(done + 1, steps + 1):
        warm_up, fall = min(step / (0.03 * steps), 1), (1 + math.cos(math.pi * step / steps)) / 2
        for group in optimiser.param_groups:
            group["lr"] = rate * warm_up * (0.02 + 0.98 * fall)
        model.train()
        terms = losses()
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        if step % 4 == 0 or step == steps:
            averaged.update_parameters(model)
        if time.monotonic() - shown > _CHECKPOINT_EVERY_S or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
            torch.save(state | {"step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            left_s = (time.monotonic() - began) / (step - done) * (steps - step)
            figures = " ".join(f"{name} {value.item():.3f}" for name, value in terms.items())
            with torch.no_grad():
                extra = report(averaged.module.eval())
            print(f"step {step}/{steps}, {left_s:.0f} s left: {figures} {extra}", flush=True)
            shown = time.monotonic()
    model.load_state_dict(averaged.module.state_dict())
    model.eval()
