"""The site's own process. It reads its settings from the bot, and writes its log lines back."""

import os
import signal
import sys

NICENESS = 15

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the bot, which then stops this
    if sys.platform != "win32":
        os.nice(NICENESS)  # before the imports, which are work too

    from gorbot.web.serving.child import main

    main()
