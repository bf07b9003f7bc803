import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { command } from '../../input/examples.js';
import { eventually } from './client.js';

/** Runs examples/operator.js until it is stopped or the test ends. */
export function startOperator(server, mode = 'ssa-merge') {
  const [node, args, { env }] = command('operator.js', mode, '0.1');
  const operator = spawn(node, args, {
    env: { ...env, KUBECONFIG: server.kubeconfig },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const stop = () => void operator.kill();
  onTestFinished(stop);
  const actions = [];
  let passes = 0;
  createInterface(operator.stdout).on('line', (line) =>
    line.startsWith('Checked') ? passes++ : actions.push(line),
  );

  return {
    stop,
    /** What the operator does from the last call until four passes after `change`. */
    async actionsDuring(change) {
      await change();
      const until = passes + 4;
      await eventually(() => passes >= until, 'the operator');
      return actions.splice(0);
    },
  };
}
