import { desktopObstacle, ensureBrowser } from './browser';

export default function setup() {
  process.env.WIRELENS_TEST_BROWSER = ensureBrowser();
  const obstacle = desktopObstacle();
  if (!obstacle) return undefined;
  // Printed last, beside the totals.
  return () => console.warn(`\n*** THE DESKTOP WINDOW WAS NOT TESTED: ${obstacle}. ***\n`);
}
