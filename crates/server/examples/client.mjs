// A whole client: it plays the mage against the warchief, and never lets its queue run dry.
// Start `holdthreat serve`, and then with Node 22 or later: node client.mjs [URL]

const socket = new WebSocket(process.argv[2] ?? "ws://127.0.0.1:7878/ws");
const units = new Map();
let seq = 0;
let me;

const send = (command) => socket.send(JSON.stringify({ seq: ++seq, ...command }));

function castAtAFoe() {
  const foes = [...units].filter(([, unit]) => unit.team !== units.get(me).team && unit.health > 0);
  if (foes.length) send({ do: "cast", ability: "fireball", target: foes.at(-1)[0] });
}

function hear(event) {
  if (event.event === "damage" && event.source === me) console.log(`${event.amount} to ${event.target}`);
  if (event.event === "ended") console.log(`The fight is over: ${event.outcome}`);
  if (event.event === "ended") socket.close(1000);
  // The next cast waits in the queue while this one runs, so lag costs nothing.
  if (event.unit === me && event.event === "cast_started") castAtAFoe();
  if (event.unit === me && event.event === "refused" && event.refusal !== "dead") setTimeout(castAtAFoe, 200);
}

socket.onopen = () => send({ do: "join", protocol: 1, room: "example", encounter: "warchief", seat: "mage" });
socket.onclose = ({ code, reason }) => console.log(`Closed: ${code} ${reason}`);
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "refused") console.log(`No seat: ${message.message}`);
  if (message.type === "welcome") {
    me = message.seat;
    send({ do: "ready", on: true });
  }
  if (message.type !== "frame") return;

  if (message.reset) units.clear();
  for (const [name, changes] of message.units ?? []) units.set(name, { ...units.get(name), ...changes });
  for (const name of message.gone ?? []) units.delete(name);
  for (const answer of message.answers ?? []) {
    if (answer.refusal) console.log(`Command ${answer.seq} was refused: ${answer.message}`);
  }
  for (const event of message.events ?? []) hear(event);
  if (message.reset && message.room.state === "running") castAtAFoe();
};
