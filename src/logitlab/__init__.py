"""Logit Lab: logistic regression without code. The Python interface is `logitlab.core`."""

from pathlib import Path

# The folder with app.py and core/: this one in a wheel, the repository's root in a checkout.
ROOT = Path(__file__).parent
if not (ROOT / "app.py").exists():
    ROOT = ROOT.parents[1]
    __path__.append(str(ROOT))
