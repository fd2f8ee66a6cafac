"""Every sentence that a user reads, in English and Chinese.

The key `accuracy.box` is the entry `box` of the file accuracy.toml, in any folder below this one.
Code writes each key in full, so that a test can find those that are missing or unused.
"""

from mhbench.words.catalogue import has, in_both, joined
from mhbench.words.message import Message, Setting, say
from mhbench.words.wording import Wording

__all__ = ["Message", "Setting", "Wording", "has", "in_both", "joined", "say"]
