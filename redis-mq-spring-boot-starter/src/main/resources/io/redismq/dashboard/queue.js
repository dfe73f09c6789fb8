// One queue: its counts, its messages, and who reads it.
import { actionButton } from './actions.js';
import { read } from './api.js';
import { charts } from './charts.js';
import { h, update } from './dom.js';
import { plural, span } from './format.js';
import { historyOf } from './history.js';
import { messageBrowser } from './messages.js';
import { queueTable } from './overview.js';
import { amount, badge, card, empty, table, tiles } from './parts.js';
import { badges, isBroadcast, isConsumed, title } from './queues.js';

const CONSUMERS = [
  ['Name', consumer => h('code', {}, consumer.name)],
  ['Pending', consumer => amount(consumer.pending)],
  ['Idle', consumer => span(consumer.idleMillis)],
  ['State', consumer => (consumer.alive ? badge('alive', 'good') : badge('silent', 'warn'))],
];

const LISTENERS = [
  ['Id', listener => [h('code', {}, listener.id), listener.problem && h('p', { class: 'bad' }, listener.problem)]],
  ['Busy', listener => `${listener.busy} of ${listener.concurrency}`],
  ['Stuck', listener => amount(listener.stuck, 'bad')],
  ['State', listener => (listener.running ? badge('running', 'good') : badge('stopped', 'warn'))],
];

const controls = queue => [
  isConsumed(queue) && actionButton(queue, queue.counts.paused ? 'resume' : 'pause'),
  Boolean(queue.group) && !isBroadcast(queue) && [actionButton(queue, 'move-group'), actionButton(queue, 'delete-group')],
];

const notices = counts => [
  [counts.paused, 'Paused: no instance fetches from this queue. Sends still arrive.'],
  [counts.blocked, `${plural(counts.blocked, 'waiting message')} blocked behind an earlier one with the same key.`],
  [counts.suspects, `${plural(counts.suspects, 'waiting message')} may have crashed an instance, and will run alone.`],
  [counts.returned, `${plural(counts.returned, 'waiting message')} came back from an instance that stopped or died.`],
  [counts.dropped, `${plural(counts.dropped, 'message')} dropped so far because the queue was full.`],
  [!counts.exact, 'Counting stopped at its limit, so there may be more messages than shown.'],
].filter(([applies]) => applies).map(([, text]) => h('p', { class: 'notice warn' }, text));

function readers({ queue, consumers, listeners }, fleet) {
  const groups = fleet.queues.filter(other => other.kind === 'stream' && other.key === queue.key && other.group)
    .map(other => (other.group === queue.group ? queue : other));
  return [
    h('div', { class: 'pair' },
      Boolean(queue.group) && card('Consumers',
        consumers.length ? table(CONSUMERS, consumers) : empty('No consumers', 'Nothing reads this group.')),
      card('Listeners in this instance',
        listeners.length ? table(LISTENERS, listeners) : empty('None here', 'Other instances may be listening.'))),
    queue.kind === 'stream' && groups.length > 0 && card('Groups of this stream', queueTable(groups)),
  ];
}

export function queuePage(root, name) {
  const above = h('div', { class: 'stack' });
  const below = h('div', { class: 'stack' });
  const browser = messageBrowser(name);
  root.append(h('a', { href: '#' }, '‹ All queues'), above, browser.element, below);

  return {
    title: title(name),
    async refresh(fleet, tab) {
      const detail = await read(name, 'status');
      const { queue } = detail;
      update(above,
        h('div', { class: 'row spread' },
          h('div', { class: 'row' }, h('h1', {}, title(queue)), badges(queue)),
          h('div', { class: 'row' }, fleet.writable && controls(queue))),
        tiles(queue.counts),
        charts(historyOf(queue)),
        notices(queue.counts));
      update(below, readers(detail, fleet));
      await browser.refresh(fleet, queue.counts, tab);
    },
    changed: browser.reload,
  };
}
