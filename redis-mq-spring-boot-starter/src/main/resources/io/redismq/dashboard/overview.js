// Every queue at a glance.
import { charts, spark } from './charts.js';
import { h, update } from './dom.js';
import { plural, short } from './format.js';
import { historyOf } from './history.js';
import { age, amount, empty, table, tiles, waiting } from './parts.js';
import { badges, link, title } from './queues.js';

const counted = cell => queue => (queue.counts ? cell(queue.counts, queue) : h('span', { class: 'soft' }, '–'));

function rate(queue) {
  const handled = historyOf(queue).at(-1)?.handled;
  return h('span', { class: handled ? '' : 'soft' }, handled == null ? '–' : short(handled));
}

const COLUMNS = [
  ['Queue', queue => [
    h('div', { class: 'row' }, h('a', { class: 'name', href: link(queue) }, title(queue)), badges(queue)),
    queue.problem && h('p', { class: 'bad' }, queue.problem),
  ]],
  ['Backlog', queue => spark(historyOf(queue), 'waiting', 'accent')],
  ['Waiting', counted(waiting)],
  ['Oldest', counted(counts => age(counts.oldestAgeMillis))],
  ['Handled/s', rate],
  ['In flight', counted(counts => amount(counts.inFlight))],
  ['Retrying', counted(counts => amount(counts.retrying, 'warn'))],
  ['Scheduled', counted(counts => amount(counts.scheduled))],
  ['Dead', counted(({ dead }, queue) => (dead ? h('a', { href: link(queue, 'dead') }, amount(dead, 'bad')) : amount(0)))],
];

export const queueTable = queues => table(COLUMNS, queues);

function totals(queues) {
  const all = queues.map(queue => queue.counts).filter(Boolean);
  const sums = ['waiting', 'blocked', 'inFlight', 'retrying', 'scheduled', 'dead']
    .map(field => [field, all.reduce((sum, counts) => sum + counts[field], 0)]);
  const ages = all.map(counts => counts.oldestAgeMillis).filter(millis => millis != null);
  return { ...Object.fromEntries(sums), exact: all.every(counts => counts.exact), oldestAgeMillis: ages.length ? Math.max(...ages) : null };
}

export function overviewPage(root) {
  const summary = h('div', { class: 'stack' });
  const heading = h('h2');
  const list = h('div');
  const filter = h('input', { type: 'search', placeholder: 'Filter by name', 'aria-label': 'Filter by name', input: showList });
  let queues = [];

  function showList() {
    const matches = queues.filter(queue => title(queue).toLowerCase().includes(filter.value.trim().toLowerCase()));
    update(heading, plural(matches.length, 'queue'));
    update(list, matches.length ? queueTable(matches)
      : queues.length ? empty('No queue matches', 'Try a shorter filter.')
      : empty('No queues yet', 'A queue appears here once an instance listens to it or declares it, or this one sends to it.'));
  }

  return {
    title: 'Queues',
    async refresh(fleet) {
      if (!root.hasChildNodes()) {
        root.append(summary, h('section', { class: 'card' }, h('header', { class: 'row spread' }, heading, filter), list));
      }
      queues = fleet.queues;
      update(summary, tiles(totals(queues)), charts(historyOf()));
      showList();
    },
  };
}
