"""A Heroic round: initiative, movement and attacks, and then morale, fatigue and escapes."""

from collections.abc import Mapping

from gorbot.base.notes import note
from gorbot.rules.heroic.attacks import Attacks
from gorbot.rules.heroic.state import MELEE, HeroicFighter, HeroicGame
from gorbot.rules.heroic.tables import HeroicTables
from gorbot.rules.model import Dice, Order, Turn
from gorbot.rules.tabletop.calls import with_stance
from gorbot.rules.tabletop.field import contested
from gorbot.rules.tabletop.formulas import initiative

BACKWARDS = 2  # yards of movement for each yard given


class HeroicRound(Attacks):
    def __init__(
        self, tables: HeroicTables, state: HeroicGame, orders: Mapping[str, Order], dice: Dice
    ) -> None:
        super().__init__(tables, state, orders, dice)
        self._before = dict(self.fighters)
        self._closing: list[tuple[str, str]] = []

    def play(self) -> None:
        standing = self.standing()
        rolls = initiative({fighter.side: 0 for fighter in standing}, 6, self.dice)
        acting = [fighter.name for side in rolls for fighter in standing if fighter.side == side]
        tactics = [f"{name} {self.orders[name]['tactic']}" for name in acting]
        chosen = [self.tactic(fighter) for fighter in standing]
        listed, running = note("heroic.tactics", tactics=tactics), sum(t.retreats for t in chosen)
        if not running:
            listed = with_stance(listed, tactics, [t.attack - t.defence for t in chosen])
        elif running == 1 and len(chosen) == 2:
            listed = listed.retold(note("stance.parting", choices=tactics))
        self.beats.append(listed)
        self.explain(
            "heroic.why.opening",
            tactics=tactics,
            rolls=[f"{side} {'/'.join(map(str, faces))}" for side, faces in rolls.items()],
        )
        for name in acting:
            fighter = self.fighters[name]
            if not fighter.fate and (enemies := self._enemies(fighter)):
                (self._retreat if self.tactic(fighter).retreats else self._engage)(fighter, enemies)
        self._morale()
        self._fatigue()
        self._escapes()

    def is_idle(self) -> bool:
        """Say whether nobody attacked or gained on their target. A chase in which the gap does not shrink is idle."""
        before, after = self._before, self.fighters
        return not self.attacked and not any(
            after[name].yards_to(after[target]) < before[name].yards_to(before[target])
            for name, target in self._closing
        )

    def _enemies(self, fighter: HeroicFighter) -> list[HeroicFighter]:
        """List the enemies who still stand, the nearest first."""
        return sorted([f for f in self.standing() if f.side != fighter.side], key=fighter.yards_to)

    def _target(self, fighter: HeroicFighter, enemies: list[HeroicFighter]) -> HeroicFighter:
        wanted = self.orders[fighter.name].get("target")
        return next((enemy for enemy in enemies if enemy.name == wanted), enemies[0])

    def _ready(self, fighter: HeroicFighter, missile: bool, reach: int) -> tuple[HeroicFighter, int]:
        """Put the missile or the melee weapon in hand. Give the fighter, and the movement that is left."""
        if missile == fighter.missile_ready:
            return fighter, reach
        fighter = self.change(fighter.name, missile_ready=missile)
        self.announce("readies", fighter, weapon=(missile and fighter.sheet.missile) or fighter.sheet.weapon)
        return fighter, reach // 2

    def _engage(self, fighter: HeroicFighter, enemies: list[HeroicFighter]) -> None:
        name, order, tactic = fighter.name, self.orders[fighter.name], self.tactic(fighter)
        target = self._target(fighter, enemies)
        # Whoever is caught before stepping back must fight.
        if order.get("back") and fighter.yards_to(enemies[0]) > MELEE:
            self._give_ground(fighter, target, enemies)
            return
        yards, move = fighter.yards_to(target), fighter.move(self.tables)
        reach = move * tactic.move
        in_range = bool(fighter.sheet.missile) and yards <= fighter.sheet.ranges[1]
        arm = order.get("arm")
        shooting = arm == "shoot" or (fighter.missile_ready and arm != "melee")
        closes = tactic.charges or not (shooting and in_range)
        stop = order.get("stop") or (MELEE if closes and not order.get("stand") else yards)
        if fighter.yards_to(enemies[0]) == MELEE:
            shooting = False
        elif shooting and arm != "shoot" and stop == MELEE and yards - reach // 2 <= MELEE:
            shooting = False  # there is time to draw and still get there
        fighter, reach = self._ready(fighter, shooting, reach)
        steps = max(0, min(reach, yards - max(stop, MELEE + shooting)))
        if steps:
            self._closing.append((name, target.name))
            fighter = self.change(
                name, place=fighter.place + (steps if target.place > fighter.place else -steps)
            )
            self.announce(
                "closes" if yards - steps > MELEE else "engages",
                fighter,
                target,
                steps=steps,
                yards=yards - steps,
            )
        if shooting:
            shots = min(self.tables.most_shots, 1 + (reach - steps) // max(1, move))
            attacked = self.shoot(fighter, target, shots, moved=steps > 0)
        elif attacked := yards - steps == MELEE:
            self.strike(fighter, target)
        if not (attacked or steps):
            self.announce("waits", fighter, target, yards=yards)

    def _give_ground(
        self, fighter: HeroicFighter, target: HeroicFighter, enemies: list[HeroicFighter]
    ) -> None:
        """Shoot if possible, and then step back. After the step, Bulk would leave most missiles no chance."""
        order, move, nearest = self.orders[fighter.name], fighter.move(self.tables), enemies[0]
        shooting = bool(fighter.sheet.missile) and order.get("arm") != "melee"
        fighter, reach = self._ready(fighter, shooting, move * self.tactic(fighter).move)
        yards, away = fighter.yards_to(nearest), 1 if fighter.place > nearest.place else -1
        behind = [fighter.yards_to(e) - MELEE - 1 for e in enemies if (e.place - fighter.place) * away > 0]
        wanted = order["gap"] - yards if "gap" in order else reach
        steps = max(0, min(reach // BACKWARDS, wanted, *behind))
        shots = min(self.tables.most_shots, 1 + (reach - steps * BACKWARDS) // max(1, move))
        shot = shooting and self.shoot(fighter, target, shots, moved=False)
        if steps:
            fighter = self.change(fighter.name, place=fighter.place + steps * away)
            self.announce("gives_ground", fighter, nearest, steps=steps, yards=yards + steps)
        elif not shot:
            self.announce("waits", fighter, nearest, yards=yards)

    def _retreat(self, fighter: HeroicFighter, enemies: list[HeroicFighter]) -> None:
        name, nearest = fighter.name, enemies[0]
        steps = fighter.move(self.tables) * self.tactic(fighter).move
        if not steps:
            self.announce("rooted", fighter)
            return
        pursuers = [e for e in enemies if fighter.yards_to(e) == MELEE and not self.tactic(e).retreats]
        away = self.change(name, place=fighter.place + (steps if fighter.place > nearest.place else -steps))
        self.announce("retreats", away, nearest, steps=steps, yards=away.yards_to(nearest))
        run = self.beats.pop()  # it is told after the blows that it invites, unless they end it
        for enemy in pursuers:
            if not self.fighters[name].fate:
                self.announce("free_attack", enemy, away)
                self.strike(enemy, self.fighters[name])
        if not self.fighters[name].fate:
            self.beats.append(run)

    def _morale(self) -> None:
        for fighter in self.standing():
            if fighter.hp <= 0 and fighter.falls_in <= self.round:
                self.put_out(fighter.name)
                self.announce("collapses", fighter)
        if not contested(self.fighters.values()):
            return
        for fighter in self.standing():
            sheet = fighter.sheet
            full, left = (sheet.members, fighter.members) if fighter.is_group else (sheet.hp, fighter.hp)
            level = self.tables.levels_lost(full - left, full)
            if level > fighter.tested and not fighter.broken_in:
                roll, modifier = self.three_dice(), self.tables.morale[level - 1].modifier
                breaks = roll + modifier >= self.tables.flees_at
                self.change(fighter.name, tested=level, broken_in=self.round if breaks else 0)
                self.explain(
                    "heroic.why.breaks" if breaks else "heroic.why.steady",
                    fighter.name,
                    name=fighter.name,
                    roll=f"{roll}{modifier:+}={roll + modifier}",
                    limit=self.tables.flees_at,
                )
                if breaks:
                    self.narrate("breaks", fighter, total=roll + modifier)

    def _fatigue(self) -> None:
        roll = self.dice.roll(6)
        tiring = roll <= self.tables.tiring_faces
        self.explain("heroic.why.tiring" if tiring else "heroic.why.fresh", roll=roll)
        if not tiring:
            return
        fought_on = contested(self.fighters.values())
        for before in self.standing():
            fighter = self.change(before.name, fp=before.fp - 1)
            full = fighter.sheet.fp
            if fought_on and fighter.fp <= 0:
                self.put_out(fighter.name)
                self.announce("exhausted", fighter)
            elif (
                fought_on and self.tables.is_low(fighter.fp, full) and not self.tables.is_low(before.fp, full)
            ):
                self.announce("winded", fighter, fp=fighter.fp)

    def _escapes(self) -> None:
        gaps = [
            (fighter, fighter.yards_to(enemies[0]))
            for fighter in self.standing()
            if self.tactic(fighter).retreats and (enemies := self._enemies(fighter))
        ]
        for fighter, yards in gaps:
            fleeing = fighter.must_retreat(self.round) or self.orders[fighter.name].get("flee")
            if yards >= self.tables.escape_distance or (fleeing and yards > MELEE):
                self.put_out(fighter.name, "fled")
                self.announce("escapes", fighter)
            elif fleeing:
                self.announce("at_bay", fighter)


def play_round(
    tables: HeroicTables, state: HeroicGame, orders: Mapping[str, Order], dice: Dice
) -> Turn[HeroicGame]:
    late = [fighter for fighter in state.standing() if fighter.name not in orders]
    unordered = {
        f.name: {"tactic": tables.retreat if f.must_retreat(state.played + 1) else tables.late_tactic}
        for f in late
    }
    played = HeroicRound(tables, state, {**orders, **unordered}, dice)
    for fighter in late:
        played.tell("heroic.late", fighter.name, name=fighter.name)
    played.play()
    state = state.but(fighters=tuple(played.fighters.values()), played=played.round)
    return Turn(state, played.beats, played.why, f"R{played.round}", idle=played.is_idle())
