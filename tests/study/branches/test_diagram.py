import numpy as np
import pytest

import symrep


def lines(axes, name):
    return np.concatenate([line.get_xydata() for line in axes.lines if line.get_label() == name])


def test_lines_and_phases_meet_at_the_tricritical_point(landau):
    figure = landau.plot(landau.trace(a="-0.5:1", b="-1.8:1:8", h=0))
    [axes] = figure.axes
    for name, share in (("fold", 1 / 4), ("crossing", 3 / 16)):
        a, b = lines(axes, name).T
        assert list(a) == pytest.approx(list(share * b**2), abs=1e-8)
        assert -0.05 < b.max() <= 0  # nearer than the values of b that were given
    assert {text.get_text() for text in axes.texts} == {"fold", "crossing", "onset"}

    keys = figure.legends[0]
    names = {
        patch.get_facecolor(): text.get_text()
        for patch, text in zip(keys.get_patches(), keys.texts, strict=True)
    }
    phases = {
        (0.5, 0.5): "$m$ = 0",
        (-0.3, 0.5): "$m$ ≠ 0",
        (0.1, -1.5): "$m$ ≠ 0  (metastable: $m$ = 0)",
        (0.5, -1.5): "$m$ = 0  (metastable: $m$ ≠ 0)",
    }
    for place, name in phases.items():
        [region] = [patch for patch in axes.patches if patch.get_path().contains_point(place)]
        assert names[region.get_facecolor()] == name


def test_an_unstable_branch_is_dashed_between_its_marked_folds(magnet):
    [axes] = magnet.plot(magnet.trace(h="-1:1", beta=2)).axes
    [dashed] = [line for line in axes.lines if line.get_linestyle() == "--"]
    [folds] = [line for line in axes.lines if line.get_marker() == "o"]
    for line in (dashed, folds):
        assert [min(line.get_ydata()), max(line.get_ydata())] == pytest.approx([-(0.5**0.5), 0.5**0.5])


def test_two_ranges_make_a_heat_map():
    model = symrep.GLM()
    frame = model.sweep(alpha="0.5:3:9", lam="0.01:1:6:log", S=1, sigma=0.5)
    axes = model.plot(frame, ["mse"]).axes[0]
    assert (axes.get_xscale(), axes.get_yscale()) == ("linear", "log")
    np.testing.assert_array_equal(axes.collections[0].get_array(), frame["mse"].to_numpy().reshape(9, 6).T)
