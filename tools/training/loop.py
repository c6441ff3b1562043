"""The training loop that all networks share: a schedule, averaged weights, progress and resume."""

import copy
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from sisheng.storage import replacing

Losses = dict[str, torch.Tensor]

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_PRETRAINED_RATE = 0.1
# cuDNN's LSTM trains in float16, where small gradients vanish. Adam does not mind their scale.
_GRADIENT_SCALE = 2048.0


def half_precision() -> torch.autocast:
    """Where the hardware has bfloat16. A recorded step cannot use the cache of cast weights."""
    is_quick = DEVICE.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(DEVICE.type, torch.bfloat16, is_quick, cache_enabled=False)


def _replayed(update: Callable[[], Losses]) -> Callable[[], Losses]:
    """On a GPU, record `update` once: launching its thousands of kernels is most of a step."""
    if DEVICE.type != "cuda":
        return update
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            update()
    torch.cuda.current_stream().wait_stream(stream)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        terms = update()

    def replay() -> Losses:
        graph.replay()
        return terms

    return replay


def train(
    model: torch.nn.Module,
    losses: Callable[[], Losses],
    checkpoint: Path,
    steps: int,
    rate: float,
    weight_decay: float,
    report: Callable[[Any], str] = lambda _: "",
    refresh: Callable[[], None] = lambda: None,
    *,
    pretrained: torch.nn.Module | None = None,
    fixed_shapes: bool = True,
    checkpoint_every_s: float = 30,
) -> None:
    """Minimise the sum of `losses()`, going on from `checkpoint` if it exists.

    `model` ends with a moving average of its weights, which generalises better than the last.
    `report` describes that average, and `refresh` may bring in new data between steps.
    A `pretrained` part of the model learns more slowly. With `fixed_shapes`, a GPU replays a step.
    """
    slow = list(pretrained.parameters()) if pretrained else []
    fresh = [weight for weight in model.parameters() if not any(weight is each for each in slow)]
    groups = [{"params": weights} for weights in (fresh, slow) if weights]
    optimiser = torch.optim.AdamW(groups, 0.0, (0.9, 0.98), weight_decay=weight_decay, fused=True)
    averaged = copy.deepcopy(model).to(DEVICE).eval()
    parts: dict[str, Any] = {"model": model, "optimiser": optimiser, "averaged": averaged}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        done = saved["step"]
    for group in optimiser.param_groups:
        group.update(lr=torch.zeros((), device=DEVICE), capturable=DEVICE.type == "cuda")

    torch.set_float32_matmul_precision("high")

    def update() -> Losses:
        optimiser.zero_grad()
        terms = losses()
        (_GRADIENT_SCALE * torch.stack(list(terms.values())).sum()).backward()
        for weight in model.parameters():
            if weight.grad is not None:
                weight.grad.nan_to_num_(0, 0, 0)
        torch.nn.utils.clip_grad_norm_(model.parameters(), _GRADIENT_SCALE)
        optimiser.step()
        return {name: value.detach() for name, value in terms.items()}

    take_step = _replayed(update) if fixed_shapes else update
    began = shown = time.monotonic()
    for step in range(done + 1, steps + 1):
        warm_up, fall = min(step / (0.02 * steps), 1), (1 + math.cos(math.pi * step / steps)) / 2
        for group, share in zip(optimiser.param_groups, (1, _PRETRAINED_RATE), strict=False):
            group["lr"].fill_(share * rate * warm_up * (0.02 + 0.98 * fall))
        terms = take_step()
        if step % 10 == 0 or step == steps:
            # The average spans about the last twentieth of the steps so far.
            for mean, weight in zip(averaged.parameters(), model.parameters(), strict=True):
                mean.data.lerp_(weight.data, min(200 / step, 1))
            refresh()
        if time.monotonic() - shown > checkpoint_every_s or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            with replacing(checkpoint) as file:
                torch.save(state | {"step": step}, file)
            left_s = (time.monotonic() - began) / (step - done) * (steps - step)
            figures = " ".join(f"{name} {value.item():.3f}" for name, value in terms.items())
            with torch.no_grad():
                figures += " " + report(averaged)
            print(f"step {step}/{steps}, {left_s:.0f} s left: {figures}", flush=True)
            shown = time.monotonic()
    model.load_state_dict(averaged.state_dict())
    model.eval()
