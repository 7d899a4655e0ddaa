from threading import Event, Thread

from core.lazy import cached_property


class Slow:
    def __init__(self):
        self.begun, self.released = Event(), Event()

    @cached_property
    def answer(self):
        self.begun.set()
        return [self.released.wait(10)]


def test_one_slow_instance_does_not_hold_up_another():
    slow, quick = Slow(), Slow()
    quick.released.set()
    (thread := Thread(target=lambda: slow.answer)).start()
    slow.begun.wait()
    assert quick.answer is quick.answer
    slow.released.set()
    thread.join()
    assert slow.answer == [True]
