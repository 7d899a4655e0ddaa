from threading import Event

import pytest

from core import fit
from core.jobs import CancelledError, Job
from tests.support import simulated


def test_cancelling_stops_work_that_reports_no_progress_and_spoils_nothing():
    model, go = fit(simulated(0), "y ~ a + b", ci="profile"), Event()
    job = Job(lambda _: go.wait() and model.coefficients)
    job.cancel()
    go.set()
    with pytest.raises(CancelledError):
        job.result()
    assert model.coefficients.ci_low.notna().all()


def test_a_job_reports_its_progress_and_hands_over_its_error():
    job = Job(lambda progress: (progress(0.4), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        job.result()
    assert (job.share_done, job.value) == (0.4, None)
