"""The versions of `nec-controller`."""

from agents.nec import migrations as nec
from agents.schemas import Migration, Schema

SCHEMA = Schema(Migration(nec.state_2, nec.settings_2, nec.KEEPS))
