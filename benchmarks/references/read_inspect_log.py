"""The seconds that Inspect takes to read a log, without its imports: read_inspect_log.py LOG.eval"""

import sys
import time

from inspect_ai.log import read_eval_log

start = time.perf_counter()
read_eval_log(sys.argv[1])
print(time.perf_counter() - start)
