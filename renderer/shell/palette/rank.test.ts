import { expect, test } from 'vitest';
import { rank } from './rank';

const items = ['readd', 'a_d_d', 'list', 'quick_add', 'add_task', 'add', 'sum'].map((name) => ({
  name,
  context: name === 'sum' ? 'tool adder' : 'tool tasks',
}));
const found = (query: string) => rank(items, query).map(({ name }) => name);

test('the whole name wins, then its start, a word, any part, the context and scattered letters', () => {
  expect(found('ADD')).toEqual(['add', 'add_task', 'quick_add', 'readd', 'sum', 'a_d_d']);
});

test('every word must match, in any order', () => {
  expect(found('tasks lst')).toEqual(['list']);
  expect(found('list adder')).toEqual([]);
});

test('no words keep everything in order', () => {
  expect(rank(items, '  ')).toEqual(items);
});
