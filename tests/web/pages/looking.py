"""What a test can see of a page in Chromium."""

# Faults that need no eye: what a screen reader could not name, and a page wider than its screen.
FAULTS = """{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const named = (one) => one.ariaLabel || one.labels?.length || one.getAttribute("aria-labelledby")
    || (one.matches("a, button") && one.textContent.trim());
  [
    ...all("a, button, input, select, textarea, [role=img], [role=region], nav")
      .filter((one) => one.checkVisibility() && !named(one)).map((one) => one.outerHTML),
    ...all("[id]").filter((one) => document.getElementById(one.id) !== one).map((one) => one.id),
    ...["h1", "main"].filter((tag) => all(tag).length !== 1),
    ...(document.documentElement.scrollWidth > innerWidth ? ["too wide"] : []),
  ];
}"""


def complaints(tab):
    """Of the content security policy and of scripts."""
    logged = [one["entry"] for one in tab.heard("Log.entryAdded")]
    return [one["text"] for one in logged if one["source"] == "security"] + tab.heard(
        "Runtime.exceptionThrown"
    )


def texts(tab, selector):
    """The words of each element that matches."""
    found = tab.value(f"[...document.querySelectorAll({selector!r})].map((one) => one.innerText)")
    return [" ".join(text.split()) for text in found]


def box(tab, selector):
    return tab.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")


def is_in_plain_view(tab, selector):
    """Whether it is on the screen, with nothing over it."""
    return tab.value(f"""{{
      const one = document.querySelector({selector!r}), box = one.getBoundingClientRect();
      [box.top + 2, box.bottom - 2].every((y) => one.contains(document.elementFromPoint(box.left + box.width / 2, y)));
    }}""")
