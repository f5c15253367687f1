"""Making two people one, and undoing it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, func, select, tuple_

from gorbot.base.text import name_key
from gorbot.store.journals import Journals
from gorbot.store.ledgers import Ledgers
from gorbot.store.people.characters import Character, Characters
from gorbot.store.people.claims import Claims
from gorbot.store.people.handles import People
from gorbot.store.publication import Publication
from gorbot.store.releases import ReleasedWords
from gorbot.store.tables.core import (
    aliases,
    belongings,
    characters,
    handles,
    merges,
    parties,
    people,
    prizes,
    results,
)
from gorbot.store.tables.play import browsers, page_links, visitors
from gorbot.store.tables.proof import character_claims, seat_claims
from gorbot.store.tables.site import published
from gorbot.store.tables.unmerged_fights import unmerged_fights


class Merge(NamedTuple):
    id: int
    person: int
    moved: dict[str, Any]

    @property
    def label(self) -> str:
        return str(self.moved["label"])

    @property
    def seats(self) -> list[tuple[int, str]]:
        return [(fight, name) for fight, name in self.moved["seats"]]

    @property
    def characters(self) -> list[int]:
        return [one[0] for one in self.moved["characters"]]

    def later(self, fights: Iterable[int]) -> list[int]:
        """Keep those of these fights that the merged person had not begun when they were merged."""
        seated, last = {number for number, _ in self.seats}, self.moved.get("last_fight", 0)
        return [n for n in fights if n in self.moved.get("unbegun", ()) or (n > last and n not in seated)]


@dataclass(frozen=True)
class Merges:
    db: Connection
    ledgers: Ledgers  # which must follow each alias

    def merge(self, old: int, new: int, label: str, by_proctor: bool, unbegun: Sequence[int]) -> None:
        """Give `new` all that was `old`'s, delete `old`, and keep what is needed to undo it.

        `label` is the name by which the merge is known, and `unbegun` lists `old`'s open fights that have yet to begin.
        """
        db, kept = self.db, Characters(self.db)
        was, now = (db.execute(select(people).where(people.c.id == one)).one() for one in (old, new))
        seats = select(parties.c.fight, parties.c.name)
        played = select(characters.c.id, characters.c.verified, characters.c.name, characters.c.named)
        their_fights = select(parties.c.fight).filter_by(person=old)
        on_the_site = select(published.c.fight).where(published.c.fight.in_(their_fights))
        moved = {
            "label": label,
            "person": was._asdict(),
            "handles": [row._asdict() for row in db.execute(select(handles).where(handles.c.person == old))],
            "seats": [list(row) for row in db.execute(seats.filter_by(person=old))],
            "characters": [list(row) for row in db.execute(played.filter_by(person=old))],
            "merges": list(db.scalars(select(merges.c.id).where(merges.c.person == old))),
            "traits": [[one.id, one.traits] for one in kept.of(old)],
            "belongings": [
                row._asdict()
                for row in db.execute(select(belongings).join(characters).where(characters.c.person == old))
                if not self._changes_hands(row.character, row.kind)
            ],
            "published": list(db.scalars(on_the_site)),
            "last_fight": Journals(db).last_number(),
            "unbegun": list(unbegun),
            "using": now.character,
            "claimants": Claims(db).claimants(old),
            "page": {
                table.name: [row._asdict() for row in db.execute(select(table).filter_by(person=old))]
                for table in (visitors, browsers)
            },
            "guests": list(db.scalars(select(visitors.c.person).filter_by(sponsor=old))),
        }
        if by_proctor:
            moved["claims"] = self.clear_claims(old)
        elif not ReleasedWords(db).is_live(new):
            moved["live"] = ReleasedWords(db).pass_live(old, new)
        db.execute(people.update().filter_by(claims=old).values(claims=new))
        in_use, stand_in = kept.in_use(old), next((one for one in kept.of(new) if not one.named), None)
        original = next((one for one in kept.of(old) if not one.named), in_use)
        if stand_in and original and not (stand_in.died_in or original.died_in):
            older, younger = sorted((stand_in, original), key=lambda one: one.id)
            if not younger.named and Claims(db).holder(younger.id) == Claims(db).holder(older.id):
                moved["alias"] = self._alias(younger, older, by_proctor)
        for table in (parties, characters, merges, *(() if now.account else (handles,))):
            db.execute(table.update().where(table.c.person == old).values(person=new))
        db.execute(characters.update().where(characters.c.person == new).values(verified=bool(now.account)))
        for table in (visitors, page_links):
            db.execute(table.update().filter_by(sponsor=old).values(sponsor=new))
        answering = visitors.update().where(visitors.c.person == old, visitors.c.nick != "")
        db.execute(answering.prefix_with("OR IGNORE").values(person=new))
        People(db).forget(old)
        if in_use:
            kept.use(new, kept.resolve(in_use.id))
        elif "alias" in moved:
            kept.use(new, moved["alias"]["same_as"])
        if not by_proctor:  # who may be wrong about them
            phrase = None if now.account else was.phrase or now.phrase
            db.execute(
                people.update().where(people.c.id == new).values(email=now.email or was.email, phrase=phrase)
            )
        db.execute(merges.insert(), {"person": new, "moved": moved})

    def clear_claims(self, person: int) -> dict[str, list[dict[str, Any]]]:
        """Make all that claimants did in this person's name the person's own. Give the deleted rows, by table."""
        seated = select(parties.c.fight, parties.c.name).filter_by(person=person)
        owned = select(characters.c.id).filter_by(person=person)
        cleared = {}
        for table, theirs in (
            (seat_claims, tuple_(seat_claims.c.fight, seat_claims.c.name).in_(seated)),
            (character_claims, character_claims.c.character.in_(owned)),
        ):
            cleared[table.name] = [row._asdict() for row in self.db.execute(select(table).where(theirs))]
            self.db.execute(table.delete().where(theirs))
        return cleared

    def _alias(self, stand_in: Character, original: Character, one_rating: bool) -> dict[str, Any]:
        """Make a character that only went by a nick an alias of the older one, and give what undoes that."""
        held = select(belongings.c.kind, belongings.c.name_key)
        taken = tuple_(belongings.c.kind, belongings.c.name_key).in_(held.filter_by(character=original.id))
        things = [list(row) for row in self.db.execute(held.filter_by(character=stand_in.id).where(~taken))]
        self._move_things(things, stand_in.id, original.id)
        self.db.execute(
            aliases.insert(), {"character": stand_in.id, "same_as": original.id, "one_rating": one_rating}
        )
        self._follow(stand_in.id, original.id)
        return {"character": stand_in.id, "same_as": original.id, "things": things}

    def _follow(self, alias: int, same_as: int) -> None:
        for ledger in self.ledgers:
            ledger(self.db).follow_aliases(alias, same_as)

    def _move_things(self, things: list[list[str]], source: int, target: int) -> None:
        for kind, key in things:
            these = belongings.update().filter_by(character=source, kind=kind, name_key=key)
            self.db.execute(these.values(character=target))

    def has_set_aside(self, phrase: str) -> bool:
        """Say whether a proctor's merge has put the phrase with this hash out of use."""
        theirs = select(merges.c.moved).where(merges.c.moved["person"]["phrase"].as_string() == phrase)
        return any("claims" in moved for moved in self.db.scalars(theirs))

    def latest(self, person: int) -> Merge | None:
        row = self.db.execute(
            select(merges).where(merges.c.person == person).order_by(merges.c.id.desc())
        ).first()
        return Merge(*row) if row else None

    def by_proctors(self, person: int) -> list[Merge]:
        """List the merges into this person that rest on a proctor's word alone."""
        made = (Merge(*row) for row in self.db.execute(select(merges).filter_by(person=person)))
        return [one for one in made if "claims" in one.moved]

    def addresses_set_aside(self, person: int) -> set[str]:
        """Give the mail addresses of those whom a proctor has ruled to be this person."""
        found = set()
        for merge in self.by_proctors(person):
            found.add(merge.moved["person"]["email"])
            found.update(map(People(self.db).email_of, merge.moved["claimants"]))
        return set(filter(None, found))

    def absorbed(self, person: int) -> list[int]:
        """List the people who have been merged into this one."""
        theirs = select(merges.c.moved).filter_by(person=person)
        return [moved["person"]["id"] for moved in self.db.scalars(theirs)]

    def sign(self, merge: Merge, marks: Iterable[str]) -> None:
        """Note the marks by which the proctor who answers for this merge would be known again."""
        moved = merge.moved | {"proctor": sorted(marks)}
        self.db.execute(merges.update().filter_by(id=merge.id).values(moved=moved))

    def unlisted_since(self, merge: Merge) -> list[int]:
        was = merge.moved.get("published", ())
        return sorted(fight for fight in was if not Publication(self.db).level_of(fight))

    def names_lost(self, merge: Merge) -> list[tuple[int, str]]:
        """List the named characters that have since been deleted or renamed, with the names that they had."""
        now = select(characters.c.name_key)
        return [
            (one, name)
            for one, _, name, named in merge.moved["characters"]
            if named and self.db.scalar(now.filter_by(id=one)) != name_key(name)
        ]

    def results_since(self, merge: Merge) -> list[int]:
        """List the fights since the merge that are on the record of the merged person's characters."""
        fought_as = func.coalesce(results.c.fought_as, results.c.character)
        theirs = select(characters.c.id).filter_by(person=merge.person)
        query = select(results.c.fight).where(
            results.c.character.in_(theirs), fought_as.in_(merge.characters)
        )
        return merge.later(self.db.scalars(query))

    def has_lost(self, person: int, fights: Iterable[int]) -> bool:
        """Say whether a character of this person's lost or died in any of these."""
        query = select(results.c.fight).join(characters, characters.c.id == results.c.character)
        lost = (results.c.outcome == "loss") | (characters.c.died_in == results.c.fight)
        return not set(fights).isdisjoint(self.db.scalars(query.where(characters.c.person == person, lost)))

    def undo(self, merge: Merge, proctor: str = "") -> int:
        """Undo a merge and give the person who is back, characters and all. Later fights are left to be voided."""
        db, moved, new = self.db, merge.moved, merge.person
        seated = select(parties.c.fight).where(
            parties.c.person == new, parties.c.role.in_(("fighter", "former"))
        )
        for fight in merge.later({*db.scalars(seated), *self.results_since(merge)}):
            earlier = db.scalar(select(unmerged_fights.c.characters).filter_by(fight=fight)) or []
            row = {"fight": fight, "characters": earlier + merge.characters, "proctor": proctor}
            db.execute(unmerged_fights.insert().prefix_with("OR REPLACE"), row)
        was = moved["person"]
        # Their account may have logged in since, and become a person again.
        old = was["account"] and People(db).by_account(was["network"], was["account"])
        if not old:
            old = was["id"]
            for detail in ("phrase", "email"):
                carried_over = people.c[detail] == (was[detail] or "")
                db.execute(people.update().where(people.c.id == new, carried_over).values({detail: None}))
            db.execute(people.insert(), was)
        if moved.get("live"):
            ReleasedWords(db).pass_live(new, old)
        for handle in moved["handles"]:
            db.execute(handles.insert().prefix_with("OR REPLACE"), handle | {"person": old})
        for fight, name in merge.seats:
            db.execute(parties.update().filter_by(fight=fight, name=name, person=new).values(person=old))
            ReleasedWords(db).take_back(fight, new, "listed", "chosen")  # what they wrote live is their own
        for character, verified, name, named in moved["characters"]:
            if character in dict(moved.get("traits", ())):  # it was no alias, and may have been deleted since
                Characters(db).bring_back(character, was["network"])
            Characters(db).change(character, person=old, verified=verified, name=name, named=named)
        db.execute(merges.update().where(merges.c.id.in_(moved["merges"])).values(person=old))
        db.execute(merges.delete().where(merges.c.id == merge.id))
        self._restore_claims(moved, new, old)
        if "alias" in moved:
            self._unalias(**moved["alias"])
        self._restore_details(moved)
        self._restore_page(moved, old)
        kept = Characters(db)
        for person, using in ((old, was["character"]), (new, moved["using"])):
            kept.use(person, using if using in [one.id for one in kept.of(person)] else None)
        return int(old)

    def _restore_page(self, moved: dict[str, Any], old: int) -> None:
        """Let a person onto the play page again, where a browser may be their only proof."""
        for table in (visitors, browsers):
            for row in moved.get("page", {}).get(table.name, ()):
                self.db.execute(table.insert().prefix_with("OR IGNORE"), row | {"person": old})
        self.db.execute(
            visitors.update().where(visitors.c.person.in_(moved.get("guests", ()))).values(sponsor=old)
        )

    def _restore_details(self, moved: dict[str, Any]) -> None:
        kept = Characters(self.db)
        for character, traits in moved.get("traits", ()):
            kept.change(character, traits=traits)
        for row in moved.get("belongings", ()):
            if kept.exists(row["character"]) and not self._changes_hands(row["character"], row["kind"]):
                self.db.execute(belongings.insert().prefix_with("OR REPLACE"), row)

    def _changes_hands(self, character: int, kind: str) -> bool:
        """Say whether a character has won or lost a prize of this kind. To put one back might double it."""
        theirs = (prizes.c.loser == character) | (prizes.c.winner == character)
        return self.db.scalar(select(prizes.c.id).filter_by(kind=kind).where(theirs)) is not None

    def _restore_claims(self, moved: dict[str, Any], new: int, old: int) -> None:
        theirs = people.c.id.in_(moved.get("claimants", ())) & (people.c.claims == new)
        self.db.execute(people.update().where(theirs).values(claims=old))
        claims = moved.get("claims", {})
        for row in claims.get(seat_claims.name, ()):
            self.db.execute(seat_claims.insert().prefix_with("OR REPLACE"), row)
        for row in claims.get(character_claims.name, ()):
            if self.db.scalar(select(characters.c.id).filter_by(id=row["character"])):
                Claims(self.db).mark_character(**row)

    def _unalias(self, character: int, same_as: int, things: list[list[str]]) -> None:
        if not self.db.execute(aliases.delete().where(aliases.c.character == character)).rowcount:
            return  # both have been deleted
        kept = Characters(self.db)
        self._move_things(things, same_as, character)
        self._follow(character, same_as)
        died_in = kept.get(same_as).died_in
        if died_in and self.db.scalar(select(results.c.id).filter_by(fight=died_in, character=character)):
            kept.change(same_as, died_in=None)
            kept.change(character, died_in=died_in)
