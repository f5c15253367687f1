// Where the page begins.

// A link's token leaves the address at once, so that it is in no bookmark and no history. This tab keeps it until it is used.
function takeLink() {
  const [link] = /[0-9a-f]{32}/i.exec(location.hash) ?? [location.hash.slice(1, 40)];
  if (link) inTab.set("link", link.toLowerCase());
  history.replaceState(null, "", location.pathname);
}

async function start(notice = "") {
  if (inTab.get("link")) return openLink(inTab.get("link"));
  const { refusal, status } = await follow((news) => {
    const isFirst = !table;
    showNews(news);
    if (news.fights[0]?.running) {
      if (byId("refusal").textContent === notice) setText("refusal", "");
    } else if (isFirst && notice) setText("refusal", notice);
  });
  if (table || inTab.get("me")) { // signed out, though this browser may still be someone else
    inTab.set("me", 0);
    inTab.set("notice", table ? refusal : "");
    return location.reload();
  }
  const { rooms = [] } = await ask({ do: "look" });
  return showOpenDoor(rooms, status === 403 ? refusal : notice);
}

addEventListener("hashchange", () => location.reload());
takeLink();
wake();
start(inTab.get("notice", ""));
inTab.set("notice", "");
