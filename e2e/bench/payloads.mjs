// Shapes that the load server does not send: deep, non-ASCII, long, and full of escapes.
export const SECRET = 'bench-7c1e94d2a6f0b385';

const nested = (depth, leaf) => (depth === 0 ? leaf : { [`層${depth}`]: [nested(depth - 1, leaf)] });

const SHAPES = [
  (n) => nested(12, n),
  (n) => ({ título: `Überprüfung ${n} 検索結果 результат 🛰️`, 'ключ с пробелом': ['ναι', 'لا', null] }),
  (n) => ({
    trace: `Error: "row ${n}"\n\tat C:\\srv\\app.js\r\n\u001b[31m\u2028`,
    inner: JSON.stringify({ a: JSON.stringify({ n }) }),
  }),
  (n) => ({ series: Array.from({ length: 16 }, (_, at) => (n - at) / 8) }),
];

export const payload = (n) =>
  n % 200 === 0 ? { page: `длинная строка ${n}\n`.repeat(800) } : SHAPES[n % SHAPES.length](n);

export const lookupArguments = (n) => ({ n, query: `«${n}» "quoted"` });

export const lookupResult = (n) => ({ content: [{ type: 'text', text: `found-${n}` }], structuredContent: payload(n) });
