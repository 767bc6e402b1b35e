"""First use compiles on two cores."""

import subprocess
import sys
from types import SimpleNamespace

from incremental_pos.model import compiling
from incremental_pos.model.chores import try_category
from incremental_pos.model.events import learn_utterances

LEARN_AFTER_THE_HELPER = """
from incremental_pos import Learner
from incremental_pos.model import compiling
compiling.fill_cache()
learner = Learner(categories=3, memory={"words": 50})
learner.learn_many([["a", "b", "c"]] * 50)
assert learner.state.categories.progress["trials"][0]
print(len(compiling.try_category.signatures))
"""


def test_the_helper_compiles_the_very_kernel_that_a_learner_calls():
    ran = subprocess.run([sys.executable, "-c", LEARN_AFTER_THE_HELPER], capture_output=True)
    assert ran.stdout.split() == [b"1"], ran.stderr


def test_the_helper_starts_with_the_event_loop_and_is_waited_for(monkeypatch):
    monkeypatch.setattr(compiling, "has_a_spare_core", lambda: True)
    listener = compiling.CompileBeside()
    listener.on_start(SimpleNamespace(data={"dispatcher": try_category}))
    assert listener.helper is None
    listener.on_start(event := SimpleNamespace(data={"dispatcher": learn_utterances}))
    helper = listener.helper
    listener.on_end(event)
    assert helper.returncode == 0
