"""Code for the built-in lessons, by lesson. «» marks what must be reported; the rest must not be."""

from builtin_samples import further
from builtin_samples.dropped import DROPPED
from builtin_samples.flaky import CHANCE, CLOCKS, RETRIED, SLEEPS
from builtin_samples.handlers import MEANT, NEARLY_MEANT, SWALLOWED
from builtin_samples.messages import MESSAGES
from builtin_samples.racy import RACY
from builtin_samples.source import PRINTS, ROWCOUNT, UNTRACED
from builtin_samples.unchecked import FOCUSED, IDLE, SKIPPED
from builtin_samples.unread import UNREAD

SAMPLES = {
    "postgres-js-rowcount": ROWCOUNT,
    "swallowed-error": [*SWALLOWED, *MEANT, *NEARLY_MEANT, *further.SWALLOWED],
    "variable-error-message": MESSAGES,
    "sleep-in-test": [*SLEEPS, *further.SLEEPS],
    "focused-test": FOCUSED,
    "skipped-test": [*SKIPPED, *further.SKIPPED],
    "test-without-assertion": IDLE,
    "retried-test": RETRIED,
    "unseeded-random-in-test": CHANCE,
    "wall-clock-in-test": CLOCKS,
    "unstructured-logging": PRINTS,
    "untraced-handler": UNTRACED,
    **DROPPED,
    **RACY,
    **UNREAD,
}
