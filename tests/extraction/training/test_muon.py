import pytest

torch = pytest.importorskip("torch")

from extraction.training.muon import Muon  # noqa: E402


@pytest.mark.parametrize("shape", [(8, 20), (20, 8), (6, 4, 3, 3)])
def test_it_steps_as_pytorchs_own_does(shape):
    torch.manual_seed(0)
    ours = torch.randn(shape)
    start, theirs = ours.clone(), ours.flatten(1).clone()
    optimisers = (
        Muon([ours], 0.1),
        torch.optim.Muon([theirs], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        ours.grad = torch.randn(shape)
        theirs.grad = ours.grad.flatten(1).clone()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.1
            optimiser.step()
    assert (ours.flatten(1) - theirs).norm() < 0.05 * (ours - start).norm()
