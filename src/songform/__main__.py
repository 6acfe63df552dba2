"""The `songform` program: the command line, in a process that starts and ends quickly."""

import atexit
import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    succeeded = False

    # Registered first, so it runs after threads have ended and every library has cleaned up.
    @atexit.register
    def leave() -> None:
        """Skip freeing each object and ONNX Runtime's tables, which takes a fifteenth of one song's run."""
        if succeeded:
            with suppress(OSError, ValueError, AttributeError):  # Python's own exit deals with a bad stream
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(0)

    gc.disable()  # imports make many objects and no garbage
    from songform.cli import main

    if sys.argv[1:]:
        main.get_command(main.context_class(main), sys.argv[1])  # imports the subcommand
    gc.freeze()
    gc.enable()

    try:
        main()
    except SystemExit as end:
        succeeded = not end.code
        raise


if __name__ == "__main__":
    run()
