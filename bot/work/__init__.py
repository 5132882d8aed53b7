"""Work whose cost a user controls: when it runs, and where. `scheduler` has the rule."""

import struct

# It goes before each pickle. It is here so that only a worker loads `child`, and psutil with it.
LENGTH = struct.Struct("!Q")
