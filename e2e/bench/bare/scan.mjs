// node scan.mjs FILE TEXT: looks for the text in a file's bytes.
import { countInFile } from '../programs.mjs';

const started = performance.now();
const count = await countInFile(process.argv[2], process.argv[3]);
console.log(JSON.stringify({ ms: performance.now() - started, count }));
