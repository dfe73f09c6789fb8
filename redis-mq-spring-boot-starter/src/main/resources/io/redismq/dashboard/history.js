// What the charts show: the samples that this page has taken since it was opened.
import { identity } from './queues.js';

export const WINDOW = 5 * 60000;

const ALL = '';
const samples = new Map();
let previous = { time: 0, counts: new Map() };

function add(name, sample) {
  samples.set(name, [...(samples.get(name) ?? []).filter(old => old.time > sample.time - WINDOW), sample]);
}

export function record(queues) {
  const time = Date.now();
  const counts = new Map(queues.filter(queue => queue.counts).map(queue => [identity(queue), queue.counts]));
  const seconds = (time - previous.time) / 1000;
  // A rate over a moment, as after a click, would be noise.
  if (seconds < 1) return;
  const total = { time, waiting: 0 };
  for (const [name, now] of counts) {
    const before = previous.counts.get(name);
    const sample = { time, waiting: now.waiting + now.blocked };
    total.waiting += sample.waiting;
    for (const field of before ? ['handled', 'failed'] : []) {
      sample[field] = Math.max(0, now[field] - before[field]) / seconds;
      total[field] = (total[field] ?? 0) + sample[field];
    }
    add(name, sample);
  }
  add(ALL, total);
  previous = { time, counts };
}

/** The samples of one queue, or of all together. */
export const historyOf = queue => samples.get(queue ? identity(queue) : ALL) ?? [];
