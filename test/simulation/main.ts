import { randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Argument, InvalidArgumentError, Option, program } from 'commander';
import { sum } from './compare.ts';
import * as day from './day.ts';
import * as experiment from './experiment.ts';
import { SABOTAGES } from './program.ts';
import { report, showProgress } from './report.ts';
import { Rig } from './rig.ts';
import { Run } from './run.ts';
import * as sale from './sale.ts';

const SCENARIOS = { day, sale, experiment };

function number(description, test) {
  return (text) => {
    if (text.trim() === '' || !test(Number(text))) throw new InvalidArgumentError(`It must be ${description}.`);
    return Number(text);
  };
}
const atLeast = (least) => number(`a whole number from ${least}`, (value) => Number.isInteger(value) && value >= least);
const share = number('above 0, and 10 at most', (value) => value > 0 && value <= 10);

program
  .name('npm run simulate --')
  .description('Runs two servers through faults, then compares what was told, charged and stored.')
  .addArgument(new Argument('[scenario]').choices(Object.keys(SCENARIOS)).default('day'))
  .option('--seed <number>', 'decides every choice; random unless given', atLeast(0))
  .option('--orders <count>', 'day: parties, each with one order or more', atLeast(1), 2000)
  .option('--kills <count>', 'day: times that a server is killed', atLeast(0), 5)
  .option('--restarts <count>', 'day: times that PostgreSQL restarts', atLeast(0), 2)
  .option('--devices <count>', 'day and sale: tills', atLeast(1), 40)
  .option('--scale <share>', 'sale and experiment: the share of their full size', share, 1)
  .addOption(
    new Option('--sabotage <name>', 'a fault to put into a copy of the program').choices(Object.keys(SABOTAGES)),
  )
  .option('--program <folder>', 'a built checkout of Chốt; this one unless given')
  .parse();

const [name] = program.processedArgs;
const options = { seed: randomInt(1e9), program: fileURLToPath(new URL('../..', import.meta.url)), ...program.opts() };
const title = `${name}, seed ${options.seed}${options.sabotage ? `, sabotaged with ${options.sabotage}` : ''}`;
const rig = new Rig();
const run = new Run(rig, options.seed);
const hideProgress = showProgress(run);

let ending = false;
/** The first ending wins: taking the rig down makes whatever is still running fail. */
async function end(code, output) {
  if (ending) return;
  ending = true;
  hideProgress();
  const written = new Promise((resolve) => process.stdout.write(`${output}\n`, resolve));
  await Promise.all([written, rig.close().catch(console.error)]);
  process.exit(code);
}
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => end(130, `Interrupted: ${title}`));
process.on('uncaughtException', (error) => {
  const clues = [...rig.crashes, ...new Set(run.told.surprises)].slice(0, 5);
  void end(1, [error.stack, ...clues, `Could not finish: ${title}`].join('\n'));
});

console.log(`Simulating: ${title}\n`);
await rig.open(options, SCENARIOS[name].settings);
const checks = await SCENARIOS[name].play(run, options);
const differences = sum(checks, (check) => check.differences.length);
const verdict = `${differences || 'No'} differences after ${Math.round(process.uptime())} s: ${title}`;
await end(differences > 0 ? 1 : 0, `${report(run, checks)}\n\n${verdict}`);
