"""ROC: how well does it rank, and are its probabilities honest?"""

from core.explain.verdicts import ranking_verdict
from ui import needs, results, roc, show
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("ROC")
models = title_with_models("ROC", workspace)
scores = results.overlaid(results.assessed_all(workspace, models))
show.answer(ranking_verdict(*next(iter(scores.items()))))
roc.curves(workspace, scores)
