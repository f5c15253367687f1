"""Carrying out a post's orders. This adds claims, and a range that can be set."""

from gorbot.rules.naval.sailing import compass
from gorbot.rules.naval.sailing.base_helm import BaseHelm
from gorbot.rules.naval.state import Claim, Deed, Outcome, Waters

_CLAIMS: dict[str, Outcome] = {"captured": "captured", "boarded": "boarded", "sunk": "sunk"}


class Helm(BaseHelm):
    waters: Waters

    def _record(self, deed: Deed) -> None:
        by, to, waters = self._post.by, self._post.to, self.waters
        match deed.verb:
            case "told":
                self.waters = waters.but(adrift={by: self._post.number} | waters.adrift)
            case "range":
                self._set_range(deed.amount)
            case "claim" if deed.what == "escaped":
                self._claim_escape(deed.amount)
            case "claim":
                self._claim(_CLAIMS[deed.what], deed.at, (to,), deed.amount)
            case "concede" | "deny":
                self._answer_claim(to, conceded=deed.verb == "concede")
            case "dismiss":
                self._drop_claim(by)
            case _:
                super()._record(deed)

    def finish(self, attacks: bool) -> None:
        by = self._post.by
        self._answer_claim(self._post.to, conceded=False)  # whoever posts on is not silent
        if (own := self.waters.claim_of(by)) and own.outcome == "escaped" and own.denied:
            self._drop_claim(by)
        super().finish(attacks)

    # Claims

    def _claim(self, outcome: Outcome, ship: str, waiting: tuple[str, ...], after: int) -> None:
        by = self._post.by
        if not any(self.waters.ship(name).fate for name in (by, ship)):
            self._drop_claim(by)
            waiting = tuple(name for name in waiting if not self.waters.ship(name).fate)
            claim = Claim(by=by, outcome=outcome, ship=ship, after=after, waiting=waiting)
            self.waters = self.waters.but(claims=(*self.waters.claims, claim))

    def _claim_escape(self, after: int) -> None:
        """Claim an escape from every enemy that has engaged this ship or, if none has, from them all."""
        by, enemies = self._post.by, self.waters.enemies(self._post.by)
        met = {chase.pursuer for chase in self.ship.chases}
        met |= {enemy.captain for enemy in enemies if any(chase.pursuer == by for chase in enemy.chases)}
        names = tuple(enemy.captain for enemy in enemies)
        self._claim("escaped", by, tuple(name for name in names if name in met) or names, after)

    def _drop_claim(self, by: str) -> None:
        self.waters = self.waters.but(claims=tuple(c for c in self.waters.claims if c.by != by))

    def _answer_claim(self, claimant: str, conceded: bool) -> None:
        by, claim = self._post.by, self.waters.claim_of(claimant)
        if claim and by in claim.waiting:
            answered = _without(claim, by) if conceded else claim.but(denied=(*_but(claim.denied, by), by))
            self.waters = self.waters.but(
                claims=tuple(answered if c is claim else c for c in self.waters.claims)
            )

    def _get_away(self) -> None:
        self._claim_escape(self._post.number)

    def _board(self) -> None:
        if self._tables.ships[self._foe.type].warship:
            super()._board()  # the brawl is the other captain's answer
        else:
            self._claim("captured", self._post.to, (self._post.to,), self._post.number)

    def _boarded(self, boarder: str, captain: str) -> None:
        super()._boarded(boarder, captain)
        held = {name for pair in self.waters.boardings for name in pair}
        self.waters = self.waters.but(
            claims=tuple(c for c in self.waters.claims if not held & {c.by, c.ship})
        )

    def _put_out(self, captain: str, fate: str) -> None:
        super()._put_out(captain, fate)
        left = [_without(c, captain) for c in self.waters.claims if captain not in (c.by, c.ship)]
        self.waters = self.waters.but(claims=tuple(left))

    # The chart

    def _set_range(self, yards: int) -> None:
        """Move this ship along the line between the two, until they are so many yards apart."""
        pair, foe = (self._post.by, self._post.to), self._foe
        line = compass.toward(foe.at, self.ship.at) or compass.turned(self.ship.heading, 180)
        self._change(at=compass.moved(foe.at, line, yards))
        self.track.append(self.ship.at)
        if yards > self._tables.grapple_range:
            self._cast_off(*pair)
        self.waters = self.waters.but(adrift={n: p for n, p in self.waters.adrift.items() if n not in pair})


def _but(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)


def _without(claim: Claim, name: str) -> Claim:
    return claim.but(waiting=_but(claim.waiting, name), denied=_but(claim.denied, name))
