"""The end of a pooled model's script: a fit in each imputation, and then Rubin's rules."""

from typing import Any

from ...errors import InputError
from ...model.code import Program
from ...model.methods.binary import STATS
from . import wording
from .analysis import ScriptFit
from .imputations import close_loop
from .programs import PythonScript, RScript
from .python_models import PythonModel
from .r_models import RModel
from .syntax import number

_RUBIN = "Rubin's rules, with Barnard and Rubin's degrees of freedom."


class _ROneFit(RModel):
    """Stops at `estimates` and `covariance`."""

    def glm_table(self, *log_likelihood: str) -> None:
        self.let("estimates", "coef(model)")
        self._covariance()

    def table(self, *log_likelihood: str) -> None:
        return


class _PythonOneFit(PythonModel):
    def summary(self) -> bool:
        return False

    def table(self, log_likelihood: str = "", gradient: str = "") -> None:
        return


def write_pooled_model(script: RScript | PythonScript, fit: ScriptFit, program: Program[Any]) -> None:
    model = fit.model
    if model.withheld:
        raise InputError("Some pooled estimates rest on too few clusters to have errors. Pool rare levels.")
    code = _ROneFit(script, fit) if isinstance(script, RScript) else _PythonOneFit(script, fit)
    script.say(wording.about_fit(model))
    program.write(code)
    close_loop(script)
    script.say(_RUBIN)
    (low, high), complete = wording.tails(model), number(model.estimate.df)
    if isinstance(script, RScript):
        script.add(
            'each <- do.call(rbind, lapply(fits, `[[`, "estimates"))',
            'variances <- do.call(rbind, lapply(fits, `[[`, "variances"))',
            "pooled <- sapply(seq_len(ncol(each)), function(j) {",
            f"  one <- mice::pool.scalar(each[, j], variances[, j], n = {complete} + 1)",
            '  unlist(one[c("t", "df", "fmi")])',
            "})",
            "estimates <- colMeans(each)",
            'errors <- sqrt(pooled["t", ])',
            'df <- pooled["df", ]',
        )
        code.shift()
        script.add(
            f"intervals <- estimates + errors * cbind(low = qt({low}, df), high = qt({high}, df))",
            "p <- 2 * pt(-abs(estimates / errors), df)",
            'cbind(estimates, errors, df, intervals, p, fmi = pooled["fmi", ])',
        )
        return
    script.imports.add(STATS)
    script.add(
        "each = pd.DataFrame([fit[0] for fit in fits])",
        "estimates = each.mean()",
        "between = each.var() * (1 + 1 / len(fits))",
        "errors = np.sqrt(np.mean([fit[1] for fit in fits], axis=0) + between)",
        f"share, complete = between / errors**2, {complete}",
        "observed = (1 - share) * complete * (complete + 1) / (complete + 3)",
        "df = 1 / (share**2 / (len(fits) - 1) + 1 / observed)",
    )
    code.shift()
    script.add(
        f"reach = stats.t.ppf({high}, df) * errors",
        'intervals = pd.DataFrame({"low": estimates - reach, "high": estimates + reach})',
        'intervals["p"] = 2 * stats.t.sf(abs(estimates / errors), df)',
        'print(pd.DataFrame({"estimate": estimates, "error": errors, "df": df}).join(intervals))',
    )
