// What the player does: picks targets, casts, and aims at the ground.

import { distance } from "../shared/history.js";

/** @import { Actor } from "../shared/history.js" */
/** @import { Ability, Action, Place } from "../shared/types.js" */
/** @import { Mirror } from "./mirror.js" */
/** @import { Session } from "./session.js" */

export class Hands {
  /** The ability that waits for a click on the ground. @type {Ability | undefined} */
  aiming;
  /** A choice of target that the server has yet to confirm. @type {{ name: string | null, until: number } | undefined} */
  #chosen;

  /** @param {Mirror} mirror @param {Session} session @param {(words: string) => void} complain */
  constructor(mirror, session, complain) {
    this.mirror = mirror;
    this.session = session;
    this.complain = complain;
  }

  get target() {
    return this.#chosen && performance.now() < this.#chosen.until
      ? this.#chosen.name
      : (this.mirror.me?.target ?? null);
  }

  /** The auto-attack, and then the load-out. */
  get slots() {
    const { attack, abilities } = this.mirror.welcome;
    return [...new Set([attack ?? [], abilities].flat())].flatMap(
      (name) => this.mirror.history.abilities.get(name) ?? [],
    );
  }

  /** Sends a command, and tells the player if it is refused. @param {Action} action */
  send(action) {
    this.session.send(action, ({ message }) => message && this.complain(message));
  }

  /** @param {string | null} name */
  select(name) {
    this.#chosen = { name, until: performance.now() + this.session.roundTrip + 3 * this.mirror.welcome.sync_ms };
    this.send({ do: "target", target: name });
  }

  /** The next foe, from the nearest outwards. Those in the fight come before those who are idle. */
  selectNext() {
    const foes = this.#foes().map((foe) => foe.name);
    if (foes.length) this.select(foes[(foes.indexOf(this.target ?? "") + 1) % foes.length]);
  }

  /** @param {Ability | undefined} ability @param {Place} [point] */
  use(ability, point) {
    if (!ability) return;
    const { own, welcome } = this.mirror;
    this.aiming = ability.aim === "ground" && !point ? ability : undefined;
    if (this.aiming) return;
    const isSwing = ability.name === welcome.attack;
    if (isSwing && own.attacking) {
      this.send({ do: "auto_attack", on: false });
      return;
    }
    if (ability.aim === "foe") {
      const foes = this.#foes();
      if (foes.length && !foes.some((foe) => foe.name === this.target)) this.select(foes[0].name);
      if (welcome.attack && !own.attacking) this.send({ do: "auto_attack", on: true });
    }
    // A cast that waits in the queue should go to whoever was meant when the key was pressed.
    const chosen = this.mirror.history.unit(this.target ?? "", Infinity);
    const suits =
      chosen && (ability.aim === "foe" || (ability.aim !== "ground" && chosen.team === this.mirror.me?.team));
    if (!isSwing) this.send({ do: "cast", ability: ability.name, target: suits ? this.target : null, point });
  }

  /** Drops the aim, or else the cast, or else the target. */
  escape() {
    if (this.aiming) this.aiming = undefined;
    else if (this.mirror.me?.cast || this.mirror.own.queued) this.send({ do: "cancel" });
    else if (this.target !== null) this.select(null);
  }

  #foes() {
    const { me, history } = this.mirror;
    if (!me) return [];
    const { units } = history.picture(Infinity);
    // The page knows no relations, so those who are fighting our team come first, and then any stranger.
    const fightsUs = (/** @type {Actor} */ foe) => foe.foes.some((name) => units.get(name)?.team === me.team);
    const rank = (/** @type {Actor} */ foe) => distance(me.at, foe.at) + (fightsUs(foe) ? 0 : 1000);
    const isFoe = (/** @type {Actor} */ unit) =>
      unit.health > 0 && unit.team !== me.team && unit.faction !== me.faction;
    return [...units.values()].filter(isFoe).sort((a, b) => rank(a) - rank(b));
  }
}
