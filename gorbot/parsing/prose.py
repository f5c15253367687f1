"""Telling writing in character from talk. It is a guess, and on real chat it is often wrong."""

import re
from collections.abc import Collection

from gorbot.base.text import words
from gorbot.fights.writing.lines import Sort, breaks_off, is_continued
from gorbot.fights.writing.marks import without_arrow
from gorbot.parsing.calls import is_out_of_character

_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_NOT_FOR_THE_SCENE = re.compile(
    r"""
    [!.$@%;?\\+`][A-Za-z][\w-]*(?:\s|$) | ~\w+$ | /(?!me\b)[a-z]+  # another bot's command, or a mistyped one
    | s/.+/ | \(edit(?:ed)?\) | \[edit(?:ed)?\] | edit(?:ed)?: | correction:  # corrections
    | (?:in\ )?reply(?:ing)?\ to\b | [(\[]re(?:ply)?\b | >\s?[<@] | >\s | <[^<>\s]+>\s | ↩ | ↪  # quoted replies
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STAR_CORRECTION = re.compile(r"\*+\s?[^*]*|[^*]+\*")
_ACTION = re.compile(r"\*[^*]+\*|::.+::|(?:^|\s)([~_-]+)\w[^~_]*[^\s~_-]\1(?:\s|\W*$)|^::\s?\w|^/me\s")
_QUOTED = re.compile(r"[\"“«„][^\"“”«»]*[\"”»“]?")
_SMILEY = re.compile(
    r"(?<!\S)(?:>?[:;=]['-]?[)(DPpOo3/|\\*]+|[xX]D+|\^[_.-]?\^|<3|[oO0T>-][_.][oO0T<-]|:\w+:)(?!\S)|[😀-🙏🤣👍]"
)


def _any(phrases: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(phrases.split()).replace("_", " ") + r")\b")


# These are matched against a line's words, without case, accents or punctuation; "_" is a space.
_CHAT = _any(r"""
    brb afk bbl bbiab gtg g2g lo+l+z? lmf?ao rofl (?:ha){2,}h? (?:he){2,} heh omg wtf ffs smh idk imo imho
    tbh btw fyi np nvm ty thx tysm yw wb gg gl hf pls plz sry soz rn irl rl ooc ic jk ugh oops whoops
    woops argh meh dude bro guys folks y_?all sorry thanks thank_you cheers apologies excuse_me my_bad
    no_worries no_problem ok okay kk yeah yep yup nope nah hi hello hey bye goodnight wow gonna wanna
    dunno kinda hmm+ um+ please anyone anybody hang_on hold_on one_sec a_sec one_moment a_minute
    be_right_back bear_with_me never_?mind just_kidding no_idea desculpa perdon desole lo_siento gracias
    merci danke obrigado scusa grazie entschuldigung jaja\w* kkk+ mdr
""")
_MACHINERY = _any(r"""
    post(?:s|ed|ing)? pose[sd]? posing typ(?:e|ed|ing|os?) manual wr(?:ite|ote|iting|itten) bots?
    lag(?:s|ged|ging|gy)? internet wi_?fi connection disconnect(?:ed)? reconnect\w* netsplit client server
    channel discord matrix irc pms? dms? msg message[sd]? e_?mails? phone mobile laptop pc computer keyboard
    autocorrect caps window english timer timed_out timeout rules? ranked score[sd]? hp stats commands?
    logs? nick emotes? godmod\w* autohits? metagam\w* rp roleplay\w* rematch
    (?:my|your|ur|whose|whos|who_s)_(?:turn|go|move) last_line skipp?(?:ed)? allowed mins? minutes? secs?
    [0-9]+_?[ap]m tonight tomorrow coffee tea dinner pizza work kids doorbell bathroom toilet meant https?
    www first_time new_here count(?:s|ed) (?:mon|tues|wednes|thurs|fri|satur|sun)day
""")
_OPENS_A_REMARK = _any(r"""
    i_(?:m|am|think|thought|guess|mean|forgot|don_?t|do_not|didn_?t|can_?t|can_only|have_to|need|love|like|hope)
    i_(?:ll_be|will_be|already|just|was_going|was_about|sent|said|ve|have_no|got_to|gotta|should) im ive
    that_?s that_(?:was|is|wasn_t) this_(?:is|was) it_?s you_(?:re|can|have|need|should|forgot|go|first|got) your
    ur u nice good great cool awesome well_(?:done|played|fought) damn oh ah wait yes no sure fine right ready
    go_(?:ahead|on) let_?s let_me give_me gimme take_your so same me_too still almost back done didn_?t don_?t
    can_?t not just need gotta have_to whatever night morning
    whats? whos? whose why how where which is isn_t are was were am do does did can could should shall will_you
""")
_PRAISE = re.compile(r"(?:that|this) (?:was|is|s) (?:a |so |such a )?(?:really|very|pretty|good|nice|great)")
_VERB_FIRST = re.compile(r"(?!congrat|anyway|alway|yike|perhap|grat)[a-z]{3,}[^su\W]s\b")  # "ducks low"
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]")  # scripts with no gaps between words
_SUBJECT = re.compile(r"(?:i|we|he|she|they|it|the|an?|his|her|their)\b")
# Even an action is talk when it is only this: "/me is afk".
_AWAY = _any(r"""
    brb afk bbl bbiab gtg irl ooc lols? lmao rofl lag(?:s|ging|gy) right_back ^is_back$ ^has_to_go phone internet
    wi_?fi reconnects? typing keyboard computer
""")
_ORDER = re.compile(
    r"(?:(?:half|full|two|attacks?|parry|dodge|strike|twice|defer|pass|none|cut|to head|thrust|stop|lunge|and|then"
    r"|sorry|actually|\d+)(?: |$))+(?:at \w+)?"
)
_TAUNT = _any("yield die dog cur coward fool avenge surrender kneel mercy wretch traitor")
_ARMS = _any(r"""
    swords? blades? spears? shields? axe knife dagger bow arrows? club
    hammer lance steel blood sand dust ground throat chest ribs shoulders? knees? eyes teeth claws fists?
    flank ranks archers cavalry
    (?:swing|lung|parr|thrust|stab|slash|dodg|duck|charg|circl|strik|block|kick|stagger|roar|snarl|grin)(?:e?s|ies|ed|ing|e|y)?
""")
_STORY = re.compile(rf"\b(?:his|her|him|he|she|himself|herself)\b|{_ARMS.pattern}")


def sort_of(text: str, action: bool = False, names: Collection[str] = ()) -> Sort:
    """Guess what a line is. `names` are those of the fight, and the nicks that they go by."""
    known = {word for name in names for word in (" ".join(words(name)), *words(name)[:1])}
    text = without_arrow(text)
    to_someone = text.startswith("@") and " ".join(words(text.partition(" ")[0])) in known
    if is_out_of_character(text) or (not action and not to_someone and _NOT_FOR_THE_SCENE.match(text)):
        return Sort.ASIDE
    if _is_bracketed(text) or (text.endswith("))") and "((" not in text):
        return Sort.REMARK
    text = re.sub(r"\(\(.*?\)\)", " ", text).strip()  # an aside within a pose is no part of it
    said = " ".join(words(text))
    if action or _ACTION.search(text):
        away = len(said.split()) <= 10 and _AWAY.search(said) and not _STORY.search(said)
        return Sort.REMARK if away else Sort.PROSE
    named = next((name for name in known if name and said.startswith(name + " ")), "")
    if _STAR_CORRECTION.fullmatch(text):
        opens = text.startswith("*")
        if not (_is_an_action(text, said, named) if opens else len(said.split()) >= 8):
            return Sort.CORRECTION
        if opens and _weight_of_talk(text, said, named) < 2:
            return Sort.PROSE
    if _ORDER.fullmatch(said) and " " in said and '"' not in text:
        return Sort.REMARK
    if _is_speech(text):
        return Sort.PROSE
    against, weight = _weight_of_talk(text, said, named), _weight_of_prose(text, said, named)
    return Sort.PROSE if weight > against + 1 else Sort.REMARK if against >= 2 or not said else Sort.UNCLEAR


def _is_bracketed(text: str) -> bool:
    inner = _SMILEY.sub("", text).strip().rstrip(".!? ") or text
    closing = _BRACKETS.get(inner[:1])
    if not closing or not inner.endswith(closing):
        return False
    depth = 0
    for mark in inner.rstrip(closing):
        depth += (mark == inner[0]) - (mark == closing)
        if not depth:
            return False  # as in "(limping) He comes on (c)"
    return True


def _is_an_action(text: str, said: str, named: str) -> bool:
    """Say whether a line with one star is an action left open, and not a correction."""
    count = len(said.split())
    verb_first = re.match(r"[a-z]+s ", said) and count >= 3
    has_a_subject = count >= 3 and _SUBJECT.match(said)
    sentence = text.lstrip("* ")[:1].isupper() and (has_a_subject or (count >= 2 and _STORY.search(said)))
    goes_on = is_continued(text) or breaks_off([text])
    told = verb_first or sentence or goes_on or (named and count >= 4) or count >= 8
    return bool(told) and not _MACHINERY.search(said)


def _is_speech(text: str) -> bool:
    """Say whether a line holds speech in quotes. A quoted word or two within a remark is not speech."""
    for quoted in _QUOTED.finditer(text):
        spoken = len(words(quoted[0])) >= 4 or re.search(r"[,.!?…]\W$", quoted[0])
        outside = " ".join(words(_QUOTED.sub(" ", text)))
        if not outside or (spoken and not (_MACHINERY.search(outside) or _CHAT.search(outside))):
            return True
    return False


def _is_addressed(text: str, named: str) -> bool:
    return bool(named and re.match(r"@?[^\s:,]+:|@", text))


def _weight_of_talk(text: str, said: str, named: str) -> int:
    rest = said.removeprefix(named).strip()
    return (
        3 * len(set(_CHAT.findall(said)))
        + 2 * len(set(_MACHINERY.findall(said)))
        + 3 * bool(_SMILEY.search(text))
        + 4 * bool(re.search(r"\?[\s!?)]*$", text))
        + 3 * _is_addressed(text, named)
        + 4 * ("://" in text)
        + 2 * bool(_PRAISE.match(said))
        + 3 * bool(_OPENS_A_REMARK.match(said))
        + 2 * bool(named and re.match(r"(?:you|your|u|ur|that|i|are|can|did|do|what|go)\b", rest))
        + bool(re.search(r"\b(?:you|your|u|ur)\b", said))
    )


def _weight_of_prose(text: str, said: str, named: str) -> int:
    count = len(said.split())
    has_a_subject = count >= 2 and (named or _SUBJECT.match(said))
    acts = bool(_VERB_FIRST.match(said) or has_a_subject) and not _is_addressed(text, named)
    sentence = count >= 3 and text[:1].isupper() and text[-1] in ".!,…"
    story = min(3, len(set(_STORY.findall(said)))) if count >= 2 else 0
    unspaced = len(said) // 4 if _UNSPACED.search(text) else 0
    narrates = bool(re.search(r"[.!?] (?:He|She) [a-z]+(?:s|ed) ", text))
    shouts = text.endswith("!") and text[:1].isupper() and bool(_TAUNT.search(said))
    return (
        3 * (narrates + shouts)
        + 2 * (acts + is_continued(text))
        + sentence
        + story
        + max(count, unspaced) // 4
    )
