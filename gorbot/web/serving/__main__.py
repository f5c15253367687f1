"""The site's own process. It reads its settings from the bot, and writes its log lines back.

With the argument `play` it keeps the bot's priority, and leaves the reading of fights to one that has `pages`.
"""

import os
import signal
import sys
from contextlib import suppress

NICENESS = 10

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the bot, which then stops this
    if sys.platform != "win32":
        os.nice(0 if "play" in sys.argv else NICENESS)  # before the imports, which are work too
        # If memory runs out, Linux then ends this process, and not the bot.
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
            score.write("500")

    from gorbot.web.serving.child import main, main_of_the_page_maker

    main_of_the_page_maker() if "pages" in sys.argv else main()
