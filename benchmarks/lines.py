"""How often a channel line is read rightly, on model-labelled lines: python -m benchmarks.lines [tuning]"""

import sys

from tests.support.labelled import labelled, read

if __name__ == "__main__":
    for half in sys.argv[1:] or ("tuning", "held_out"):
        lines = labelled(half)
        wrong = [(label, text) for label, text in lines if read(text) != label]
        print(f"{half}: {len(lines) - len(wrong)} of {len(lines)} right ({1 - len(wrong) / len(lines):.1%})")
        print(f"  talk taken as a pose: {sum(label == 'talk' for label, _ in wrong)}")
        print(f"  poses taken as talk: {sum(read(text) == 'talk' for _, text in wrong)}")
        for label, text in wrong if half == "tuning" else ():  # the others are never to be tuned on
            print(f"  {label}, read as {read(text)}: {text}")
