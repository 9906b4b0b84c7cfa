// Times a page from a real input event to the end of the frame that shows the result.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

export const LIMIT_MS = 90_000;
const AFTERMATH_MS = 250;

/** The moment that a person takes before acting. Both inspectors get it. */
export const pause = () => sleep(500);

export const hasText = (text, inside = '') => `${inside}//text()[.="${text}"]`;

export async function newPage({ browser, scope }, options) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  scope.defer(() => context.close());
  // The runner's own limit ends a measurement first.
  context.setDefaultTimeout(2 * LIMIT_MS);
  const page = await context.newPage();
  // Opening a window keeps more than one core busy for a third of a second, which is the work of neither inspector.
  await pause();
  return page;
}

/** Runs in the page. Frames are watched for a little longer, since work that was put off freezes a page too. */
function arm({ event, until, aftermathMs }) {
  const holds = () => document.evaluate(until, document, null, XPathResult.BOOLEAN_TYPE).booleanValue;
  const frame = () =>
    new Promise((drawn) =>
      requestAnimationFrame(() => {
        const shown = holds();
        setTimeout(() => drawn({ shown, now: performance.now() }));
      }),
    );
  async function watch(start) {
    let last = start;
    let freeze = 0;
    let end = Infinity;
    while (last < end + aftermathMs) {
      const { shown, now } = await frame();
      freeze = Math.max(freeze, now - last);
      last = now;
      if (shown) end = Math.min(end, now);
    }
    return { value: end - start, freeze };
  }
  const begun = event
    ? new Promise((begin) =>
        addEventListener(event, ({ timeStamp }) => begin(timeStamp), { capture: true, once: true }),
      )
    : Promise.resolve(performance.now());
  return { early: holds(), result: begun.then(watch) };
}

/** `act` must cause `event`. `until` is an XPath condition, which must not hold before. */
export async function timeInput(page, event, act, until, aftermathMs = AFTERMATH_MS) {
  const armed = await page.evaluateHandle(arm, { event, until, aftermathMs });
  assert(!(await armed.evaluate(({ early }) => early)), `The page showed the result too early: ${until}`);
  await act();
  return armed.evaluate(({ result }) => result);
}

export const timeClick = (locator, until, aftermathMs) =>
  timeInput(locator.page(), 'click', () => locator.click({ force: true }), until, aftermathMs);

export const timeKey = (locator, key, until) => timeInput(locator.page(), 'keydown', () => locator.press(key), until);

export const timeTyping = (locator, text, until) => timeInput(locator.page(), 'input', () => locator.fill(text), until);

export async function untilShown(page, until) {
  const armed = await page.evaluateHandle(arm, { until, aftermathMs: 0 });
  return armed.evaluate(({ result }) => result);
}

/** For work that began outside the page, at `started` on this process's clock. */
export async function timeSince(started, page, until) {
  const { freeze } = await untilShown(page, until);
  return { value: performance.now() - started, freeze };
}
