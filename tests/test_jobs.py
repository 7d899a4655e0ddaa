import pytest

from core import fit
from core.jobs import Job, ask_for_way
from tests.support import assert_stops, simulated


def test_cancelling_stops_work_that_reports_no_progress_and_spoils_nothing():
    model = fit(simulated(0), "y ~ a + b", ci="profile")
    assert_stops(lambda _: model.coefficients)
    assert model.coefficients.ci_low.notna().all()


def test_a_job_reports_its_progress_and_hands_over_its_error():
    job = Job(lambda progress: (progress(0.4), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        job.result()
    assert (job.share_done, job.value) == (0.4, None)


@pytest.mark.parametrize(("age", "asked", "rests"), [(60, True, 1), (60, False, 0), (0, True, 0)])
def test_only_a_long_job_gives_way_and_it_works_between_rests(monkeypatch, age, asked, rests):
    now, waits = [1000.0], []
    monkeypatch.setattr("core.jobs.monotonic", lambda: now[0])
    monkeypatch.setattr("core.jobs._give_way_until", 0.0)
    job = Job(lambda progress: None)
    job.result()
    monkeypatch.setattr(job._stop, "wait", waits.append)
    now[0] += age
    if asked:
        ask_for_way()
    job.checkpoint()
    job.checkpoint()
    assert len(waits) == rests
