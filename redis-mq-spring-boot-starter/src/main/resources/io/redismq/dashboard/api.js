// Talks to the endpoint, which is the parent of this page's address.
import { address } from './queues.js';

const ROOT = location.origin + location.pathname.replace(/\/[^/]*$/, '');
const READ_TIMEOUT = 15000;
const SIGNED_OUT = 'You are signed out, or not allowed to do this. Reload the page to sign in again.';
const csrf = document.querySelector('meta[name=csrf]');

async function send(path, options) {
  try {
    return await fetch(ROOT + path, { cache: 'no-store', redirect: 'manual', ...options });
  } catch {
    throw new Error('The application does not answer.');
  }
}

async function bodyOf(response) {
  if (response.type === 'opaqueredirect' || [401, 403].includes(response.status)) throw new Error(SIGNED_OUT);
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.message || `The application answered ${response.status}.`);
  return body;
}

const get = async path =>
  bodyOf(await send(path, { headers: { Accept: 'application/json' }, signal: AbortSignal.timeout(READ_TIMEOUT) }));

export const overview = () => get('');

export function read(queue, view, parameters = {}) {
  const { kind, ...name } = address(queue);
  return get(`/${encodeURIComponent(kind)}/${view}?${new URLSearchParams({ ...name, ...parameters })}`);
}

/** Returns how many things changed. */
export async function change(queue, action, parameters = {}) {
  const { kind, ...name } = address(queue);
  const post = token => send(`/${encodeURIComponent(kind)}/${action}`, {
    method: 'POST',
    headers: { Accept: 'application/json', 'Content-Type': 'application/json', ...(csrf && { [csrf.dataset.header]: token }) },
    body: JSON.stringify({ ...name, ...parameters }),
  });
  let response = await post(csrf?.content);
  // Spring Security's mode for single-page applications wants the cookie's token, not the page's masked one.
  const cookie = document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]+)/);
  if (response.status === 403 && csrf && cookie) response = await post(decodeURIComponent(cookie[1]));
  return (await bodyOf(response)).count;
}
