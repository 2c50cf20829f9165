// The player's actions: selecting targets, casting, and aiming ground-targeted abilities.

import { distance } from "../client/history.js";

/** @import { NamedUnit } from "../client/history.js" */
/** @import { Client } from "../client/index.js" */
/** @import { Ability, Place, Request, Unit } from "../client/types.js" */

export class PlayerActions {
  /** The ground-targeted ability that is waiting for the player to click a point. @type {Ability | undefined} */
  aiming;
  /**
   * A newly selected target, which is shown until the server has had time to confirm it.
   * @type {{ name: string | null, until: number } | undefined}
   */
  #pendingTarget;

  /** @param {Client} client @param {(message: string) => void} showRefusal */
  constructor(client, showRefusal) {
    this.client = client;
    this.roomState = client.state;
    this.showRefusal = showRefusal;
  }

  get target() {
    return this.#pendingTarget && performance.now() < this.#pendingTarget.until
      ? this.#pendingTarget.name
      : (this.roomState.me?.target ?? null);
  }

  /** The abilities on the action bar: the auto-attack, then the load-out. */
  get slots() {
    return this.roomState.loadout.flatMap(({ name }) => this.roomState.history.abilities.get(name) ?? []);
  }

  /** Sends a request, and tells the player if it is refused. @param {Request} request */
  async send(request) {
    const { message } = await this.client.send(request);
    // An eager player presses keys during the countdown, which is no mistake.
    if (message && !this.roomState.room?.starts_in_ms) this.showRefusal(message);
    return !message;
  }

  /** @param {string | null} name */
  select(name) {
    this.#pendingTarget = {
      name,
      until: performance.now() + this.client.roundTrip + 3 * this.roomState.welcome.sync_ms,
    };
    this.send({ do: "target", target: name });
  }

  /** Tab targeting: selects the next foe, from the nearest outwards. Foes fighting the player's team come first. */
  selectNext() {
    const foes = this.#foes().map((foe) => foe.name);
    if (foes.length) this.select(foes[(foes.indexOf(this.target ?? "") + 1) % foes.length]);
  }

  /**
   * Uses an ability, or toggles the auto-attack. A ground-targeted ability with no `point` only starts aiming.
   * @param {Ability | undefined} ability
   * @param {Place} [point]
   */
  use(ability, point) {
    if (!ability) return;
    const { own, welcome } = this.roomState;
    this.aiming = ability.aim === "ground" && !point ? ability : undefined;
    if (this.aiming) return;
    const isAutoAttack = ability.name === welcome.attack;
    if (isAutoAttack && own.attacking) {
      this.send({ do: "auto_attack", on: false });
      return;
    }
    // An attack selects the first foe if the target is not one, and starts the auto-attack.
    if (ability.aim === "foe") {
      const foes = this.#foes();
      if (foes.length && !foes.some((foe) => foe.name === this.target)) this.select(foes[0].name);
      if (welcome.attack && !own.attacking) this.send({ do: "auto_attack", on: true });
    }
    // Name the target, so that a queued cast goes to the unit that was selected when the key was pressed.
    const targetUnit = this.roomState.history.unit(this.target ?? "", Infinity);
    const isValidTarget =
      targetUnit && (ability.aim === "foe" || (ability.aim !== "ground" && this.isFriend(targetUnit)));
    if (!isAutoAttack)
      this.send({ do: "cast", ability: ability.name, target: isValidTarget ? this.target : null, point });
  }

  /** Handles Escape: stops aiming, or else cancels the cast, or else clears the target. */
  escape() {
    if (this.aiming) this.aiming = undefined;
    else if (this.roomState.me?.cast || this.roomState.own.queued) this.send({ do: "cancel" });
    else if (this.target !== null) this.select(null);
  }

  /** Whether a unit is on the player's side. @param {Unit} unit */
  isFriend({ team, faction }) {
    const { me, welcome } = this.roomState;
    return team === me?.team || welcome.friends.includes(faction ?? "");
  }

  /** The living units that are not friends, in the order of Tab targeting. */
  #foes() {
    const { me, history } = this.roomState;
    if (!me) return [];
    const { units } = history.snapshot(Infinity);
    const fightsUs = (/** @type {NamedUnit} */ foe) => foe.foes.some((name) => units.get(name)?.team === me.team);
    const rank = (/** @type {NamedUnit} */ foe) => distance(me.at, foe.at) + (fightsUs(foe) ? 0 : 1000);
    const isFoe = (/** @type {NamedUnit} */ unit) => unit.health > 0 && !this.isFriend(unit);
    return [...units.values()].filter(isFoe).sort((a, b) => rank(a) - rank(b));
  }
}
