"""interrupt.py SIGNAL group|alone MARKER COMMAND...: interrupts a command once the file MARKER exists.

Fails unless the command dies of the signal and leaves no process behind.
"""

import os
import signal
import subprocess
import sys
import time


def main():
    name, reach, marker, *command = sys.argv[1:]
    number = signal.Signals[name]
    # A shell makes its background jobs ignore SIGINT, and a test may be one.
    signal.signal(number, signal.SIG_DFL)
    process = subprocess.Popen(command, start_new_session=True)
    while not os.path.exists(marker):
        if process.poll() is not None:
            sys.exit("the command ended before it could be interrupted")
        time.sleep(0.01)
    (os.killpg if reach == "group" else os.kill)(process.pid, number)
    if process.wait() != -number:
        sys.exit(f"the command ended with status {process.returncode}")
    try:
        os.killpg(process.pid, signal.SIGKILL)
    except ProcessLookupError:
        return
    sys.exit("the command left a process running")


if __name__ == "__main__":
    main()
