"""When this process began to load Treewright. A file that changed later may differ from the running code."""

import time

AT = time.time()
