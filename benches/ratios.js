// How the cost grows with threads and with fighting. Usage: node benches/ratios.js target/release/holdthreat [RUNS]
// The two sides of each ratio take turns, so that a machine's moods fall on both alike.
import { execFileSync } from "node:child_process";

const [program, runs = "7"] = process.argv.slice(2);

/** @param {string} line */
const run = (line) => execFileSync(program, [...line.split(" "), "--json"], { stdio: ["ignore", "pipe", "ignore"] });

/** @param {string} line @returns {number} */
const msPerStep = (line) => JSON.parse(run(line).toString()).ms_per_step;

/** @param {string} flags @returns {number} */
function fightsASecond(flags) {
  const start = performance.now();
  run(`batch warchief --fights 4000 ${flags}`);
  return 4000 / ((performance.now() - start) / 1000);
}

/** @param {string} unit @param {(line: string) => number} measure @param {string[]} pair */
function compare(unit, measure, ...pair) {
  const rounds = Array.from({ length: Number(runs) }, () => pair.map(measure));
  const [a, b] = [0, 1].map((side) => rounds.map((round) => round[side]).sort((x, y) => x - y)[rounds.length >> 1]);
  console.log(
    `${pair[0]}: ${a.toPrecision(3)} ${unit}\n${pair[1]}: ${b.toPrecision(3)}, or ${(b / a).toFixed(2)} times\n`,
  );
}

compare("fights a second", fightsASecond, "--threads 1", "--threads 2");
compare("ms", msPerStep, "bench world --npcs 10000 --players 100", "bench world --npcs 100000 --players 1000");
compare("ms", msPerStep, "bench brawl --side 50", "bench brawl --side 500");
