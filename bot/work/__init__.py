"""Work that would stall the event loop, run in processes that can be killed.

A thread will not do, because big-integer arithmetic holds the interpreter lock. The pools in
the standard library cannot stop a job, and none ends its workers when the parent is killed.
"""
