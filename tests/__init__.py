import sys

sys.dont_write_bytecode = False  # or each worker compiles the program and the tests again
