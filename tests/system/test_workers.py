"""Workers are sent their items in batches, and a death still costs only the item at fault."""

import os
import signal

import pytest

from guardlint.system.workers import Failure, in_batches, in_workers

CRASHING, HANGING = {0, 1, 2, 77, 500, 501, 2999}, {300}


def doubled(number):
    if number in CRASHING:
        os.kill(os.getpid(), signal.SIGKILL)
    while number in HANGING:
        pass
    # Some results take several reads.
    return number * 2, b"x" * (200_000 if number % 500 == 499 else 0)


@pytest.mark.real_processes
@pytest.mark.parametrize("jobs", [1, 3])
def test_each_item_is_answered_once_and_a_death_is_charged_to_its_own(jobs):
    answers = [
        (number, result.kind if isinstance(result, Failure) else result[0])
        for number, result in in_workers(doubled, range(3000), jobs, seconds=0.2)
    ]
    failures = dict.fromkeys(CRASHING, "crash") | dict.fromkeys(HANGING, "timeout")
    assert sorted(answers) == [(n, failures.get(n, n * 2)) for n in range(3000)]


@pytest.mark.real_processes
def test_batches_come_back_in_order_and_an_error_in_one_is_raised_as_it_is():
    numbers = range(5000)
    assert [each for batch in in_batches(list, numbers, 2) for each in batch] == list(numbers)
    with pytest.raises(ZeroDivisionError):
        in_batches(lambda batch: [1 / (each - 4321) for each in batch], numbers, 2)


@pytest.mark.real_processes
def test_a_batch_whose_worker_dies_is_done_again():
    parent = os.getpid()

    def total(batch):
        if 1234 in batch and os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return sum(batch)

    assert sum(in_batches(total, range(3000), 2)) == sum(range(3000))


@pytest.mark.real_processes
def test_the_first_items_are_dealt_out_in_turns():
    """They are the largest files, and a run of them would keep one worker busy after the others."""
    workers = dict(in_workers(lambda number: os.getpid(), range(3000), 2))
    first = [workers[number] for number in range(100)]
    assert [first.count(each) for each in set(first)] == [50, 50]
