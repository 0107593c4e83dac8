"""How many cores this process may use."""

import os

CORES = os.process_cpu_count() or 1
