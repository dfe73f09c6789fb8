const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const UNITS = [['d', 86400000], ['h', 3600000], ['m', 60000], ['s', 1000]];

export const count = value => whole.format(value);

export const short = value => compact.format(Math.round(value * 10) / 10);

export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export const size = bytes => (bytes < 1024 ? plural(bytes, 'byte')
  : bytes < 1 << 20 ? `${short(bytes / 1024)} KB` : `${short(bytes / (1 << 20))} MB`);

/** The two largest units, such as 3h 5m. */
export function span(millis) {
  const index = UNITS.findIndex(([, length]) => millis >= length);
  if (index < 0) return '<1s';
  const [[unit, length], smaller] = UNITS.slice(index);
  const rest = smaller && Math.floor((millis % length) / smaller[1]);
  return Math.floor(millis / length) + unit + (rest ? ` ${rest}${smaller[0]}` : '');
}

export function relative(time) {
  const ahead = new Date(time) - Date.now();
  return Math.abs(ahead) < 1000 ? 'now' : ahead > 0 ? `in ${span(ahead)}` : `${span(-ahead)} ago`;
}
