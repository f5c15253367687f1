"""What every `gorbot run` loads. Only the process that `forked.py` forks from imports this."""

import gc

import pytest  # noqa: F401  each fork runs the imports of the script that began the tests

import gorbot.cli.running  # noqa: F401
import tests.support.forked  # noqa: F401
from gorbot.config.library import load_packs
from gorbot.engine.people.naming import prototypes
from gorbot.wording.catalogue import standard

load_packs()
standard()
prototypes()
gc.freeze()  # or each fork's first collection would copy every page
