import numpy as np
import pandas as pd
import pytest

from core import fit
from core.diagnose.each_row import each_row
from core.errors import InputError
from core.sections.fit import rows_frame
from tests.support import DATA, simulated


def test_dfbeta_is_close_to_the_change_from_leaving_the_row_out():
    frame = simulated(0, 400)
    model = fit(frame, "y ~ a + g")
    rows = each_row(model.assessment)
    worst = rows.cook.idxmax()
    change = model.estimates - fit(frame.drop(worst), "y ~ a + g").estimates
    assert rows.filter(like="dfbeta_").loc[worst].tolist() == pytest.approx(change, rel=0.1, abs=2e-3)


def test_with_frequencies_each_figure_is_one_individuals():
    frame = simulated(1, 80).assign(w=lambda f: 1 + f.index % 3)
    weighted = each_row(fit(frame, "y ~ a + g", weights="w").assessment)
    repeated = each_row(fit(frame.loc[frame.index.repeat(frame.w)], "y ~ a + g").assessment)
    assert weighted.iloc[:, 2:].to_numpy() == pytest.approx(
        repeated.iloc[frame.w.cumsum() - 1, 2:].to_numpy()
    )


def test_rows_that_were_not_fitted_come_back_without_residuals():
    frame = simulated(2).assign(side=lambda f: np.where(f.index % 4, "train", "test"), probability=7)
    frame.loc[1, "a"] = frame.loc[2, "y"] = np.nan
    rows = rows_frame(fit(frame, "y ~ a", split_column="side").assessment)
    assert rows.row.tolist() == list(range(1, 201)) and (rows.probability == 7).all()
    assert rows.used_for[:4].tolist() == ["test", "nothing", "nothing", "training"]
    assert rows.model_probability[:4].notna().tolist() == [True, False, True, True]
    assert rows.cook.notna().tolist() == (rows.used_for == "training").tolist()


def test_shrunken_coefficients_have_no_influence_and_several_classes_no_residuals():
    rows = each_row(fit(simulated(3), "y ~ a + g", method="ridge", penalty=0.1).assessment)
    assert "deviance_residual" in rows and "cook" not in rows
    with pytest.raises(InputError, match="one probability a row"):
        each_row(fit(simulated(3), "g ~ a", method="multinomial").assessment)


def test_the_command_never_writes_over_its_own_file(logitlab, tmp_path):
    path = tmp_path / "data.csv"
    pd.read_csv(DATA / "birthweight.csv").to_csv(path, index=False)
    assert "--residuals would overwrite" in logitlab(
        "fit", path, "--formula", "low ~ age", "--residuals", path
    )
