import { h, svg } from './dom.js';
import { short, span } from './format.js';
import { WINDOW } from './history.js';

const SHORTEST_WINDOW = 30000;
const BOX = { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' };

const windowOf = samples =>
  Math.min(WINDOW, Math.ceil(((samples.at(-1)?.time - samples[0]?.time) || 1) / SHORTEST_WINDOW) * SHORTEST_WINDOW);

/** A round number that is no less than any value, and whose half is round too. */
function ceiling(samples, fields) {
  const most = Math.max(2, ...fields.flatMap(field => samples.map(sample => sample[field] ?? 0)));
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * [1, 2, 4, 6, 8, 10].find(step => step * unit >= most);
}

function curve(samples, field, tone, top) {
  const end = samples.at(-1)?.time;
  const width = windowOf(samples);
  const points = samples.filter(sample => field in sample)
    .map(sample => [100 - (100 * (end - sample.time)) / width, 100 - (100 * sample[field]) / top]);
  // A red line along the floor would look like trouble.
  if (points.length === 0 || (tone === 'bad' && !samples.some(sample => sample[field]))) return null;
  const line = `M${points[0]}L${points.join('L')}`;
  return svg('g', { class: tone },
    svg('path', { class: 'area', d: `${line}V100H${points[0][0]}Z` }),
    svg('path', { class: 'line', d: line }));
}

/** Series are [field, label, tone]. */
function chart(title, samples, series) {
  const top = ceiling(samples, series.map(([field]) => field));
  const latest = field => (samples.at(-1)?.[field] == null ? '–' : short(samples.at(-1)[field]));
  return h('figure', { class: 'card' },
    h('header', { class: 'row spread' },
      h('h2', {}, title),
      h('span', { class: 'row spread' },
        series.map(([field, label, tone]) => h('span', { class: `key ${tone}` }, `${latest(field)} ${label}`)))),
    h('div', { class: 'plot' },
      h('div', { class: 'scale' }, [top, top / 2, 0].map(value => h('span', {}, short(value)))),
      svg('svg', BOX,
        svg('path', { class: 'grid', d: 'M0 0H100M0 50H100M0 100H100' }),
        series.map(([field, , tone]) => curve(samples, field, tone, top))),
      h('div', { class: 'times' }, h('span', {}, `${span(windowOf(samples))} ago`), h('span', {}, 'now'))));
}

export const charts = samples => h('div', { class: 'pair' },
  chart('Messages a second', samples, [['handled', 'handled', 'good'], ['failed', 'failed', 'bad']]),
  chart('Backlog', samples, [['waiting', 'waiting', 'accent']]));

export const spark = (samples, field, tone) =>
  svg('svg', { class: 'spark', ...BOX }, curve(samples, field, tone, ceiling(samples, [field])));
