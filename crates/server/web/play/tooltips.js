// What the page says of an ability, with the numbers of the player's own unit.

/** @import { Looks } from "../arena/looks.js" */
/** @import { LoadoutAbility } from "../client/types.js" */

/** Its cost, times and range, as one phrase. @param {LoadoutAbility} ability @param {Looks} looks */
export function summary({ name, cost, cast_ms, channel_ms, cooldown_ms, range }, looks) {
  const seconds = (/** @type {number} */ ms) => `${Number((ms / 1000).toFixed(1))} s`;
  const parts = [
    ...Object.entries(cost).map(([resource, amount]) => `${amount} ${resource}`),
    cast_ms && `${seconds(cast_ms)} cast`,
    channel_ms && `${seconds(channel_ms)} channel`,
    !cast_ms && !channel_ms && "instant",
    cooldown_ms && `${seconds(cooldown_ms)} cooldown`,
    looks.history.abilities.get(name)?.aim !== "self" && `${range} m`,
  ];
  return parts.filter(Boolean).join(", ");
}
