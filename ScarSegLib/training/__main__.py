"""Trains one of the shipped networks on simulated scans alone."""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch

from ..anatomy.finder.networks import NETWORKS
from .chests import Stock
from .learner import Learner
from .simulated import simulated_batch

_REPORTS = 20
# What made the shipped weights.
_STEPS = {"stacks": 4500, "volumes": 2600}
_SCAR_WEIGHT = {"stacks": 3.0, "volumes": 1.0}


def main() -> None:
    options = _parser().parse_args()
    steps, scar_weight = options.steps or _STEPS[options.network], _SCAR_WEIGHT[options.network]
    options.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    rng, network = np.random.default_rng(options.seed), NETWORKS[options.network]
    learner = Learner(network, steps, options.rate, options.start and dict(np.load(options.start)))
    losses, started = [], time.monotonic()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # in the processes that draw chests
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as executor:
        stock = Stock(options.seed, options.chests, options.variety, executor)
        for step in range(steps):
            stock.renew(step / steps)
            losses.append(learner.learn(simulated_batch(rng, stock.chests, network, options.batch, scar_weight)))
            if (steps - 1 - step) % max(steps // _REPORTS, 1) == 0:
                np.savez(options.out / network.name, **learner.unet.arrays())
                loss, seconds = torch.stack(losses).mean(), time.monotonic() - started
                print(f"Step {step + 1}, {seconds:.0f} s: loss {loss:.3f}", flush=True)
                losses.clear()
        executor.shutdown(cancel_futures=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m ScarSegLib.training", description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("--out", type=Path, required=True, help="folder for the weights, which are saved as it goes")
    parser.add_argument("--start", type=Path, help="the weights of an earlier round, to go on from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--chests", type=int, default=200, help="how many are drawn in all")
    parser.add_argument("--batch", type=int, default=2, help="scans in each step")
    parser.add_argument("--rate", type=float, default=0.003, help="of learning, at its highest")
    parser.add_argument("--variety", type=float, default=1.1, help="widens the range of every size and position")
    parser.add_argument("--jobs", type=int, default=max((os.cpu_count() or 1) - 2, 1), help="to draw chests")
    return parser


if __name__ == "__main__":
    main()
