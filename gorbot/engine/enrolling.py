"""Making a user a fighter: their character, what they bring, and whether they may fight here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gorbot.base.notes import Refusal
from gorbot.engine.core import Engine
from gorbot.engine.network import Network
from gorbot.engine.people.giving_phrases import offer_phrase
from gorbot.engine.people.naming import nick_as_a_name, require_living, require_name_only
from gorbot.engine.people.returning import way_back, ways_to_prove
from gorbot.engine.sittings import Sitting
from gorbot.engine.slain import require_no_death_pending
from gorbot.fights.events import Player, Terms
from gorbot.platforms.seam import User
from gorbot.rules.model import Declaration, as_journalled
from gorbot.rules.ruleset import AnyRuleset
from gorbot.store.people.characters import Character

MAX_ADJOURNED = 5  # fights that one person may leave set aside


def free_name(wanted: str, sitting: Sitting | None, taken: Sequence[str] = ()) -> str:
    """Give this name, with a number added if the fight already has it in any case."""
    used = {
        name.lower() for name in (*taken, *((*sitting.parties, *sitting.fight.players) if sitting else ()))
    }
    candidates = (wanted, *(f"{wanted}-{n}" for n in range(2, len(used) + 3)))
    return next(name for name in candidates if name.lower() not in used)


def add_character(engine: Engine, network: Network, user: User, name: str, named: bool) -> Character:
    identities = network.identities
    character = engine.characters.add(network.name, identities.require(user), name, named, bool(user.account))
    identities.claims.mark_character(character.id, identities.require_mark(user))
    return character


def character_of(engine: Engine, network: Network, user: User) -> Character:
    """Give the character in use. A player who has none is given one that goes by their nick."""
    person = network.identities.require(user)
    character = engine.characters.in_use(person) or next(
        (c for c in engine.characters.of(person) if not c.named), None
    )
    if character and character.named:
        return character
    name = nick_as_a_name(engine, network, user, person)
    if character is None:
        if back := way_back(engine, network, user):
            engine.transaction.after(partial(network.tell, user, network.worded(back, None)))
        character = add_character(engine, network, user, name, named=False)
        engine.characters.use(person, character.id)
    elif character.name != name and not (
        character.died_in or engine.characters.has_record(character.id) or engine.open_fights.fighting(person)
    ):
        # Once it has a record, it stays filed under the name that earned it.
        engine.characters.change(character.id, name=name)
        character = engine.characters.get(character.id)
    return character if name == user.nick else replace(character, name=name, named=True)


@dataclass(frozen=True)
class Enrolment:
    """The checks and steps that make users fighters, in one channel and under one set of terms."""

    engine: Engine
    network: Network
    channel: str
    rules: AnyRuleset
    terms: Terms

    def check_account(self, user: User) -> None:
        required = self.network.room(self.channel).require_accounts
        high = self.terms.stakes in ("capture", "death")
        if not user.account and (required == "always" or (required == "high-stakes" and high)):
            raise Refusal(
                "account.required" if required == "always" else "account.required_high", nick=user.nick
            )

    def check_proof(self, user: User, character: Character) -> None:
        """At high stakes, refuse a user who is not proven to be whoever made the character."""
        identities = self.network.identities
        holder = identities.claims.holder(character.id)
        if self.terms.high_stakes and not identities.reaches(user, character.person, holder):
            raise Refusal("proof.to_stake", name=character.name, ways=ways_to_prove(self.engine, user))

    def check(self, user: User) -> None:
        self.check_account(user)
        person = self.network.identities.find(user)
        if busy := self.engine.open_fights.fighting(person):
            raise Refusal("fight.busy", nick=user.nick, fight=busy.fight.id)
        require_no_death_pending(self.engine, person)
        waiting = [
            sitting.fight.id
            for sitting in self.engine.open_fights.of(person)
            if sitting.fight.halt and sitting.name_of(person, "fighter") in sitting.fight.standing()
        ]
        if len(waiting) >= MAX_ADJOURNED:
            raise Refusal("fight.too_many_adjourned", nick=user.nick, fights=waiting[:8])

    def seat(self, user: User, character: Character, name: str, side: str) -> Player:
        """Make a fighter with no kit yet, or refuse if the user is not free to fight or may not stake the character."""
        self.check_proof(user, character)
        return self.invite(user, character, name, side)

    def invite(self, user: User, character: Character, name: str, side: str) -> Player:
        """Do as `seat` does for someone who has yet to accept, and so needs no proof yet."""
        self.check(user)
        return self._player(user, character, name, side)

    def place(self, user: User, character: Character, name: str, side: str) -> Player:
        """Do as `seat` does for a fight to come, so the user need not be free just now."""
        self.check_proof(user, character)
        player = self._player(user, character, name, side)
        if self.terms.high_stakes:
            offer_phrase(self.engine, self.network, user)
        return player

    def _player(self, user: User, character: Character, name: str, side: str) -> Player:
        require_living(self.engine, self.network, user, character)
        rewards = self.network.room(self.channel).rewards
        rewarded = rewards and self.rules.takes_bonus
        wins = self.engine.characters.wins(character.id, self.channel) if rewarded else 0
        return Player(
            name=name,
            side=side,
            character=character.id,
            pronouns=character.traits.get("pronouns", "they"),
            bonus=min(rewards.cap, wins // rewards.wins_per_point) if rewards else 0,
            verified=bool(user.account),
            city=character.traits.get("city", ""),
        )

    def is_a_kit(self, typed: str) -> bool:
        """Say whether a bare word such as `kur` names a kit, since a warrior in its place would be a misreading."""
        try:
            self.equipped(Player(name="", side=""), {self.rules.npc_term: typed})
        except Refusal:
            return False
        return True

    def equipped(self, player: Player, typed: Mapping[str, str]) -> Player:
        declared = Declaration(player.name, typed)
        for term in {"weapon", "name"} & set(typed):
            require_name_only(self.network, term, typed[term])
        if player.character is not None:
            characters = self.engine.characters
            traits = characters.get(player.character).traits
            if "march" in typed:
                person = self.engine.owners.person(player.character)
                typed = {**typed, "march": self.engine.cited(self.network, person, typed["march"])}
            declared = Declaration(
                player.name,
                typed,
                usual={term: traits[term] for term in self.rules.kit_terms if term in traits},
                belongings=characters.belongings(player.character, self.engine.clock()),
                bonus=player.bonus,
                minimum_age=self.network.room(self.channel).army_min_age,
            )
        return player.model_copy(update={"kit": as_journalled(self.rules.enlist(self.terms.own, declared))})
