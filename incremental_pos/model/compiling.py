"""At first use, the second core compiles the other kernels of a run while the first takes the event loop."""

from contextlib import suppress
from typing import Any, cast

import numba
import numpy as np
from numba.core import event

from incremental_pos._native.second_core import has_a_spare_core, start_helper
from incremental_pos.model import predict
from incremental_pos.model.chores import try_category
from incremental_pos.model.events import learn_utterances
from incremental_pos.model.salience.ranking import salient_set
from incremental_pos.model.settings import Settings
from incremental_pos.model.state import new_state


def fill_cache() -> None:
    """The helper's side. Settings don't change a kernel's types, so the defaults stand for all."""
    state, trial = new_state(Settings()), cast(Any, try_category)
    trial.compile((numba.typeof(state), numba.boolean))
    salient_set(state.salience, state.memory)
    predict.refresh_tagger(state, np.zeros(0, np.int32))


class CompileBeside(event.Listener):
    """numba tells a listener only of kernels that are not in the cache."""

    helper: Any = None

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] is learn_utterances and has_a_spare_core():
            with suppress(OSError):
                self.helper = start_helper(f"from {__name__} import fill_cache; fill_cache()")

    def on_end(self, ended: event.Event) -> None:
        if ended.data["dispatcher"] is learn_utterances and self.helper:
            helper, self.helper = self.helper, None
            helper.communicate()
